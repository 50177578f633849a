"""Getting a public file: from `JLOE_MIRROR` if it is there, else from its address. Always checked."""

import hashlib
import os
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from jloe_engine.errors import StoreError
from jloe_engine.progress import Progress, quietly
from jloe_engine.store.catalogue import Resource
from jloe_engine.store.home import Home, private, writing

TIMEOUT_SECONDS = 30


def is_intact(path: Path, resource: Resource) -> bool:
    algorithm, _, expected = resource.checksum.partition(":")
    start = f"blob {path.stat().st_size}\0".encode() if algorithm == "git" else b""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm.replace("git", "sha1"), start))
    return digest.hexdigest() == expected


def mirrored(resource: Resource) -> Path | None:
    folder = os.environ.get("JLOE_MIRROR")
    path = Path(folder).expanduser() / resource.path if folder else None
    return path if path and path.is_file() else None


def downloaded_path(home: Home, resource: Resource) -> Path:
    return home.data / "downloads" / resource.path


def fetch(home: Home, resource: Resource, progress: Progress = quietly) -> Path:
    """The file's place among the downloads. Nothing is put there until its checksum holds."""
    target = downloaded_path(home, resource)
    if target.is_file() and is_intact(target, resource):
        return target
    with writing(f"{resource.file} was not saved"), home.scratch() as scratch:
        if copy := mirrored(resource):
            shutil.copyfile(copy, scratch / resource.file)
        else:
            _download(resource, scratch / resource.file, progress)
        if not is_intact(scratch / resource.file, resource):
            origin = "The copy in JLOE_MIRROR" if copy else "The download"
            raise StoreError(
                f"{origin} of {resource.file} has the wrong checksum, so it was not used. It is damaged, or is "
                "not the version that this tool expects."
            )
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
            cause = "the connection was cut" if meter.received else "the server could not be reached"
        raise StoreError(
            f"Could not download {resource.title}: {cause}. Try again, or get {resource.url} another way and "
            f"put it, as {resource.path}, in the folder that JLOE_MIRROR names."
        ) from error
