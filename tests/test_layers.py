"""The viewer paints most layers itself. Hold it to the browser's own picture of the same SVG."""

import numpy as np
import pytest
from lessons import LESSONS, lesson
from pictures import svg_layers
from site_browser import chromium
from site_checks import needs_chromium
from test_live import PLAIN, figure_of

from course_utils.figures.viewer import VIEWER_JS

pytestmark = needs_chromium

# Returns whether the viewer painted the layer itself, and how many colour values are far apart.
COMPARE = """async svg => {
    const image = new Image(), layer = new Layer(svg, false);
    image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    await Promise.all([image.decode(), layer.loading]);
    const size = [image.width, image.height];
    const pixels = paint => {
        const canvas = document.createElement('canvas'), context = canvas.getContext('2d');
        [canvas.width, canvas.height] = size;
        context.fillStyle = 'white';
        context.fillRect(0, 0, ...size);
        paint(context);
        return context.getImageData(0, 0, ...size).data;
    };
    const ours = pixels(context => layer.paint(context, ...size));
    const theirs = pixels(context => context.drawImage(image, 0, 0, ...size));
    return [!layer.image, ours.filter((value, i) => Math.abs(value - theirs[i]) > 64).length];
}"""
STYLES = {
    "dashes": lambda ax, k: ax.plot([0, 1], ls=(3, (4, 2, 1, 2)), lw=6, dash_capstyle="round"),
    "corners": lambda ax, k: ax.plot([0, 1, 0], lw=20, solid_joinstyle="miter"),
    "see-through": lambda ax, k: ax.bar([0, 0.5], [1, 2], color=[("r", 0.4), ("b", 0.5)], ec="g"),
    "half a line": lambda ax, k: ax.plot([0, 1], "ks-", ms=30, lw=9, mew=0, alpha=0.4),
    "sizes and colours": lambda ax, k: ax.scatter(*[np.arange(30)] * 4, marker="*"),
    "round clip": lambda fig, k: fig.add_subplot(projection="polar", rmax=1).plot([0, 1, 3], lw=9),
    "holes": lambda ax, k: ax.contourf([[0, 0, 0], [0, 3, 0], [0, 0, 0]], levels=[0.5, 2]),
    "turned words": lambda ax, k: ax.text(0.3, 0.3, "a <b> -- \x07", rotation=40, size=40, c="r"),
}
LEFT_TO_THE_BROWSER = {
    "hatching": lambda ax, k: ax.bar([0], [1], hatch="//"),
    "pixels": lambda ax, k: ax.imshow([[0, 1]]),
    "shading": lambda ax, k: ax.pcolormesh([[0, 1], [2, 3]], shading="gouraud"),
}


@pytest.fixture(scope="module")
def compare():
    with chromium() as browser:
        page = browser.new_page()
        page.add_script_tag(content=f"{VIEWER_JS}\nwindow.Layer = Layer;", type="module")
        page.wait_for_function("window.Layer !== undefined")
        yield lambda svg: page.evaluate(COMPARE, svg)


@pytest.mark.filterwarnings("ignore:Glyph 7")
@pytest.mark.parametrize("name", PLAIN | STYLES | LEFT_TO_THE_BROWSER)
def test_a_drawing_is_painted_as_the_browser_would(compare, name):
    [svg] = svg_layers(figure_of((PLAIN | STYLES | LEFT_TO_THE_BROWSER)[name], 3))
    is_ours, differences = compare(svg)
    assert differences == 0
    assert is_ours == (name not in [*LEFT_TO_THE_BROWSER, "colour bar"])


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_lessons_layers_are_painted_as_the_browser_would(compare, path):
    for name, figure in lesson(int(path.name[:2])).figures.items():
        figure.reset()
        for svg in svg_layers(figure):
            assert compare(svg)[1] == 0, name
