"""`prepare` or `bundle` a simulated tissue of so many screens.

It prints the seconds taken, from a process that has imported the bundle's code and computed nothing.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

from dashboard.address import Address
from dashboard.exports.bundle import write_bundle
from dashboard.uploads import Uploads
from dashboard.view import Site, View
from jloe_engine import simulate_panel
from jloe_engine.progress import quietly
from jloe_engine.published import TISSUE_SIZES
from jloe_engine.simulate.panels import PANEL, SECOND_LIBRARY
from jloe_engine.store.workspace import Workspace

TISSUE = "LUNG"
SET_UP = {"gene": "PSMD4", "reference": PANEL, "other": SECOND_LIBRARY, "beside": SECOND_LIBRARY}

if __name__ == "__main__":
    step, screens, seed = sys.argv[1:]
    workspace, name, start = Workspace(), f"{screens} screens", time.perf_counter()
    if step == "prepare":
        # The paper's largest tissue stands among its others. A larger one gets the two that Tissues needs.
        others = TISSUE_SIZES if int(screens) <= TISSUE_SIZES[TISSUE] else {"SKIN": 16, "OVARY": 16}
        workspace.save(replace(simulate_panel({**others, TISSUE: int(screens)}, seed=int(seed)), name=name))
        for built_in in (PANEL, SECOND_LIBRARY):
            workspace.open(built_in)
    else:
        address = Address(options={"dataset": name, "tissue": TISSUE, **SET_UP})
        write_bundle(View(Site(workspace, Uploads(Path.cwd())), address), Path("bundle.zip"), quietly)
    print(time.perf_counter() - start)
