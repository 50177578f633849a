"""One user's or one lab's datasets: the built-in ones, the library, and files read through the cache."""

import gc
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any

from cachetools import LRUCache

from jloe_engine.errors import JloeError, StoreError
from jloe_engine.files.reading import read_files, read_screens, samples_beside
from jloe_engine.files.sources import checksums
from jloe_engine.progress import Progress, quietly, stage
from jloe_engine.screens import Screens
from jloe_engine.simulate.panels import BUILT_IN
from jloe_engine.store import downloads
from jloe_engine.store.cache import Cache
from jloe_engine.store.catalogue import DATASETS, REFERENCES, RESOURCES
from jloe_engine.store.entries import Entry
from jloe_engine.store.home import Home, private
from jloe_engine.store.library import Library
from jloe_engine.store.references import References
from jloe_engine.version import VERSION
from jloe_engine.words import listing

OPEN_DATASETS = 16  # more than a lab has in view at once


class Workspace:
    def __init__(self, home: Home | None = None) -> None:
        self.home = home or Home.default()
        self.library = Library(self.home, self.home.data / "library")
        self.cache = Cache(self.home.cache)
        # By name and version. A built-in dataset has no version.
        self._open: LRUCache[tuple[str, str], Screens] = LRUCache(OPEN_DATASETS)
        self._lock = Lock()

    def __reduce__(self) -> tuple[type, tuple[Home]]:
        """A background job gets a workspace of its own, on the same folders."""
        return Workspace, (self.home,)

    def references(self, **files: Path) -> References:
        return References(self.home, files)

    def names(self, *, simulated: bool | None = None) -> list[str]:
        """Every dataset, or only the simulated or the real ones."""
        every = {entry["name"]: entry["simulated"] for entry in self.library.manifests()}
        every |= dict.fromkeys(BUILT_IN, True)
        return [name for name, is_simulated in every.items() if simulated in (None, is_simulated)]

    def __contains__(self, name: str) -> bool:
        return name in BUILT_IN or name in self.library

    def open(self, name: str, version: str | None = None) -> Screens:
        """A dataset as stored, left-out screens included. The same object comes back until it changes."""
        self.release()
        if name in BUILT_IN:
            return self._remembered((name, ""), lambda: self._built_in(name))
        entry = self.library.entry(name, version)
        return self._remembered((entry.name, entry.version), lambda: self.library.read(entry))

    def _remembered(self, key: tuple[str, str], read: Callable[[], Screens]) -> Screens:
        with self._lock:
            screens = self._open.get(key)
        if screens is None:
            screens = read()
            with self._lock:
                screens = self._open.setdefault(key, screens)
        return screens

    def release(self) -> None:
        """Unmap the datasets that have been replaced or deleted, here or by another process."""
        current = {(entry.name, entry.version) for entry in self.library.entries().values()}
        with self._lock:
            stale = [key for key in self._open if key[1] and key not in current]
            dropped = [weakref.ref(self._open.pop(key)) for key in stale]
        if any(screens() is not None for screens in dropped):
            gc.collect()  # what a dataset remembers may refer back to it

    def _built_in(self, name: str) -> Screens:
        """Kept in the cache folder in the library's format, which opens far faster than a pickle."""
        cache = self.home.cache
        shelf = Library(Home(cache, cache), cache / f"simulated-{VERSION.replace('.', '-')}")
        with suppress(StoreError):
            return shelf.open(name)
        screens = BUILT_IN[name]()
        with suppress(StoreError, OSError):
            private(cache)
            for entry in shelf.entries().values():
                if entry.fault or entry.name == name:
                    shelf.erase(shelf.delete(entry.name))
            shelf.add(screens)
        return screens

    def save(self, screens: Screens, *, replace: bool = False) -> None:
        if replace and screens.name in self.library:
            self.change(screens.name, None, lambda before: screens, "Replaced")
        else:
            self.require_free(screens.name)
            self.library.add(screens)

    def change(self, name: str, version: str | None, edit: Callable[[Screens], Screens], what: str) -> str:
        """Edit or rename the dataset's `version`, or refuse if it has changed since. Returns the new version."""
        entry = self.library.entry(name, version)
        before = self.open(name, entry.version)
        after = edit(before)
        _refuse_built_in(after.name)
        return self.library.change(entry, before, after, what)

    def require_free(self, name: str, owner: Entry | None = None) -> None:
        _refuse_built_in(name)
        self.library.require_free(name, owner)

    def names_of(self, content_hash: str) -> list[str]:
        """The library's datasets with exactly these scores, groups and conditions."""
        return [held["name"] for held in self.library.manifests() if held["content_hash"] == content_hash]

    def holding(self, key: str) -> str | None:
        """What the library calls the public dataset `key`, if it has been downloaded. Its name proves nothing."""
        credited = f"{DATASETS[key].name}: "
        return next((m["name"] for m in self.library.manifests() if m["credit"].startswith(credited)), None)

    def keep(self, screens: Screens) -> str:
        """Put screens in the library unless they are there already. Returns their name in it."""
        for name in self.names_of(screens.content_hash):
            with suppress(StoreError):
                if _lacks_nothing(self.open(name), screens):
                    return name
        name = self.library.free_name(screens.name)
        self.save(replace(screens, name=name))
        return name

    def read(
        self,
        inputs: Sequence[Path],
        samples: Path | None = None,
        expression: Path | None = None,
        symbols: Path | None = None,
        **options: Any,
    ) -> Screens:
        """`read_screens`, parsing each content once."""
        files = [inputs, *([path] if path else [] for path in (samples, expression, symbols))]
        files += [[beside] for beside in map(samples_beside, inputs) if beside.is_file()]
        key = ["read", [list(checksums(paths).items()) for paths in files], inputs[0].resolve().name, options]
        return self.cache.fetch(
            key, lambda: read_screens(inputs, samples=samples, expression=expression, symbols=symbols, **options)
        )

    def fetch(self, keys: Sequence[str], progress: Progress = quietly) -> list[str]:
        """Download references and public datasets. Returns the datasets' names. One failure stops no other."""
        titles = {key: resource.title for key, resource in RESOURCES.items()}
        if unknown := [key for key in keys if key not in titles]:
            raise StoreError(f"There is no download called '{unknown[0]}'. There are {', '.join(titles)}.")
        names, failures = [], {}
        for index, key in enumerate(keys):
            step = stage(progress, index, len(keys))
            step(0, f"Downloading {titles[key]}")
            try:
                if key in REFERENCES:
                    downloads.fetch(self.home, REFERENCES[key], step)
                else:
                    names.append(self._fetch_dataset(key, step))
            except JloeError as error:
                failures[key] = str(error)
        if failures:
            done, others = [titles[key] for key in keys if key not in failures], [titles[k] for k in failures][1:]
            said = [f"Downloaded: {listing(done, 12)}."] if done else []
            said.append(next(iter(failures.values())))
            said += [f"Also not downloaded: {listing(others, 12)}."] if others else []
            raise StoreError(" ".join(said))
        return names

    def _fetch_dataset(self, key: str, progress: Progress) -> str:
        if name := self.holding(key):
            with suppress(StoreError):
                return self.open(name).name
        public = DATASETS[key]
        scores = downloads.fetch(self.home, public.scores, stage(progress, 0, 3))
        samples = downloads.fetch(self.home, public.samples) if public.samples else None
        expression = downloads.fetch(self.home, public.expression, stage(progress, 1, 3)) if public.expression else None
        # Nobody can mend a published file, and the import's notes name any gene that it repeats.
        options = replace(public.options, duplicates="mean")
        screens = read_files([scores], options, samples, expression, progress=stage(progress, 2, 3)).screens
        origin = replace(screens.origin, credit=f"{public.name}: {public.scores.makers}. Terms: {public.scores.terms}.")
        return self.keep(replace(screens, name=public.name, origin=origin))


def _refuse_built_in(name: str) -> None:
    if name.casefold() in map(str.casefold, BUILT_IN):
        raise StoreError(f"'{name}' is the name of a built-in dataset. Choose another name.")


def _lacks_nothing(held: Screens, screens: Screens) -> bool:
    """Whether a dataset with the same scores also has all else that `screens` have."""
    return (
        screens.origin.checksums.items() <= held.origin.checksums.items()
        and screens.annotations.items() <= held.annotations.items()
        and screens.origin.credit in ("", held.origin.credit)
        and (screens.expression is None or held.expression is not None)
        and (screens.guides is None or held.guides is not None)
    )
