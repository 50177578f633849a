"""A dataset: the scores of genes in screens, and what is known about those screens."""

import hashlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from threading import Lock
from typing import Any, TypeVar

import numpy as np
import orjson
import pandas as pd
from cachetools import LRUCache

from jloe_engine.arrays import Bools, Floats, Ints, count
from jloe_engine.errors import AnalysisError, InputError
from jloe_engine.expression import Expression
from jloe_engine.guides import Guides
from jloe_engine.keywords import suggesting
from jloe_engine.kinds import BF, DERIVED, Kind
from jloe_engine.words import listing

ALL = "all"
UNLABELLED = "unlabelled"
GROUP, TISSUE, CONDITION, LINE, OTHER_NAMES = "group", "tissue", "condition", "line", "other names"

Made = TypeVar("Made")
_MEMO_LOCK = Lock()


@dataclass(frozen=True)
class Origin:
    """Where a dataset came from, and what the import did to it."""

    checksums: Mapping[str, str] = field(default_factory=dict)  # SHA-256 by file name
    options: Mapping[str, Any] = field(default_factory=dict)  # what reads those files this way again
    notes: Sequence[str] = ()
    renamed: Mapping[str, str] = field(default_factory=dict)  # former symbol to current
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)  # other names of each screen's line
    symbols_updated: bool = False
    credit: str = ""
    scoring: str = ""  # how the scores were made, where this tool made them


