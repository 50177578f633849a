"""Getting a public file: from `JLOE_MIRROR` if it is there, else from its address. Always checked."""

import hashlib
import os
import shutil
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from jloe_engine.errors import StoreError
from jloe_engine.progress import Progress, quietly
from jloe_engine.store.catalogue import REFERENCES, Resource
from jloe_engine.store.home import Home, private, writing

TIMEOUT_SECONDS = 30


def is_intact(path: Path, resource: Resource) -> bool:
    """A file is hashed again only once it has changed, as pages ask this of the reference files all the time."""
    try:
        status = path.stat()
        return _has_checksum(
            path, resource.checksum, status.st_size, (status.st_ino, status.st_ctime_ns, status.st_mtime_ns)
        )
    except OSError:
        return False


@lru_cache(maxsize=128)
def _has_checksum(path: Path, checksum: str, size: int, identity: object) -> bool:
    algorithm, _, expected = checksum.partition(":")
    start = f"blob {size}\0".encode() if algorithm == "git" else b""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm.replace("git", "sha1"), start))
    return digest.hexdigest() == expected


def mirrored(resource: Resource) -> Path | None:
    folder = os.environ.get("JLOE_MIRROR")
    path = Path(folder).expanduser() / resource.path if folder else None
    return path if path and path.is_file() else None


def downloaded_path(home: Home, resource: Resource) -> Path:
    # Apart, because version 0.1 kept a lab's own lists among the downloads, under the public names.
    return home.data / ("references" if resource in REFERENCES.values() else "downloads") / resource.path


def fetch(home: Home, resource: Resource, progress: Progress = quietly) -> Path:
    """The file's place among the downloads. Nothing is put there until its checksum holds."""
    target = downloaded_path(home, resource)
    if is_intact(target, resource):
        return target
    with writing(f"{resource.file} was not saved"), home.scratch() as scratch:
        if copy := mirrored(resource):
            shutil.copyfile(copy, scratch / resource.file)
        else:
            _download(resource, scratch / resource.file, progress)
        if not is_intact(scratch / resource.file, resource):
            if copy:
                raise StoreError(
                    f"The copy of {resource.path} in JLOE_MIRROR has the wrong checksum, so it was not used. It is "
                    f"damaged, or is another version. Replace it by {resource.url}."
                )
            raise _failure(resource, _what_came_instead(scratch / resource.file))
        private(target.parent)
        return (scratch / resource.file).replace(target)


@dataclass
class _Meter:
    """The progress bar that pooch expects."""

    title: str
    progress: Progress
    total: int = 0
    received: int = 0
    reported: float = 0

    def update(self, size: int) -> None:
        self.received += size
        if time.monotonic() - self.reported > 0.1:
            self.reported = time.monotonic()
            share = min(self.received / self.total, 1) if self.total else 0
            self.progress(share, f"Downloading {self.title}: {self.received / 1e6:,.0f} MB")

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        pass


def _download(resource: Resource, path: Path, progress: Progress) -> None:
    import pooch  # these two are slow to import, and rarely needed
    import requests

    meter = _Meter(resource.title, progress)
    download = pooch.HTTPDownloader(progressbar=meter, chunk_size=1 << 16, timeout=TIMEOUT_SECONDS)
    try:
        download(resource.url, str(path), None)
    except requests.RequestException as error:
        if error.response is not None:
            cause = f"the server answered {error.response.status_code}"
        else:
            cause = "the connection was cut" if meter.total or meter.received else "the server could not be reached"
        raise _failure(resource, cause) from error


def _what_came_instead(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(1000).lstrip()
    if not start:
        return "the server answered with nothing, as some do when a program asks"
    if start.startswith(b"<"):
        return "the server sent a web page in its place, perhaps a check that only a browser can pass"
    return "what arrived has the wrong checksum, so it was not used"


def _failure(resource: Resource, cause: str) -> StoreError:
    return StoreError(
        f"Could not download {resource.title}: {cause}. Try again, or get {resource.url} with a browser and "
        f"put it, as {resource.path}, in the folder that JLOE_MIRROR names."
    )
