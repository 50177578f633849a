"""What is timed: a small real dataset, and simulated ones of the paper's size and ten times it."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from jloe_engine import Screens, read_screens, simulate_panel
from jloe_engine.files.writing import write_matrix
from jloe_engine.published import TISSUE_SIZES
from jloe_engine.screens import ALL
from jloe_engine.store.workspace import Workspace

LARGEST_TISSUE = "LUNG"


@dataclass(frozen=True)
class Inputs:
    """Each is made when first needed. Datasets are in the library, where the command and the server find them."""

    shared: Path
    folder: Path
    seed: int

    @cached_property
    def workspace(self) -> Workspace:
        return Workspace()

    def kept(self, screens: Screens, name: str) -> Screens:
        self.workspace.save(replace(screens, name=name))
        return self.workspace.open(name)

    @property
    def uveal_file(self) -> Path:
        return self.shared / "data/screens/uveal_bf.tsv"

    @cached_property
    def uveal(self) -> Screens:
        expression = self.uveal_file.with_name("expression_ccle19q2.tsv.gz")
        return self.kept(read_screens(self.uveal_file, expression=expression), "uveal")

    @cached_property
    def paper_sized(self) -> Screens:
        return self.kept(simulate_panel(seed=self.seed), "simulated 659")

    @cached_property
    def tenfold(self) -> Screens:
        sizes = {tissue: 10 * size for tissue, size in TISSUE_SIZES.items()}
        return self.kept(simulate_panel(sizes, seed=self.seed + 1), "simulated 6590")

    @property
    def sizes(self) -> dict[str, tuple[Screens, str]]:
        """Each dataset with its largest tissue, by the title of its column."""
        return {
            "10 real screens": (self.uveal, ALL),
            "88 of 659 simulated": (self.paper_sized, LARGEST_TISSUE),
            "880 of 6,590 simulated": (self.tenfold, LARGEST_TISSUE),
        }

    @cached_property
    def paper_sized_file(self) -> Path:
        path = self.folder / "simulated_659.tsv"
        write_matrix(self.paper_sized.scores, path, decimals=3)
        return path
