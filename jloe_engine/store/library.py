"""The library of named datasets. Each change replaces one manifest, under a lock, so it is whole or not at all."""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from jloe_engine.errors import InputError, StoreError
from jloe_engine.screens import Screens
from jloe_engine.store.dataset_format import file_checksum, read_dataset, unchanged_parts, write_dataset
from jloe_engine.store.entries import DELETED, Entry, fault_of, list_entries, told_apart
from jloe_engine.store.home import Home, private, writing
from jloe_engine.store.manifests import DAMAGE, MANIFEST, Manifest, write_manifest

MAX_NAME = 100
_UNCHANGED = "The library is unchanged"


@dataclass(frozen=True)
class Library:
    """A `version` argument says which version the user saw. If the dataset has changed since, nothing is done."""

    home: Home
    folder: Path
    announce: Callable[[str, str], None] = lambda name, version: None  # hears of a save just before it is made

    def entries(self, *, afresh: bool = False) -> dict[str, Entry]:
        """Every dataset, damaged ones included, by its name in lower case."""
        return told_apart(list_entries(self.folder, MANIFEST, afresh=afresh))

    def manifests(self) -> list[Manifest]:
        return [entry.manifest | {"name": entry.name} for entry in self.entries().values() if entry.manifest]

    def deleted(self) -> list[Entry]:
        """Those that can still be restored, the latest first."""
        kept = [entry for entry in list_entries(self.folder, DELETED) if not entry.is_expired]
        return sorted(kept, key=lambda entry: -entry.touched)

    def __contains__(self, name: str) -> bool:
        return name.casefold() in self.entries()

    def entry(self, name: str, version: str | None = None, *, afresh: bool = False) -> Entry:
        entry = self.entries(afresh=afresh).get(name.casefold())
        if version is not None and (entry is None or entry.version != version):
            how = "deleted or renamed" if entry is None else "changed"
            raise StoreError(f"'{name}' was {how} meanwhile, perhaps by someone else, so your change was not made.")
        if entry is None:
            raise StoreError(f"The library has no dataset called '{name}'. It may have been deleted: choose another.")
        return entry

    def read(self, entry: Entry) -> Screens:
        if entry.fault:
            raise StoreError(entry.fault)
        try:
            return read_dataset(entry.folder, entry.manifest | {"name": entry.name})
        except DAMAGE as error:
            self.entry(entry.name, entry.version, afresh=True)  # its files may have gone with a later change
            raise StoreError(fault_of(entry.name, error)) from error

    def open(self, name: str) -> Screens:
        return self.read(self.entry(name))

    def free_name(self, name: str) -> str:
        base, taken = name.strip()[: MAX_NAME - 8].strip() or "screens", self.entries()
        candidates = (base if number == 1 else f"{base} ({number})" for number in range(1, 10**5))
        return next(candidate for candidate in candidates if candidate.casefold() not in taken)

    def require_free(self, name: str, owner: Entry | None = None, *, afresh: bool = False) -> None:
        if not 0 < len(name) <= MAX_NAME or name != name.strip() or not name.isprintable():
            raise InputError(f"Give the dataset a name of 1 to {MAX_NAME} ordinary characters.")
        holder = self.entries(afresh=afresh).get(name.casefold())
        if holder and not (owner and owner.folder == holder.folder):
            raise StoreError(f"The library already has a dataset called '{holder.name}'. Choose another name.")

    def add(self, screens: Screens) -> str:
        """Returns the new dataset's version."""
        self.require_free(screens.name)
        with writing(_UNCHANGED), self.home.scratch() as scratch:
            manifest = _dated(write_dataset(scratch, screens, {}), "Added", None)
            write_manifest(scratch / MANIFEST, manifest)
            self.announce(screens.name, manifest["version"])
            with self._changing():
                self.require_free(screens.name, afresh=True)
                # Never a folder that was used before: Windows keeps the files that are still mapped.
                shutil.move(scratch, self.folder / uuid.uuid4().hex)
        return str(manifest["version"])

    def change(self, entry: Entry, before: Screens, after: Screens, what: str) -> str:
        """Replace `before`, as read from `entry`, by `after`, which may have another name. Returns the new version."""
        shared = unchanged_parts(entry.manifest, before, after)
        with writing(_UNCHANGED), self.home.scratch() as scratch:
            manifest = write_dataset(scratch, after, shared)
            self.announce(after.name, manifest["version"])
            with self._changing():
                current = self.entry(entry.name, entry.version, afresh=True)
                self.require_free(after.name, current, afresh=True)
                known = current.manifest["checksums"]
                for file in shared.values():
                    manifest["checksums"][file] = known[file] if known else file_checksum(current.folder / file)
                for part in scratch.iterdir():
                    shutil.move(part, current.folder / part.name)
                _commit(current, manifest, what)
        return str(manifest["version"])

    def undo(self, name: str, version: str | None = None) -> str:
        """Go back to before the last change; that can be undone in its turn. Returns the dataset's name."""
        with self._changing():
            entry = self.entry(name, version, afresh=True)
            if not (previous := entry.manifest.get("previous")):
                raise StoreError(f"'{name}' has no change to undo.")
            self.require_free(previous["name"], entry, afresh=True)
            what = entry.manifest["change"]
            _commit(entry, previous, what.removeprefix("Undone: ") if "Undone: " in what else f"Undone: {what}")
        return str(previous["name"])

    def delete(self, name: str, version: str | None = None) -> str:
        """Returns the key that restores it."""
        with self._changing():
            entry = self.entry(name, version, afresh=True)
            entry.path.touch()
            entry.path.replace(entry.folder / DELETED)
        return entry.folder.name

    def restore(self, key: str) -> str:
        """Returns the dataset's name, which is a new one if its own has been taken."""
        with self._changing():
            entry = self._deleted(key)
            if (name := self.free_name(entry.name) if entry.name in self else entry.name) != entry.name:
                if entry.fault:
                    raise StoreError(f"Another dataset is called '{entry.name}' now. Rename that one first.")
                write_manifest(entry.path, entry.manifest | {"name": name, "version": uuid.uuid4().hex})
            entry.path.replace(entry.folder / MANIFEST)
        return name

    def erase(self, key: str) -> None:
        """Free the space of a deleted dataset, for good."""
        with self._changing():
            os.utime(self._deleted(key).path, (0, 0))

    def _deleted(self, key: str) -> Entry:
        if entry := next((entry for entry in self.deleted() if entry.folder.name == key), None):
            return entry
        raise StoreError("That dataset is no longer among the deleted ones. It was restored, or erased for good.")

    @contextmanager
    def _changing(self) -> Iterator[None]:
        from filelock import FileLock  # not needed to start

        with writing(_UNCHANGED), FileLock(private(self.folder).with_suffix(".lock")):
            yield
            for entry in list_entries(self.folder, DELETED):
                if entry.is_expired:
                    _remove(entry)


def _dated(manifest: Manifest, what: str, previous: Manifest | None) -> Manifest:
    return manifest | {"change": what, "changed_at": time.time(), "previous": previous}


def _commit(entry: Entry, manifest: Manifest, what: str) -> None:
    write_manifest(entry.path, _dated(manifest, what, entry.manifest | {"previous": None}))
    _remove_all_but(entry.folder, {MANIFEST, *manifest["files"].values(), *entry.manifest["files"].values()})


def _remove_all_but(folder: Path, kept: set[str]) -> None:
    """Windows refuses to remove a file that is still mapped. A later change tries again."""
    for file in folder.glob("*"):
        if file.name not in kept:
            with suppress(OSError):
                file.unlink()


def _remove(entry: Entry) -> None:
    _remove_all_but(entry.folder, {DELETED})
    if list(entry.folder.glob("*")) == [entry.path]:
        shutil.rmtree(entry.folder, ignore_errors=True)
