"""One user's or one lab's datasets: the built-in ones, the library, and files read through the cache."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any

from cachetools import LRUCache

from jloe_engine.errors import StoreError
from jloe_engine.files.reading import read_files, read_screens
from jloe_engine.files.sources import checksums
from jloe_engine.progress import Progress, quietly, stage
from jloe_engine.screens import Screens
from jloe_engine.simulate.panels import BUILT_IN
from jloe_engine.store import downloads
from jloe_engine.store.cache import Cache
from jloe_engine.store.catalogue import DATASETS, REFERENCES
from jloe_engine.store.dataset_format import Diagnostics
from jloe_engine.store.home import Home, private
from jloe_engine.store.library import Library
from jloe_engine.store.references import References
from jloe_engine.version import VERSION

OPEN_DATASETS = 16  # more than a lab has in view at once


class Workspace:
    def __init__(self, home: Home | None = None) -> None:
        self.home = home or Home.default()
        self.library = Library(self.home, self.home.data / "library")
        self.cache = Cache(self.home.cache)
        self._open: LRUCache[Hashable, Screens] = LRUCache(OPEN_DATASETS)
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

    def open(self, name: str) -> Screens:
        """A dataset as stored, left-out screens included. The same object comes back until it changes."""
        key = (name, self.library.version(name))
        with self._lock:
            screens = self._open.get(key)
        if screens is None:
            screens = self._built_in(name) if name in BUILT_IN else self.library.open(name)
            with self._lock:
                screens = self._open.setdefault(key, screens)
        return screens

    def _built_in(self, name: str) -> Screens:
        """Kept in the cache folder in the library's format, which opens far faster than a pickle."""
        shelf = Library(self.home, self.home.cache / f"simulated-{VERSION.replace('.', '-')}")
        with suppress(StoreError):
            return shelf.open(name)
        screens = BUILT_IN[name]()
        with suppress(StoreError, OSError):
            private(self.home.cache)
            shelf.delete(name)
            shelf.save(screens)
        return screens

    def save(self, screens: Screens, diagnostics: Diagnostics | None = None, *, replace: bool = False) -> None:
        self.require_free(screens.name, replace)
        self.library.save(screens, diagnostics, replace=replace)

    def require_free(self, name: str, replace: bool = False) -> None:
        if name.casefold() in map(str.casefold, BUILT_IN):
            raise StoreError(f"'{name}' is the name of a built-in dataset. Choose another name.")
        self.library.require_free(name, replace)

    def update(self, screens: Screens) -> None:
        """Replace a dataset by an edited one, keeping the record of how its screens were scored."""
        scored = screens.names.tolist() if screens.origin.scoring else []
        self.save(screens, {name: self.library.diagnostics(screens.name, name) for name in scored}, replace=True)

    def find(self, content_hash: str) -> str | None:
        """The library's dataset with exactly these scores and groups, if there is one."""
        return next((m["name"] for m in self.library.manifests() if m["content_hash"] == content_hash), None)

    def keep(self, screens: Screens) -> str:
        """Put screens in the library unless they are there already. Returns their name in it."""
        for manifest in self.library.manifests():
            if manifest["content_hash"] == screens.content_hash:
                with suppress(StoreError):
                    if screens.origin.checksums.items() <= self.open(manifest["name"]).origin.checksums.items():
                        return str(manifest["name"])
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
        key = ["read", [list(checksums(paths).items()) for paths in files], inputs[0].resolve().name, options]
        return self.cache.fetch(
            key, lambda: read_screens(inputs, samples=samples, expression=expression, symbols=symbols, **options)
        )

    def fetch(self, keys: Sequence[str], progress: Progress = quietly) -> list[str]:
        """Download references and public datasets. Returns the datasets' names in the library."""
        names = []
        for index, key in enumerate(keys):
            step = stage(progress, index, len(keys))
            if key in REFERENCES:
                downloads.fetch(self.home, REFERENCES[key], step)
            elif key in DATASETS:
                names.append(self._fetch_dataset(key, step))
            else:
                raise StoreError(
                    f"There is no download called '{key}'. There are {', '.join([*DATASETS, *REFERENCES])}."
                )
        return names

    def _fetch_dataset(self, key: str, progress: Progress) -> str:
        public = DATASETS[key]
        scores = downloads.fetch(self.home, public.scores, stage(progress, 0, 3))
        samples = downloads.fetch(self.home, public.samples) if public.samples else None
        expression = downloads.fetch(self.home, public.expression, stage(progress, 1, 3)) if public.expression else None
        # Nobody can mend a published file, and the import's notes name any gene that it repeats.
        options = replace(public.options, duplicates="mean")
        screens = read_files([scores], options, samples, expression, progress=stage(progress, 2, 3)).screens
        origin = replace(screens.origin, credit=f"{public.name}: {public.scores.makers}. Terms: {public.scores.terms}.")
        return self.keep(replace(screens, name=public.name, origin=origin))
