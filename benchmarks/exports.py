"""What the server draws with Chrome: one PDF, and the whole bundle."""

from functools import partial

from benchmarks.inputs import Inputs
from benchmarks.measure import Tables, duration, seconds
from dashboard.address import Address
from dashboard.exports.bundle import write_bundle
from dashboard.server import create_app
from dashboard.uploads import Uploads
from dashboard.view import Site, View
from jloe_engine.progress import quietly


def exports(inputs: Inputs) -> Tables:
    site, rows = Site(inputs.workspace, Uploads(inputs.folder)), []
    client = create_app(inputs.workspace).server.test_client()

    def pdf(options: dict[str, str]) -> None:
        assert client.get("/download/complexes/complex.pdf", query_string=options).data.startswith(b"%PDF")

    for size, (screens, tissue) in inputs.sizes.items():
        options = {"dataset": screens.name, "tissue": tissue}
        bundle = partial(write_bundle, View(site, Address(options=options)), inputs.folder / "bundle.zip", quietly)
        rows.append(
            {
                "Screens": size,
                "A heatmap as PDF": duration(seconds(partial(pdf, options))),
                "The bundle": duration(seconds(bundle)),
            }
        )
    yield "Exports", rows
