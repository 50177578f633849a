"""The public files that can be downloaded, with their makers, terms and checksums."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from jloe_engine.files.options import ReadOptions

_GITHUB = "https://raw.githubusercontent.com"
_FIGSHARE = "https://ndownloader.figshare.com/files"
_BAGEL = f"{_GITHUB}/hart-lab/bagel/53388adbb4fb0931e5c9dda135502be19e4555f0"
_FLEX = f"{_GITHUB}/tyasird/pythonFLEX/7aa9500f0f6ae56fe11136c487db1a65f6ded625/src/pythonflex/data/gold_standard"
_PACINI = (
    f"{_GITHUB}/shkao/graphrag-bioteque/07366f646444b51885a789f33cbdd0eded7e7b7b"
    "/data/bioteque/datasets/depmap_agreement_ccr"
)
_PAPER = f"{_GITHUB}/mervedede/JLOE_paper/e05d4c97b3d28ec7b89a0f4b8053cc07d46744a0"


@dataclass(frozen=True)
class Resource:
    title: str
    url: str
    checksum: str  # sha256:..., md5:... or git:... (a git blob id)
    makers: str
    terms: str
    saved_as: str = ""
    release: str = ""  # its folder among the downloads and in a mirror, where another release has that file name

    @property
    def file(self) -> str:
        return self.saved_as or self.url.rpartition("/")[2]

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.release, self.file)


REFERENCES = {
    "essentials": Resource(
        "Reference essentials (CEGv2)",
        f"{_BAGEL}/CEGv2.txt",
        "sha256:1b1df46f829e2c47dc8a4c164f60f5f1dc67513bafba7d8b9609421e0c75d27e",
        "Hart lab",
        "MIT",
    ),
    "non-essentials": Resource(
        "Reference non-essentials (NEGv1)",
        f"{_BAGEL}/NEGv1.txt",
        "sha256:18a6b37a8f182a1bf501548e6b28fe4fcef02fcd296f873ef500a21eeb433739",
        "Hart lab",
        "MIT",
    ),
    "mouse-essentials": Resource(
        "Mouse reference essentials",
        f"{_BAGEL}/CEG_mouse.txt",
        "sha256:40acc677dba785577193be4b4c80597582891458094b2c06160fda26118b43e1",
        "Hart lab",
        "MIT",
    ),
    "mouse-non-essentials": Resource(
        "Mouse reference non-essentials",
        f"{_BAGEL}/NEG_mouse.txt",
        "sha256:d70f4162a6809f9655256e7fa3aa339a2162d3b8cf63ab3ff462e96461f14f9b",
        "Hart lab",
        "MIT",
    ),
    "hgnc": Resource(
        "HGNC gene symbols",
        f"{_GITHUB}/gyorilab/indra/aff5d49bf4b24446002bb12c9e6f5f7bd35b090e/indra/resources/hgnc_entries.tsv",
        "sha256:a86c0a210385c95ba3251b0202250f4af0f1dd3e8369313ce49f9df92da6ea46",
        "HUGO Gene Nomenclature Committee, January 2024, through INDRA",
        "BSD-2 repository",
    ),
    "corum": Resource(
        "CORUM complexes",
        f"{_FLEX}/corum.csv",
        "sha256:d513a92749f7087c3b48688c80ff4890845c45878d45f1e37d5a44e4d13ed7b1",
        "CORUM, through pythonFLEX",
        "CC BY-NC 4.0",
    ),
    "go": Resource(
        "GO biological processes",
        f"{_FLEX}/gobp.csv",
        "sha256:22cf283c3e8b105bcb4eb761771af0f82bd669227270283514066baa53ab212d",
        "Gene Ontology Consortium, through pythonFLEX",
        "CC BY 4.0",
    ),
    "sanger-core": Resource(
        "Sanger core set",
        f"{_GITHUB}/EmanuelGoncalves/crispy/f6d7d84ac31e032f027d0a1421a970d4691deacb"
        "/crispy/data/gene_sets/essential_sanger_depmap19.tsv",
        "sha256:0c69a86194212bf081dbc0147852ec18ae6fc513c5814925615f13ea1ea0068f",
        "Behan and others 2019, Wellcome Sanger Institute",
        "Research use",
    ),
    "adam": Resource(
        "ADaM core set",
        f"{_GITHUB}/AleVin1995/MinTEs/91d1a2be772bf8d20300632305840c26e7e15b72/data/ADaM.txt",
        "sha256:a07cc966ce173f260752327a1428a6351ce752c77fdb6777efbc99c795714e67",
        "ADaM, through MinTEs",
        "None stated",
    ),
}


@dataclass(frozen=True)
class PublicDataset:
    description: str
    scores: Resource
    options: ReadOptions = field(default_factory=ReadOptions)
    samples: Resource | None = None
    expression: Resource | None = None

    @property
    def name(self) -> str:
        return self.scores.title


_DEPMAP = ("DepMap, Broad Institute", "CC BY 4.0")
_SANGER = ("Wellcome Sanger Institute", "Research use")
_DEDE_AND_HART = ("Dede and Hart, from DepMap 20Q2", "None stated")
_MODELS = Resource(
    "DepMap 24Q2 models",
    f"{_FIGSHARE}/46489732",
    "sha256:a4cac376131b41aa10b60a075b11c80264bfa860a5509d22cde259c5e85867f8",
    *_DEPMAP,
    "Model.csv",
)

DATASETS = {
    "pancancer": PublicDataset(
        "Hits in 786 cancer cell lines, with their tissues (under 1 MB). The panel to start with.",
        Resource(
            "Broad and Sanger panel",
            f"{_PACINI}/CRISPRcleanR_binary.tsv.gz",
            "sha256:6aca873b3efb5216e69bc97eb23dbdb95bc8128e950420e35b0d0d348122c4b1",
            "Pacini and others 2021, Wellcome Sanger Institute and Broad Institute, through graphrag-bioteque",
            "Research use",
        ),
        ReadOptions(kind="binary"),
        Resource(
            "Sanger's list of models",
            f"{_PACINI}/cl_models.csv.gz",
            "sha256:8698f4ee43e2ba08f5b163fabaa436cae56f80ade281a9ccca9d3b770dec5e62",
            *_SANGER,
        ),
    ),
    "avana": PublicDataset(
        "The paper's Bayes factors for 659 screens, with their expression.",
        Resource(
            "Avana 20Q2",
            f"{_PAPER}/Avana20Q2_data_with_CCLE_IDs.gz",
            "git:0eed17908cdfb99199ead35a7df71787f8609e74",
            *_DEDE_AND_HART,
        ),
        ReadOptions(kind="bf"),
        expression=Resource(
            "Avana 20Q2 expression",
            f"{_PAPER}/Expression_CCLE_data_with_CCLE_IDs_Avana20Q2.gz",
            "git:087fc7bdf9466a4cfdd4a23b1f61ea3b7a59fbeb",
            *_DEDE_AND_HART,
        ),
    ),
    "depmap": PublicDataset(
        "Gene effects with their expression (880 MB). JLOE takes them on the derived scale.",
        Resource(
            "DepMap 24Q2",
            f"{_FIGSHARE}/46489063",
            "md5:d10d73692672380b3792231549e97d5a",
            *_DEPMAP,
            "CRISPRGeneEffect.csv",
        ),
        ReadOptions(kind="gene-effect"),
        _MODELS,
        Resource(
            "DepMap 24Q2 expression",
            f"{_FIGSHARE}/46490878",
            "md5:f00c434db50d811544ac4d047003979f",
            *_DEPMAP,
            "OmicsExpressionProteinCodingGenesTPMLogp1.csv",
        ),
    ),
    "depmap-24q4": PublicDataset(
        "The release after 24Q2: gene effects with their expression (935 MB).",
        Resource(
            "DepMap 24Q4",
            f"{_FIGSHARE}/51064667",
            "md5:6edf7ade09b9b34199210b559d4745d3",
            *_DEPMAP,
            "CRISPRGeneEffect.csv",
            "24Q4",
        ),
        ReadOptions(kind="gene-effect"),
        Resource(
            "DepMap 24Q4 models",
            f"{_FIGSHARE}/51065297",
            "md5:675210d17675f3517b0ce39a3c274f16",
            *_DEPMAP,
            "Model.csv",
            "24Q4",
        ),
        Resource(
            "DepMap 24Q4 expression",
            f"{_FIGSHARE}/51065489",
            "md5:71794802b750ce77c422dad0720a40af",
            *_DEPMAP,
            "OmicsExpressionProteinCodingGenesTPMLogp1.csv",
            "24Q4",
        ),
    ),
    "score": PublicDataset(
        "Guide-mean Bayes factors for 325 screens (241 MB). BF 10 doesn't carry over: you give the hit threshold.",
        Resource(
            "Project Score",
            "https://cog.sanger.ac.uk/cmp/download/essentiality_matrices.zip",
            "sha256:52bc7a58e39cbe8b973a82868057431f4b645c325d4994d20f11531a875c9d46",
            "Behan and others 2019, Wellcome Sanger Institute",
            "Research use",
        ),
        ReadOptions(kind="other", member="EssentialityMatrices/02a_BayesianFactors.tsv"),
        _MODELS,
    ),
    "uveal": PublicDataset(
        "Bayes factors for 10 uveal melanoma lines (1.4 MB).",
        Resource(
            "Uveal melanoma",
            f"{_GITHUB}/team113sanger/uveal_melanoma_CRISPR_downstream/69545f115b515ee4d3420d3bca98a759ebfdedde"
            "/results/BAGEL_unscaled.tsv",
            "sha256:271344ba9cddf0b29a29813fd5633719d9bac540e43eb512857824f5d81b8d0a",
            "Wellcome Sanger Institute",
            "None stated",
        ),
        ReadOptions(kind="bf"),
    ),
}

# By the key that `jloe fetch` takes.
RESOURCES = {key: public.scores for key, public in DATASETS.items()} | REFERENCES
