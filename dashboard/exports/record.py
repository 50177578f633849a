"""A view as a settings file and a methods paragraph, and a settings file as a view again."""

from contextlib import suppress

from dashboard.address import FORM
from dashboard.pages import compare, mine, pairs
from dashboard.pages.enrichment import gene_sets
from dashboard.view import Site, View
from jloe_engine.errors import JloeError, SettingsError
from jloe_engine.reports.methods import methods_text
from jloe_engine.reports.record import Record
from jloe_engine.settings import SPECS


def methods_of(view: View) -> str:
    """It tells of the analyses that the data allow, and of those that the user set up."""
    against = pair = concordance = None
    enriched_in = ""
    with suppress(JloeError):
        against = mine.against(view) if mine.PAGE.in_bundle(view) else None
    with suppress(JloeError):
        pair = pairs.pair(view)
    with suppress(JloeError):
        concordance = compare.compared(view) if len(compare.compared(view).shared_genes) else None
    with suppress(JloeError):
        enriched_in = gene_sets(view).title
    return methods_text(view.analysis, against, pair, enriched_in, across=view.analysis, concordance=concordance)


def record_of(view: View) -> Record:
    analysis = view.analysis
    if analysis.faults:
        raise SettingsError(next(iter(analysis.faults.values())))
    methods_of(view)  # so that the reference files which the results use are on record
    reference, called = None, []
    if mine.PAGE.in_bundle(view):
        with suppress(JloeError):
            called, reference = mine.against(view).screens.names.tolist(), view.partner("reference")
    choices = {name: text for name, text in view.address.options.items() if name not in (*SPECS, *FORM)}
    return Record.of(analysis, reference, called_screens=called, view=choices)


def options_of(record: Record, site: Site) -> dict[str, str]:
    """The address of a settings file. Datasets are found by their content, under whatever name."""
    record.check_references(site.workspace.references())
    options = {**record.view, **record.settings.as_typed(), "dataset": record.dataset.find_in(site.workspace)}
    options["tissue"] = record.tissue or ""
    if record.against:
        options |= {
            "reference": record.against.find_in(site.workspace),
            "reference_tissue": record.against_tissue or "",
        }
    return options
