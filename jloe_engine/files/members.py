"""Which of the files in a folder or an archive hold the scores."""

import re
from pathlib import PurePosixPath

from jloe_engine.errors import ChoiceError, InputError
from jloe_engine.files import contents
from jloe_engine.files.layouts import is_bagel, open_scores
from jloe_engine.files.options import ReadOptions
from jloe_engine.files.sources import Source, stem
from jloe_engine.words import listing

_BAGEL_ENDING = re.compile(r"\.(bf|pr)(\.\w{2,4}){0,2}\s*$", re.IGNORECASE)
_TABLE_ENDING = re.compile(r"\.(tsv|csv|txt|tab|xlsx?|ods|h5ad)(\.gz)?\s*$", re.IGNORECASE)


def score_sources(sources: list[Source], options: ReadOptions, notes: list[str]) -> tuple[list[Source], list[str]]:
    """Every file that the user named, and of those in a folder or an archive, the ones with scores.

    Also the names to offer, should the tables of an archive turn out to be versions of the same screens.
    """
    if options.member:
        return [_member(sources, options.member)], []
    chosen, others, skipped = [], [], []
    endings = [_BAGEL_ENDING.search(source.name.lower()) for source in sources]
    scored = {stem(source.name) for source, end in zip(sources, endings, strict=True) if end and end[1] == "bf"}
    for source, ending in zip(sources, endings, strict=True):
        if ending and ending[1] == "pr" and stem(source.name) in scored:
            skipped.append(source.name)  # the same screen's BFs again
        elif ending or not source.bundled or _looks_like_bagel(source, options):
            chosen.append(source)
        else:
            others.append(source)
    tables = []
    if not any(source.bundled for source in chosen):
        named = [s for s in others if _TABLE_ENDING.search(s.name) and not stem(s.name).lower().startswith("readme")]
        tables = [source for source in named if not _belongs_elsewhere(source, options)] or named[:1]
    if not chosen and not tables:
        raise InputError(f"None of these is a table of scores: {listing(source.name for source in others)}.")
    names = [source.name for source in tables]
    if skipped := skipped + sorted({source.name for source in others}.difference(names)):
        notes.append(f"Skipped files that hold no scores, or repeat them: {listing(skipped)}.")
    return chosen + tables, names if len(names) > 1 else []


def choose_member(names: list[str], why: str) -> ChoiceError:
    return ChoiceError(f"{why} Choose the one to read: {listing(names, 12)}.", "member", names)


def _member(sources: list[Source], name: str) -> Source:
    exact = [source for source in sources if source.name == name.replace("\\", "/")]
    found = exact[:1] or [source for source in sources if PurePosixPath(source.name).name == name]
    if len(found) != 1:
        raise choose_member([source.name for source in found or sources], f"No one file is called {name}.")
    return found[0]


def _looks_like_bagel(source: Source, options: ReadOptions) -> bool:
    try:
        return is_bagel(open_scores(source, options))
    except InputError:
        return False


def _belongs_elsewhere(source: Source, options: ReadOptions) -> bool:
    try:
        open_scores(source, options)
    except InputError as error:
        return isinstance(error, contents.MisplacedError)
    return False
