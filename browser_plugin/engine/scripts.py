"""Joins the files of js/ into the two scripts that every document gets."""

import secrets
from pathlib import Path

WORLD = "botharness"

_FOLDER = Path(__file__).parent / "js"
# The name of the events that pass between the two worlds, which a page must not be able to guess.
_CHANNEL = secrets.token_hex(12)


def _bundle(folder: str, names: str) -> str:
    files = [_FOLDER / "interests.js", *(_FOLDER / folder / f"{n}.js" for n in names.split())]
    body = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return f'(() => {{"use strict"; const CHANNEL = "{_CHANNEL}";\n{body}\n}})();'


PAGE = _bundle("page", "hooks hints react causes sources")
ISOLATED = _bundle(
    "isolated",
    "dom standing bridge secrets styles roles names rows refs visibility layout walk write "
    "controls reach guards notices settle fields paste scroll pictures human api",
)
