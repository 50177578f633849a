"""The settings file: everything needed to get the same numbers again."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import orjson

from jloe_engine.analysis import Analysis
from jloe_engine.errors import InputError, JloeError, StoreError, listing
from jloe_engine.files.options import ReadOptions
from jloe_engine.screens import Screens
from jloe_engine.settings import Settings
from jloe_engine.simulate.panels import BUILT_IN
from jloe_engine.store.references import References
from jloe_engine.store.workspace import Workspace
from jloe_engine.version import VERSION

FORMAT = 1
MAX_BYTES = 50 * 10**6


@dataclass(frozen=True)
class DatasetRecord:
    name: str
    content_hash: str
    kind: str
    simulated: bool
    checksums: Mapping[str, str]
    reading: Mapping[str, Any]
    symbols_updated: bool
    groups: Mapping[str, str]
    left_out: list[str]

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
        )

    def find_in(self, workspace: Workspace) -> str:
        """The name under which the workspace holds exactly this dataset."""
        if self.name in workspace and workspace.open(self.name).content_hash == self.content_hash:
            return self.name
        if name := workspace.find(self.content_hash):
            return name
        if self.name in BUILT_IN:
            raise StoreError(f"These settings were made on another version's {self.name}.")
        raise StoreError(
            f"These settings were made on '{self.name}', and the library has no dataset with the same scores and "
            f"groups. It came from {listing(self.checksums)}: import that first, or give it to `jloe run`."
        )

    def restored(self, screens: Screens) -> Screens:
        """Freshly read screens, grouped as they were. They must then be the very same dataset."""
        grouped = replace(screens.regrouped(self.groups), left_out=tuple(self.left_out))
        if grouped.content_hash != self.content_hash:
            raise InputError(
                f"These are not the scores that the settings were made on, which came from {listing(self.checksums)}."
            )
        return grouped


@dataclass(frozen=True)
class Record:
    settings: Settings
    dataset: DatasetRecord
    tissue: str | None = None  # None is every tissue in turn
    against: DatasetRecord | None = None
    against_tissue: str | None = None
    called_screens: list[str] = field(default_factory=list)  # against the reference; empty is all
    references: Mapping[str, str] = field(default_factory=dict)  # SHA-256 of the reference files used
    view: Mapping[str, str] = field(default_factory=dict)  # the dashboard's choices, as in its address
    version: str = VERSION
    format: int = FORMAT

    @classmethod
    def of(cls, analysis: Analysis, reference: Analysis | None = None, **more: Any) -> "Record":
        fields: dict[str, Any] = {
            "tissue": analysis.tissue,
            "against": reference and DatasetRecord.of(reference.dataset),
            "against_tissue": reference and reference.tissue,
            "references": analysis.references.checksums,
        }
        return cls(analysis.settings, DatasetRecord.of(analysis.dataset), **(fields | more))

    def to_json(self, **more: object) -> bytes:
        content = asdict(self) | {"checksums": self.dataset.checksums} | more
        return orjson.dumps(content, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY) + b"\n"

    def check_references(self, references: References) -> None:
        if changed := [key for key, sum_ in self.references.items() if references.checksum(key) not in (None, sum_)]:
            raise StoreError(
                f"The reference files here are not those that these settings were made with: {listing(changed)}."
            )


def read_record(path: Path) -> Record:
    try:
        with path.open("rb") as file:
            content = orjson.loads(file.read(MAX_BYTES).removeprefix(b"\xef\xbb\xbf"))
        if content["format"] > FORMAT:
            raise InputError(f"{path.name} was made by a newer version ({content['version']}). Upgrade to load it.")
        record = Record(
            Settings.of(content["settings"]),
            _dataset(content["dataset"]),
            against=content["against"] and _dataset(content["against"]),
            called_screens=[str(name) for name in content["called_screens"]],
            tissue=content["tissue"] and str(content["tissue"]),
            against_tissue=content["against_tissue"] and str(content["against_tissue"]),
            references=_texts(content["references"]),
            view=_texts(content["view"]),
            version=str(content["version"]),
        )
    except JloeError:
        raise
    except OSError as error:
        raise InputError(f"Could not read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path.name} is not a settings file of this tool (settings.json or summary.json).") from None
    return record


def _texts(mapping: Mapping[str, object]) -> dict[str, str]:
    return {key: str(value) for key, value in mapping.items()}


def _dataset(content: dict[str, Any]) -> DatasetRecord:
    record = DatasetRecord(**content)
    reading, left_out = ReadOptions(**record.reading).stated, [str(name) for name in record.left_out]
    groups, checksums = _texts(record.groups), _texts(record.checksums)
    return replace(
        record, name=str(record.name), reading=reading, groups=groups, checksums=checksums, left_out=left_out
    )
