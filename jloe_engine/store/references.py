"""Reference lists and gene sets: downloaded, uploaded, or the simulated genome's own. Never fetched unasked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from jloe_engine.errors import AnalysisError, InputError, MissingReferenceError
from jloe_engine.files.lists import read_gene_list, read_gene_sets
from jloe_engine.files.sources import checksums
from jloe_engine.files.symbols import SymbolTable, read_symbol_table
from jloe_engine.files.writing import gene_list_text, inert
from jloe_engine.genesets import GeneSets, Markers
from jloe_engine.screens import Screens
from jloe_engine.simulate import genome
from jloe_engine.store import downloads
from jloe_engine.store.catalogue import REFERENCES
from jloe_engine.store.home import Home
from jloe_engine.store.reference_files import SHELVES, ReferenceFiles, Shelf
from jloe_engine.words import counted

CORE_LISTS = {"CEGv2": "essentials", "Sanger core set": "sanger-core", "ADaM": "adam"}
COLLECTIONS = {REFERENCES[key].title: key for key in ("go", "corum")}
SIMULATED_COLLECTIONS = {
    "Simulated processes": genome.simulated_processes,
    "Simulated complexes": genome.simulated_complexes,
}
_PUBLIC_NAMES = {key: name for name, key in CORE_LISTS.items()} | {"non-essentials": "NEGv1"}
_OPPOSITES = {f"{species}essentials": f"{species}non-essentials" for species in ("", "mouse-")}
_OPPOSITES |= {opposite: key for key, opposite in _OPPOSITES.items()}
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

    @property
    def stored(self) -> ReferenceFiles:
        return ReferenceFiles(self.home)

    def _own(self, key: str) -> Path | None:
        return self.files.get(key) or self.stored.own(key)

    def path(self, key: str) -> Path | None:
        """The file in force: the user's own if there is one."""
        return self._own(key) or self.stored.public(key)

    def has(self, key: str) -> bool:
        return self.path(key) is not None

    def title(self, key: str) -> str:
        """What to call the file in force, such as "CEGv2" or "our essentials (the lab's own)"."""
        if (own := self._own(key)) and not self.is_published(key):
            return self.stored.own_name(key, own)
        return _PUBLIC_NAMES.get(key, REFERENCES[key].title)

    def size(self, key: str) -> str:
        """Of a reference or an upload that is here, such as "684 genes"."""
        path = self._located(key)
        return _described(self._shelf_of(key), _version(path)) if path else "absent"

    def _versions(self, purpose: str, *keys: str) -> list[Version]:
        paths = _required(purpose, {key: self.path(key) for key in keys})
        return [self._use(key, path) for key, path in paths.items()]

    def _use(self, key: str, path: Path) -> Version:
        self.used[key] = path
        return _version(path)

    @property
    def checksums(self) -> dict[str, str]:
        """The SHA-256 of every file that has been asked for so far."""
        return {key: sum_ for key, path in self.used.items() for sum_ in checksums([path]).values()}

    def checksum(self, key: str) -> str | None:
        """The SHA-256 of a reference or an upload, if it is here."""
        path = self._located(key)
        return next(iter(checksums([path]).values())) if path else None

    def _located(self, key: str) -> Path | None:
        if key in REFERENCES:
            return self.path(key)
        if key in (public := CORE_LISTS | COLLECTIONS):
            return self.stored.public(public[key])
        return (self.stored.shelved("lists") | self.stored.shelved("sets")).get(key)

    def is_published(self, key: str) -> bool:
        """Whether the reference is the public file, rather than a user's stand-in."""
        path = self.path(key)
        return path is not None and downloads.is_intact(path, REFERENCES[key])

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
        core = genome.simulated_core_sets() if screens.simulated else map(self.title, CORE_LISTS.values())
        return list(dict.fromkeys([*core, *self.stored.shelved("lists")]))

    def gene_list(self, name: str, screens: Screens) -> Sequence[str]:
        if screens.simulated and name in genome.simulated_core_sets():
            return genome.simulated_core_sets()[name]
        purpose = "This overlap"
        return _gene_list(
            self._named(name, CORE_LISTS, "lists", purpose), self._spelling(screens.origin.symbols_updated, purpose)
        )

    def gene_lists(self, names: Sequence[str], screens: Screens) -> dict[str, Sequence[str]]:
        """Asks for every list that is lacking at once."""
        keys = [CORE_LISTS[name] for name in names if name in CORE_LISTS]
        _required("This overlap", {key: self.stored.public(key) or self.files.get(key) for key in keys})
        return {name: self.gene_list(name, screens) for name in names}

    def collection_names(self, screens: Screens) -> list[str]:
        usual = SIMULATED_COLLECTIONS if screens.simulated else map(self.title, COLLECTIONS.values())
        return [*usual, *self.stored.shelved("sets")]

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
        if name in (shelved := self.stored.shelved(shelf)):
            return self._use(name, shelved[name])
        if in_force := [key for key in public.values() if self.title(key) == name]:
            return self._versions(purpose, in_force[0])[0]
        if name in public:  # asked for by its name, though the lab's own file stands in for it
            return self._use(name, _required(purpose, {public[name]: self.stored.public(public[name])})[public[name]])
        raise AnalysisError(f"Nothing called '{name}' has been uploaded here. Choose another, or upload it.")

    def uploaded_text(self, key: str) -> str:
        """A lab's own file as it was understood: a gene a line, or a GMT file."""
        content = _read(_READERS.get(self._shelf_of(key), read_gene_list), _version(self.stored.uploaded(key)))
        if isinstance(content, SymbolTable):
            return "".join(f"{inert(former)}\t{inert(now)}\n" for former, now in content.current.items())
        if isinstance(content, dict):
            return "".join("\t".join(map(inert, [name, "", *genes])) + "\n" for name, genes in content.items())
        return gene_list_text(content)

    def _shelf_of(self, key: str) -> str:
        return next((shelf for shelf in SHELVES if key in self.stored.shelved(shelf)), key)

    def checked(self, key: str, path: Path) -> str:
        """Refuse a file that can't serve as the reference `key`, or on that shelf. Returns its size in words."""
        size = _described(key, _version(path))
        if key in _OPPOSITES and (opposite := self.stored.public(_OPPOSITES[key])):
            genes = _read(read_gene_list, _version(path))
            if 2 * (shared := len(set(genes) & set(_read(read_gene_list, _version(opposite))))) > len(genes):
                raise InputError(
                    f"{shared:,} of the {size} in {path.name} are among the {REFERENCES[_OPPOSITES[key]].title}, so "
                    f"it can't list the {key}. Upload it as the other list."
                )
        return size

    def add(self, key: str, path: Path) -> str:
        """Keep a user's file as the reference `key`, or on the shelf "lists" or "sets". Returns its name."""
        self.checked(key, path)
        if key in SHELVES:
            return self.stored.shelve(key, path)
        self.stored.stand_in(key, path)
        return self.title(key)


def _version(path: Path) -> Version:
    return path, path.stat().st_mtime_ns if path.exists() else 0


def _required(purpose: str, paths: Mapping[str, Path | None]) -> dict[str, Path]:
    if lacking := tuple(key for key, path in paths.items() if path is None):
        titles = " and ".join(REFERENCES[key].title for key in lacking)
        raise MissingReferenceError(f"{purpose} needs: {titles}.", lacking)
    return {key: path for key, path in paths.items() if path}


def _described(key: str, version: Version) -> str:
    reader = _READERS.get(key, read_gene_list)
    content = _read(reader, version)
    if isinstance(content, SymbolTable):
        return counted(len(content.current), "former symbol")
    return counted(len(content), "gene" if reader is read_gene_list else "gene set")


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
