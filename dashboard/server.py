"""The app factory."""

from importlib.metadata import version
from pathlib import Path

from dash import Dash
from dash.fingerprint import build_fingerprint
from flask import Blueprint, Response

from dashboard import navigation
from dashboard.access import Access
from dashboard.components.shell import frame
from dashboard.exports import routes as export_routes
from dashboard.uploads import Uploads
from dashboard.view import Site
from dashboard.work import routes as work_routes
from dashboard.work.actions import ACTIONS
from jloe_engine.errors import JloeError
from jloe_engine.store.workspace import Workspace

# The wheel has the assets inside the package, and a clone has them beside it.
ASSETS = next(folder for root in Path(__file__).parents[:2] if (folder := root / "assets").is_dir())

# Left to Dash, Plotly's script is fetched only once a graph is on the page, and checked anew on every visit.
_PLOTLY = build_fingerprint("package_data/plotly.min.js", version("plotly"), 0)
_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="{base}assets/icon.svg">{%css%}</head>
<body data-state="busy">{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer>
<script defer src="{base}_dash-component-suites/plotly/{plotly}"></script></body>
</html>"""


def create_app(workspace: Workspace, *, opening: str = "", access: Access | None = None, prefix: str = "") -> Dash:
    """A dashboard on `workspace`. It opens on the dataset `opening`, and is served under the path `prefix`."""
    workspace.home.sweep()
    site = Site(workspace, Uploads.in_home(workspace.home), opening)
    base = f"/{prefix.strip('/')}/".replace("//", "/")
    app = Dash(
        __name__,
        title="JLOE",
        update_title=None,
        index_string=_INDEX.replace("{base}", base).replace("{plotly}", _PLOTLY),
        assets_folder=str(ASSETS),
        url_base_pathname=base,
        suppress_callback_exceptions=True,
        hooks={"callback_resolved": "jloe.callbackEnded"},
        enable_mcp=False,
        shared_storage=None,
    )
    app.layout = frame()
    navigation.register(app, site)
    app.server.register_blueprint(_routes(site), url_prefix=base.rstrip("/"))
    (access or Access()).guard(app.server, app.csp_hashes())
    return app


def _routes(site: Site) -> Blueprint:
    routes = Blueprint("jloe", __name__)

    @routes.errorhandler(JloeError)
    def explain(error: JloeError) -> Response:
        return Response(str(error), 422, mimetype="text/plain")

    work_routes.register(routes, site, ACTIONS)
    export_routes.register(routes, site)
    return routes
