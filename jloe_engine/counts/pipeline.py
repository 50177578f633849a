"""What the dashboard's action calls, until its page declares its own."""

from pathlib import Path
from typing import Any

from jloe_engine.counts.api import planned
from jloe_engine.counts.experiment import Experiment
from jloe_engine.counts.options import ScoringOptions
from jloe_engine.files.counts import read_with_library


def score_counts(
    counts: Path, references: Any, *, screens: Any, library: Any, drop_multi_target: bool, progress: Any, **more: Any
) -> Any:
    from types import SimpleNamespace

    table, known = read_with_library(counts, library, None)
    options = ScoringOptions(keep_multi_target=not drop_multi_target, **more)
    plan = planned(table, screens, [], None, "", {})
    dataset = Experiment(table, known, plan, references, options, [counts]).score(progress).dataset
    scored = [SimpleNamespace(name=name, diagnostics=tables) for name, tables in dataset.diagnostics.items()]
    return SimpleNamespace(dataset=dataset, screens=scored)
