"""The dashboard through HTTP alone, as its scripts speak to it."""

import orjson


def page_request(page, options, rebuild=True, shown=None):
    """The body that asks for a page."""
    request = {"page": page, "options": options, "steps": [], "rebuild": rebuild, "serial": 1}
    return {
        "output": "..root.children...shown.data..",
        "outputs": [{"id": "root", "property": "children"}, {"id": "shown", "property": "data"}],
        "inputs": [{"id": "request", "property": "data", "value": request}],
        "state": [{"id": "shown", "property": "data", "value": shown}],
        "changedPropIds": ["request.data"],
    }


def words(tree):
    """All the text in a tree of components."""
    if isinstance(tree, list):
        return " ".join(filter(None, map(words, tree)))
    if isinstance(tree, dict):
        return words(tree["props"].get("children"))
    return "" if tree is None else str(tree)


def page_text(client, page, **options):
    response = client.post("/_dash-update-component", json=page_request(page, options))
    assert response.status_code == 200
    return words(orjson.loads(response.data)["response"]["root"]["children"])
