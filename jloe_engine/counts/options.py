"""The choices in scoring read counts."""

from dataclasses import dataclass

from jloe_engine.errors import SettingsError

CHOICES = {
    "kind": {"bf": "Bayes factors", "fold-change": "Mean log2 fold changes"},
    "fit": {"auto": "By the number of references", "bagel2": "BAGEL2's", "logistic": "Logistic regression"},
    "normalise": {"total": "All reads", "controls": "Control guides"},
}


@dataclass(frozen=True)
class ScoringOptions:
    """`score_counts` describes each."""

    kind: str = "bf"
    fit: str = "auto"
    normalise: str = "total"
    min_reads: float | None = None
    resample: bool = True
    keep_doubtful: bool = False
    keep_multi_target: bool = False
    protein_coding: bool = False
    update_symbols: bool = False

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise SettingsError(f"{name} is one of {', '.join(choices)}, not '{getattr(self, name)}'.")
        if self.min_reads is not None and not 0 <= self.min_reads < 1e9:
            raise SettingsError(f"The fewest control reads must be a number of 0 or more, not {self.min_reads}.")
