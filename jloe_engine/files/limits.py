"""The largest inputs that are read."""

from jloe_engine.errors import InputError

MAX_BYTES = 4 * 10**9  # a file, unpacked
MAX_VALUES = 400_000_000  # a dataset
MAX_FILES = 20_000


def check_size(name: str, size: float) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES / 1e9:g} GB, unpacked. Split it by tissue.")


def check_values(name: str, values: float) -> None:
    if values > MAX_VALUES:
        raise InputError(f"{name} holds more than the limit of {MAX_VALUES:,} values. Split it by tissue.")
