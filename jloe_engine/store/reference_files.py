"""Where reference files lie: the public ones, a lab's own in their place, and its further lists and gene sets."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from jloe_engine.errors import StoreError
from jloe_engine.files.sources import stem
from jloe_engine.files.writing import safe_name
from jloe_engine.store import downloads
from jloe_engine.store.catalogue import REFERENCES
from jloe_engine.store.home import Home, private, writing

Shelf = Literal["lists", "sets"]
SHELVES: tuple[Shelf, ...] = ("lists", "sets")
UPLOADED = " (uploaded)"


@dataclass(frozen=True)
class ReferenceFiles:
    home: Home

    def _released(self, key: str) -> Path:
        """Version 0.1 kept the public file here, or a lab's own in its place."""
        return self.home.data / "downloads" / REFERENCES[key].file

    def public(self, key: str) -> Path | None:
        """A sound copy of the public file. One in the mirror is read where it lies."""
        resource = REFERENCES[key]
        copies = (downloads.downloaded_path(self.home, resource), self._released(key), downloads.mirrored(resource))
        return next((copy for copy in copies if copy and downloads.is_intact(copy, resource)), None)

    def is_damaged(self, key: str) -> bool:
        return downloads.downloaded_path(self.home, REFERENCES[key]).exists() and not self.public(key)

    def own(self, key: str) -> Path | None:
        """The lab's own file in place of the public one. No download is ever written there."""
        if kept := sorted((self.home.data / "own" / key).glob("[!.]*")):
            return kept[0]
        released = self._released(key)
        return released if released.is_file() and not downloads.is_intact(released, REFERENCES[key]) else None

    def own_name(self, key: str, path: Path) -> str:
        """What to call a file that stands in for `key`: never what the public one is called."""
        is_misnamed = stem(path.name).casefold() == stem(REFERENCES[key].file).casefold()
        return f"{key if is_misnamed else stem(path.name)} (the lab's own)"

    def shelved(self, shelf: Shelf) -> dict[str, Path]:
        return {f"{path.name}{UPLOADED}": path for path in sorted((self.home.data / shelf).glob("[!.]*"))}

    def uploaded(self, key: str) -> Path:
        """The lab's file in place of the reference `key`, or of that name on a shelf."""
        path = self.own(key) if key in REFERENCES else (self.shelved("lists") | self.shelved("sets")).get(key)
        if path is None:
            raise StoreError("That file has been removed.")
        return path

    def stand_in(self, key: str, path: Path) -> None:
        """Use this file as the reference `key`, be it the public one or the lab's own."""
        is_public = downloads.is_intact(path, REFERENCES[key])
        own = self.home.data / "own" / key / safe_name(stem(path.name))
        with writing("The file was not saved"), self.home.scratch() as scratch:
            copy = shutil.copyfile(path, scratch / "upload")
            target = downloads.downloaded_path(self.home, REFERENCES[key]) if is_public else own
            private(target.parent)
            while former := self.own(key):
                self.remove(former)
            copy.replace(target)

    def shelve(self, shelf: Shelf, path: Path) -> str:
        """Returns its name. That is never reused for other genes: saved addresses must keep their meaning."""
        base, content = safe_name(stem(path.name)), path.read_bytes()

        def is_free(name: str) -> bool:
            places = (self.home.data / shelf / name, self.home.data / "removed" / shelf / name)
            return all(place.read_bytes() == content for place in places if place.exists())

        name = next(filter(is_free, (f"{base} {number}" if number > 1 else base for number in range(1, 10**5))))
        with writing("The file was not saved"), self.home.scratch() as scratch:
            shutil.copyfile(path, scratch / "upload").replace(private(self.home.data / shelf) / name)
        return f"{name}{UPLOADED}"

    def remove(self, path: Path) -> None:
        """It moves to the folder `removed`, since it may be the lab's only copy."""
        with writing("The file was not removed"):
            folder = private(self.home.data / "removed" / path.parent.name)
            places = (folder / (f"{path.name} ({n})" if n > 1 else path.name) for n in range(1, 10**5))
            path.replace(next(place for place in places if not place.exists()))
