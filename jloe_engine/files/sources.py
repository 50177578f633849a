"""Where tables come from: files, folders and archives."""

import gzip
import hashlib
import io
import math
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import charset_normalizer

from jloe_engine.errors import InputError
from jloe_engine.files import limits

PathLike = str | os.PathLike[str]
Opener = Callable[[], AbstractContextManager[Any]]

_ENDINGS = re.compile(r"(\.(gz|tar|tgz|zip|txt|tsv|csv|tab|xlsx?|xlsm|ods|bf|pr|gmt))+$", re.IGNORECASE)
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, tarfile.TarError, NotImplementedError)


@dataclass(frozen=True)
class Source:
    """One unpacked file."""

    name: str
    size: int
    opener: Opener
    is_workbook: bool = False
    bundled: bool = False  # found in a folder or an archive, rather than named by the user

    @contextmanager
    def open(self) -> Iterator[Any]:
        with _explained(self.name), self.opener() as stream:
            yield stream

    @contextmanager
    def text(self) -> Iterator[io.TextIOWrapper]:
        with self.open() as stream:
            head = stream.read(1 << 20)
        # Of the encodings that fit, the first: by its own ranking, a lone "−" in UTF-8 passes for Windows text.
        fitting = charset_normalizer.from_bytes(head, cp_isolation=_ENCODINGS, threshold=math.inf)
        found = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        if found is None or "\0" in str(found):
            raise InputError(f"{self.name} is not a text table or a workbook. Save it as CSV, TSV or xlsx.")
        with self.open() as stream:
            yield io.TextIOWrapper(stream, "utf_8_sig" if found.encoding == "utf_8" else found.encoding)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"There is no file or folder at {name}.") from None
    except PermissionError:
        raise InputError(f"You have no permission to read {name}.") from None
    except UnicodeError:
        raise InputError(f"{name} mixes text encodings. Save it again as UTF-8.") from None
    except _DAMAGE as error:
        raise InputError(f"{name} is damaged or incomplete ({error}). Copy or save it again.") from None


def stem(file_name: str) -> str:
    """
    >>> stem("runs/HT-29.v1.bf.gz")
    'HT-29.v1'
    """
    name = PurePosixPath(file_name).name
    return _ENDINGS.sub("", name) or name


def as_paths(inputs: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(path) for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]


def _is_clutter(name: str) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in PurePosixPath(name).parts)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [file for file in sorted(path.iterdir()) if file.is_file() and not _is_clutter(file.name)]


def checksums(paths: Iterable[Path]) -> dict[str, str]:
    """The SHA-256 of each file, by name."""
    sums: dict[str, str] = {}
    for path in paths:
        with _explained(str(path)):
            for file in _files(path):
                limits.check_size(file.name, file.stat().st_size)
                with file.open("rb") as stream:
                    name = f"{file.name} ({len(sums) + 1})" if file.name in sums else file.name
                    sums[name] = hashlib.file_digest(stream, "sha256").hexdigest()
    return sums


def find_sources(paths: Iterable[Path]) -> list[Source]:
    sources = []
    for path in paths:
        with _explained(str(path)):
            found = [
                source
                for file in _files(path)
                for source in _unpack(Source(file.name, file.stat().st_size, partial(file.open, "rb")), path.is_dir())
            ]
        if not found:
            raise InputError(f"There are no files in {path.name}.")
        sources += found
    if not 0 < len(sources) <= limits.MAX_FILES:
        raise InputError(f"Give from 1 to {limits.MAX_FILES:,} files, not {len(sources):,}.")
    return sources


def single_source(path: PathLike) -> Source:
    sources = find_sources([Path(path)])
    if len(sources) > 1:
        raise InputError(f"{Path(path).name} holds {len(sources)} files, and one table is needed here.")
    return sources[0]


def _unpack(source: Source, bundled: bool, depth: int = 0) -> Iterator[Source]:
    """The files inside `source`, told by content: names are often wrong."""
    limits.check_size(source.name, source.size)
    with source.open() as stream:
        magic = stream.read(512)
        members: list[Source] | None = None
        is_workbook = magic.startswith(b"\xd0\xcf\x11\xe0")
        if magic.startswith(b"\x1f\x8b"):
            stream.seek(-4, os.SEEK_END)  # the unpacked size, modulo 4 GiB
            members = [Source(source.name, int.from_bytes(stream.read(), "little"), partial(_gunzip, source))]
        elif magic.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            entries = [entry for entry in zipfile.ZipFile(stream).infolist() if not entry.is_dir()]
            limits.check_size(source.name, sum(entry.file_size for entry in entries))
            if any(entry.flag_bits & 1 for entry in entries):
                raise InputError(f"{source.name} needs a password. Unpack it first.")
            is_workbook = any(entry.filename in ("[Content_Types].xml", "mimetype") for entry in entries)
            members = [Source(e.filename, e.file_size, partial(_unzip, source, e.filename)) for e in entries]
        elif magic[257:262] == b"ustar":
            stream.seek(0)
            with tarfile.open(fileobj=stream, mode="r:") as archive:
                members = [Source(e.name, e.size, partial(_untar, source, e)) for e in archive if e.isfile()]
    if members is None or is_workbook:
        yield Source(source.name, source.size, source.opener, is_workbook, bundled)
        return
    if depth > 2:
        raise InputError(f"{source.name} is an archive inside archives. Unpack it first.")
    members = [member for member in members if member.name == source.name or not _is_clutter(member.name)]
    for member in sorted(members, key=lambda member: member.name):
        yield from _unpack(member, bundled or len(members) > 1, depth + 1)


@contextmanager
def _gunzip(outer: Source) -> Iterator[Any]:
    with outer.opener() as stream, gzip.open(stream) as inner:
        yield inner


@contextmanager
def _unzip(outer: Source, member: str) -> Iterator[Any]:
    with outer.opener() as stream, zipfile.ZipFile(stream) as archive, archive.open(member) as inner:
        yield inner


@contextmanager
def _untar(outer: Source, member: tarfile.TarInfo) -> Iterator[Any]:
    with outer.opener() as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
        yield archive.extractfile(member)
