"""The library of named datasets. A dataset exists exactly when its manifest does, so every change is atomic."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from jloe_engine.errors import InputError, StoreError
from jloe_engine.screens import Screens
from jloe_engine.store import dataset_format
from jloe_engine.store.dataset_format import MANIFEST, Diagnostics
from jloe_engine.store.home import Home, private, writing

MAX_NAME = 100
_DAMAGE = (OSError, ValueError, KeyError, TypeError, EOFError)


@dataclass(frozen=True)
class Library:
    home: Home
    folder: Path

    def _folder_of(self, name: str) -> Path:
        # A name is the user's text, so it is never a path.
        return self.folder / hashlib.sha256(name.casefold().encode(errors="replace")).hexdigest()[:24]

    def version(self, name: str) -> tuple[int, int] | None:
        """Changes whenever the dataset does; None if there is no such dataset."""
        try:
            status = (self._folder_of(name) / MANIFEST).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def __contains__(self, name: str) -> bool:
        return self.version(name) is not None

    def manifests(self) -> list[dict[str, Any]]:
        """What the library holds, by name. One unreadable dataset doesn't hide the others."""
        found = []
        for manifest in self.folder.glob(f"*/{MANIFEST}"):
            with suppress(*_DAMAGE):
                found.append(dataset_format.read_manifest(manifest.parent))
        return sorted(found, key=lambda manifest: manifest["name"].casefold())

    def open(self, name: str) -> Screens:
        with self._reading(name) as folder:
            before = self.version(name)
            try:
                return dataset_format.read_dataset(folder)
            except FileNotFoundError:
                if self.version(name) == before:
                    raise
        return self.open(name)  # it was replaced while being read

    def diagnostics(self, name: str, screen: str) -> dict[str, pd.DataFrame]:
        with self._reading(name) as folder:
            return dataset_format.read_diagnostics(folder, screen)

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        if name not in self:
            raise StoreError(f"The library has no dataset called '{name}'. It may have been deleted: choose another.")
        try:
            yield self._folder_of(name)
        except StoreError:
            raise
        except _DAMAGE as error:
            raise StoreError(f"The files of '{name}' are damaged. Delete it and import it again.") from error

    def free_name(self, name: str) -> str:
        base = name.strip()[: MAX_NAME - 8] or "screens"
        candidates = (base if number == 1 else f"{base} ({number})" for number in range(1, 10**5))
        return next(candidate for candidate in candidates if candidate not in self)

    def save(self, screens: Screens, diagnostics: Diagnostics | None = None, *, replace: bool = False) -> None:
        name = screens.name
        self.require_free(name, replace)
        with writing("The library is unchanged"), self.home.scratch() as scratch:
            dataset_format.write_dataset(scratch, screens, diagnostics or {})
            with self._locked():
                self.require_free(name, replace)
                target = self._folder_of(name)
                if name not in self:
                    shutil.rmtree(target, ignore_errors=True)
                    shutil.move(scratch, target)
                    return
                files = [file.name for file in scratch.iterdir()]
                for file in sorted(files, key=lambda file: file == MANIFEST):
                    (scratch / file).replace(target / file)
                for stale in (file for file in target.iterdir() if file.name not in files):
                    with suppress(OSError):  # Windows keeps a file that is still mapped
                        stale.unlink()

    def require_free(self, name: str, replace: bool = False) -> None:
        if not 0 < len(name) <= MAX_NAME or name != name.strip() or not name.isprintable():
            raise InputError(f"Give the dataset a name of 1 to {MAX_NAME} ordinary characters.")
        if name in self and not replace:
            raise StoreError(f"The library already has a dataset called '{name}'. Choose another name.")

    def delete(self, name: str) -> None:
        with writing("The dataset was not deleted"), self._locked():
            (self._folder_of(name) / MANIFEST).unlink(missing_ok=True)
            shutil.rmtree(self._folder_of(name), ignore_errors=True)

    def _locked(self) -> Any:
        from filelock import FileLock  # not needed to start

        return FileLock(private(self.folder).with_suffix(".lock"))
