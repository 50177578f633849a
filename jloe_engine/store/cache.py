"""The disk cache. It only ever saves time: whatever goes wrong with it, the result is computed afresh."""

import hashlib
import io
import pickle
import shutil
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import diskcache
import orjson

from jloe_engine.store.home import private
from jloe_engine.version import VERSION

Result = TypeVar("Result")
SIZE_LIMIT = 2 * 10**9


@dataclass(frozen=True)
class Cache:
    """Keys are anything that JSON can hold: content hashes and settings. The engine's version is added."""

    folder: Path
    size_limit: int = SIZE_LIMIT

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        # Opened for each use, so that deleting the folder under a running server does no harm.
        private(self.folder)
        limits = {"size_limit": self.size_limit, "eviction_policy": "least-recently-used", "cull_limit": 1}
        with diskcache.Cache(self.folder / "results", timeout=5, **limits) as cache:
            yield cache

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (OSError, diskcache.Timeout, sqlite3.OperationalError):
            pass
        except sqlite3.DatabaseError:
            shutil.rmtree(self.folder / "results", ignore_errors=True)

    def get(self, key: object) -> Any:
        with self._forgiving(), self._opened() as cache:
            stored, checksum = cache.get(_digest(key), tag=True)
            if isinstance(stored, bytes) and zlib.crc32(stored) == checksum:
                # A class that has changed since is only another miss.
                with suppress(AttributeError, ImportError):
                    return pickle.loads(stored)
        return None

    def fetch(self, key: object, compute: Callable[[], Result]) -> Result:
        result: Result | None = self.get(key)
        if result is None:
            result = compute()
            stored = pickle.dumps(result, protocol=5)
            if len(stored) < self.size_limit / 2:
                with self._forgiving(), self._opened() as cache:
                    # As a file, since diskcache would write bytes a line at a time.
                    cache.set(_digest(key), io.BytesIO(stored), read=True, tag=zlib.crc32(stored))
                    # Each write evicts one entry. `cull` takes ten at a time, which can be all there are.
                    while cache.volume() > self.size_limit and len(cache) > 2:
                        cache.set("", b"")
        return result

    def clear(self) -> None:
        for part in self.folder.glob("*"):
            shutil.rmtree(part, ignore_errors=True)


def _digest(key: object) -> str:
    return hashlib.sha256(orjson.dumps([VERSION, key], option=orjson.OPT_SORT_KEYS)).hexdigest()
