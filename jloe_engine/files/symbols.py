"""Gene names: controls, symbols that a spreadsheet turned into dates, and outdated symbols."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median

from jloe_engine.errors import InputError
from jloe_engine.files.sources import PathLike, single_source
from jloe_engine.files.table import open_table

# CTRL is missing on purpose: it is a real gene, and only its number of guides can tell.
_CONTROL = re.compile(
    r"lacz|luc(iferase)?|e?gfp|no[_ ]gene[_ ]name|no_current(_\d+)?|chr10(promiscuous|rand)?|"
    r"random|scrambled?|ntc([-_ ]?\d+)?|"
    r"(non[-_ ]?target|neg(ative)?[-_ ]?(control|ctrl)|safe[-_ ]?(harbou?r|target)|(one[-_ ])?intergenic).*|"
    r"(no|one_non-gene)[-_ ]site.*|controls?([-_ ]?\d+)?|ctrl[-_ ]?\d+|control[-_ ]?(guide|sgrna).*",
    re.IGNORECASE,
)
_SUMMARIES = ("total", "grand total", "sum", "mean", "average", "median")
# Essential in every cell and known by name alone, so checks that use them need no download.
HOUSEKEEPING = re.compile(r"RP[LS]\d\d?A?|PSM[AB][1-7]|PSMC[1-6]|POLR2[A-I]|SNRPD[1-3]", re.IGNORECASE)
ENTREZ_SUFFIX = re.compile(r"(?<=\S) ?\((\d+|ENSG\d+|Unknown)\)$|(?<=\w)\.\.\d+\.$")

_MONTHS = {"mar": 3, "mär": 3, "mrz": 3, "march": 3, "sep": 9, "sept": 9, "dec": 12, "dez": 12}
_NAMED_DATE = re.compile(
    r"(?:(?P<before>\d\d?)[-. /]+(?P<month>{0})\.?(?:[- /]\d{{2,4}})?|(?P<month2>{0})[- /](?P<after>\d\d?))".format(
        "jan|feb|apr|may|jun|jul|aug|oct|nov|" + "|".join(_MONTHS)
    ),
    re.IGNORECASE,
)
_NUMERIC_DATE = re.compile(r"(?:\d{4}-(?P<month>\d\d)-(?P<day>\d\d)|\d\d?[./]\d\d?[./]\d{2,4})(?:[ T][\d:]+)?")
# 1-Mar may be MARCH1 or MARC1, and likewise 2-Mar.
_CERTAIN = {
    **{(3, number): f"MARCH{number}" for number in range(3, 12)},
    **{(9, number): f"SEPT{number}" for number in range(1, 15)},
    (9, 15): "SEP15",
    (12, 1): "DEC1",
}
# A date cell shown as a number counts days from the end of 1899.
_DAY_NUMBERS = {
    str((date(year, month, day) - date(1899, 12, 30)).days): f"{year}-{month:02}-{day:02}"
    for year in range(2000, 2036)
    for month, day in [(3, 1), (3, 2), *_CERTAIN]
}
_UNUSUAL = re.compile(
    "|".join([_CONTROL.pattern, *_SUMMARIES, _NAMED_DATE.pattern, r"\d[\d./: T-]*", ""]), re.IGNORECASE
)


def is_control(name: str) -> bool:
    return _CONTROL.fullmatch(name) is not None


def controls_among(genes: Iterable[str]) -> set[str]:
    """The controls' names, given the gene of each guide. CTRL is one where it has far more guides than a gene.

    >>> sorted(controls_among(["MYC", "LacZ", "CTRL", "ALB"])), sorted(controls_among(["MYC", "ALB", *["CTRL"] * 9]))
    (['LacZ'], ['CTRL'])
    """
    guides = Counter(genes)
    many = 2 * median(guides.values() or [0])
    return {gene for gene, count in guides.items() if is_control(gene) or (gene.upper() == "CTRL" and count > many)}


def is_summary(name: str) -> bool:
    """What a spreadsheet's user adds below a table or beside it. No gene or cell line has such a name."""
    return name.casefold() in _SUMMARIES


def is_date(name: str) -> bool:
    return name in _DAY_NUMBERS or bool(_NAMED_DATE.fullmatch(name) or _NUMERIC_DATE.fullmatch(name))


def unusual_names(names: Iterable[str]) -> set[str]:
    """Those that are empty, controls, summaries or dates. One pattern for all saves a small file most of its time."""
    return set(filter(_UNUSUAL.fullmatch, names))


def undo_date(name: str) -> str | None:
    """The symbol that a date was, where that is certain.

    >>> undo_date("2-Sep"), undo_date("2024-03-05"), undo_date("45176"), undo_date("Mar-01"), undo_date("44986")
    ('SEPT2', 'MARCH5', 'SEPT7', None, None)
    """
    if match := _NAMED_DATE.fullmatch(name):
        month = _MONTHS.get((match["month"] or match["month2"]).lower(), 0)
        return _CERTAIN.get((month, int(match["before"] or match["after"])))
    match = _NUMERIC_DATE.fullmatch(_DAY_NUMBERS.get(name, name))
    # Some locales read SEPT2 as 1 September 2002, so the first of a month could be any member of the family.
    if match and match["day"] not in (None, "01"):
        return _CERTAIN.get((int(match["month"]), int(match["day"])))
    return None


@dataclass(frozen=True, eq=False)
class SymbolTable:
    """HGNC's symbols. A former symbol is listed only if it is nobody's approved one, and had one owner."""

    current: Mapping[str, str]
    protein_coding: frozenset[str]
    approved: frozenset[str]

    def renames(self, symbols: Sequence[str]) -> dict[str, str]:
        """What to rename in one file. Two rows never become one gene."""
        present = set(symbols)
        renames = {old: self.current[old] for old in present if old in self.current}
        claims = Counter(renames.values())
        return {old: new for old, new in sorted(renames.items()) if claims[new] == 1 and new not in present}


def read_symbol_table(path: PathLike) -> SymbolTable:
    table = open_table(single_source(path), [{"hgncid", "approvedsymbol"}])
    symbol, previous = (table.column(["approvedsymbol", "symbol"]), table.column(["previoussymbols", "prevsymbol"]))
    status, locus = table.column(["status"]), table.column(["locustype"])
    if symbol is None or previous is None or status is None or locus is None:
        raise InputError(
            f"{table.name} is not an HGNC table: it needs the columns Approved symbol, Previous symbols, "
            "Status and Locus type."
        )
    rows = [row for _, row in table.rows() if row[status].casefold() == "approved"]
    approved = frozenset(row[symbol] for row in rows)
    owners = defaultdict(list)
    for row in rows:
        for old in re.findall(r"[^,| ]+", row[previous]):
            owners[old].append(row[symbol])
    current = {old: new[0] for old, new in owners.items() if len(new) == 1 and old not in approved}
    coding = frozenset(row[symbol] for row in rows if row[locus] == "gene with protein product")
    return SymbolTable(current, coding, approved)
