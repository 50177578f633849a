"""The dashboard through HTTP alone, as its scripts speak to it."""

import orjson


def page_request(page, options):
    """The body that asks `/page` for a page."""
    return {"page": page, "options": options, "rebuild": True}


def parts_of(content):
    return [orjson.loads(line) for line in content.splitlines()]


def page_parts(client, page, **options):
    response = client.post("/page", json=page_request(page, options))
    assert response.status_code == 200
    return parts_of(response.data)


def words(tree):
    """All the text in a tree of components."""
    if isinstance(tree, list):
        return " ".join(filter(None, map(words, tree)))
    if isinstance(tree, dict):
        return words(tree["props"].get("children"))
    return "" if tree is None else str(tree)


def text_of(parts):
    """All that a page says, but for its figures and tables."""
    placed = [tree for part in parts for kind in ("controls", "words") for tree in part.get(kind, {}).values()]
    return words([*placed, *(part.get(kind) for part in parts for kind in ("frame", "note"))])


def page_text(client, page, **options):
    return text_of(page_parts(client, page, **options))
