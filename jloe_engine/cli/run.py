"""`jloe run`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from jloe_engine.callers import CALLERS, caller_named
from jloe_engine.cli import common
from jloe_engine.cli.datasets import READING, NamedDatasets, readings, require_threshold
from jloe_engine.errors import InputError, NoThresholdError, SettingsError
from jloe_engine.kinds import BINARY
from jloe_engine.method.hits import Hits
from jloe_engine.reports.folder import SUMMARY, ResultFolder
from jloe_engine.reports.record import read_record
from jloe_engine.reports.run import Run, as_option
from jloe_engine.screens import ALL, Screens
from jloe_engine.settings import SPECS, Settings
from jloe_engine.store.catalogue import DATASETS
from jloe_engine.store.workspace import Workspace
from jloe_engine.words import counted, exact_percent, listing

Text = str | None
# The flags that name a second dataset, with its role.
_ROLES = {
    "against": "against",
    "panel": "panel",
    "compare": "other",
    "pair-reference": "pair_reference",
    "selective": "selective",
}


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
    caller: Annotated[
        Text, typer.Option(help="What makes the calls; by default JLOE.", metavar="|".join(CALLERS))
    ] = None,
    max_fdr: Annotated[float | None, _setting("max_fdr")] = None,
    panel_size: Annotated[int | None, _setting("panel_size")] = None,
    priors: Annotated[Text, _setting("priors")] = None,
    rule: Annotated[Text, _setting("rule")] = None,
    min_call: Annotated[float | None, _setting("min_call")] = None,
    min_quality: Annotated[float | None, _setting("min_quality")] = None,
    others: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help=f"Any setting: {', '.join(SPECS)}.")
    ] = None,
    against: Annotated[
        Path | None,
        typer.Option(help="Call each screen with this dataset's evidence: JLOE's reference, or else the panel."),
    ] = None,
    against_tissue: Annotated[Text, typer.Option(help="The reference's tissue, or 'all'.")] = None,
    panel: Annotated[
        Path | None, typer.Option(help="Public screens, by which the FDR of JLOE's lists is estimated.")
    ] = None,
    compare: Annotated[Path | None, typer.Option(help="Also give the concordance with this dataset.")] = None,
    compare_tissue: Annotated[Text, typer.Option(help="That dataset's tissue, or 'all'.")] = None,
    shared_lines: Annotated[bool, typer.Option("--shared-lines", help="Compare only lines that both have.")] = False,
    wild_type: Annotated[Text, typer.Option(metavar="SCREEN[,SCREEN]", help="With --knockout: triage a pair.")] = None,
    knockout: Annotated[Text, typer.Option(metavar="SCREEN[,SCREEN]", help="The other arm of the pair.")] = None,
    pair_reference: Annotated[Path | None, typer.Option(help="What JLOE calls the wild type against.")] = None,
    pair_reference_tissue: Annotated[Text, typer.Option(help="That dataset's tissue, or 'all'.")] = None,
    selective: Annotated[
        Path | None,
        typer.Option(help="Also find what each tissue needs that this panel (or the input's rest) doesn't."),
    ] = None,
    selective_tissue: Annotated[Text, typer.Option(help="Only this tissue of that panel.")] = None,
    read: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FLAG.OPTION=VALUE",
            help=f"How to read a second dataset's file, such as compare.kind=scaled-bf: {', '.join(READING)}.",
        ),
    ] = None,
    figures: Annotated[bool, typer.Option("--figures", help="Also write every figure, as SVG and PDF.")] = False,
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
    workspace, record = Workspace(), read_record(settings) if settings else None
    references = workspace.references(**common.marker_files(essentials, non_essentials))
    if not inputs and not record:
        raise InputError("Name the score files to read, or give --settings.")
    flags = {"caller": caller, "max_fdr": max_fdr, "panel_size": panel_size, "priors": priors, "rule": rule}
    flags |= {"min_call": min_call, "min_quality": min_quality}
    chosen = (asdict(record.settings) if record else {}) | _stated(flags) | _assignments(others or ())
    partners = _stated(dict(zip(_ROLES, (against, panel, compare, pair_reference, selective), strict=True)))
    roles, ways = _roles(list(partners), Settings.of(chosen).caller), readings(read or (), list(partners))

    datasets = NamedDatasets(workspace, references, record, update_symbols)
    reading = {"samples": samples, "expression": expression, "kind": kind, "duplicates": duplicates}
    reading |= {"orientation": orientation, "column": column, "sheet": sheet, "member": member, "group_by": group_by}
    if inputs:
        datasets.read("dataset", inputs, _stated(reading))
    elif unused := [f"--{name.replace('_', '-')}" for name in _stated(reading)]:
        raise InputError(f"No score files are named, so {listing(unused, 9)} can't apply. Name the files too.")
    for flag, path in partners.items():
        datasets.read(roles[flag], [path], ways[flag], flag)
    options = datasets.options | _stated(
        {
            "tissue": tissue,
            f"{_against_role(Settings.of(chosen).caller)}_tissue": against_tissue,
            "other_tissue": compare_tissue,
            "pair_reference_tissue": pair_reference_tissue,
            "selective_tissue": selective_tissue,
            "lines": "shared" if shared_lines else None,
            "wild_type": wild_type and _screens(wild_type),
            "knockout": knockout and _screens(knockout),
        }
    )
    screens = Run(workspace, options, datasets.given).dataset
    options = {name: text for name, text in options.items() if name not in SPECS}
    options |= Settings.of(chosen | _threshold(screens, threshold, chosen, bool(record))).as_typed()
    whole = Run(workspace, options, datasets.given, references)
    _require_tissues(whole)
    if "threshold" in whole.analysis.caller.controls and not record:
        _require_threshold(whole)
    for flag, role in roles.items():
        if role in whole.given and role != "panel":  # which needs none
            require_threshold(whole.analysis.of(whole.given[role]).hits, flag, ways[flag].get("threshold"))
    if bool(wild_type) != bool(knockout) or (pair_reference and not whole.option("wild_type")):
        raise InputError("A pair needs both --wild-type and --knockout.")
    asked = {"matrices": against or caller or panel, "concordance": compare, "classes": wild_type}
    asked["selective-genes"] = selective
    required = [result for result, flag in asked.items() if flag]
    summary = ResultFolder(whole, "tissue" not in options, required, figures, common.show_progress).write(out)
    _report(whole, summary, out)


def _stated(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def _against_role(caller: str) -> str:
    return "panel" if "panel" in caller_named(caller).controls else "against"


def _roles(flags: list[str], caller: str) -> dict[str, str]:
    """Of each flag's dataset. One that the caller would not look at is refused."""
    roles = {flag: _against_role(caller) if flag == "against" else _ROLES[flag] for flag in flags}
    for flag, role in roles.items():
        if role in ("against", "pair_reference") and caller != "jloe":
            raise SettingsError(f"The {caller} caller takes no reference, as JLOE does. Leave --{flag} out.")
    if len(set(roles.values())) < len(roles):
        raise SettingsError("For this caller, --against and --panel both name the panel. Leave one out.")
    return roles


