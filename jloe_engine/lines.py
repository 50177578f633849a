"""Cell line names: `HT-29`, `HT29` and `HT29_LARGE_INTESTINE` are one line."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from jloe_engine.published import TISSUE_SIZES

_CCLE_TISSUES = (set(TISSUE_SIZES) - {"OTHER"}) | {
    "ADRENAL_CORTEX",
    "EMBRYO",
    "EYE",
    "FIBROBLAST",
    "GASTROINTESTINAL_TRACT",
    "MATCHED_NORMAL_TISSUE",
    "PROSTATE",
    "SMALL_INTESTINE",
    "TESTIS",
    "UTERUS",
    "VULVA",
}
_CCLE_NAME = re.compile(rf"(.+?)_({'|'.join(sorted(_CCLE_TISSUES))})", re.IGNORECASE)
_REPLICATE = re.compile(r"(?:[ ._-]+(?:rep(?:licate)?|r)[ ._-]?[0-9A-Za-z]{1,2}|\.\d)$", re.IGNORECASE)
MODEL_ID = re.compile(r"ACH[-.]\d{6}|SIDM\d{5}")


def split_ccle(name: str) -> tuple[str, str]:
    """A line's name and its CCLE tissue. An underscore alone doesn't make a tissue.

    >>> split_ccle("HT29_LARGE_INTESTINE"), split_ccle("HAP1_T18")
    (('HT29', 'LARGE_INTESTINE'), ('HAP1_T18', ''))
    """
    match = _CCLE_NAME.fullmatch(name)
    return (match[1], match[2].upper()) if match else (name, "")


def without_replicate(name: str) -> str:
    """
    >>> without_replicate("HT29-rep1"), without_replicate("921.2")
    ('HT29', '921')
    """
    return _REPLICATE.sub("", name)


def _key(name: str) -> str:
    # R puts an X before a name that starts with a digit.
    return re.sub(r"^X(?=\d)|[\W_]", "", name.upper())


def match_lines(names: Iterable[str], entries: Sequence[Iterable[str]]) -> list[list[int]]:
    """For each name, the entries that it may stand for. An entry is all the names of one line."""
    exact, loose, stripped = (defaultdict[str, set[int]](set) for _ in range(3))
    tissues: list[set[str]] = []
    for index, aliases in enumerate(entries):
        tissues.append(set())
        for alias in filter(None, aliases):
            line, tissue = split_ccle(alias)
            exact[alias].add(index)
            loose[_key(alias)].add(index)
            stripped[_key(line)].add(index)
            tissues[index] |= {tissue} - {""}

    def candidates(name: str) -> set[int]:
        line, tissue = split_ccle(name)
        if name in exact or not _key(line):
            return exact[name]
        if tissue and _key(name) in loose:
            return loose[_key(name)]
        # TT_THYROID is never TT_OESOPHAGUS.
        return {index for index in stripped[_key(line)] if not (tissue and tissues[index])}

    return [sorted(candidates(name)) for name in names]
