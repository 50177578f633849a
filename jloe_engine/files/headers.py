"""What columns are called, as `table.word` spells them; the likeliest name comes first."""

GENE = (
    *("gene", "genes", "genesymbol", "symbol", "genename", "hgncsymbol", "hugosymbol", "approvedsymbol"),
    *("targetgenesymbol", "geneid"),
)
GUIDE = ("sgrna", "reagentid", "rna", "guide", "guideid", "sgrnaid", "grna", "sequence", "seqid", "code")
SCREEN = (
    *("screen", "screenid", "screenname", "cellline", "celllinename", "line", "sample", "sampleid", "samplename"),
    *("modelid", "modelname", "model", "depmapid"),
)
TISSUE = ("tissue", "oncotreelineage", "lineage", "disease", "tissuetype")
LINE_ALIASES = (*SCREEN, "cclename", "strippedcelllinename", "broadid", "ccleid", "sangermodelid")
ANNOTATION = frozenset(
    {
        *GENE,
        *("entrez", "entrezid", "entrezgeneid", "ncbigeneid", "hgncid", "ensembl", "ensemblid", "ensemblgeneid"),
        *("description", "chr", "chromosome", "start", "end", "note", "notes", "comment", "comments", "unnamed0"),
    }
)
