"""The folders that hold a user's library and cache."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from jloe_engine.errors import StoreError

CLOCK_SLACK_SECONDS = 60


@dataclass(frozen=True)
class Home:
    data: Path  # what users would miss
    cache: Path  # what can be made again

    @classmethod
    def at(cls, folder: str | Path) -> "Home":
        root = Path(folder).expanduser().resolve()
        return cls(root, root / "cache")

    @classmethod
    def default(cls) -> "Home":
        if folder := os.environ.get("JLOE_HOME"):
            return cls.at(folder)
        return cls(platformdirs.user_data_path("jloe", False), platformdirs.user_cache_path("jloe", False))

    def new_scratch(self) -> Path:
        """A private folder on the library's disk. It is swept away once this process has ended."""
        with writing("Nothing was changed"):
            self.sweep()
            return Path(tempfile.mkdtemp(prefix=f"{os.getpid()}-", dir=private(self.data / "scratch")))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        folder = self.new_scratch()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def sweep(self) -> None:
        """Remove what cancelled or killed runs left behind."""
        for folder in (self.data / "scratch").glob("*-*"):
            owner = folder.name.partition("-")[0]
            if owner.isdecimal() and _is_abandoned(folder, int(owner)):
                shutil.rmtree(folder, ignore_errors=True)


def _is_abandoned(folder: Path, owner: int) -> bool:
    import psutil  # not needed to start

    try:
        process = psutil.Process(owner)
        # A process that is younger than the folder has only inherited its maker's number.
        is_younger = process.create_time() > folder.stat().st_mtime + CLOCK_SLACK_SECONDS
        return is_younger or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
    except (psutil.Error, OSError):
        return False


def private(folder: Path) -> Path:
    """The folder, made if need be, and closed to other users."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    return folder


@contextmanager
def writing(outcome: str, *, with_path: bool = True) -> Iterator[None]:
    """Turn a failure of the disk into a sentence that ends with `outcome`."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise StoreError(f"The disk is full. {outcome}. Free some space and try again.") from error
        where = f" {error.filename}" if error.filename and with_path else " the file"
        raise StoreError(f"Could not write{where}: {error.strerror or error}. {outcome}.") from error
