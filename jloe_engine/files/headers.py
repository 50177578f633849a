"""What columns are called, as `word` spells them; the likeliest name comes first."""

import re

GENE = (
    *("gene", "genes", "genesymbol", "symbol", "genename", "hgncsymbol", "hugosymbol", "approvedsymbol"),
    *("officialsymbol", "targetgenesymbol", "annotatedgenesymbol", "genesymbols", "genenames", "targetgene", "geneid"),
)
GUIDE = ("sgrna", "reagentid", "rna", "guide", "guideid", "sgrnaid", "grna", "sequence", "seqid", "code")
SCREEN = (
    *("screen", "screenid", "screenname", "cellline", "celllinename", "line", "sample", "sampleid", "samplename"),
    *("modelid", "modelname", "model", "depmapid", "strippedcelllinename", "cclename"),
)
TISSUE = ("tissue", "oncotreelineage", "lineage", "disease", "tissuetype", "primarydisease")
CONDITION = ("condition", "conditions", "experimentalcondition", "treatment", "treatmentarm", "arm", "drug")
LINE_ALIASES = (*SCREEN, "broadid", "ccleid", "sangermodelid")
SET_NAME = ("name", "complexname", "term", "setname")
SET_MEMBERS = ("genes", "subunitsgenename", "members")
ANNOTATION = frozenset(
    {
        *GENE,
        *("entrez", "entrezid", "entrezgeneid", "ncbigeneid", "hgncid", "ensembl", "ensemblid", "ensemblgeneid"),
        *("description", "chr", "chromosome", "start", "end", "note", "notes", "comment", "comments", "unnamed0"),
    }
)

# These match whole words of a header, as `words` spaces them.
_IDENTIFIER = re.compile(
    r"\b(id|ids|entrez|pubmed)$|^(index|row|row number|no|number)$|^(chr|chrm|chrom|chromosome|strand)( name)?$|"
    r"^((gene|tx|cds|chr|chrom|genomic|cut) )?(start|end|stop|pos|position|tss|bp|length) ?(p|pos|position|bp|site)?$|"
    r"^position\b|^exone?( number)?$|^(gc|gc content|rule ?set ?\d?( score)?)$"
)
_GUIDE_COUNT = re.compile(
    r"\b(n|no|num|number|count|total|good) ?(of )?(guides?|sg ?rnas?|g ?rnas?|obs|reagents?)\b|"
    r"\b(guides|sg ?rnas|g ?rnas)( included| used| per gene)?$|\b(guide|sg ?rna|g ?rna) (count|number|n)s?\b|"
    r"^(n|num|count|sg ?rna)$"
)
_SIGNIFICANCE = re.compile(r"\b([pq] ?val(ue)?s?|p ?adj(ust(ed)?)?|adj(usted)? p|fdrs?|fwer|bonferroni)\b")
_STATISTIC = re.compile(r"\b(rank|ranks|std|stdev|sd|stderr|variance)$|^(rank|std|stdev)\b")


def word(cell: str) -> str:
    """A header cell without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", cell.lower())


def words(cell: str) -> str:
    """
    >>> words("neg|p-value"), words("EntrezID")
    ('neg p value', 'entrez id')
    """
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).lower()))


def described(name: str) -> str:
    """What a column of this name holds, if that is neither a sample's counts nor a screen's scores.

    >>> [described(name) for name in ("A adjusted p-value", "n_guides", "Annotated Gene ID", "HT29")]
    ['significance', 'guide counts', 'annotation', '']
    """
    spaced = words(name)
    if word(name) in ANNOTATION or _IDENTIFIER.search(spaced):
        return "annotation"
    patterns = {"significance": _SIGNIFICANCE, "guide counts": _GUIDE_COUNT, "statistics": _STATISTIC}
    return next((held for held, pattern in patterns.items() if pattern.search(spaced)), "")
