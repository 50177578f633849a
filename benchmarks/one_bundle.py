"""Makes one bundle, with whichever version of the program is on the path, and prints the seconds that it took.

Arguments: a dataset's name, a tissue, and the zip to write.
"""

import sys
import time
from pathlib import Path

import dashboard.server  # noqa: F401 - the release can import the bundle only after its pages
from dashboard.address import Address
from dashboard.exports.bundle import write_bundle
from dashboard.uploads import Uploads
from dashboard.view import Site, View
from jloe_engine.progress import quietly
from jloe_engine.store.workspace import Workspace

if __name__ == "__main__":
    dataset, tissue, path = sys.argv[1:]
    site = Site(Workspace(), Uploads(Path(path).parent))
    start = time.perf_counter()
    write_bundle(View(site, Address(options={"dataset": dataset, "tissue": tissue})), Path(path), quietly)
    print(time.perf_counter() - start)
