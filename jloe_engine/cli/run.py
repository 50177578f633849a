"""`jloe run`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from jloe_engine.analysis import Analysis
from jloe_engine.cli import common
from jloe_engine.errors import InputError, SettingsError, counted, listing
from jloe_engine.kinds import BINARY
from jloe_engine.reports.record import DatasetRecord, read_record
from jloe_engine.reports.run import SUMMARY, Run
from jloe_engine.screens import ALL, Screens
from jloe_engine.settings import SPECS, Settings
from jloe_engine.store.workspace import Workspace

Text = str | None


def _setting(name: str) -> Any:
    spec = SPECS[name]
    return typer.Option(help=spec.explanation, metavar="|".join(spec.choices) or None)


def run(
    out: Annotated[Path, typer.Option(help="The folder for the results.")],
    inputs: Annotated[
        list[Path] | None, typer.Argument(help="Score files, a folder of them, or a dataset's name in the library.")
    ] = None,
    samples: common.Samples = None,
    expression: common.Expression = None,
    tissue: Annotated[Text, typer.Option(help="Only this tissue; 'all' pools every screen.")] = None,
    kind: common.KindName = None,
    threshold: Annotated[
        float | None, typer.Option(help="Where a hit begins, on the input's own scale. For BFs the default is 10.")
    ] = None,
    panel_size: Annotated[int | None, _setting("panel_size")] = None,
    priors: Annotated[Text, _setting("priors")] = None,
    rule: Annotated[Text, _setting("rule")] = None,
    min_call: Annotated[float | None, _setting("min_call")] = None,
    min_quality: Annotated[float | None, _setting("min_quality")] = None,
    others: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help=f"Any setting: {', '.join(SPECS)}.")
    ] = None,
    against: Annotated[Path | None, typer.Option(help="Call each screen against this reference dataset.")] = None,
    against_tissue: Annotated[Text, typer.Option(help="The reference's tissue, or 'all'.")] = None,
    compare: Annotated[Path | None, typer.Option(help="Also give the concordance with this dataset.")] = None,
    compare_tissue: Annotated[Text, typer.Option(help="That dataset's tissue, or 'all'.")] = None,
    shared_lines: Annotated[bool, typer.Option("--shared-lines", help="Compare only lines that both have.")] = False,
    settings: Annotated[Path | None, typer.Option(help="Repeat the run of a settings.json or summary.json.")] = None,
    update_symbols: common.UpdateSymbols = False,
    essentials: common.Essentials = None,
    non_essentials: common.NonEssentials = None,
    duplicates: Annotated[Text, typer.Option(help="For repeated genes: mean, first, highest or lowest.")] = None,
    orientation: Annotated[Text, typer.Option(help="genes-in-rows or genes-in-columns.")] = None,
    column: Annotated[Text, typer.Option(help="The score column of a long table.")] = None,
    sheet: Annotated[Text, typer.Option(help="The sheet of a workbook.")] = None,
    member: Annotated[Text, typer.Option(help="The one file to read from an archive.")] = None,
    group_by: Annotated[Text, typer.Option(help="The sample table's column to group screens by.")] = None,
) -> None:
    """Write the tables of every analysis that the data allow, in a folder for each tissue."""
    workspace = Workspace()
    references = workspace.references(**common.marker_files(essentials, non_essentials))
    record = read_record(settings) if settings else None
    if record:
        record.check_references(references)
        tissue, against_tissue = tissue or record.tissue, against_tissue or record.against_tissue

    def dataset(paths: Sequence[Path], recorded: DatasetRecord | None = None, **reading: Any) -> Screens:
        if not paths and recorded:
            return workspace.open(recorded.find_in(workspace))
        if not paths:
            raise InputError("Name the score files to read, or give --settings.")
        stated = {name: value for name, value in reading.items() if value is not None}
        if len(paths) == 1 and not paths[0].exists() and str(paths[0]) in workspace:
            if stated:
                raise InputError(f"A library dataset is already read, so {listing(stated)} can't apply to it.")
            screens = workspace.open(str(paths[0]))
        else:
            if recorded:
                stated = {**recorded.reading, "kind": recorded.kind, **stated}
            updated = recorded.symbols_updated if recorded else update_symbols
            screens = workspace.read(paths, symbols=references.symbols_file() if updated else None, **stated)
        return recorded.restored(screens) if recorded else screens

    screens = dataset(
        inputs or (),
        record.dataset if record else None,
        samples=samples,
        expression=expression,
        kind=kind,
        duplicates=duplicates,
        orientation=orientation,
        column=column,
        sheet=sheet,
        member=member,
        group_by=group_by,
    )
    if threshold is not None and screens.kind is BINARY:
        raise SettingsError("Binary calls have no threshold: a hit is a 1. Leave --threshold out.")
    flags = {
        "threshold" if screens.kind.jloe == "direct" else "score_threshold": threshold,
        "panel_size": panel_size,
        "priors": priors,
        "rule": rule,
        "min_call": min_call,
        "min_quality": min_quality,
    }
    chosen = {name: value for name, value in flags.items() if value is not None} | _assignments(others or ())
    analysis = Analysis(
        screens, tissue or ALL, Settings.of((asdict(record.settings) if record else {}) | chosen), references
    )

    def second(path: Path | None, name: Text, flag: str, recorded: DatasetRecord | None = None) -> Analysis | None:
        if not path and not recorded:
            return None
        other = dataset([path] if path else [], recorded)
        if name is None and len(other.kept.groups) > 1:
            raise InputError(f"{other.name} has several tissues. Give {flag}: {listing(other.kept.groups, 30)} or all.")
        return analysis.of(other, name or ALL)

    summary = Run(
        analysis,
        every_tissue=tissue is None,
        against=second(against, against_tissue, "--against-tissue", record.against if record else None),
        called_screens=record.called_screens if record else (),
        compare=second(compare, compare_tissue, "--compare-tissue"),
        shared_lines=shared_lines,
    ).write(out)
    _report(screens, summary, out)


def _assignments(texts: Sequence[str]) -> dict[str, Any]:
    pairs = ((name.strip().replace("-", "_"), value) for name, _, value in (text.partition("=") for text in texts))
    # Unknown names pass through, for Settings to name them. Shares are fractions here, as in the settings file.
    return {
        name: SPECS[name].typed(value.strip(), percent=value.endswith("%")) if name in SPECS else value
        for name, value in pairs
    }


def _report(screens: Screens, summary: dict[str, Any], out: Path) -> None:
    for note in screens.origin.notes:
        common.say(note)
    reasons: dict[str, None] = {}
    for name, result in summary["tissues"].items():
        facts = [counted(result["screens"], "screen"), f"{result['mean_hits']:,.0f} hits a screen ({result['hit']})"]
        if result["essentials"]:
            facts.append(f"{result['essentials']:,} essentials at {result['fdr']:.1%} FDR")
        if result["priors"]:
            scale = ", derived scale" * (result["scale"] == "derived")
            facts.append(f"{counted(result['rescued_genes'], 'gene')} rescued ({result['priors']} priors{scale})")
        elif "calls.tsv" in result["skipped"]:
            reasons[result["skipped"]["calls.tsv"]] = None
        typer.echo(f"{name}{' (simulated)' * screens.simulated}: {', '.join(facts)}.")
    for reason in reasons:
        common.say(f"No JLOE. {reason}")
    typer.echo(f"Results are in {out}. {SUMMARY} says which tables the data didn't allow, and why.")
