"""The viewer's script and style, as the one module and the one sheet that a widget can carry."""

import re
from pathlib import Path

_FOLDER = Path(__file__).parent
_PARTS = (file.read_text("utf-8") for file in sorted(_FOLDER.glob("*.js")))

VIEWER_JS = re.sub(r"^import .*\n", "", "\n".join(_PARTS), flags=re.MULTILINE)
VIEWER_CSS = (_FOLDER / "viewer.css").read_text("utf-8")
