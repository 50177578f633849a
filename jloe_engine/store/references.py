"""Reference lists and gene sets: downloaded, uploaded, or the simulated genome's own. Never fetched unasked."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from jloe_engine.errors import AnalysisError, MissingReferenceError
from jloe_engine.files.lists import read_gene_list, read_gene_sets
from jloe_engine.files.sources import checksums, stem
from jloe_engine.files.symbols import SymbolTable, read_symbol_table
from jloe_engine.files.writing import safe_name
from jloe_engine.genesets import GeneSets, Markers
from jloe_engine.screens import Screens
from jloe_engine.simulate import genome
from jloe_engine.store import downloads
from jloe_engine.store.catalogue import REFERENCES
from jloe_engine.store.home import Home, private, writing

Shelf = Literal["lists", "sets"]
CORE_LISTS = {"CEGv2": "essentials", "Sanger core set": "sanger-core", "ADaM": "adam"}
COLLECTIONS = {REFERENCES[key].title: key for key in ("go", "corum")}
SIMULATED_COLLECTIONS = {
    "Simulated processes": genome.simulated_processes,
    "Simulated complexes": genome.simulated_complexes,
}
_READERS: dict[str, Callable[[Path], object]] = {
    "hgnc": read_symbol_table,
    "corum": read_gene_sets,
    "go": read_gene_sets,
    "sets": read_gene_sets,
}

# A file, and when it last changed: what its parsed form is remembered by.
Version = tuple[Path, int]


@dataclass(frozen=True)
class References:
    home: Home
    files: Mapping[str, Path] = field(default_factory=dict)  # the user's own, in place of downloads
    used: dict[str, Path] = field(default_factory=dict, compare=False)

    def has(self, key: str) -> bool:
        resource = REFERENCES[key]
        on_disk = downloads.downloaded_path(self.home, resource).is_file()
        return key in self.files or on_disk or downloads.mirrored(resource) is not None

    def _versions(self, purpose: str, *keys: str) -> list[Version]:
        if lacking := tuple(key for key in keys if not self.has(key)):
            titles = " and ".join(REFERENCES[key].title for key in lacking)
            raise MissingReferenceError(f"{purpose} needs: {titles}.", lacking)
        versions = []
        for key in keys:
            path = self.files.get(key) or downloads.downloaded_path(self.home, REFERENCES[key])
            if key not in self.files and not path.is_file():
                downloads.fetch(self.home, REFERENCES[key])  # from the mirror
            versions.append(self._use(key, path))
        return versions

    def _use(self, key: str, path: Path) -> Version:
        self.used[key] = path
        return path, path.stat().st_mtime_ns if path.exists() else 0

    @property
    def checksums(self) -> dict[str, str]:
        """The SHA-256 of every file that has been asked for so far."""
        return {key: sum_ for key, path in self.used.items() for sum_ in checksums([path]).values()}

    def checksum(self, key: str) -> str | None:
        """The SHA-256 of a reference or an upload, if it is here."""
        if key in REFERENCES:
            path = self._versions("This", key)[0][0] if self.has(key) else None
        else:
            path = (self._uploads("lists") | self._uploads("sets")).get(key)
        return next(iter(checksums([path]).values())) if path else None

    def is_published(self, key: str) -> bool:
        """Whether the reference is the public file, rather than a user's stand-in."""
        return f"sha256:{self.checksum(key)}" == REFERENCES[key].checksum

    def symbols_file(self) -> Path:
        return self._versions("Updating gene symbols", "hgnc")[0][0]

    def symbols(self, purpose: str = "Updating gene symbols") -> SymbolTable:
        table: SymbolTable = _read(read_symbol_table, *self._versions(purpose, "hgnc"))
        return table

    def _spelling(self, updated: bool, purpose: str) -> Version | None:
        """Lists are updated exactly when the dataset's symbols were, whatever else is on disk."""
        return self._versions(purpose, "hgnc")[0] if updated else None

    def markers(self, screens: Screens, purpose: str = "This") -> Markers:
        if screens.simulated:
            return genome.simulated_markers()
        return self.species_markers(screens.is_mouse, screens.origin.symbols_updated, purpose)

    def species_markers(self, mouse: bool, updated: bool, purpose: str) -> Markers:
        keys = [f"mouse-{key}" if mouse and key not in self.files else key for key in ("essentials", "non-essentials")]
        essentials, non_essentials = self._versions(purpose, *keys)
        return _markers(essentials, non_essentials, self._spelling(updated, purpose))

    def list_names(self, screens: Screens) -> list[str]:
        return [*(genome.simulated_core_sets() if screens.simulated else CORE_LISTS), *self._uploads("lists")]

    def gene_list(self, name: str, screens: Screens) -> Sequence[str]:
        if screens.simulated and name in genome.simulated_core_sets():
            return genome.simulated_core_sets()[name]
        purpose = "This overlap"
        return _gene_list(
            self._named(name, CORE_LISTS, "lists", purpose), self._spelling(screens.origin.symbols_updated, purpose)
        )

    def gene_lists(self, names: Sequence[str], screens: Screens) -> dict[str, Sequence[str]]:
        """Asks for every list that is lacking at once."""
        self._versions("This overlap", *(CORE_LISTS[name] for name in names if name in CORE_LISTS))
        return {name: self.gene_list(name, screens) for name in names}

    def collection_names(self, screens: Screens) -> list[str]:
        return [*(SIMULATED_COLLECTIONS if screens.simulated else COLLECTIONS), *self._uploads("sets")]

    def collection(self, name: str, screens: Screens, purpose: str = "Enrichment") -> GeneSets:
        if screens.simulated and name in SIMULATED_COLLECTIONS:
            return SIMULATED_COLLECTIONS[name]()
        return _gene_sets(
            name,
            self._named(name, COLLECTIONS, "sets", purpose),
            self._spelling(screens.origin.symbols_updated, purpose),
        )

    def processes(self, screens: Screens) -> GeneSets:
        return self.collection(self.collection_names(screens)[0], screens)

    def complexes(self, screens: Screens) -> GeneSets:
        return self.collection(self.collection_names(screens)[1], screens, "Searching all complexes")

    def _named(self, name: str, public: Mapping[str, str], shelf: Shelf, purpose: str) -> Version:
        if name in public:
            return self._versions(purpose, public[name])[0]
        if name not in (uploads := self._uploads(shelf)):
            raise AnalysisError(f"Nothing called '{name}' has been uploaded here. Choose another, or upload it.")
        return self._use(name, uploads[name])

    def _uploads(self, shelf: Shelf) -> dict[str, Path]:
        return {f"{path.name} (uploaded)": path for path in sorted((self.home.data / shelf).glob("*"))}

    def add(self, key: str, path: Path) -> str:
        """Keep a user's file as the reference `key`, or on the shelf "lists" or "sets". Returns its name."""
        _READERS.get(key, read_gene_list)(path)
        with writing("The file was not saved"), self.home.scratch() as scratch:
            if key in REFERENCES:
                target = downloads.downloaded_path(self.home, REFERENCES[key])
            else:
                # A name is never reused: saved addresses and settings must keep their meaning.
                base, content = safe_name(stem(path.name)), path.read_bytes()
                names = (self.home.data / key / (f"{base} {n}" if n > 1 else base) for n in range(1, 10**5))
                target = next(name for name in names if not name.exists() or name.read_bytes() == content)
            private(target.parent)
            shutil.copyfile(path, scratch / "upload").replace(target)
        return f"{target.name} (uploaded)"


@lru_cache(maxsize=32)
def _read(reader: Callable[[Path], object], version: Version) -> Any:
    return reader(version[0])


def _respelled(symbols: Sequence[str], spelling: Version | None) -> Sequence[str]:
    if spelling is None:
        return symbols
    current = _read(read_symbol_table, spelling).current
    return [current.get(symbol, symbol) for symbol in symbols]


@lru_cache(maxsize=32)
def _gene_list(version: Version, spelling: Version | None) -> Sequence[str]:
    return _respelled(_read(read_gene_list, version), spelling)


@lru_cache(maxsize=32)
def _markers(essentials: Version, non_essentials: Version, spelling: Version | None) -> Markers:
    return Markers(_gene_list(essentials, spelling), _gene_list(non_essentials, spelling))


@lru_cache(maxsize=16)
def _gene_sets(title: str, version: Version, spelling: Version | None) -> GeneSets:
    sets = _read(read_gene_sets, version)
    return GeneSets(title, {name: _respelled(genes, spelling) for name, genes in sets.items()})
