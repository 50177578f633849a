"""A dataset on disk: `dataset.json`, and the `.npy` and JSON files that it names. No pickles."""

import io
import os
import uuid
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pandas as pd

from jloe_engine.errors import StoreError
from jloe_engine.kinds import KINDS
from jloe_engine.screens import Expression, Origin, Screens, labels

FORMAT = 1
MANIFEST = "dataset.json"
_EXPRESSION_PARTS = ("values", "columns", "typical", "silent")

# Tables by screen and then by name, from the run that made a dataset's scores.
Diagnostics = Mapping[str, Mapping[str, pd.DataFrame]]


def _write(path: Path, *parts: bytes | memoryview) -> None:
    with path.open("wb") as file:
        file.writelines(parts)
        file.flush()
        os.fsync(file.fileno())


def _write_array(folder: Path, array: np.ndarray) -> str:
    # Not np.save, whose error on a full disk doesn't say so.
    name, header, array = f"{uuid.uuid4().hex}.npy", io.BytesIO(), np.ascontiguousarray(array)
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    _write(folder / name, header.getvalue(), array.reshape(-1).view(np.uint8).data)
    return name


def _write_json(folder: Path, content: object) -> str:
    name = f"{uuid.uuid4().hex}.json"
    _write(folder / name, orjson.dumps(content))
    return name


def write_dataset(folder: Path, screens: Screens, diagnostics: Diagnostics) -> None:
    """Files get new names every time, so that a dataset is replaced by replacing its manifest alone."""
    arrays = {"scores": screens.values} | ({} if screens.truth is None else {"truth": screens.truth})
    if screens.expression:
        arrays |= {f"expression_{part}": getattr(screens.expression, part) for part in _EXPRESSION_PARTS}
    with ThreadPoolExecutor(1) as pool:
        content_hash = pool.submit(lambda: screens.content_hash)  # while the disk writes
        files = {part: _write_array(folder, array) for part, array in arrays.items()}
    files["labels"] = _write_json(folder, {"genes": screens.genes.tolist(), "origin": asdict(screens.origin)})
    for screen, tables in diagnostics.items():
        files[f"diagnostics:{screen}"] = _write_json(folder, {n: t.to_dict("tight") for n, t in tables.items()})
    manifest = {
        "format": FORMAT,
        "name": screens.name,
        "kind": screens.kind.name,
        "score_threshold": screens.score_threshold,
        "simulated": screens.simulated,
        "gene_count": len(screens.genes),
        "screens": screens.names.tolist(),
        "tissues": screens.tissues,
        "left_out": screens.left_out,
        "content_hash": content_hash.result(),
        "files": files,
    }
    _write(folder / MANIFEST, orjson.dumps(manifest, option=orjson.OPT_INDENT_2))


def read_manifest(folder: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = orjson.loads((folder / MANIFEST).read_bytes())
    if manifest["format"] > FORMAT:
        raise StoreError(f"{manifest.get('name')} was saved by a newer version of this tool. Upgrade to open it.")
    return manifest


def read_dataset(folder: Path) -> Screens:
    """Arrays are mapped rather than read, so opening takes no longer for a large dataset."""
    manifest = read_manifest(folder)
    files = manifest["files"]

    def array(part: str) -> np.ndarray:
        return np.asarray(np.load(folder / files[part], mmap_mode="r", allow_pickle=False))

    described = orjson.loads((folder / files["labels"]).read_bytes())
    expression = None
    if "expression_values" in files:
        expression = Expression(*(array(f"expression_{part}") for part in _EXPRESSION_PARTS))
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
    )
    vars(screens)["content_hash"] = manifest["content_hash"]  # spares reading every score
    return screens


def read_diagnostics(folder: Path, screen: str) -> dict[str, pd.DataFrame]:
    """Empty where the screen was not scored by this tool."""
    name = read_manifest(folder)["files"].get(f"diagnostics:{screen}")
    tables = orjson.loads((folder / name).read_bytes()) if name else {}
    return {title: pd.DataFrame.from_dict(table, "tight") for title, table in tables.items()}
