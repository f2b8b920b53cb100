"""The files that run in the browser."""

from importlib.resources import files

SPEEDS = {"0.5×": 0.5, "1×": 1.0, "2×": 2.0, "4×": 4.0}
USUAL_SPEED = "1×"

# A notebook and a file:// page can each load only one script, so the parts are joined.
_MODULE_PARTS = ("reel.js", "player.js", "live.js", "notebook.js", "page.js")


def asset(name: str) -> str:
    return (files("kmviz.player") / "web" / name).read_text(encoding="utf-8")


def es_module() -> str:
    """The player: an anywidget by default, which also exports `mountPage`."""
    return "\n".join(map(asset, _MODULE_PARTS))
