"""The real gene symbols of the simulated genome. Their scores are simulated like all the others."""

from jloe_engine.published import COMPLEXES


def _family(stem: str, endings: str) -> tuple[str, ...]:
    return tuple(stem + ending for ending in endings.split())


ESSENTIAL_COMPLEXES = COMPLEXES | {
    "Large ribosomal subunit": _family(
        "RPL",
        "3 4 5 6 7 7A 8 9 10 10A 11 12 13 13A 14 15 17 18 18A 19 21 23 23A 24 26 27 27A 28 30 31 32 34 35 "
        "35A 36 37 37A 38 P0 P1 P2",
    ),
    "Small ribosomal subunit": _family(
        "RPS", "A 2 3 3A 4X 5 6 7 8 9 10 11 12 13 14 15 15A 16 17 18 19 20 21 23 24 25 26 27A 28 29"
    ),
    "RNA polymerase II": _family("POLR2", "A B C D E F G H I K L"),
    "RNA polymerase III": _family("POLR3", "A B C D E F H K"),
    "Chaperonin CCT": ("TCP1", *_family("CCT", "2 3 4 5 6A 7 8")),
    "Exosome": _family("EXOSC", "1 2 3 4 5 6 7 8 9 10"),
    "Anaphase-promoting complex": (*_family("ANAPC", "1 2 4 5 10 11"), "CDC16", "CDC23", "CDC27"),
    "eIF3": _family("EIF3", "A B C D E F G I M"),
    "eIF2B": _family("EIF2B", "1 2 3 4 5"),
    "Sm ring": _family("SNRP", "B D1 D2 D3 E F G"),
    "SF3b": (*_family("SF3B", "1 2 3 4 5 6"), "PHF5A"),
    "GINS": _family("GINS", "1 2 3 4"),
    "Replication factor C": _family("RFC", "1 2 3 4 5"),
    "Origin recognition complex": _family("ORC", "1 2 3 4 5 6"),
    "Condensin I": ("SMC2", "SMC4", "NCAPD2", "NCAPG", "NCAPH"),
    "NDC80 complex": ("NDC80", "NUF2", "SPC24", "SPC25"),
    "Augmin": _family("HAUS", "1 2 3 4 5 6 7 8"),
    "Coatomer": ("COPA", "COPB1", "COPB2", "COPE", "COPG1", "COPZ1", "ARCN1"),
    "Integrator": _family("INTS", "1 2 3 4 5 7 8 9 11"),
    "Nuclear pore": _family("NUP", "85 88 93 98 107 133 153 160 205 214"),
}

OTHER_ESSENTIALS = _family("", "PLK1 CDK1 AURKB KIF11 PCNA RRM1 RRM2 TOP2A VCP RAN XPO1 WEE1 CHEK1 MYC RPA1")

# They stand in for each other, so neither is ever a hit.
PARALOGS = ("COPS7A", "COPS7B")

NON_ESSENTIALS = _family("", "ALB INS HBB OPN1SW RHO CRYAA MYH6 KRT1 APOA2 TP53 PTEN RB1 SEPTIN2 MARCHF1")

LINEAGE_GENES = {
    "SKIN": ("SOX10", "MITF", "BRAF"),
    "LARGE_INTESTINE": ("CTNNB1", "TCF7L2"),
    "BREAST": ("FOXA1", "GATA3", "ESR1"),
    "OVARY": ("PAX8",),
    "KIDNEY": ("HNF1B",),
    "PANCREAS": ("KRAS",),
    "HAEMATOPOIETIC_AND_LYMPHOID_TISSUE": ("MYB", "CBFB"),
    "UPPER_AERODIGESTIVE_TRACT": ("TP63",),
}
