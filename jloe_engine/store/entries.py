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


def damage_message(name: str) -> str:
    return f"The files of '{name}' are damaged. Delete it on the Data page, and import it again."


def list_entries(library: Path, manifest_name: str, *, afresh: bool = False) -> list[Entry]:
    """By name. Unless `afresh`, a manifest is read again only once its size or time has changed."""
    read, found = _entry.__wrapped__ if afresh else _entry, []
    with suppress(FileNotFoundError):
        for folder in os.listdir(library):  # noqa: PTH208 - this runs on every request, and Path is slow
            with suppress(OSError):
                path = f"{library}{os.sep}{folder}{os.sep}{manifest_name}"
                status = os.stat(path)  # noqa: PTH116
                found.append(read(path, status.st_mtime, (status.st_ino, status.st_size, status.st_ctime_ns)))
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
def _entry(file: str, touched: float, identity: object) -> Entry:
    path = Path(file)
    try:
        manifest = read_manifest(path)
        return Entry(path, manifest["name"], touched, manifest)
    except StoreError as error:
        return Entry(path, _salvaged_name(path), touched, {}, str(error))
    except DAMAGE:
        path.stat()  # one that was deleted just now is not damaged
        name = _salvaged_name(path)
        return Entry(path, name, touched, {}, damage_message(name))


def _salvaged_name(path: Path) -> str:
    with suppress(*DAMAGE):
        return str(orjson.loads(_NAME.findall(path.read_bytes()[:1000])[0]))
    return f"Unknown dataset {path.parent.name[:6]}"
