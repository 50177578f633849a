"""What the commands share."""

import codecs
import io
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from jloe_engine.errors import ChoiceError, JloeError
from jloe_engine.kinds import KINDS

Samples = Annotated[Path | None, typer.Option(help="A table of screens and their tissues.")]
Expression = Annotated[Path | None, typer.Option(help="A matrix of log2(TPM+1).")]
KindName = Annotated[str | None, typer.Option(help=f"The kind of score: {', '.join(KINDS)}.")]
Essentials = Annotated[Path | None, typer.Option(help="Reference essentials, in place of the downloaded ones.")]
NonEssentials = Annotated[Path | None, typer.Option(help="Reference non-essentials, likewise.")]
UpdateSymbols = Annotated[bool, typer.Option("--update-symbols", help="Update gene symbols by the HGNC table.")]


def new_app(purpose: str) -> typer.Typer:
    return typer.Typer(help=purpose, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def run_app(app: typer.Typer) -> None:
    """Expected errors end the command with a sentence, and no traceback."""
    codecs.register_error("spelled", _spelled)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spelled")
    # Ending by an exception lets unfinished files be removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    try:
        app()
    except ChoiceError as error:
        sys.exit(f"{error} (--{error.option.replace('_', '-')}: {', '.join(error.choices[:12])})")
    except JloeError as error:
        sys.exit(str(error))


def _spelled(error: UnicodeError) -> tuple[str, int]:
    """Output that is sent to a file on Windows has no ≥."""
    assert isinstance(error, UnicodeEncodeError)
    return {"≥": ">=", "≤": "<=", "−": "-"}.get(error.object[error.start], "?"), error.start + 1


def say(text: str) -> None:
    """Remarks go to standard error, apart from results."""
    typer.echo(text, err=True)


def show_progress(share: float, doing: str) -> None:
    if sys.stderr.isatty():
        typer.echo(f"\r\033[K{share:4.0%} {doing}\r", err=True, nl=False)


def marker_files(essentials: Path | None, non_essentials: Path | None) -> dict[str, Path]:
    return {key: path for key, path in {"essentials": essentials, "non-essentials": non_essentials}.items() if path}
