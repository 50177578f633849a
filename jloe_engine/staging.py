"""Results appear whole or not at all."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def staged(out: Path, *, seal: str, earlier: Collection[Path]) -> Iterator[Path]:
    """A folder whose files move into `out` once all are written, in place of the `earlier` ones.

    The file `seal` vouches for the others, so the old one leaves first and the new one arrives last.
    """
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=out) as scratch:
        new = Path(scratch, "new")
        new.mkdir()
        yield new
        arriving = {out / file.relative_to(new): file for file in new.rglob("*") if file.is_file()}
        leaving = [file for file in {out / seal, *earlier, *arriving} if file.is_file()]
        with ExitStack() as undo:
            for number, file in enumerate(sorted(leaving, key=lambda file: file != out / seal)):
                undo.callback(file.replace(Path(scratch, str(number))).replace, file)
            for target in sorted(arriving, key=lambda target: target == out / seal):
                target.parent.mkdir(parents=True, exist_ok=True)
                undo.callback(arriving[target].replace(target).unlink)
            undo.pop_all()
    for folder in sorted({file.parent for file in leaving}, reverse=True):
        with suppress(OSError):  # it holds other files
            folder.rmdir()
