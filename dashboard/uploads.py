"""Files that browsers stream to the server. Each drop zone's files have a folder, named by a random token."""

import os
import re
import secrets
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
LONGEST_NAME_BYTES = 200
_TOKEN = re.compile(r"[0-9a-f]{32}")
_GONE = "The uploaded files are gone: they are kept for a day, or until a restart. Drop them again."


def new_token() -> str:
    return secrets.token_hex(16)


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
        if found := sorted((self.folder(token) / "files").glob("*")):
            return found
        farewell = self.folder(token) / "farewell"
        raise InputError(farewell.read_text("utf-8") if farewell.exists() else _GONE)

    def made(self, token: str) -> Path:
        """The folder for a token's files, made if need be."""
        if not self.folder(token).exists():
            private(self.root.parent)
            self._forget_old()
        return private(self.folder(token) / "files")

    def receive(self, token: str, name: str, stream: IO[bytes], size: int) -> None:
        """A file appears under its name only once it is whole. One that fails leaves the others alone."""
        limits.check_size(name, size)
        base = " ".join(PureWindowsPath(name).name.split())  # without either system's folders, or no-break spaces
        if base.strip(". ") == "" or not base.isprintable():
            raise InputError(f"'{name}' can't be the name of a file. Rename it.")
        if len(base.encode()) > LONGEST_NAME_BYTES:
            raise InputError(f"The name of {base[:40]}… is too long. Shorten it, and drop that file again.")
        partial = self.folder(token) / new_token()
        with writing(f"{base} was not uploaded", with_path=False):
            folder = self.made(token)
            try:
                with partial.open("wb") as file:
                    shutil.copyfileobj(stream, file, 1 << 20)
                partial.replace(folder / base)
            finally:
                partial.unlink(missing_ok=True)

    def discard(self, token: str, farewell: str) -> None:
        """`farewell` is what an address that still names these files will say."""
        folder = self.folder(token)
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            folder.mkdir(exist_ok=True)
            (folder / "farewell").write_text(farewell, "utf-8")

    def _forget_old(self) -> None:
        for folder in self.root.glob("*"):
            with suppress(OSError):
                if folder.stat().st_mtime < time.time() - KEPT_SECONDS:
                    shutil.rmtree(folder)
