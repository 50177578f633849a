"""Where tables come from: files, folders and archives."""

import errno
import hashlib
import io
import lzma
import os
import re
import tarfile
import time
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from jloe_engine.errors import InputError
from jloe_engine.files import limits
from jloe_engine.files.archives import BLOCK, Opener, Spool, Unpacker, is_clutter, is_packed
from jloe_engine.files.encoding import encoding_of

PathLike = str | os.PathLike[str]

_ENDINGS = re.compile(
    r"(\.(gz|tar|tgz|zip|txt|tsv|csv|tab|xlsx?|xlsm|ods|bf|pr|gmt|h5ad|gene_summary))+$", re.IGNORECASE
)
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, NotImplementedError)


@dataclass(frozen=True)
class Source:
    """One unpacked file."""

    name: str
    size: int
    opener: Opener
    bundled: bool = False  # found in a folder or an archive, rather than named by the user

    @contextmanager
    def open(self) -> Iterator[Any]:
        with explained(self.name), self.opener() as stream:
            yield stream

    @cached_property
    def _magic(self) -> bytes:
        with self.open() as stream:
            return bytes(stream.read(8))

    @property
    def is_workbook(self) -> bool:
        return self._magic.startswith((b"\xd0\xcf\x11\xe0", b"PK\x03\x04"))  # any other zip was unpacked

    @property
    def is_hdf5(self) -> bool:
        return self._magic == b"\x89HDF\r\n\x1a\n"

    @cached_property
    def _survey(self) -> tuple[int, str]:
        """The number of lines and the encoding, from one pass that holds no line whole."""
        lines, unbroken, telling = 0, 0, bytearray()
        with self.open() as stream:
            while block := stream.read(BLOCK):
                codes = np.frombuffer(block, np.uint8)
                ends = int(np.count_nonzero(codes == ord("\n")) or np.count_nonzero(codes == ord("\r")))
                lines, unbroken = lines + ends, 0 if ends else unbroken + len(block)
                limits.check_line(self.name, unbroken)
                if not block.isascii():  # ASCII reads the same in every encoding, and a file can be gigabytes of it
                    telling += block
            return lines, encoding_of(bytes(telling))

    @property
    def lines(self) -> int:
        return self._survey[0]

    @contextmanager
    def text(self) -> Iterator[io.TextIOWrapper]:
        with self.open() as stream, io.TextIOWrapper(stream, self._survey[1]) as text:
            head = text.read(1024)
            if "\0" in head:
                raise InputError(f"{self.name} is not a text table or a workbook. Save it as CSV, TSV or xlsx.")
            text.seek(0)
            text.read(head.startswith("\ufeff"))
            yield text


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"There is no file or folder at {name}.") from None
    except PermissionError:
        raise InputError(f"You have no permission to read {name}.") from None
    except UnicodeError:
        raise InputError(f"{name} is not text in one encoding. Save it again as UTF-8.") from None
    except MemoryError:
        raise InputError(f"There is too little memory to read {name}. Split it by tissue.") from None
    except (OSError, *_DAMAGE) as error:
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise InputError(f"The temporary folder has no room to unpack {name}. Free some space.") from None
        raise InputError(f"{name} is damaged or incomplete ({error}). Copy or save it again.") from None


def stem(file_name: str) -> str:
    """A file's name without its folder and endings, and with plain spaces.

    >>> stem("runs/HT-29.v1.bf.gz"), stem("day\\u00a014.tsv")
    ('HT-29.v1', 'day 14')
    """
    name = " ".join(PurePosixPath(file_name).name.split())
    return _ENDINGS.sub("", name).strip() or name


def as_paths(inputs: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(path) for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [file for file in sorted(path.iterdir()) if file.is_file() and not is_clutter(file.name)]


def checksums(paths: Iterable[Path]) -> dict[str, str]:
    """The SHA-256 of each file, by name. A file that has not changed is read only once."""
    sums: dict[str, str] = {}
    for path in paths:
        with explained(str(path)):
            for file in _files(path):
                state = file.stat()
                limits.check_size(file.name, state.st_size)
                # A file written within the last tick of its disk's clock could change again and look the same.
                tick, now = 0.05 if state.st_mtime % 1 else 2, time.time()
                version = (state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns)
                name = f"{file.name} ({len(sums) + 1})" if file.name in sums else file.name
                sums[name] = _sha256(file.resolve(), version if now - state.st_mtime > tick else object())
    return sums


@lru_cache(limits.MAX_FILES)
def _sha256(file: Path, version: object) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def find_sources(paths: Iterable[Path]) -> list[Source]:
    sources: list[Source] = []
    spool = Spool()
    for path in paths:
        before = len(sources)
        with explained(str(path)):
            files = _files(path)
            limits.check_files(path.name, len(files))
            for file in files:
                sources += _unpacked(file, spool, path.is_dir())
                limits.check_files("This import", len(sources))
        if len(sources) == before:
            raise InputError(f"There are no files in {path.name}.")
    if not sources:
        raise InputError("Give at least one file.")
    return sources


def single_source(path: PathLike) -> Source:
    sources = find_sources([Path(path)])
    if len(sources) > 1:
        raise InputError(f"{Path(path).name} holds {len(sources)} files, and one table is needed here.")
    return sources[0]


def _unpacked(file: Path, spool: Spool, bundled: bool) -> list[Source]:
    source = Source(file.name, file.stat().st_size, lambda: file.open("rb"), bundled)
    limits.check_size(source.name, source.size)
    with source.open() as stream:
        if not is_packed(stream.peek(512)):
            return [source]
        members = sorted(Unpacker(file.name, spool).members(file.name, stream), key=lambda member: member[0])
    return [Source(*member, bundled or len(members) > 1) for member in members]
