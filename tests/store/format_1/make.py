"""How the library beside this file was made, from simulated data, by release 3c1fb25 (dataset format 1).

    git worktree add /tmp/released 3c1fb25
    cd /tmp/released && PYTHONPATH=. python THIS_FILE

`expected.json` is what that release itself read back.
"""

import json
import shutil
import tempfile
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd

from jloe_engine.store.home import Home
from jloe_engine.store.workspace import Workspace

HERE = Path(__file__).parent


def make(files):
    from jloe_engine.counts.pipeline import score_counts  # only that release has it

    random, workspace = np.random.default_rng(1), Workspace(Home.at(files / "home"))
    genes = pd.Index([f"SIM{number}" for number in range(60)], name="GENE")
    essential = np.arange(60) < 25

    screens = ["SIM_A", "SIM_B", "SIM_C"]
    scores = pd.DataFrame(random.normal(np.where(essential, 20, -10)[:, None], 6, (60, 3)).round(2), genes, screens)
    scores.iloc[3, 1] = np.nan
    scores.to_csv(files / "simulated.csv")
    pd.DataFrame(random.uniform(0, 8, (60, 2)).round(2), genes, screens[:2]).to_csv(files / "tpm.csv")
    (files / "samples.csv").write_text("screen,model_name,tissue\nSIM_A,a-1,Skin\nSIM_B,b-1,Skin\nSIM_C,c-1,Lung\n")
    imported = workspace.read([files / "simulated.csv"], files / "samples.csv", files / "tpm.csv", kind="other")
    workspace.save(replace(imported, name="Simulated scores é"))
    workspace.update(replace(workspace.open("Simulated scores é"), left_out=("SIM_C",), score_threshold=4.5))

    guides = pd.Index([f"{gene}_{number}" for gene in genes for number in range(4)], name="sgRNA")
    start = random.integers(300, 900, 240)
    counts = pd.DataFrame({"GENE": genes.repeat(4), "T0": start}, guides)
    for replicate in ("R1", "R2"):
        counts[replicate] = random.poisson(start * 2 ** random.normal(-2.0 * essential.repeat(4), 0.7))
    counts.to_csv(files / "Simulated counts.tsv", sep="\t")
    for key, members in (("essentials", genes[:20]), ("non-essentials", genes[30:])):
        (files / f"{key}.txt").write_text("\n".join(members))
        workspace.references().add(key, files / f"{key}.txt")
    workspace.references().add("lists", files / "essentials.txt")
    scoring = score_counts(files / "Simulated counts.tsv", workspace.references(), controls=["T0"], resample=False)
    workspace.save(scoring.dataset, {screen.name: screen.diagnostics for screen in scoring.screens})

    expected = {}
    for name in workspace.names(simulated=False):
        held = workspace.open(name)
        tables = workspace.library.diagnostics(name, held.names[0])
        expected[name] = {
            "content_hash": held.content_hash,
            "origin": asdict(held.origin),
            "expression": held.expression and held.expression.by_screen.tolist(),
            "diagnostics": {title: table.to_csv() for title, table in tables.items()},
        }
    (HERE / "expected.json").write_text(json.dumps(expected))
    shutil.copytree(files / "home", HERE / "home", ignore=shutil.ignore_patterns("cache", "scratch", "*.lock"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        make(Path(folder))
