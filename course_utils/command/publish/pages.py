"""Write the pages, through nbconvert, with templates that ask nothing of any other site."""

import json
import shutil
from base64 import b64encode
from pathlib import Path
from typing import Any

from markupsafe import Markup
from nbconvert import TemplateExporter
from nbconvert.filters import Highlight2HTML

from ...figures.viewer import VIEWER_CSS, VIEWER_JS
from .article import DOWNLOADS, Article
from .downloads import ARCHIVE

HERE = Path(__file__).parent
ASSETS = HERE / "assets"
FONT_FILES = sorted(ASSETS.glob("stix-*"))
STYLE_SHEETS = ["article.css", "figures.css", "slides.css", "print.css"]


def import_map() -> Markup:
    """Put the scripts in the page itself, since one that is opened from disk may import no file."""
    scripts = {file.stem: file.read_text("utf-8") for file in sorted(ASSETS.glob("*.js"))}
    imports = {
        name: "data:text/javascript;charset=utf-8;base64," + b64encode(script.encode()).decode()
        for name, script in (scripts | {"viewer": VIEWER_JS}).items()
    }
    return Markup(json.dumps({"imports": imports}))


def write_pages(
    site: Path, title: str, articles: list[Article], downloads: dict[str, list[str]]
) -> None:
    exporter = TemplateExporter(extra_template_paths=[str(HERE / "templates")])
    exporter.register_filter("highlight", Highlight2HTML(pygments_lexer="ipython3"))
    templates = exporter.environment
    templates.autoescape = templates.trim_blocks = templates.lstrip_blocks = True
    styles = VIEWER_CSS + "".join((ASSETS / name).read_text("utf-8") for name in STYLE_SHEETS)
    shared = {"site_title": title, "articles": articles, "styles": Markup(styles)}

    def write(page: str, template: str, **values: Any) -> None:
        html = templates.get_template(template).render(shared | values)
        (site / page).write_text(html, "utf-8", newline="\n")

    write("index.html", "course-index.html.j2", downloads=downloads, archive=ARCHIVE)
    for article in articles:
        values = {"article": article, "import_map": import_map(), "downloads": DOWNLOADS}
        write(article.page, "course-lesson.html.j2", **values)
    for file in FONT_FILES:
        shutil.copyfile(file, site / file.name)