@dataclass(frozen=True, eq=False, repr=False)
class Screens:
    """Scores of genes (rows) in screens (columns). NaN is a missing value. Never changed in place."""

    values: Floats
    genes: pd.Index
    names: pd.Index
    tissues: tuple[str, ...]  # one for each screen; "" where there is none
    kind: Kind = BF
    name: str = "screens"
    score_threshold: float | None = None
    simulated: bool = False
    expression: Expression | None = None
    truth: Bools | None = None  # simulated screens only
    left_out: tuple[str, ...] = ()
    origin: Origin = field(default_factory=Origin)
    # The sample table: by column, a text for each screen. `tissues` is the grouping in force.
    annotations: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    guides: Guides | None = None  # of all the screens that were scored, whichever are selected
    diagnostics: Mapping[str, Mapping[str, pd.DataFrame]] = field(default_factory=dict)  # of scoring, by screen

    # The readers build on this class, so its constructors import them late.
    @classmethod
    @suggesting
    def from_frame(
        cls,
        scores: pd.DataFrame | pd.Series,
        *,
        samples: pd.DataFrame | pd.Series | str | PathLike[str] | None = None,
        tissues: Mapping[str, str] | pd.Series | None = None,
        expression: pd.DataFrame | str | PathLike[str] | None = None,
        kind: str | None = None,
        threshold: float | None = None,
        orientation: str | None = None,
        duplicates: str | None = None,
        group_by: str | None = None,
        name: str = "screens",
    ) -> "Screens":
        """Screens from a DataFrame of genes by screens, with the checks and the keywords of `read_screens`.

        `tissues` gives each screen's group by its name. Fewer than 20 genes are Bayes factors unless `kind` is given.

        >>> Screens.from_frame(pd.DataFrame({"A": [12.0], "B": [3.0]}, index=["MYC"]))
        <Screens 'screens': Bayes factors, 1 x 2>
        """
        from jloe_engine.files.frames import matrix_of_frame
        from jloe_engine.files.options import ReadOptions
        from jloe_engine.files.reading import read_memory

        options = ReadOptions(kind, threshold, orientation, duplicates, group_by=group_by)
        matrix = matrix_of_frame(scores, "The frame", orientation)
        if not isinstance(tissues, Mapping | pd.Series | None):
            raise InputError("`tissues` gives each screen's group by its name, as a dict or a Series.")
        if tissues is not None:
            matrix.tissues = {str(screen): str(tissue) for screen, tissue in tissues.items() if pd.notna(tissue)}
        return read_memory(matrix, name, options, samples, expression)

    @classmethod
    @suggesting
    def from_anndata(
        cls,
        data: Any,
        *,
        layer: str | None = None,
        expression: pd.DataFrame | str | PathLike[str] | None = None,
        kind: str | None = None,
        threshold: float | None = None,
        orientation: str | None = None,
        duplicates: str | None = None,
        group_by: str | None = None,
        name: str | None = None,
    ) -> "Screens":
        """Screens from an AnnData of screens by genes: scores from `X` or a `layer`, the sample table from `obs`."""
        from jloe_engine.files.h5ad import OURS, matrix_of_anndata
        from jloe_engine.files.options import ReadOptions
        from jloe_engine.files.reading import read_memory

        options = ReadOptions(kind, threshold, orientation, duplicates, group_by=group_by)
        matrix = matrix_of_anndata(data, "The AnnData", layer, orientation)
        return read_memory(matrix, name or data.uns.get(OURS, {}).get("name", "screens"), options, None, expression)

    def to_anndata(self) -> Any:
        """An AnnData of screens by genes, with the sample table as `obs` and any expression as a layer."""
        from jloe_engine.files.h5ad import to_anndata

        return to_anndata(self)

    def __repr__(self) -> str:
        simulated = "simulated " if self.simulated else ""
        return f"<Screens {self.name!r}: {simulated}{self.kind.title}, {len(self.genes)} x {len(self.names)}>"

    @property
    def scores(self) -> pd.DataFrame:
        return self.frame(self.values.copy())

    @property
    def conditions(self) -> tuple[str, ...]:
        """One for each screen; "" where there is none. Screens of different conditions lend each other no evidence."""
        return self.annotations.get(CONDITION, ("",) * len(self.names))

    @property
    def are_each_alone(self) -> bool:
        """Whether no two screens share a tissue and a condition, so that none can lend another evidence."""
        return len(set(zip(self.tissues, self.conditions, strict=True))) == len(self.names)

    @property
    def samples(self) -> pd.DataFrame:
        """The sample table: each screen's group and condition, then every other column that is known."""
        columns = {GROUP: self.tissues, CONDITION: self.conditions, **self.annotations}
        rows = zip(self.names, *columns.values(), strict=True)
        others = tuple("; ".join(a for a in self.origin.aliases.get(row[0], ()) if a not in row) for row in rows)
        return pd.DataFrame(columns | ({OTHER_NAMES: others} if any(others) else {}), index=self.names, dtype=object)

    @property
    def line_names(self) -> list[list[str]]:
        """For each screen, the names that its sample tables gave its line."""
        lines = self.annotations.get(LINE, ("",) * len(self.names))
        pairs = zip(self.names, lines, strict=True)
        return [list(filter(None, dict.fromkeys([line, *self.origin.aliases.get(name, ())]))) for name, line in pairs]

    @property
    def grouping(self) -> str | None:
        """The column of the sample table that the groups follow, if one does."""
        columns = (name for name in (TISSUE, *self.annotations) if self.annotations.get(name) == self.tissues)
        return next(columns, None) if any(self.tissues) else None

    def with_groups_kept(self) -> "Screens":
        """With the groups as a column of the sample table, so that regrouping can't lose them."""
        if self.grouping or not any(self.tissues):
            return self
        column = "earlier group" if TISSUE in self.annotations else TISSUE
        return replace(self, annotations={**self.annotations, column: self.tissues})

    def grouped_by(self, column: str) -> "Screens":
        """Regrouped by any column of the sample table, whatever its letter case."""
        known = self.with_groups_kept()
        columns = {GROUP: self.tissues, **known.annotations}
        found = column if column in columns else next((n for n in columns if n.casefold() == column.casefold()), None)
        if found is None:
            raise InputError(f"The sample table of {self.name} has no column {column}. It has {listing(columns, 12)}.")
        return known.regrouped(dict(zip(self.names, columns[found], strict=True)))

    @property
    def kind_sentence(self) -> str:
        """The kind of score, and whether the user stated it."""
        if self.origin.options.get("kind") or self.origin.scoring or self.simulated:
            return f"{self.name} holds {self.kind.title}."
        return f"{self.name} was taken to hold {self.kind.title}. If that is wrong, state the kind of score."

    def annotated(self, column: str, texts: Mapping[str, str]) -> "Screens":
        """With a column of the sample table set for the screens that `texts` names."""
        before = self.annotations.get(column, ("",) * len(self.names))
        after = tuple(texts.get(name, text).strip() for name, text in zip(self.names, before, strict=True))
        return replace(self, annotations={**self.annotations, column: after})

    def frame(self, values: Floats | Bools) -> pd.DataFrame:
        """An array of this dataset's shape, labelled with its genes and screens."""
        return pd.DataFrame(values, index=self.genes, columns=self.names, copy=False)

    @property
    def caveat(self) -> str:
        """What every figure and export must say of these scores; empty for real ones as given."""
        marks = {"simulated data": self.simulated, "derived scale": self.kind is DERIVED}
        return ", ".join(mark for mark, applies in marks.items() if applies)

    @cached_property
    def measured(self) -> Ints:
        """For each gene, the number of screens that measured it."""
        if not np.isnan(self.values.min(initial=0)):  # one quick pass settles the usual case
            return np.full(len(self.genes), len(self.names))
        return len(self.names) - count(np.isnan(self.values), axis=1)

    @cached_property
    def content_hash(self) -> str:
        digest = hashlib.sha256(np.ascontiguousarray(self.values).data)
        described = [list(self.genes), list(self.names), self.tissues, self.kind.name, self.score_threshold]
        digest.update(orjson.dumps([*described, self.left_out, self.simulated]))
        if any(self.conditions):
            digest.update(orjson.dumps(self.conditions))
        return digest.hexdigest()

    @cached_property
    def groups(self) -> dict[str, Ints]:
        """The columns of each tissue, largest tissue first. Without tissues, one group called `all`."""
        names = np.array([tissue or (UNLABELLED if any(self.tissues) else ALL) for tissue in self.tissues])
        sizes = Counter(names.tolist())
        order = sorted(sizes, key=lambda name: (name == UNLABELLED, -sizes[name], name))
        return {name: np.flatnonzero(names == name) for name in order}

    def tissue(self, name: str) -> "Screens":
        """The screens of one tissue, whatever its letter case; `all` is every screen together."""
        matches = [name] if name in self.groups else [g for g in self.groups if g.lower() == name.lower()]
        if not matches and name != ALL:
            raise AnalysisError(f"{self.name} has no tissue called '{name}'. It has {listing(self.groups)}.")
        if not matches or len(self.groups) == 1:
            return self
        return self._take(self.groups[matches[0]])

    def remembered(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """Something that depends on these screens and not on a slider, kept while there is room."""
        return _remembered(self._memo, key, make)

    def remembered_of_genes(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """The same for what depends on the genes alone, and so serves every selection of these screens."""
        return _remembered(self._gene_memo, key, make)

    @cached_property
    def _gene_memo(self) -> LRUCache[Hashable, Any]:
        return LRUCache(16)

    @cached_property
    def _memo(self) -> LRUCache[Hashable, Any]:
        # Room for every tissue and as much again. Small things count as two screens.
        room = 2 * len(self.names) + 64
        return LRUCache(room, lambda made: len(made.names) if isinstance(made, Screens) else 2)

    def select(self, names: Iterable[str]) -> "Screens":
        wanted = list(dict.fromkeys(one_or_more(names)))
        columns = self.names.get_indexer(pd.Index(wanted, dtype=object))
        if unknown := [name for name, column in zip(wanted, columns, strict=True) if column < 0]:
            raise AnalysisError(f"{self.name} has no screen called {listing(unknown)}.")
        if not wanted:
            raise AnalysisError(f"No screen of {self.name} is left to analyse.")
        return self if wanted == list(self.names) else self._take(columns)

    def _take(self, columns: Ints) -> "Screens":
        def take() -> Screens:
            taken = replace(
                self,
                values=self.values.take(columns, axis=1),
                names=self.names[columns],
                tissues=tuple(self.tissues[column] for column in columns),
                annotations={name: tuple(texts[c] for c in columns) for name, texts in self.annotations.items()},
                expression=self.expression and replace(self.expression, columns=self.expression.columns[columns]),
                truth=None if self.truth is None else self.truth.take(columns, axis=1),
                left_out=(),
            )
            vars(taken)["_gene_memo"] = self._gene_memo
            return taken

        return self.remembered(columns.tobytes(), take)

    def only(self, rows: Ints) -> "Screens":
        """Some genes alone."""
        whole = self.expression
        expression = whole and Expression(whole.values[rows], whole.columns, whole.typical[rows], whole.silent[rows])
        return replace(self, values=self.values[rows], genes=self.genes[rows], expression=expression, truth=None)

    @property
    def kept(self) -> "Screens":
        """This dataset less the screens that the user left out."""
        return self.select(self.names.difference(list(self.left_out), sort=False)) if self.left_out else self

    def regrouped(self, tissues: Mapping[str, str]) -> "Screens":
        pairs = zip(self.names, self.tissues, strict=True)
        groups = tuple(tissues.get(name, tissue).strip() for name, tissue in pairs)
        if ALL in groups and len(set(groups)) > 1:
            raise InputError(f"'{ALL}' stands for every screen together, so it can't name one tissue of many.")
        return replace(self, tissues=groups)

    @cached_property
    def is_mouse(self) -> bool:
        return are_mouse_symbols(self.genes.to_numpy())

    def locate(self, symbols: Iterable[str]) -> Ints:
        """The row of each symbol, or -1: as written, else in another case or under its former name."""
        rows = self.remembered_of_genes("rows", self._rows)
        return np.array([rows[s] if s in rows else rows.get(s.upper(), -1) for s in symbols], dtype=np.intp)

    def _rows(self) -> dict[str, int]:
        symbols = self.genes.tolist()
        exact = dict(zip(symbols, range(len(symbols)), strict=True))
        former = {old.upper(): exact[new] for old, new in self.origin.renamed.items() if new in exact}
        return former | dict(zip(map(str.upper, symbols), range(len(symbols)), strict=True)) | exact

    def includes(self, symbols: Iterable[str]) -> Bools:
        """For each gene, whether it is among `symbols`."""
        rows = self.locate(symbols)
        member = np.zeros(len(self.genes), dtype=bool)
        member[rows[rows >= 0]] = True
        return member


def _remembered(memo: LRUCache[Hashable, Any], key: Hashable, make: Callable[[], Made]) -> Made:
    with _MEMO_LOCK:
        made: Made | None = memo.get(key)
    if made is None:
        made = make()
        with _MEMO_LOCK:
            memo[key] = made
    return made


def one_or_more(names: Iterable[str]) -> list[str]:
    """A name by itself is one name, and not its letters."""
    return [names] if isinstance(names, str) else list(names)


def require_screens(*given: object) -> None:
    """None stands for a dataset that is not needed."""
    for screens in given:
        if not isinstance(screens, Screens | None):
            raise InputError(
                f"This takes Screens, and was given a {type(screens).__name__}. Use `read_screens` for a file, or "
                "`Screens.from_frame` for a DataFrame."
            )


def labels(names: Iterable[str], axis: str) -> pd.Index:
    return pd.Index(list(names), name=axis, dtype=object)


def are_mouse_symbols(genes: np.ndarray) -> bool:
    """Mouse symbols are written `Rpl3` where human ones are `RPL3`."""
    sample = genes[:: max(1, len(genes) // 500)].tolist()
    return sum(gene[:1].isupper() and gene[1:].islower() for gene in sample) > len(sample) / 2
