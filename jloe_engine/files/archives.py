"""Gzip, zip and tar, told by content since names are often wrong, and unpacked in one pass."""

import gzip
import io
import tarfile
import tempfile
import weakref
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from threading import Lock
from typing import Any

from jloe_engine.errors import InputError
from jloe_engine.files import limits
from jloe_engine.files.encoding import encoding_of

BLOCK = 1 << 20
DEEPEST = 3
_GZIP, _ZIP = b"\x1f\x8b", (b"PK\x03\x04", b"PK\x05\x06")
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}

Opener = Callable[[], io.BufferedIOBase]
Member = tuple[str, int, Opener]  # a name, a size, and a way to open it


def is_clutter(name: str) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in PurePosixPath(name).parts)


def is_packed(magic: bytes) -> bool:
    return magic.startswith((_GZIP, *_ZIP)) or magic[257:262] == b"ustar"


class Spool:
    """One nameless temporary file for all that is unpacked, so that a killed process leaves nothing behind."""

    def __init__(self) -> None:
        self.file, self.lock, self.size = tempfile.SpooledTemporaryFile(16 * BLOCK), Lock(), 0  # noqa: SIM115
        weakref.finalize(self, self.file.close)

    def append(self, block: bytes) -> None:
        with self.lock:
            self.file.seek(self.size)
            self.size += self.file.write(block)

    def open(self, start: int, size: int) -> io.BufferedIOBase:
        return io.BufferedReader(_Stretch(self, start, size), min(size + 1, BLOCK))


class _Stretch(io.RawIOBase):
    """A part of the spool, as a file."""

    def __init__(self, spool: Spool, start: int, size: int) -> None:
        self.spool, self.start, self.size, self.position = spool, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self.position = max(offset + (0, self.position, self.size)[whence], 0)
        return self.position

    def readinto(self, buffer: Any) -> int:
        with self.spool.lock:
            self.spool.file.seek(self.start + self.position)
            count = self.spool.file.readinto(memoryview(buffer)[: max(self.size - self.position, 0)])
        self.position += count
        return count


@dataclass
class Unpacker:
    """Unpacks one file, holding all that is inside it to the limits."""

    name: str
    spool: Spool
    entries: int = 0
    start: int = field(init=False)

    def __post_init__(self) -> None:
        self.start = self.spool.size

    def members(self, name: str, packed: Any, depth: int = 0) -> Iterator[Member]:
        """The plain files and workbooks in a stream."""
        if depth > DEEPEST:
            raise InputError(f"{self.name} is an archive inside archives. Unpack it first.")
        with io.BufferedReader(packed) as stream:
            magic = stream.peek(512)
            if not is_packed(magic):
                yield self._kept(name, stream)
            elif magic.startswith(_GZIP):
                yield from self.members(name, gzip.GzipFile(fileobj=stream, mode="rb"), depth + 1)
            elif magic.startswith(_ZIP):
                # A zip is read from its end, which a stream inside another archive can't reach cheaply.
                yield from self._unzipped(name, self._kept(name, stream)[2]() if depth else stream, depth)
            else:
                yield from self._untarred(stream, depth)

    def _kept(self, name: str, stream: Any) -> Member:
        start = self.spool.size
        while block := stream.read(BLOCK):
            limits.check_size(self.name, self.spool.size + len(block) - self.start)
            self.spool.append(block)
        return name, self.spool.size - start, partial(self.spool.open, start, self.spool.size - start)

    def _count(self, entries: int) -> None:
        self.entries += entries
        limits.check_files(self.name, self.entries)

    def _unzipped(self, name: str, stream: Any, depth: int) -> Iterator[Member]:
        with zipfile.ZipFile(stream) as archive:
            limits.check_size(self.name, sum(entry.file_size for entry in archive.infolist()))
            if any(entry.flag_bits & 1 for entry in archive.infolist()):
                raise InputError(f"{name} needs a password. Unpack it first.")
            if not _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                stream.seek(0)
                yield self._kept(name, stream)
                return
            paths = [(_path(entry), entry) for entry in archive.infolist()]
            files = [(path, entry) for path, entry in paths if not path.endswith("/") and not is_clutter(path)]
            self._count(len(files))
            for path, entry in files:
                yield from self.members(path, archive.open(entry), depth + 1)

    def _untarred(self, stream: Any, depth: int) -> Iterator[Member]:
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for index, entry in enumerate(archive):
                limits.check_size(self.name, entry.offset_data + entry.size)
                limits.check_files(self.name, index // 4)  # with room for folders and clutter
                if entry.isfile() and not is_clutter(entry.name):
                    self._count(1)
                    yield from self.members(entry.name, archive.extractfile(entry), depth + 1)
        stream.read(BLOCK)  # gzip checks its sum at the end


def _path(entry: zipfile.ZipInfo) -> str:
    """Windows' own tools write backslashes, and macOS writes UTF-8 without the flag that says so."""
    name = entry.filename
    if not name.isascii() and not entry.flag_bits & 0x800:
        name = name.encode("cp437").decode(encoding_of(name.encode("cp437"), "cp437"), "replace")
    return name.replace("\\", "/")
