"""A dataset on disk: the `.npy` and JSON files that its manifest names. No pickles, and no file is ever rewritten."""

import io
import re
import uuid
import zlib
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import orjson
import pandas as pd

from jloe_engine.errors import StoreError
from jloe_engine.expression import Expression
from jloe_engine.guides import Guides
from jloe_engine.kinds import KINDS
from jloe_engine.screens import Origin, Screens, labels
from jloe_engine.store.manifests import DAMAGE, FORMAT, Manifest, write_synced

_EXPRESSION_PARTS = ("values", "columns", "typical", "silent")
# The attribute of `Screens` that a part holds, by the first word of the part's name.
_HELD = {"scores": "values"} | {name: name for name in ("truth", "expression", "guides", "diagnostics")}


def unchanged_parts(manifest: Manifest, before: Screens, after: Screens) -> dict[str, str]:
    """The files of `before` that `after` can share, by part: an edit of the sample table rewrites no scores."""
    same = [word for word, held in _HELD.items() if getattr(before, held) is getattr(after, held)]
    return {part: file for part, file in manifest["files"].items() if _first_word(part) in same}


def _first_word(part: str) -> str:
    return re.split("[_:]", part)[0]


def _parts(screens: Screens, skipped: Collection[str]) -> Iterator[tuple[str, object]]:
    if "scores" not in skipped:
        yield "scores", screens.values
    if screens.truth is not None and "truth" not in skipped:
        yield "truth", screens.truth
    if screens.expression and "expression" not in skipped:
        yield from ((f"expression_{part}", getattr(screens.expression, part)) for part in _EXPRESSION_PARTS)
    if screens.guides is not None and "guides" not in skipped:
        arrays, described = screens.guides.packed()
        yield "guides", described
        yield from ((f"guides:{name}", array) for name, array in arrays.items())
    if "diagnostics" not in skipped:
        for screen, tables in screens.diagnostics.items():
            yield f"diagnostics:{screen}", {name: table.to_dict("tight") for name, table in tables.items()}
    origin = asdict(screens.origin)
    yield "labels", {"genes": screens.genes.tolist(), "origin": origin, "annotations": dict(screens.annotations)}


def _write_part(folder: Path, content: object) -> tuple[str, int]:
    """The new file's name and checksum."""
    name = uuid.uuid4().hex
    if not isinstance(content, np.ndarray):
        text = orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY)
        write_synced(folder / f"{name}.json", text)
        return f"{name}.json", zlib.crc32(text)
    # Not np.save, whose error on a full disk doesn't say so.
    header, array = io.BytesIO(), np.ascontiguousarray(content)
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    body = array.reshape(-1).view(np.uint8).data
    write_synced(folder / f"{name}.npy", header.getvalue(), body)
    return f"{name}.npy", zlib.crc32(body, zlib.crc32(header.getvalue()))


def file_checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def write_dataset(folder: Path, screens: Screens, shared: Mapping[str, str]) -> Manifest:
    """Write every part but the `shared` ones. The manifest that is returned lacks only their checksums."""
    with ThreadPoolExecutor(1) as pool:
        content_hash = pool.submit(lambda: screens.content_hash)  # while the disk writes
        parts = _parts(screens, set(map(_first_word, shared)))
        written = {part: _write_part(folder, content) for part, content in parts}
    return {
        "format": FORMAT,
        "name": screens.name,
        "version": uuid.uuid4().hex,
        "kind": screens.kind.name,
        "score_threshold": screens.score_threshold,
        "simulated": screens.simulated,
        "credit": screens.origin.credit,
        "gene_count": len(screens.genes),
        "screens": screens.names.tolist(),
        "tissues": screens.tissues,
        "left_out": screens.left_out,
        "content_hash": content_hash.result(),
        "files": {**shared, **{part: file for part, (file, _) in written.items()}},
        "checksums": dict(written.values()),
    }


def read_dataset(folder: Path, manifest: Manifest) -> Screens:
    """Every file is checked. Arrays are then mapped rather than read, so open datasets take little memory."""
    files = manifest["files"]
    if damaged := [file for file, sum_ in manifest["checksums"].items() if file_checksum(folder / file) != sum_]:
        raise ValueError(f"{damaged[0]} fails its checksum")

    def array(part: str) -> np.ndarray:
        return np.asarray(np.load(folder / files[part], mmap_mode="r", allow_pickle=False))

    def under(word: str) -> list[str]:
        return [part.removeprefix(f"{word}:") for part in files if part.startswith(f"{word}:")]

    described = orjson.loads((folder / files["labels"]).read_bytes())
    expression = guides = None
    if "expression_values" in files:
        expression = Expression(*(array(f"expression_{part}") for part in _EXPRESSION_PARTS))
    if "guides" in files:
        arrays = {name: array(f"guides:{name}") for name in under("guides")}
        guides = Guides.unpacked(arrays, orjson.loads((folder / files["guides"]).read_bytes()))
    screens = Screens(
        array("scores"),
        labels(described["genes"], "gene"),
        labels(manifest["screens"], "screen"),
        tuple(manifest["tissues"]),
        KINDS[manifest["kind"]],
        name=manifest["name"],
        score_threshold=manifest["score_threshold"],
        simulated=manifest["simulated"],
        expression=expression,
        truth=array("truth") if "truth" in files else None,
        left_out=tuple(manifest["left_out"]),
        origin=Origin(**described["origin"]),
        annotations={column: tuple(texts) for column, texts in described.get("annotations", {}).items()},
        guides=guides,
        diagnostics=_Diagnostics({name: folder / files[f"diagnostics:{name}"] for name in under("diagnostics")}),
    )
    if manifest["checksums"]:
        vars(screens)["content_hash"] = manifest["content_hash"]  # spares hashing every score
    elif screens.content_hash != manifest["content_hash"]:  # format 1 has no other checksum
        raise ValueError("the scores fail their checksum")
    return screens


@dataclass(frozen=True, eq=False)
class _Diagnostics(Mapping[str, Mapping[str, pd.DataFrame]]):
    """A screen's tables are parsed when they are asked for."""

    files: Mapping[str, Path]

    def __getitem__(self, screen: str) -> Mapping[str, pd.DataFrame]:
        path = self.files[screen]
        try:
            return _tables(path)
        except DAMAGE as error:
            raise StoreError(f"The record of how {screen} was scored is damaged, or was deleted.") from error

    def __contains__(self, screen: object) -> bool:
        return screen in self.files

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)


@lru_cache(maxsize=16)
def _tables(path: Path) -> dict[str, pd.DataFrame]:
    return {title: pd.DataFrame.from_dict(table, "tight") for title, table in orjson.loads(path.read_bytes()).items()}
