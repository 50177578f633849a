"""Cell line names: `HT-29`, `HT29` and `HT29_LARGE_INTESTINE` are one line."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from jloe_engine.published import TISSUE_SIZES

_CCLE_TISSUES = (set(TISSUE_SIZES) - {"OTHER"}) | {
    "ADRENAL_CORTEX",
    "EMBRYO",
    "EYE",
    "FIBROBLAST",
    "GASTROINTESTINAL_TRACT",
    "MATCHED_NORMAL_TISSUE",
    "PROSTATE",
    "SMALL_INTESTINE",
    "TESTIS",
    "UTERUS",
    "VULVA",
}
_CCLE_NAME = re.compile(rf"(.+?)_({'|'.join(sorted(_CCLE_TISSUES))})", re.IGNORECASE)
_REPLICATE = re.compile(r"(?:[ ._-]+(?:rep(?:licate)?|r)[ ._-]?[0-9A-Za-z]{1,2}|\.\d)$", re.IGNORECASE)
MODEL_ID = re.compile(r"ACH[-.]\d{6}|SIDM\d{5}")


def split_ccle(name: str) -> tuple[str, str]:
    """A line's name and its CCLE tissue. An underscore alone doesn't make a tissue.

    >>> split_ccle("HT29_LARGE_INTESTINE"), split_ccle("HAP1_T18")
    (('HT29', 'LARGE_INTESTINE'), ('HAP1_T18', ''))
    """
    match = _CCLE_NAME.fullmatch(name)
    return (match[1], match[2].upper()) if match else (name, "")


def without_replicate(name: str) -> str:
    """
    >>> without_replicate("HT29-rep1"), without_replicate("921.2")
    ('HT29', '921')
    """
    return _REPLICATE.sub("", name)


def _key(name: str) -> str:
    # R puts an X before a name that starts with a digit.
    return re.sub(r"^X(?=\d)|[\W_]", "", name.upper())


def match_lines(names: Iterable[str], entries: Sequence[Iterable[str]]) -> list[list[int]]:
    """For each name, the entries that it may stand for. An entry is all the names of one line."""
    exact, loose, stripped = (defaultdict[str, set[int]](set) for _ in range(3))
    tissues: list[set[str]] = []
    for index, aliases in enumerate(entries):
        tissues.append(set())
        for alias in filter(None, aliases):
            line, tissue = split_ccle(alias)
            exact[alias].add(index)
            loose[_key(alias)].add(index)
            stripped[_key(line)].add(index)
            stripped[_key(line.rpartition(":")[2])].add(index)  # NIH:OVCAR-3 is OVCAR-3
            tissues[index] |= {tissue} - {""}

    def candidates(name: str) -> set[int]:
        line, tissue = split_ccle(name)
        if name in exact or not _key(line):
            return exact.get(name, set())
        if _key(name) in loose:
            return loose[_key(name)]
        # TT_THYROID is never TT_OESOPHAGUS.
        return {index for index in stripped[_key(line)] if not (tissue and tissues[index])}

    return [sorted(candidates(name)) for name in names]


def pair_lines(first: Sequence[Sequence[str]], second: Sequence[Sequence[str]]) -> list[tuple[str, int, int]]:
    """Each line's name with an entry of `first` and one of `second` that share it. An entry is a screen's names.

    >>> pair_lines([["ACH-000552", "HT-29"], ["TT_THYROID"]], [["TT_OESOPHAGUS"], ["HT29_rep1"]])
    [('HT-29', 0, 1)]
    """
    theirs = defaultdict(list)
    for index, names in enumerate(second):
        for key in _spellings(names):
            theirs[key].append(index)
    pairs = []
    for index, names in enumerate(first):
        spellings = _spellings(names)
        line = next((name for name in spellings.values() if not MODEL_ID.fullmatch(name)), names[0])
        others = sorted({other for key in spellings for other in theirs[key]})
        pairs += [(line, index, other) for other in others if not _contradict(names, second[other])]
    return pairs


def _spellings(names: Sequence[str]) -> dict[str, str]:
    """A screen's line under each of its names, by key. Among other names, 1 or 12 only numbers a sample."""
    others = [name for name in names[1:] if name != names[0] and not re.fullmatch(r"\d\d?", name)]
    spellings: dict[str, str] = {}
    for name in (*others, without_replicate(names[0]), names[0]):  # 92.1 is a line, and 921.1 its replicate
        line = split_ccle(name)[0]
        spellings.setdefault(_key(line), line)
    return {key: line for key, line in spellings.items() if key}


def _contradict(first: Sequence[str], second: Sequence[str]) -> bool:
    """KM-H2 and KMH-2 are spelt alike, but their model ids differ, as do the tissues of the two lines called TT."""

    def marks(names: Sequence[str]) -> tuple[set[str], ...]:
        ids = {_key(name) for name in names if MODEL_ID.fullmatch(name)}
        broad = {name for name in ids if name.startswith("ACH")}
        return broad, ids - broad, {split_ccle(name)[1] for name in names} - {""}

    surest = next(((a, b) for a, b in zip(marks(first), marks(second), strict=True) if a and b), None)
    return surest is not None and surest[0].isdisjoint(surest[1])