def _screens(text: str) -> str:
    return as_option(name.strip() for name in text.split(",") if name.strip())


def _threshold(screens: Screens, threshold: float | None, chosen: dict[str, Any], recorded: bool) -> dict[str, float]:
    is_bf = screens.kind.jloe == "direct"
    if not is_bf and "threshold" in chosen and not recorded:
        raise SettingsError(f"The setting threshold is for Bayes factors. For {screens.kind.title}, use --threshold.")
    if threshold is not None and screens.kind is BINARY:
        raise SettingsError("Binary calls have no threshold: a hit is a 1. Leave --threshold out.")
    return _stated({"threshold" if is_bf else "score_threshold": threshold})


def _require_threshold(whole: Run) -> float:
    try:
        return Hits(whole.dataset, whole.analysis.settings).threshold
    except NoThresholdError as error:
        raise SettingsError(
            f"{whole.dataset.name}: {error} That is --threshold; --caller calibrated needs none."
        ) from None


def _require_tissues(whole: Run) -> None:
    """Nobody is there to see which tissue a guess would take."""
    for flag in ("against", "compare", "pair-reference"):
        if (
            (role := _ROLES[flag]) in whole.given
            and not whole.option(f"{role}_tissue")
            and len(groups := whole.given[role].kept.groups) > 1
        ):
            raise InputError(
                f"{whole.given[role].name} has several tissues. Give --{flag}-tissue: {listing(groups, 30)} or {ALL}."
            )


def _assignments(texts: Sequence[str]) -> dict[str, Any]:
    pairs = ((name.strip().replace("-", "_"), value) for name, _, value in (text.partition("=") for text in texts))
    # Unknown names pass through, for Settings to name them. Shares are fractions here, as in the settings file.
    return {
        name: SPECS[name].typed(value.strip(), percent=value.endswith("%")) if name in SPECS else value
        for name, value in pairs
    }


def _how_to_estimate(whole: Run) -> str:
    panel = whole.workspace.holding("pancancer")
    held = {"references": all(map(whole.references.has, ("essentials", "non-essentials"))), "pancancer": panel}
    lacking = " ".join(name for name, is_held in held.items() if not is_held)
    first = f"run `jloe fetch {lacking}`, and " if lacking else ""
    return f'For an estimated FDR of these lists, {first}add --panel "{panel or DATASETS["pancancer"].name}".'


def _report(whole: Run, summary: dict[str, Any], out: Path) -> None:
    screens = whole.dataset
    remarks = dict.fromkeys(screens.origin.notes)
    for name, result in summary["tissues"].items():
        facts = [counted(result["screens"], "screen")]
        if result["mean_hits"] is not None:
            facts.append(f"{result['mean_hits']:,.0f} hits a screen ({result['hit']})")
        if result["essentials"] and not result["best_fit_on_edge"]:
            facts.append(f"{result['essentials']:,} essentials at {exact_percent(result['fdr'])} FDR")
        if result["priors"]:
            scale = ", derived scale" if result["scale"] == "derived" else ""
            facts.append(f"{counted(result['rescued_genes'], 'gene')} rescued ({result['priors']} priors{scale})")
        elif "calls.tsv" in result["skipped"]:
            remarks[f"No calls. {result['skipped']['calls.tsv']}"] = None
        elif result["caller"] != "threshold":
            facts = [result["calls"].removesuffix(".")]
        remarks |= dict.fromkeys(result.get("warnings", ()))
        typer.echo(f"{name}{' (simulated)' if screens.simulated else ''}: {', '.join(facts)}.")
        if "estimate" in result:
            typer.echo(f"  {result['estimate']}")
        elif result["priors"]:
            remarks[_how_to_estimate(whole)] = None
        if "selective" in result:
            typer.echo(f"  {result['selective']}")
    for remark in remarks:
        common.say(remark)
    typer.echo(f"Results are in {out}. {SUMMARY} says which tables the data didn't allow, and why.")
