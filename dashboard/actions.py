"""How a button's work is declared. A page lists its actions, and a button on any page names one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dashboard.address import FORM
from dashboard.uploads import new_token
from dashboard.view import View
from jloe_engine.progress import Progress

EMPTY_FORM = dict.fromkeys(FORM, "")


@dataclass(frozen=True)
class Offer:
    """A button beside a message: an answer to its question, or a way to undo."""

    label: str
    action: str
    argument: str = ""
    options: Mapping[str, str] = field(default_factory=dict)  # for this action alone, beside those of the address


@dataclass(frozen=True)
class Outcome:
    """What the browser is to say, and where it is to go."""

    message: str = ""
    changes: Mapping[str, str] = field(default_factory=dict)  # to the address
    page: str = ""
    download: str = ""
    failed: bool = False  # or waits for an answer: the message stays until it is closed
    offers: Sequence[Offer] = ()


def always(view: View) -> bool:
    return True


def never(view: View) -> bool:
    return False


@dataclass(frozen=True)
class Action:
    """`run` takes the view, its button's argument, and a way to report progress. It may raise JloeError."""

    name: str
    title: str  # beside its progress bar, such as "Saving"
    run: Callable[[View, str, Progress], Outcome]
    is_long: Callable[[View], bool] = never  # a long one waits its turn, and shows its progress and Cancel
    own_process: bool = True  # False keeps a long one in the server, for what it holds warm; those go one at a time


def file_to_download(view: View, name: str) -> tuple[Path, Outcome]:
    """Where to write a file, and the outcome that hands it to the browser."""
    token = new_token()
    return view.site.uploads.made(token) / name, Outcome(download=f"made/{token}")
