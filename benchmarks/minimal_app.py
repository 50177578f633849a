"""A minimal Dash app with one graph, on the same server: the yardstick for starting."""

import logging
import sys

from dash import Dash, dcc
from waitress.server import create_server

if __name__ == "__main__":
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    app = Dash(__name__)
    app.layout = dcc.Graph(figure={"data": [{"type": "scatter", "x": [1, 2, 3], "y": [1, 4, 9]}]})
    server = create_server(app.server, host="127.0.0.1", port=int(sys.argv[-1]))
    print(f"http://127.0.0.1:{server.effective_port}/", flush=True)
    server.run()
