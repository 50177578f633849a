"""How browsers hand over files and orders, and learn how their jobs stand."""

from collections.abc import Iterable
from typing import Any

from flask import Blueprint, Response, abort, jsonify, request

from dashboard.actions import Action
from dashboard.address import Address
from dashboard.view import Site, View
from dashboard.work.jobs import Jobs

QUICK_SECONDS = 0.3  # a quick job's outcome comes with the answer to its order


def register(routes: Blueprint, site: Site, actions: Iterable[Action]) -> None:
    named, jobs = {action.name: action for action in actions}, Jobs()

    @routes.post("/upload/<token>")
    def upload(token: str) -> Response:
        site.uploads.receive(token, request.args.get("name", ""), request.stream, request.content_length or 0)
        return Response(status=204)

    @routes.post("/jobs")
    def exchange() -> Response:
        """Any of this can be sent again without harm, so a browser simply repeats it until it is answered."""
        sent: Any = request.get_json()
        try:
            browser = str(sent["browser"])
            watched, cancelled, reported = (
                list(map(str, sent.get(key, ()))) for key in ("watch", "cancel", "reported")
            )
            orders = [
                (str(order["id"]), named[order["action"]], str(order["argument"]), Address.of(order))
                for order in sent.get("orders", ())
            ]
        except (LookupError, TypeError, AttributeError):
            abort(400)
        for id_, action, argument, address in orders:
            job = jobs.submit(id_, browser, action, argument, View(site, address), id_ in cancelled)
            watched.append(id_)
            if not job.lane:
                job.ended.wait(QUICK_SECONDS)
        for id_ in cancelled:
            jobs.cancel(id_)
        return jsonify(jobs.states(browser, watched, reported))
