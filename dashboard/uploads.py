"""Files that browsers stream to the server. Each drop has a folder, named by a random token of the browser's."""

import os
import re
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import IO

from jloe_engine.errors import InputError
from jloe_engine.files import limits
from jloe_engine.store.home import Home, private, writing

KEPT_SECONDS = 24 * 3600
_TOKEN = re.compile(r"[0-9a-f]{32}")


@dataclass(frozen=True)
class Uploads:
    root: Path

    @classmethod
    def in_home(cls, home: Home) -> "Uploads":
        """In the scratch folder under this process's id, so that the next start sweeps them away."""
        return cls(home.data / "scratch" / f"{os.getpid()}-uploads")

    def folder(self, token: str) -> Path:
        if not _TOKEN.fullmatch(token):
            raise InputError("The address names an upload that doesn't exist. Drop the files again.")
        return self.root / token

    def files(self, token: str) -> list[Path]:
        if not (found := sorted((self.folder(token) / "files").glob("*"))):
            raise InputError(
                "The uploaded files are gone: they are kept for a day, or until a restart. Drop them again."
            )
        return found

    def receive(self, token: str, name: str, stream: IO[bytes], size: int) -> None:
        """A file appears under its name only once it is whole."""
        limits.check_size(name, size)
        base = PureWindowsPath(name).name  # which drops the folders of either system
        if base.strip(". ") == "" or not base.isprintable():
            raise InputError(f"'{name}' can't be the name of a file. Rename it.")
        folder = self.folder(token)
        with writing(f"{base} was not uploaded"):
            if not folder.exists():
                private(self.root.parent)
                self._forget_old()
            (folder / "files").mkdir(parents=True, exist_ok=True)
            try:
                with (folder / "partial").open("wb") as file:
                    shutil.copyfileobj(stream, file, 1 << 20)
                (folder / "partial").replace(folder / "files" / base)
            except OSError:
                self.discard(token)
                raise

    def discard(self, token: str) -> None:
        shutil.rmtree(self.folder(token), ignore_errors=True)

    def _forget_old(self) -> None:
        for folder in self.root.glob("*"):
            with suppress(OSError):
                if folder.stat().st_mtime < time.time() - KEPT_SECONDS:
                    shutil.rmtree(folder)
