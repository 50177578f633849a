"""The `jloe` command."""

from jloe_engine.cli import bf, diff, fetch, run
from jloe_engine.cli.common import new_app, run_app

app = new_app("Measure and recover the essential genes that CRISPR screens miss.")
app.command("run")(run.run)
app.command("bf")(bf.bf)
app.command("diff")(diff.diff)
app.command("fetch")(fetch.fetch)


def main() -> None:
    run_app(app)
