"""Gene lists and collections of gene sets."""

import re
from collections import Counter

from jloe_engine.errors import InputError
from jloe_engine.files import contents, headers
from jloe_engine.files.headers import word
from jloe_engine.files.sources import PathLike, Source, single_source
from jloe_engine.files.symbols import ENTREZ_SUFFIX, is_date, undo_date
from jloe_engine.files.table import Table, open_table
from jloe_engine.files.workbook import sheet_as_text

MAX_LINES, MAX_CHARACTERS = 200_000, 30_000_000
MOST_SCORED = 5000  # a list of hits may carry its scores; a whole screen is no list
_HEADINGS = re.compile(
    r"(core|common|reference|non|essential|essentials|genes?|symbols?|hgnc|names?|list|hits?|id|entrez|ensembl|x|v1|0)+"
)


def split_symbols(text: str) -> list[str]:
    """The symbols in pasted text, once each.

    >>> split_symbols("MYC, TP53 (7157); 'RPL3' MYC")
    ['MYC', 'TP53', 'RPL3']
    """
    symbols = re.findall(r"[^\s,;|\"']+", re.sub(r"\(\d+\)|^#.*", "", text, flags=re.MULTILINE))
    return list(dict.fromkeys(undo_date(symbol) or symbol for symbol in symbols))


def _as_text(path: PathLike, wanted: contents.Content) -> tuple[Source, list[str]]:
    source = single_source(path)
    source = sheet_as_text(source) if source.is_workbook else source
    with source.text() as text:
        lines = [line.strip() for line in text.read(MAX_CHARACTERS).split("\n") if line.strip(" \t,;")]
        too_long = len(lines) > MAX_LINES or text.read(1)
    if table := _table(source):
        _refuse_other_tables(table, wanted, len(lines))
    if too_long:
        raise InputError(f"{source.name} is too long for {wanted.title}: it has over {MAX_LINES:,} lines, or 30 MB.")
    return source, lines


def _table(source: Source) -> Table | None:
    try:
        return open_table(source, [headers.GENE, headers.GUIDE, headers.SCREEN])
    except InputError:
        return None  # bare symbols


def _refuse_other_tables(table: Table, wanted: contents.Content, rows: int) -> None:
    held, numbers = contents.content_of(table), contents.measurements(table)
    single_genes = held is contents.GENE_LIST and table.column(headers.SET_NAME) is not None
    if held is wanted or single_genes:
        return
    if held in (contents.SCORES, contents.SIGNIFICANCE, None) and wanted is contents.GENE_LIST:
        one_way = all(values.min() > 0 or values.max() < 0 for values in numbers)
        if len(numbers) <= 2 and one_way and (rows <= MOST_SCORED or (held is None and not numbers)):
            return
    if held or numbers:
        raise contents.misplaced(table.name, held or contents.NUMBERS, wanted)


def read_gene_list(path: PathLike) -> list[str]:
    """Bare symbols, or the gene column of a table. Of Sanger's table, the genes that it marks as core."""
    source, lines = _as_text(path, contents.GENE_LIST)
    heads = [[word(cell) for cell in re.split(r"[\t,;]", line.strip(",;"))] for line in lines[:40]]
    header = next((index for index, cells in enumerate(heads) if set(cells) & set(headers.GENE)), None)
    if header is None or len(heads[header]) == 1:
        lines = lines[_heading_lines(lines) if header is None else header + 1 :]
        genes = split_symbols("\n".join(lines))
        # Entrez ids may stand alone. Beside symbols, a number is no gene.
        genes = [gene for gene in genes if re.search(r"[^\W\d]", gene) or is_date(gene)] or genes
    else:
        table = open_table(source, [headers.GENE])
        gene, core = table.column(headers.GENE) or 0, table.column([contents.SANGER_CORE])
        cells = (row[gene] for _, row in table.rows() if core is None or row[core].lower() == "true")
        genes = list(dict.fromkeys(undo_date(cell) or ENTREZ_SUFFIX.sub("", cell) for cell in cells if cell))
    if not genes:
        raise InputError(f"{source.name} lists no genes.")
    return genes


def _heading_lines(lines: list[str]) -> int:
    """How many lines stand above the genes: a header such as `Essentials`, or words above a column of symbols."""
    symbols = [len(split_symbols(line)) for line in lines[:40]]
    for index, line in enumerate(lines[:5]):
        below = lines[index + 1 : 40]
        in_capitals = 2 * sum(text.isupper() for text in below) > len(below)
        has_words = (in_capitals and re.search(r"[a-z]{4}| [a-z]", line)) or re.search(r"(?i)\bgenes?\b", line)
        is_prose = has_words and 2 * symbols.count(1) > len(symbols)
        if not (line.startswith("#") or _HEADINGS.fullmatch(word(line)) or is_prose):
            return index
    return min(len(lines), 5)


def read_gene_sets(path: PathLike) -> dict[str, list[str]]:
    """A GMT file, or a table with the columns Name and Genes. Sets that share a name are numbered."""
    source, lines = _as_text(path, contents.GENE_SETS)
    if any({word(cell) for cell in re.split(r"[\t,;]", line)} & set(headers.SET_MEMBERS) for line in lines[:5]):
        table = open_table(source, [headers.SET_MEMBERS])
        name, members = table.column(headers.SET_NAME), table.column(headers.SET_MEMBERS)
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
