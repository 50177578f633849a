"""AnnData, in and out: a screen is an observation, and a gene a variable."""

from collections.abc import Mapping
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from jloe_engine.errors import ChoiceError, InputError, JloeError
from jloe_engine.files import headers, limits
from jloe_engine.files.columns import is_turned
from jloe_engine.files.frames import matrix_of_frame
from jloe_engine.files.headers import word
from jloe_engine.files.matrix import Matrix
from jloe_engine.files.options import GENES_IN_COLUMNS, GENES_IN_ROWS
from jloe_engine.files.sources import Source
from jloe_engine.kinds import KINDS
from jloe_engine.screens import Screens
from jloe_engine.words import listing

OURS, EXPRESSION = "jloe", "expression"


def _module(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise InputError("AnnData needs an optional package. Run `pip install 'jloe-dashboard[anndata]'`.") from None


def to_anndata(screens: Screens) -> Any:
    # anndata refuses to write pandas 3's own strings, which would also become the categories of a plain column.
    samples = screens.samples.rename(columns=lambda name: name.replace("/", "|"))
    columns = {name: pd.Categorical(texts, pd.Index(texts.unique(), dtype=object)) for name, texts in samples.items()}
    described: dict[str, Any] = {"name": screens.name, "kind": screens.kind.name, "simulated": screens.simulated}
    if screens.score_threshold is not None:
        described["threshold"] = screens.score_threshold
    if screens.left_out:
        described["left_out"] = np.array(screens.left_out, dtype=object)
    layers = {}
    if screens.expression and (screens.expression.columns >= 0).any():
        layers[EXPRESSION] = np.where(screens.expression.columns >= 0, screens.expression.by_screen, np.nan).T.copy()
    return _module("anndata").AnnData(
        screens.values.T.copy(),
        obs=pd.DataFrame(columns, index=screens.names),
        var=pd.DataFrame(index=screens.genes),
        uns={OURS: described},
        layers=layers,
    )


def matrix_of_anndata(data: Any, name: str, layer: str | None = None, orientation: str | None = None) -> Matrix:
    if not all(hasattr(data, part) for part in ("X", "obs", "var", "layers", "uns")):
        raise InputError(f"{name} must be an AnnData, not a {type(data).__name__}.")
    layers = [key for key in data.layers if key]
    if (layer not in layers) if layer else data.X is None:
        raise ChoiceError(f"{name} has the layers {listing(layers) or 'X alone'}. Choose one.", "column", layers)
    limits.check_values(name, len(data.obs) * len(data.var))
    ours: Mapping[str, Any] = data.uns.get(OURS, {})
    obs, var = (list(map(str, side.index)) for side in (data.obs, data.var))
    if orientation is None:
        # Some tools make genes the observations.
        flipped = not ours and is_turned(
            name, var, obs, "screen" if word(str(data.obs.index.name)) in headers.GENE else ""
        )
        orientation = GENES_IN_ROWS if flipped else GENES_IN_COLUMNS

    def frame(values: Any) -> pd.DataFrame:
        dense = values.toarray() if hasattr(values, "toarray") else np.asarray(values)
        return pd.DataFrame(dense, obs, var, copy=False)

    matrix = matrix_of_frame(frame(data.layers[layer] if layer else data.X), name, orientation)
    samples = data.var if orientation == GENES_IN_ROWS else data.obs
    matrix.samples = samples if len(samples.columns) else None
    matrix.simulated, matrix.left_out = bool(ours.get("simulated")), tuple(map(str, ours.get("left_out", ())))
    if not layer:
        matrix.kind = KINDS.get(str(ours.get("kind")), matrix.kind)
        matrix.threshold = float(ours["threshold"]) if "threshold" in ours else None
    if EXPRESSION in layers and layer != EXPRESSION:
        known = frame(data.layers[EXPRESSION]).dropna(axis="columns" if orientation == GENES_IN_ROWS else 0, how="all")
        matrix.expression = matrix_of_frame(known, name, orientation)
    return matrix


def read_h5ad(source: Source, layer: str | None, orientation: str | None) -> Matrix:
    anndata, h5py = _module("anndata"), _module("h5py")

    def check(path: str, link: Any) -> None:
        """HDF5 can point to other files on the server, and can hold far more than its size."""
        part = file[path] if isinstance(link, h5py.HardLink) else None
        if part is None or (isinstance(part, h5py.Dataset) and (part.external or part.is_virtual)):
            raise InputError(f"{source.name} points to data outside itself. Save it again with `write_h5ad`.")
        limits.check_values(source.name, getattr(part, "size", 0) or 0)

    with source.open() as stream:
        try:
            with h5py.File(stream, "r") as file:
                links: list[tuple[str, Any]] = []
                file.visititems_links(lambda path, link: links.append((path, link)))
                for path, link in links:
                    check(path, link)
                parts = {
                    part: anndata.io.read_elem(file[part]) for part in ("X", "obs", "var", "layers") if part in file
                }
                ours = {OURS: anndata.io.read_elem(file[f"uns/{OURS}"])} if f"uns/{OURS}" in file else {}
            data = SimpleNamespace(
                X=parts.get("X"), obs=parts["obs"], var=parts["var"], layers=parts.get("layers", {}), uns=ours
            )
            return matrix_of_anndata(data, source.name, layer, orientation)
        except (JloeError, MemoryError):
            raise
        except Exception as error:  # h5py and anndata raise every sort for a file that isn't theirs
            raise InputError(f"{source.name} is not an AnnData file that can be read ({error}).") from None
