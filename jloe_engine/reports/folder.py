"""`jloe run`: a folder of results for each tissue, and a summary."""

from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from jloe_engine.callers.jloe import JloeCalls
from jloe_engine.errors import AnalysisError, JloeError, NoThresholdError
from jloe_engine.files.writing import distinct_names, gene_list_text, table_text, write_matrix
from jloe_engine.plots.export import for_download
from jloe_engine.plots.printing import print_figures
from jloe_engine.plots.theme import Figure
from jloe_engine.progress import Progress, quietly
from jloe_engine.reports.methods import methods_text
from jloe_engine.reports.record import Record
from jloe_engine.reports.results import Matrices, Plot
from jloe_engine.reports.run import Run
from jloe_engine.reports.topics import TOPICS, Entry, entries, selective
from jloe_engine.reports.topics.fit import poor_screen_note
from jloe_engine.reports.topics.rescued import estimated_fdr
from jloe_engine.staging import staged
from jloe_engine.store.home import writing

SUMMARY = "summary.json"
FIGURE_FORMATS = ("svg", "pdf")


@dataclass(frozen=True)
class ResultFolder:
    run: Run
    every_tissue: bool = True
    required: Collection[str] = ()  # results that were asked for by name, so that failing to make one is an error
    with_figures: bool = False
    progress: Progress = quietly
    figures: dict[Path, Figure] = field(default_factory=dict, init=False)
    # Matrices are written on another core, while the tissue's other results are made.
    writer: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1), init=False)
    matrices: list[Future[None]] = field(default_factory=list, init=False)

    def write(self, out: Path) -> dict[str, Any]:
        """Write everything that the data allow; the summary, which is returned, says why the rest is absent."""
        run = self.run
        names = list(run.analysis.tissues) if self.every_tissue else [run.tissue]
        at_top = [_file_name(result.file_stem, result.kind) for topic in TOPICS for result in topic.results]
        folders = distinct_names(names, taken=[SUMMARY, "figures", *at_top])
        with (
            writing("The earlier results are unchanged"),
            staged(out, seal=SUMMARY, earlier=_earlier_files(out)) as new,
            self.writer,
        ):
            skipped, tissues = self._results(run, new, all_tissues=True), {}
            for index, name in enumerate(names):
                self.progress(index / len(names), f"Analysing {name}")
                tissues[name] = self._tissue(run.at(tissue=name), new / folders[name])
            self._await_matrices()
            self._print_figures()
            summary = {"tissues": tissues, "skipped": skipped, "notes": run.dataset.origin.notes}
            files = sorted(file.relative_to(new).as_posix() for file in new.rglob("*") if file.is_file())
            (new / SUMMARY).write_bytes(Record.of(run, every_tissue=self.every_tissue).to_json(**summary, files=files))
        return summary

    def _tissue(self, run: Run, folder: Path) -> dict[str, Any]:
        summary: dict[str, Any] = dict.fromkeys(["screens", "mean_hits", "essentials", "fdr", "priors"])
        summary |= {"screens": len(run.analysis.screens.names), "folder": folder.name}
        skipped = self._results(run, folder, all_tissues=False)
        _made(folder / "methods.txt").write_text(methods_text(run, self.run), encoding="utf-8")
        for part in (_of_hits, _of_fit, _of_calls, _of_estimate, _of_selective):
            with suppress(JloeError):
                summary |= part(run)
        return summary | {"skipped": skipped}

    def _results(self, run: Run, folder: Path, all_tissues: bool) -> dict[str, str]:
        skipped: dict[str, str] = {}
        for entry in entries(run, all_tissues):
            name = _file_name(entry.result.file_stem, entry.result.kind)
            if not isinstance(entry.made, JloeError):
                self._write(run, entry, folder, name)
            elif entry.result.name in self.required or not isinstance(entry.made, AnalysisError | NoThresholdError):
                raise entry.made
            elif not (folder / name).exists():
                skipped[name] = str(entry.made)
        return skipped

    def _write(self, run: Run, entry: Entry, folder: Path, name: str) -> None:
        made, path = entry.made, _made(folder / name)
        assert not isinstance(made, JloeError)
        if isinstance(made, Matrices):
            self._await_matrices()  # so that memory holds two tissues' at the most
            for stem, matrix in made.frames.items():
                self.matrices.append(self.writer.submit(write_matrix, matrix, path.with_stem(stem), made.caveat))
            return
        if entry.result.kind == "list":
            path.write_text(gene_list_text(made.data().index, made.caveat), encoding="utf-8", newline="")
        elif not path.exists():
            path.write_text(table_text(made.data(), made.caveat, "\t"), encoding="utf-8", newline="")
        if self.with_figures and isinstance(made, Plot):
            size = run.option("width"), run.option("height")
            figure = for_download(made.figure, entry.result.heading(run, made), made.caveat, *size)
            self.figures[folder / "figures" / entry.result.name] = figure

    def _await_matrices(self) -> None:
        while self.matrices:
            self.matrices.pop().result()

    def _print_figures(self) -> None:
        if not self.figures:
            return
        printed = print_figures(list(self.figures.values()), FIGURE_FORMATS, self.progress)
        for stem, files in zip(self.figures, printed, strict=True):
            for kind, content in zip(FIGURE_FORMATS, files, strict=True):
                _made(stem.with_suffix(f".{kind}")).write_bytes(content)


