"""`dataset.json`: what a dataset is called, which files hold it, and what it was before its last change."""

import os
import zlib
from pathlib import Path
from typing import Any

import orjson

from jloe_engine.errors import StoreError
from jloe_engine.kinds import KINDS

FORMAT = 2
MANIFEST = "dataset.json"
# What reading a damaged file can raise.
DAMAGE = (OSError, ValueError, LookupError, TypeError, AttributeError, EOFError)

Manifest = dict[str, Any]
_FORMAT_1_TYPES = {"name": str, "simulated": bool, "gene_count": int, "screens": list, "content_hash": str}


def write_synced(path: Path, *parts: bytes | memoryview) -> None:
    with path.open("wb") as file:
        file.writelines(parts)
        file.flush()
        os.fsync(file.fileno())


def write_manifest(path: Path, manifest: Manifest) -> None:
    written = path.with_suffix(".partial")
    write_synced(written, orjson.dumps(manifest | {"checksum": _checksum(manifest)}, option=orjson.OPT_INDENT_2))
    written.replace(path)


def read_manifest(path: Path) -> Manifest:
    """In the present format, whichever it was written in."""
    manifest: Manifest = orjson.loads(path.read_bytes())
    if manifest["format"] > FORMAT:
        raise StoreError(f"{manifest.get('name')} was saved by a newer version of this tool. Upgrade to open it.")
    if manifest["format"] == 1:
        return _from_format_1(manifest, path)
    if manifest.pop("checksum") != _checksum(manifest):
        raise ValueError(f"{path.name} fails its checksum")
    return manifest


def _checksum(manifest: Manifest) -> int:
    return zlib.crc32(orjson.dumps(manifest, option=orjson.OPT_SORT_KEYS))


def _from_format_1(manifest: Manifest, path: Path) -> Manifest:
    if manifest["kind"] not in KINDS or not all(isinstance(manifest[k], t) for k, t in _FORMAT_1_TYPES.items()):
        raise ValueError(f"{path.name} is not as format 1 has it")
    labels = manifest["files"]["labels"]
    return manifest | {
        "format": FORMAT,
        "version": labels.removesuffix(".json"),
        "change": "Added",
        "changed_at": (path.parent / labels).stat().st_mtime,
        "credit": orjson.loads((path.parent / labels).read_bytes())["origin"]["credit"],
        "checksums": {},
        "previous": None,
    }
