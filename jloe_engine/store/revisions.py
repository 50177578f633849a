"""Changes to a stored dataset, and what they will do, in words."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from jloe_engine.screens import CONDITION, GROUP, OTHER_NAMES, Screens
from jloe_engine.words import counted, listing

_EXPRESSION_NOTE = " has expression for "


def expression_notes(screens: Screens) -> list[str]:
    return [note for note in screens.origin.notes if _EXPRESSION_NOTE in note]


def without_expression(screens: Screens) -> Screens:
    """The record of its file goes too, unless the scores came in that file."""
    stale, origin = expression_notes(screens), screens.origin
    files = {note.partition(_EXPRESSION_NOTE)[0] for note in stale} - set(list(origin.checksums)[:1])
    sums = {file: checksum for file, checksum in origin.checksums.items() if file not in files}
    notes = [note for note in origin.notes if note not in stale]
    return replace(screens, expression=None, origin=replace(origin, checksums=sums, notes=notes))


def usual_spellings(labels: Iterable[str], typed: Iterable[str]) -> dict[str, str]:
    """For each typed label that others spell in another letter case, their commonest spelling.

    >>> usual_spellings(["Lung", "Lung", "lung", "Skin"], ["lung", "Skin"])
    {'lung': 'Lung'}
    """
    every, new = Counter(labels), Counter(typed)
    ranked = sorted(every, key=lambda label: (every[label] - new[label], every[label]))
    usual = {label.casefold(): label for label in ranked}
    return {label: usual[label.casefold()] for label in new if usual.get(label.casefold(), label) != label}


def differences(before: Screens, after: Screens) -> dict[str, list[str]]:
    """Sentences, under a few words for each kind of change. Empty if there is none."""
    found = {
        "Renamed": [f"Rename it '{after.name}'."] if after.name != before.name else [],
        "Changed the sample table": _sample_changes(before, after),
        "Changed which screens are used": _use_changes(before, after),
    }
    if before.expression and not after.expression:
        found["Removed the expression"] = ["Remove the expression."]
    elif after.expression is not before.expression:
        verb, done = ("Replace", "Replaced") if before.expression else ("Add", "Added")
        found[f"{done} the expression"] = [" ".join([f"{verb} the expression.", *expression_notes(after)])]
    return {kind: sentences for kind, sentences in found.items() if sentences}


def _sample_changes(before: Screens, after: Screens) -> list[str]:
    old, new = before.samples, after.samples
    sentences = []
    for column in (column for column in new if column in old and column != OTHER_NAMES):
        cells = zip(new.index, old[column].tolist(), new[column].tolist(), strict=True)
        if moves := [f"{name} ({was or 'none'} → {now or 'none'})" for name, was, now in cells if was != now]:
            what = f"the {column}" if column in (GROUP, CONDITION) else f"the column {column}"
            sentences.append(f"Change {what} of {counted(len(moves), 'screen')}: {listing(moves, 3)}.")
    if added := [column for column in new if column not in old]:
        sentences.append(f"Add {counted(len(added), 'column')} to the sample table: {listing(added)}.")
    if not sentences and not new.equals(old):
        sentences.append("Add other names of the screens' lines.")
    return sentences


def _use_changes(before: Screens, after: Screens) -> list[str]:
    changes = {
        "Leave out": [name for name in after.left_out if name not in before.left_out],
        "Use again": [name for name in before.left_out if name not in after.left_out],
    }
    return [f"{verb} {counted(len(names), 'screen')}: {listing(names)}." for verb, names in changes.items() if names]