def _file_name(stem: str, kind: str) -> str:
    return f"{stem}.txt" if kind == "list" else f"{stem}.tsv"


def _made(path: Path) -> Path:
    """The path, with its folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _of_hits(run: Run) -> dict[str, Any]:
    return {"mean_hits": run.analysis.hits.mean, "hit": run.analysis.hits.definition}


def _of_fit(run: Run) -> dict[str, Any]:
    fit = run.analysis.fit
    summary: dict[str, Any] = {name: estimate[0] for name, estimate in fit.estimates.items()}
    if fit.best_on_edge:
        summary |= {"miss_rate": None, "strict_miss_rate": None}
    return summary | {
        "essentials": fit.essentials,
        "rmse": fit.rmse,
        "fit_depth": len(fit.observed),
        "fit_touches_edge": fit.touches_edge,
        "best_fit_on_edge": fit.best_on_edge,
        "good_region": {name: estimate[1:] for name, estimate in fit.estimates.items()},
        "fit": f"{fit.finding}. {poor_screen_note(run)}".strip(),
    }


def _of_calls(run: Run) -> dict[str, Any]:
    calls = run.analysis.chosen_calls
    summary: dict[str, Any] = {"caller": calls.name, "calls": calls.headline, "rescued_genes": len(calls.rescued_genes)}
    summary["warnings"] = calls.warnings
    if isinstance(calls, JloeCalls):
        priors = calls.priors
        summary |= {"priors": priors.source, "prior_values": priors.values.tolist(), "priors_used": priors.description}
        summary["scale"] = calls.scaled.screens.kind.name
    return summary


def _of_estimate(run: Run) -> dict[str, Any]:
    if not (appraisal := estimated_fdr(run)):
        return {}
    return {
        "estimated_fdr": appraisal.fdr(),
        "estimated_rescue_fdr": appraisal.rescue_fdr(),
        "estimate": appraisal.sentence(),
    }


def _of_selective(run: Run) -> dict[str, Any]:
    if not selective.TOPIC.is_set_up(run):
        return {}
    result = selective.selective(run)
    return {"selective": result.headline, "selective_genes": len(result.genes)}


def _earlier_files(out: Path) -> set[Path]:
    """An earlier run's table must not pass for this one's."""
    try:
        files = {out / name for name in orjson.loads((out / SUMMARY).read_bytes())["files"]}
    except (OSError, ValueError, KeyError, TypeError):
        return set()
    return {file for file in files if file.resolve().is_relative_to(out.resolve())}
