"""`jloe run`: a folder of tables for each tissue, and a summary."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import orjson
import pandas as pd

from jloe_engine.analysis import Analysis
from jloe_engine.errors import AnalysisError, JloeError
from jloe_engine.files.writing import distinct_names, gene_list_text, table_text, write_matrix
from jloe_engine.method.against import Against
from jloe_engine.method.rescue import Rescue
from jloe_engine.reports import tables
from jloe_engine.reports.methods import methods_text
from jloe_engine.reports.record import Record
from jloe_engine.store.home import writing

SUMMARY = "summary.json"


@dataclass(frozen=True)
class Run:
    analysis: Analysis
    every_tissue: bool = True
    against: Analysis | None = None
    # As the dashboard does: JLOE within the tissue, and these screens against the reference besides.
    called_screens: Sequence[str] = ()
    compare: Analysis | None = None
    shared_lines: bool = False
    written: list[str] = field(default_factory=list)

    def write(self, out: Path) -> dict[str, Any]:
        """Write everything that the data allow; the summary, which is returned, says why the rest is absent."""
        analysis = self.analysis
        names = list(analysis.tissues) if self.every_tissue else [analysis.tissue]
        across = tables.dataset_tables(analysis)
        folders = distinct_names(names, taken=[SUMMARY, *across])
        with writing("The results are incomplete"):
            earlier = _files_of_earlier_run(out)
            results = {name: self._tissue(replace(analysis, tissue=name), out, folders[name]) for name in names}
            skipped = self._tables(across, out, "", analysis.dataset.caveat) if self.every_tissue else {}
            # An earlier run's table must not pass for this one's.
            for stale in earlier - {out / name for name in self.written}:
                stale.unlink(missing_ok=True)
                with suppress(OSError):
                    stale.parent.rmdir()
            record = Record.of(
                analysis,
                self.against,
                tissue=None if self.every_tissue else analysis.tissue,
                called_screens=list(self.called_screens),
            )
            summary = {"tissues": results, "skipped": skipped, "notes": analysis.dataset.origin.notes}
            (out / SUMMARY).write_bytes(record.to_json(**summary, files=self.written))
        return summary

    def _tissue(self, analysis: Analysis, out: Path, folder: str) -> dict[str, Any]:
        caveat = analysis.screens.caveat
        against = None
        if self.against:
            own = analysis.of(analysis.dataset.select(self.called_screens)) if self.called_screens else analysis
            against = own.against(self.against)
        result: Against | Rescue | None = None
        within = against is None or bool(self.called_screens)
        with suppress(AnalysisError):
            result = analysis.rescue if within else against
        skipped = self._tables(tables.hit_tables(analysis), out, folder, caveat)
        if within:
            skipped |= self._tables(tables.rescue_tables(analysis), out, folder, result.caveat if result else caveat)
        if against:
            place = f"{folder}/against" if within else folder
            skipped |= self._tables(tables.against_tables(against), out, place, against.caveat)
        if concordance := analysis.concordance(self.compare, self.shared_lines) if self.compare else None:
            skipped |= self._tables(tables.concordance_tables(concordance), out, folder, concordance.caveat)
        enriched = within and "enrichment.tsv" not in skipped
        methods = methods_text(
            analysis,
            against,
            enriched_in=analysis.references.processes(analysis.dataset).title if enriched else "",
            with_jloe=within,
            across=self.analysis if self.every_tissue else None,
            concordance=concordance,
        )
        self._path(out, folder, "methods.txt").write_text(methods, encoding="utf-8")

        summary: dict[str, Any] = dict.fromkeys(["screens", "mean_hits", "essentials", "fdr", "priors"])
        summary |= {"screens": len(analysis.screens.names), "mean_hits": analysis.hits.mean, "folder": folder}
        summary["hit"] = analysis.hits.definition
        with suppress(JloeError):
            fit = analysis.fit
            summary |= {name: estimate[0] for name, estimate in fit.estimates.items()}
            summary |= {"essentials": fit.essentials, "rmse": fit.rmse, "fit_touches_edge": fit.touches_edge}
            summary["good_region"] = {name: estimate[1:] for name, estimate in fit.estimates.items()}
        if result:
            priors = result.priors
            summary |= {"priors": priors.source, "prior_values": priors.values.tolist()}
            summary |= {"priors_used": priors.description, "rescued_genes": len(result.rescued_genes)}
            summary |= {"scale": result.screens.kind.name}
        return summary | {"skipped": skipped}

    def _tables(self, makers: Mapping[str, tables.Maker], out: Path, folder: str, caveat: str) -> dict[str, str]:
        skipped = {}
        for name, make in makers.items():
            try:
                content = make()
            except AnalysisError as error:
                skipped[name] = str(error)
                continue
            path = self._path(out, folder, name)
            if not isinstance(content, pd.DataFrame):
                path.write_text(gene_list_text(content, caveat), encoding="utf-8", newline="")
            elif name in tables.MATRICES:
                write_matrix(content, path, caveat)
            else:
                path.write_text(table_text(content, caveat, "\t"), encoding="utf-8", newline="")
        return skipped

    def _path(self, out: Path, folder: str, name: str) -> Path:
        (out / folder).mkdir(parents=True, exist_ok=True)
        self.written.append(f"{folder}/{name}" if folder else name)
        return out / folder / name


def _files_of_earlier_run(out: Path) -> set[Path]:
    try:
        files = {out / name for name in orjson.loads((out / SUMMARY).read_bytes())["files"]}
    except (OSError, ValueError, KeyError, TypeError):
        return set()
    return {file for file in files if file.resolve().is_relative_to(out.resolve())}
