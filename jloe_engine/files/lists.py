"""Gene lists and collections of gene sets."""

import re
from collections import Counter
from itertools import islice

from jloe_engine.errors import InputError
from jloe_engine.files import headers
from jloe_engine.files.sources import PathLike, Source, single_source
from jloe_engine.files.symbols import ENTREZ_SUFFIX, undo_date
from jloe_engine.files.table import open_table, word
from jloe_engine.files.workbook import sheet_as_text

MAX_LINES = 200_000
_SET_NAME = ("name", "complexname", "term", "setname")
_SET_MEMBERS = ("genes", "subunitsgenename", "members")
_SANGER_CORE = "admpancancercf"


def split_symbols(text: str) -> list[str]:
    """The symbols in pasted text, once each.

    >>> split_symbols("MYC, TP53 (7157); 'RPL3' MYC")
    ['MYC', 'TP53', 'RPL3']
    """
    symbols = re.findall(r"[^\s,;|\"']+", re.sub(r"\(\d+\)|^#.*", "", text, flags=re.MULTILINE))
    return list(dict.fromkeys(undo_date(symbol) or symbol for symbol in symbols))


def _as_text(path: PathLike) -> tuple[Source, list[str]]:
    source = single_source(path)
    source = sheet_as_text(source) if source.is_workbook else source
    with source.text() as text:
        lines = list(islice(text, MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise InputError(f"{source.name} has over {MAX_LINES:,} lines, which is too many for a list of genes.")
    return source, [line.strip() for line in lines if line.strip(" \t,;\n")]


def read_gene_list(path: PathLike) -> list[str]:
    """Bare symbols, or the gene column of a table. Of Sanger's table, the genes that it marks as core."""
    source, lines = _as_text(path)
    heads = [[word(cell) for cell in re.split(r"[\t,;]", line.strip(",;"))] for line in lines[:40]]
    header = next((index for index, cells in enumerate(heads) if set(cells) & set(headers.GENE)), None)
    if header is None or len(heads[header]) == 1:
        genes = split_symbols("\n".join(lines[0 if header is None else header + 1 :]))
    else:
        table = open_table(source, [headers.GENE])
        gene, core = table.column(headers.GENE) or 0, table.column([_SANGER_CORE])
        cells = (row[gene] for _, row in table.rows() if core is None or row[core].lower() == "true")
        genes = list(dict.fromkeys(undo_date(cell) or ENTREZ_SUFFIX.sub("", cell) for cell in cells if cell))
    if not genes:
        raise InputError(f"{source.name} lists no genes.")
    return genes


def read_gene_sets(path: PathLike) -> dict[str, list[str]]:
    """A GMT file, or a table with the columns Name and Genes. Sets that share a name are numbered."""
    source, lines = _as_text(path)
    if any({word(cell) for cell in re.split(r"[\t,;]", line)} & set(_SET_MEMBERS) for line in lines[:5]):
        table = open_table(source, [_SET_MEMBERS])
        name, members = table.column(_SET_NAME), table.column(_SET_MEMBERS)
        rows = () if name is None or members is None else table.rows()
        sets = [(row[name or 0], re.findall(r"[^\s,;|]+", row[members or 0])) for _, row in rows]
    else:
        cells = ([cell.strip(' "') for cell in line.split("\t")] for line in lines)
        sets = [(row[0], [gene for gene in row[2:] if gene]) for row in cells]
    seen: Counter[str] = Counter()
    named = {}
    for title, genes in sets:
        if genes:
            seen[title] += 1
            named[title if seen[title] == 1 else f"{title} ({seen[title]})"] = list(dict.fromkeys(genes))
    if not named:
        raise InputError(
            f"{source.name} has no gene sets. A GMT file has a set on each line: a name, a description and "
            "the genes, with tabs between them."
        )
    return named
