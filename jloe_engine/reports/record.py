"""The settings file: everything needed to get the same numbers again."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from jloe_engine.errors import InputError, JloeError, SettingsError, StoreError
from jloe_engine.files.options import ReadOptions
from jloe_engine.reports.run import NO_PARTNER, Run, as_option
from jloe_engine.screens import CONDITION, Screens
from jloe_engine.settings import SPECS, Settings
from jloe_engine.store.references import References
from jloe_engine.store.workspace import Workspace
from jloe_engine.version import VERSION
from jloe_engine.words import listing

FORMAT = 2
MAX_BYTES = 50 * 10**6


@dataclass(frozen=True)
class DatasetRecord:
    """A dataset by its content. Format 1 recorded no `contents`, so only its scores and groups can be checked."""

    name: str
    content_hash: str
    kind: str
    simulated: bool
    checksums: Mapping[str, str]
    reading: Mapping[str, Any]
    symbols_updated: bool
    groups: Mapping[str, str]
    left_out: list[str]
    annotations: Mapping[str, list[str]] = field(default_factory=dict)
    aliases: Mapping[str, list[str]] = field(default_factory=dict)
    contents: Mapping[str, str] = field(default_factory=dict)  # SHA-256 of each part

    @classmethod
    def of(cls, screens: Screens) -> "DatasetRecord":
        origin = screens.origin
        return cls(
            screens.name,
            screens.content_hash,
            screens.kind.name,
            screens.simulated,
            origin.checksums,
            origin.options,
            origin.symbols_updated,
            dict(zip(screens.names.tolist(), screens.tissues, strict=True)),
            list(screens.left_out),
            {column: list(texts) for column, texts in screens.annotations.items()},
            {name: list(aliases) for name, aliases in origin.aliases.items()},
            screens.remembered("contents", lambda: _contents(screens)),
        )

    def changes_in(self, screens: Screens) -> list[str]:
        """The parts of `screens` that are not as recorded."""
        now = DatasetRecord.of(screens)
        if not self.contents and screens.simulated:  # its conditions are newer than format 1
            now = DatasetRecord.of(replace(screens, annotations={}))
        changes = [part for part, checksum in self.contents.items() if now.contents.get(part) != checksum]
        if now.content_hash == self.content_hash:
            return changes
        parts = {
            "screens": list(now.groups) != list(self.groups),
            "groups": list(now.groups.values()) != list(self.groups.values()),
            "left-out screens": now.left_out != self.left_out,
            "conditions": now.annotations.get(CONDITION) != self.annotations.get(CONDITION),
        }
        cause = next((part for part, differs in parts.items() if differs), "scores")
        return [cause, *(part for part in changes if part != "scores")]

    def find_in(self, workspace: Workspace) -> str:
        """The name under which the workspace holds exactly this dataset."""
        candidates = [
            *([self.name] if self.name in workspace else []),
            *workspace.names_of(self.content_hash),
        ]
        changes = {name: self.changes_in(workspace.open(name)) for name in candidates}
        if same := [name for name, parts in changes.items() if not parts]:
            return same[0]
        if changes:
            name = min(changes, key=lambda name: "scores" in changes[name])
            raise StoreError(f"'{name}' is not as it was when these settings were made: {_changed(changes[name])}.")
        raise StoreError(
            f"These settings were made on '{self.name}', and the library has no such dataset. It came from "
            f"{listing(self.checksums) or 'no file'}: import that first, or give it to `jloe run`."
        )

    def restored(self, screens: Screens) -> Screens:
        """Freshly read screens, with the sample table that they had. One that other files gave them stays."""
        if screens.names.tolist() != list(self.groups):
            return screens
        origin, screens = screens.origin, replace(screens, left_out=tuple(self.left_out))
        same_files = set(origin.checksums.values()) <= set(self.checksums.values())
        read_alike = same_files and origin.options.get("group_by") == self.reading.get("group_by")
        if not read_alike and (screens.annotations or any(screens.tissues)):
            return screens
        annotations = {column: tuple(texts) for column, texts in self.annotations.items()}
        origin = replace(origin, aliases=self.aliases)
        return replace(screens.regrouped(self.groups), annotations=annotations, origin=origin)

    def require_same(self, screens: Screens) -> None:
        if changes := self.changes_in(screens):
            raise InputError(
                f"{screens.name} is not the dataset that the settings were made on, which came from "
                f"{listing(self.checksums) or 'no file'}: {_changed(changes)}."
            )


def _changed(parts: list[str]) -> str:
    return f"there is a change in its {' and its '.join(parts)}"


def _contents(screens: Screens) -> dict[str, str]:
    # A simulated dataset's expression follows from its scores' seed, and is large.
    expression = vars(screens.expression) if screens.expression and not screens.simulated else {}
    arrays, described = screens.guides.packed() if screens.guides else ({}, {})
    return {
        "scores": screens.content_hash,
        "sample table": _checksum([], [screens.annotations, screens.origin.aliases]),
        "expression": _checksum(expression[part] for part in ("values", "columns", "typical", "silent") if expression),
        "guides": _checksum(arrays.values(), described),
    }


def _checksum(arrays: Iterable[np.ndarray], described: object = None) -> str:
    digest = hashlib.sha256(orjson.dumps(described, option=orjson.OPT_SORT_KEYS | orjson.OPT_SERIALIZE_NUMPY))
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


@dataclass(frozen=True)
class Record:
    settings: Settings
    dataset: DatasetRecord
    tissue: str | None = None  # None is every tissue in turn
    partners: Mapping[str, DatasetRecord] = field(default_factory=dict)  # the other datasets, by role
    references: Mapping[str, str] = field(default_factory=dict)  # SHA-256 of the reference files used
    view: Mapping[str, str] = field(default_factory=dict)  # every other option, as in a page's address
    version: str = VERSION
    format: int = FORMAT

    @classmethod
    def of(cls, run: Run, *, every_tissue: bool = False, passing: Collection[str] = ()) -> "Record":
        """Of a run whose results have been made. `passing` are options that no result depends on."""
        if run.analysis.faults:
            raise SettingsError(next(iter(run.analysis.faults.values())))
        datasets = {role: DatasetRecord.of(screens) for role, screens in run.opened.items()}
        options = {**run.defaults, **run.options}
        view = {name: text for name, text in options.items() if name not in (*SPECS, *passing, "dataset", "tissue")}
        tissue = None if every_tissue else run.tissue
        return cls(run.analysis.settings, datasets.pop("dataset"), tissue, datasets, run.references.checksums, view)

    def to_json(self, **more: object) -> bytes:
        content = asdict(self) | {"checksums": self.dataset.checksums} | more
        return orjson.dumps(content, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY) + b"\n"

    @property
    def datasets(self) -> dict[str, DatasetRecord]:
        return {"dataset": self.dataset, **self.partners}

    def options(self, workspace: Workspace, references: References, given: Collection[str] = ()) -> dict[str, str]:
        """The run again. Datasets are found by their content, under whatever name, but for the roles `given`."""
        here = {key: references.checksum(key) for key in self.references}
        if absent := [key for key, sum_ in here.items() if sum_ is None]:
            raise StoreError(
                f"These settings were made with reference files that are not here: {listing(absent, 12)}. Get the "
                "public ones with `jloe fetch references`, or under Data, Downloads, which also takes a lab's own."
            )
        if changed := [key for key, sum_ in here.items() if sum_ != self.references[key]]:
            raise StoreError(
                f"The reference files here are not those that these settings were made with: {listing(changed)}."
            )
        names = {role: record.find_in(workspace) for role, record in self.datasets.items() if role not in given}
        return {
            "panel": NO_PARTNER,
            **self.view,
            **self.settings.as_typed(),
            **names,
            **({"tissue": self.tissue} if self.tissue else {}),
        }


def read_record(path: Path) -> Record:
    try:
        with path.open("rb") as file:
            content = orjson.loads(file.read(MAX_BYTES).decode("utf-8-sig"))
        if content["format"] > FORMAT:
            raise InputError(f"{path.name} was made by a newer version ({content['version']}). Upgrade to load it.")
        if content["format"] == 1:
            content = _from_format_1(content)
        record = Record(
            Settings.of(content["settings"]),
            _dataset(content["dataset"]),
            content["tissue"] and str(content["tissue"]),
            {role: _dataset(dataset) for role, dataset in content["partners"].items()},
            _texts(content["references"]),
            {name: text for name, text in _texts(content["view"]).items() if name not in ("dataset", "tissue")},
            str(content["version"]),
        )
    except JloeError:
        raise
    except OSError as error:
        raise InputError(f"Could not read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path.name} is not a settings file of this tool (settings.json or summary.json).") from None
    return record


def _from_format_1(content: dict[str, Any]) -> dict[str, Any]:
    """Its one reference served My screens and the pair alike or, with no screens named, every screen."""
    view, partners = dict(content["view"]), {}
    if content["against"]:
        roles = ["reference"] if content["called_screens"] else ["against"]
        if content["called_screens"]:
            view["mine"] = as_option(content["called_screens"])
        if "wild_type" in view or "knockout" in view:
            roles.append("pair_reference")
        for role in roles:
            partners[role] = content["against"]
            view[f"{role}_tissue"] = content["against_tissue"] or ""
    view |= {name.replace("other", "beside"): view[name] for name in ("other", "other_tissue") if name in view}
    return content | {"view": view, "partners": partners}


def _texts(mapping: Mapping[str, object]) -> dict[str, str]:
    return {key: str(value) for key, value in mapping.items()}


def _lists(mapping: Mapping[str, Iterable[object]]) -> dict[str, list[str]]:
    return {key: [str(value) for value in values] for key, values in mapping.items()}


def _dataset(content: dict[str, Any]) -> DatasetRecord:
    record = DatasetRecord(**content)
    if any(len(texts) != len(record.groups) for texts in record.annotations.values()):
        raise ValueError("The sample table has rows of its own.")
    return replace(
        record,
        name=str(record.name),
        reading=ReadOptions(**record.reading).stated,
        groups=_texts(record.groups),
        checksums=_texts(record.checksums),
        left_out=[str(name) for name in record.left_out],
        annotations=_lists(record.annotations),
        aliases=_lists(record.aliases),
        contents=_texts(record.contents),
    )
