"""How much room text takes in Arial, and in Helvetica and Liberation Sans, which have its widths.

Text here is Plotly's: escaped, with `<br>` between lines.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import takewhile

# Just inside 8, 7 and 6 points.
LARGE, USUAL, SMALL = 10.6, 9.3, 8.0
LINE = 1.3  # Plotly's spacing of lines, in ems
SLACK = 1.03  # for browsers that round each letter to a pixel

# Thousandths of an em.
_REGULAR = {
    **{191: "'", 222: "ijl’", 278: " !,./:;I[\\]ft·|", 334: "()-`r{}", 389: '"*', 500: "Jcksvxyz^"},
    **{556: "#$0123456789?L_abdeghnopqu–†≥≤±", 584: "+<=>~−×", 611: "FTZ", 667: "&ABEKPSVXY", 722: "CDHNRUw"},
    **{778: "GOQ", 833: "Mm", 889: "%", 944: "W"},
}
_BOLD = {
    **{278: " ',./I\\ijl’·|", 333: "!()-:;[]`ft", 389: "*r{}", 500: 'z"', 556: "#$0123456789J_aceksvxy–†≥≤±"},
    **{584: "+<=>^~−×", 611: "?FLTZbdghnopqu", 667: "EPSVXY", 722: "&ABCDHKNRU", 778: "GOQw", 889: "%mM", 944: "W"},
}
_WIDTHS = [{letter: em for em, letters in face.items() for letter in letters} for face in (_REGULAR, _BOLD)]
_WIDEST = 1015
_TAG = re.compile(r"<[^>]*>")
_GLYPH = re.compile(r"&#?\w+;|<[^>]*>|.")
_AFTER_A_SPACE, _AFTER_A_JOINT = re.compile("(?<= )"), re.compile(r"(?<=[ _])|(?<=[^\W_][-/])")


@lru_cache(maxsize=20_000)
def _ems(line: str, bold: bool) -> float:
    letters = unicodedata.normalize("NFD", html.unescape(_TAG.sub("", line)))
    widths = _WIDTHS[bold or "<b>" in line]
    return sum(widths.get(letter, _WIDEST) for letter in letters if not unicodedata.combining(letter)) / 1000


def width(text: str, size: float, bold: bool = False) -> float:
    return SLACK * size * max(_ems(line, bold) for line in text.split("<br>"))


def height(text: str, size: float) -> float:
    return size * (1.2 + LINE * text.count("<br>")) if text else 0


def cut(text: str, room: float, size: float, bold: bool = False) -> str:
    """One line, which loses its middle if it is too long.

    >>> cut("olaparib_day_18_replicate_A", 60, SMALL)
    'olaparib_…te_A'
    """
    line = text.replace("<br>", " ")
    glyphs = _GLYPH.findall(line)
    kept = min(len(glyphs), int(4 * room / size))
    while kept > 1 and width(line, size, bold) > room:
        kept -= 1
        line = "".join([*glyphs[: kept - kept // 3], "…", *glyphs[len(glyphs) - kept // 3 :]])
    return line


def wrap(text: str, room: float, size: float, most_lines: int = 3, bold: bool = False) -> str:
    """On as many lines as it needs. The last one allowed is cut.

    >>> wrap("Essential genes that one screen misses", 100, USUAL)
    'Essential genes that<br>one screen misses'
    """
    if width(text, size, bold) <= room and text.count("<br>") < most_lines:
        return text

    def fits(line: str, within: float) -> bool:
        return width(line.rstrip(), size, bold) <= within

    def filled(within: float) -> list[str]:
        lines = [""]
        for piece in pieces:
            if lines[-1] and not fits(lines[-1] + piece, within):
                lines.append("")
            lines[-1] += piece
        return lines

    pieces = _AFTER_A_SPACE.split(text.replace("<br>", " "))
    for split in (_AFTER_A_JOINT.split, _GLYPH.findall):
        pieces = [part for piece in pieces for part in ([piece] if fits(piece, room) else split(piece))]
    lines = filled(room)
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = ["".join(lines[most_lines - 1 :])]
    elif len(lines) > 1 and fits(lines[-1], room / 4):
        # A short last line looks lost, so the lines are evened out.
        lines = next(even for share in (0.7, 0.8, 0.9, 1) if len(even := filled(share * room)) == len(lines))
    return "<br>".join(cut(line.strip(), room, size, bold) for line in lines)


def wraps_whole(text: str, room: float, size: float, most_lines: int) -> bool:
    """Whether it can be wrapped with no word broken or lost."""
    words = _AFTER_A_JOINT.split(text.replace("<br>", " "))
    is_cut = wrap(text, room, size, most_lines).count("…") > text.count("…")
    return not is_cut and all(width(word.rstrip(), size) <= room for word in words)


def told_apart(names: Sequence[str], shorten: Callable[[str], str]) -> list[str]:
    """Each name shortened. Those that would then read alike first lose the start that they share.

    >>> told_apart(["HEL_Cas9_RepA_Avana3", "HEL_Cas9_RepB_Avana3"], lambda name: name[:8])
    ['…RepA_Av', '…RepB_Av']
    """
    shortened = {name: shorten(name) for name in names}
    alike: dict[str, list[str]] = {}
    for name, short in shortened.items():
        alike.setdefault(short, []).append(name)
    for group in (group for group in alike.values() if len(group) > 1):
        glyphs = [_GLYPH.findall(name) for name in group]
        shared = len(list(takewhile(lambda column: len(set(column)) == 1, zip(*glyphs, strict=False))))
        start = max(shared - 3, 0)
        shortened |= {name: shorten("".join(["…", *own[start:]])) for name, own in zip(group, glyphs, strict=True)}
    return [shortened[name] for name in names]
