"""`python -m benchmarks [PART...]` prints the tables of docs/performance.md."""

import os
import secrets
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import analyses, browser, commands, counts, crowd, exports, files
from benchmarks.inputs import Inputs
from benchmarks.measure import markdown
from benchmarks.validation import SHARED

PARTS = {
    "yardsticks": analyses.yardsticks,
    "features": analyses.features,
    "imports": files.imports,
    "counts": counts.bayes_factors,
    "commands": commands.commands,
    "exports": exports.exports,
    "sliders": browser.sliders,
    "starts": browser.starts,
    "crowd": crowd.crowd,
}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"By default all of: {', '.join(PARTS)}.")] = None,
    seed: Annotated[int | None, typer.Option(help="For the simulated inputs. By default, a new one.")] = None,
    shared: Annotated[Path, typer.Option(help="The folder of real screens.")] = SHARED,
) -> None:
    if unknown := set(parts or ()) - set(PARTS):
        raise typer.BadParameter(f"There is no part called {', '.join(unknown)}.")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(JLOE_HOME=f"{folder}/home", JLOE_MIRROR=str(shared / "mirror"), SE_OFFLINE="true")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled, as its libraries are
        inputs = Inputs(shared, Path(folder), secrets.randbelow(10**6) if seed is None else seed)
        typer.echo(f"Seed {inputs.seed}, {os.cpu_count()} cores.")
        for part in parts or PARTS:
            for title, rows in PARTS[part](inputs):
                typer.echo(f"\n## {title}\n\n{markdown(rows)}")


if __name__ == "__main__":
    typer.run(main)
