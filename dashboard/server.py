"""The app factory."""

import html
import json
from pathlib import Path
from string import Template

from dash import Dash
from flask import Blueprint, Response, request
from plotly.offline import get_plotlyjs, get_plotlyjs_version

from dashboard import navigation
from dashboard.access import Access
from dashboard.components.shell import frame
from dashboard.exports import routes as export_routes
from dashboard.exports.actions import ACTIONS as EXPORTS
from dashboard.pages import PAGES
from dashboard.uploads import Uploads
from dashboard.view import Site
from dashboard.work import routes as work_routes
from jloe_engine.errors import JloeError
from jloe_engine.store.workspace import Workspace

# The wheel has the assets inside the package, and a clone has them beside it.
ASSETS = next(folder for root in Path(__file__).parents[:2] if (folder := root / "assets").is_dir())

# Dash's own address for Plotly's script has the browser check it anew on every visit.
_PLOTLY = f"plotly-{get_plotlyjs_version()}.js"
_KEPT_A_YEAR = {"Cache-Control": f"max-age={365 * 24 * 3600}"}
_INDEX = Template("""<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="${base}assets/icon.svg">{%css%}
<script defer src="$base$plotly"></script></head>
<body data-state="busy" data-base="$base" data-rules="$rules">
{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer></body>
</html>""")


def create_app(workspace: Workspace, *, opening: str = "", access: Access | None = None, prefix: str = "") -> Dash:
    """A dashboard on `workspace`. It opens on the dataset `opening`, and is served under the path `prefix`."""
    workspace.home.sweep()
    site = Site(workspace, Uploads.in_home(workspace.home), opening)
    base = f"/{prefix.strip('/')}/".replace("//", "/")
    app = Dash(
        __name__,
        title="JLOE",
        update_title=None,
        index_string=_INDEX.substitute(base=base, plotly=_PLOTLY, rules=html.escape(json.dumps(navigation.rules()))),
        assets_folder=str(ASSETS),
        url_base_pathname=base,
        suppress_callback_exceptions=True,
        enable_mcp=False,
        shared_storage=None,
    )
    app.layout = frame()
    navigation.add_callbacks(app, site)
    app.server.register_blueprint(_routes(site), url_prefix=base.rstrip("/"))
    (access or Access()).guard(app.server, app.csp_hashes())
    return app


def _routes(site: Site) -> Blueprint:
    routes = Blueprint("jloe", __name__)

    @routes.get(f"/{_PLOTLY}")
    def plotly() -> Response:
        return Response(get_plotlyjs(), mimetype="text/javascript", headers=_KEPT_A_YEAR)

    @routes.after_app_request
    def keep_assets(response: Response) -> Response:
        """Dash puts the time of an asset's last change in its address, so the browser need never ask again."""
        if "/assets/" in request.path and "m" in request.args and response.status_code == 200:
            response.headers.update(_KEPT_A_YEAR)
        return response

    @routes.errorhandler(JloeError)
    def explain(error: JloeError) -> Response:
        return Response(str(error), 422, mimetype="text/plain")

    navigation.add_route(routes, site)
    work_routes.register(routes, site, [*EXPORTS, *(action for page in PAGES for action in page.actions)])
    export_routes.register(routes, site)
    return routes
