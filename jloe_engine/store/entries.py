"""What the library's folder holds: a folder for each dataset, sound, damaged or deleted."""

import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import orjson

from jloe_engine.errors import StoreError
from jloe_engine.store.manifests import DAMAGE, Manifest, read_manifest

DELETED = "deleted.json"  # a deleted dataset's manifest, last touched when it was deleted
KEPT_DAYS = 30
_NAME = re.compile(rb'"name":\s*("(?:[^"\\]|\\.)+")')


@dataclass(frozen=True, eq=False)
class Entry:
    path: Path  # of its manifest
    name: str
    touched: float
    manifest: Manifest  # empty if it can't be read
    fault: str = ""  # and then, why

    @property
    def folder(self) -> Path:
        return self.path.parent

    @property
    def version(self) -> str:
        """Changes whenever the dataset does, and belongs to no other."""
        return str(self.manifest.get("version", self.folder.name))

    @property
    def is_expired(self) -> bool:
        return self.path.name == DELETED and self.touched < time.time() - KEPT_DAYS * 86400


def fault_of(name: str, error: Exception) -> str:
    """Why a dataset can't be read. A refusal of the system is no reason to delete it."""
    if isinstance(error, StoreError):
        return str(error)
    if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
        return f"The files of '{name}' could not be read: {error.strerror}."
    return f"The files of '{name}' are damaged. Delete it from the library, and import it again."


def list_entries(library: Path, manifest_name: str, *, afresh: bool = False) -> list[Entry]:
    """By name. Unless `afresh`, a manifest is read again only once its size or time has changed."""
    read, found = _readable.__wrapped__ if afresh else _readable, []
    with suppress(FileNotFoundError):
        for folder in os.listdir(library):  # noqa: PTH208 - this runs on every request, and Path is slow
            file = f"{library}{os.sep}{folder}{os.sep}{manifest_name}"
            with suppress(OSError):
                status = os.stat(file)  # noqa: PTH116
                try:
                    found.append(read(file, status.st_mtime, (status.st_ino, status.st_size, status.st_ctime_ns)))
                except DAMAGE as error:
                    found.append(_unreadable(Path(file), error))
    return sorted(found, key=lambda entry: (entry.name.casefold(), bool(entry.fault), entry.folder.name))


def told_apart(entries: list[Entry]) -> dict[str, Entry]:
    """By name, in lower case. A folder that was copied in by hand may repeat a name, and must not hide another."""
    named: dict[str, Entry] = {}
    for entry in entries:
        if entry.name.casefold() in named:
            entry = replace(entry, name=f"{entry.name} [{entry.folder.name[-6:]}]")
        named[entry.name.casefold()] = entry
    return named


@lru_cache(maxsize=4096)
def _readable(file: str, touched: float, identity: object) -> Entry:
    manifest = read_manifest(Path(file))
    return Entry(Path(file), manifest["name"], touched, manifest)


def _unreadable(path: Path, error: Exception) -> Entry:
    name = f"Unknown dataset {path.parent.name[:6]}"
    with suppress(*DAMAGE):
        name = orjson.loads(_NAME.findall(path.read_bytes()[:1000])[0])
    # `stat` fails for one that was deleted just now, which is then not listed.
    return Entry(path, name, path.stat().st_mtime, {}, fault_of(name, error))
