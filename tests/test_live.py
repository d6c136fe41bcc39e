"""`live` from Python: both forms, against plain matplotlib."""

import io
from base64 import b64decode

import ipywidgets
import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine
from pictures import assert_drawn_as_by_plain_matplotlib, panels, svg_layers
from PIL import Image
from sklearn.tree import DecisionTreeClassifier, plot_tree

from course_utils import choice, int_slider, live, log_slider, slider
from course_utils.figures import drag, legend_above, pen

GRID = np.meshgrid(*[np.linspace(0, 1, 6)] * 2)


def figure_of(draw, value=1, **data):
    return live(k=int_slider("k", 1, 3, value), **data)(draw)


def fast(frame):
    def draw(ax):
        ax.plot([0, 1], [1, 0], label="still")
        ax.scatter([0.5], [0.5], zorder=3)
        ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="x")
        ax.legend(loc="upper left")
        return lambda k: frame(ax, k)

    return draw


PLAIN = {
    "autoscale": lambda ax, k: ax.plot([0, k**3]),
    "legend title": lambda ax, k: (ax.plot([1], label="a"), ax.legend().set_title(f"k = {k}")),
    "figure legend": lambda ax, k: (ax.plot([0, 1], label=f"k = {k}"), ax.figure.legend()),
    "legend marker": lambda ax, k: (ax.scatter(1, 1, marker="osD"[k - 1], label="a"), ax.legend()),
    "tick label": lambda ax, k: ax.get_xticklabels()[k - 1].set_color("red"),
    "labelled contours": lambda ax, k: ax.clabel(ax.contour(*GRID, k * GRID[0] + GRID[1])),
    "grid under bars": lambda ax, k: (ax.set_axisbelow(True), ax.grid(), ax.bar([1], [k])),
    "mathematics": lambda ax, k: ax.set_title(rf"$\mathbb{{E}}\ \mathcal{{L}}_{k}$"),
    "colour bar": lambda ax, k: ax.figure.colorbar(ax.imshow([[0, k]])),
    "twin": lambda ax, k: ax.twinx().plot([0, k]),
    "inset": lambda ax, k: ax.inset_axes([0.5, 0.5, 0.4, 0.4]).plot([0, k]),
    "3-D": lambda fig, k: fig.add_subplot(projection="3d").plot_surface(*GRID, GRID[0] ** k),
    "grid of panels": lambda figure, k: [ax.plot([0, k]) for ax in figure.subplots(2, 2).flat],
    "two panels": lambda left, right, k: (left.plot([0, k]), right.semilogy([1, 10**k])),
    "growing labels": lambda ax, k: ax.barh(["body mass index"[: 5 * k]], [1]),
    "changing grid": lambda figure, k: figure.subplots(1, 2, width_ratios=[1, k]),
    "placed by hand": lambda figure, k: (
        figure.subplots(),
        figure.add_axes((k / 9, 0.3, 0.4, 0.4)),
    ),
    "more panels": lambda figure, k: figure.subplots(1, k),
    "figure title": lambda ax, k: (ax.figure.suptitle("waves"), ax.axhline(k / 4)),
    "subfigures": lambda figure, k: [p.subplots().axhline(k / 4) for p in figure.subfigures(2)],
    "plot_tree": lambda ax, k: plot_tree(
        DecisionTreeClassifier(max_depth=k).fit([[0], [1], [2], [3]], [0, 1, 2, 3]), ax=ax
    ),
}
SURPRISES = {  # each reaches out of its panel at k = 3
    "line": lambda ax, k: ax.set(xlim=(0, 2)) and ax.plot([0, k], [0, 1], clip_on=False),
    "marker": lambda ax, k: ax.set(xlim=(0, 2)) and ax.plot(k, 0, "o", clip_on=False),
    "scatter": lambda ax, k: ax.set(xlim=(0, 2)) and ax.scatter(k, 0, clip_on=False),
    "words": lambda ax, k: ax.text(k / 2.5, 0.5, "words"),
    "title": lambda ax, k: ax.set_title("\n".join("abc"[:k])),
}
ADDING = {
    "lines in the colour cycle": lambda ax, k: [ax.plot([0, i / 3]) for i in range(k)],
    "scatter and bars": lambda ax, k: (ax.scatter([0.5], [k / 4]), ax.bar([0.5], [k / 4])),
    "contours": lambda ax, k: ax.contourf([[0, 1], [k, 3]], levels=[0.5, 2]),
    "fill": lambda ax, k: ax.fill_between([0, 1], [0, k]),
    "upright line": lambda ax, k: ax.axvline(k / 4),
    "text": lambda ax, k: ax.annotate(rf"$\beta_{k}$", (0, 0), (0.5, 0.5), arrowprops={}),
    "changing depth": lambda ax, k: ax.plot([0, 1], zorder=[0, 2.7, 9][k - 1]),
    "nothing at times": lambda ax, k: k == 2 and ax.plot([0, 1]),
}
ALTERING = {
    "title": lambda ax: ax.set_title("two"),
    "label": lambda ax: ax.set_xlabel("two"),
    "limits": lambda ax: ax.set_xlim(0, 9),
    "scale": lambda ax: ax.set_yscale("symlog"),
    "ticks": lambda ax: ax.set_xticks([0.2]),
    "tick label": lambda ax: ax.xaxis.majorTicks[0].label1.set_color("red"),
    "grid": lambda ax: ax.grid(),
    "line data": lambda ax: ax.lines[0].set_ydata([0, 0]),
    "removal": lambda ax: ax.lines[0].remove(),
    "legend": lambda ax: ax.legend(),
    "legend title": lambda ax: ax.get_legend().set_title("two"),
    "face": lambda ax: ax.set_facecolor("red"),
    "axis off": lambda ax: ax.axis("off"),
    "aspect": lambda ax: ax.set_aspect(2),
    "position": lambda ax: ax.set_position((0, 0, 0.5, 0.5)),
    "size": lambda ax: ax.figure.set_size_inches(3, 3),
    "twin": lambda ax: ax.twinx(),
    "inset": lambda ax: ax.inset_axes([0, 0, 0.5, 0.5]),
    "figure title": lambda ax: ax.figure.suptitle("two"),
    "categories": lambda ax: ax.bar(["a"], [1]),
    "clearing": lambda ax: ax.clear(),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", PLAIN)
def test_the_plain_form_draws_what_matplotlib_draws(name):
    figure = figure_of(PLAIN[name])
    for k in (2, 3):
        figure.set(k=k)
    assert_drawn_as_by_plain_matplotlib(figure)
    assert "<text" not in svg_layers(figure)[0]  # letters are paths, which need no font


@pytest.mark.parametrize("name", ADDING)
def test_the_fast_form_draws_what_matplotlib_draws(name):
    figure = figure_of(fast(ADDING[name]))
    for k in (2, 3, 1, 2):
        figure.set(k=k)
        assert_drawn_as_by_plain_matplotlib(figure)


@pytest.mark.filterwarnings("error")
def test_axes_that_are_all_placed_by_hand_raise_no_warning():
    assert svg_layers(figure_of(lambda figure, k: figure.add_axes((0.2, 0.2, 0.5, 0.5))))


def test_a_layout_is_worked_out_again_only_if_the_labels_need_it(monkeypatch):
    laid_out, execute = [], ConstrainedLayoutEngine.execute
    monkeypatch.setattr(
        ConstrainedLayoutEngine, "execute", lambda *both: laid_out.append(execute(*both))
    )
    figure = figure_of(lambda ax, k: (ax.axhline(k / 4), ax.set_title("a" if k < 3 else "a\nb")))
    figure.set(k=2)
    assert len(laid_out) == 1
    figure.set(k=3)
    assert len(laid_out) == 2


@pytest.mark.parametrize("name", PLAIN | SURPRISES)
def test_a_change_after_some_steady_frames_is_laid_out(name):
    figure = figure_of((PLAIN | SURPRISES)[name])
    for k in (1, 1, 1, 3):
        figure.set(k=k)
    assert_drawn_as_by_plain_matplotlib(figure)


def test_frames_that_differ_only_in_their_data_are_not_measured(monkeypatch):
    def draw(ax, k):
        ax.set(xlim=(0, 4), ylim=(0, 4), title="steady")
        ax.plot([0, k], "o-"), ax.scatter(range(k), range(k)), ax.bar(1, k)

    figure = figure_of(draw)
    figure.set(k=2)
    with monkeypatch.context() as patch:
        patch.setattr(Axes, "get_tightbbox", None)
        figure.set(k=3)
    assert_drawn_as_by_plain_matplotlib(figure)


def test_the_fast_form_sets_up_once_until_a_cell_runs():
    calls = []
    figure = figure_of(lambda ax: calls.append(ax) or (lambda k: str(k)))
    for k in (2, 3):
        figure.set(k=k)
    assert len(calls) == 1
    figure.forget()
    assert figure.caption == "3" and len(calls) == 2


@pytest.mark.parametrize("name", ALTERING)
def test_a_frame_that_alters_a_still_artist_is_told_of_the_plain_form(name):
    figure = figure_of(fast(lambda ax, k: k == 2 and ALTERING[name](ax)))
    figure.set(k=2)
    assert "plain form" in str(figure.error)
    figure.set(k=3)
    assert_drawn_as_by_plain_matplotlib(figure)


def test_the_fast_form_refuses_limits_that_follow_a_frame():
    with pytest.raises(ValueError, match="changed the limits"):
        figure_of(lambda ax: lambda k: ax.plot([0, 5 * k]))


def test_long_labels_stay_inside_the_picture():
    figure = figure_of(lambda ax, k: ax.barh(["body mass index, in kg per m²"], [k]))
    with panels(figure) as [ax]:
        assert ax.get_yticklabels()[0].get_window_extent().x0 >= 0
    stored = Image.open(io.BytesIO(b64decode(figure._repr_mimebundle_()[0]["image/png"])))
    assert (np.asarray(stored)[:, 0] == 255).all()  # no letter touches the left edge


def test_the_users_own_style_is_used_and_left_alone():
    with mpl.style.context("dark_background"):
        settings = dict(mpl.rcParams)
        figure = figure_of(PLAIN["autoscale"])
        assert_drawn_as_by_plain_matplotlib(figure)
        png = b64decode(figure._repr_mimebundle_()[0]["image/png"])
        assert dict(mpl.rcParams) == settings
    assert Image.open(io.BytesIO(png)).getpixel((1, 1)) == (0, 0, 0)


def test_drawing_through_pyplot_is_refused_and_leaves_no_stray_figure():
    pyplot.switch_backend("agg")
    with pytest.raises(ValueError, match="not with plt"):
        figure_of(lambda ax, k: pyplot.plot([0, k]))
    assert pyplot.get_fignums() == []


def test_no_frame_changes_the_data():
    def scale(ax, y, k):
        y *= k
        return f"{y.sum()}"

    data = np.ones(2)
    figure = figure_of(scale, y=data)
    data[:] = 0
    for k in (2, 3):
        figure.set(k=k)
    assert figure.caption == "6.0"
    assert figure.using(y=np.ones(5)).caption == "5.0"
    with pytest.raises(ValueError, match="read-only"):
        figure_of(lambda ax, y: lambda k: scale(ax, y, k), y=data)


def test_printing_and_errors_belong_to_their_frame(capsys):
    def draw(ax, k):
        print("at", k)
        return f"{2 // (k - 2)}"

    figure = figure_of(draw)
    frame, _ = figure.frame_at([1])
    assert frame.printed == "at 2\n" and "ZeroDivisionError" in frame.error and not frame.layers
    assert figure.error is None and capsys.readouterr().out == ""
    figure.set(k=2)
    assert isinstance(figure.error, ZeroDivisionError)
    figure.set(k=3)
    assert figure.error is None and figure.caption == "2"
    with pytest.raises(ZeroDivisionError):
        figure_of(draw, 2)


def test_the_viewer_and_python_follow_each_other():
    figure = live(a=log_slider("a", 0.01, 10, 0.2), b=choice("b", [None, 2]))(
        lambda ax, a, b: f"{a} {b}"
    )
    opening = figure.widget.setting
    figure.widget.setting = [opening[0] + 1, 1]
    assert figure.values == {"a": 0.25, "b": 2} and figure.caption == "0.25 2"
    figure.set(a=0.123)
    view = figure.widget.view
    assert view["controls"][0]["stops"][view["setting"][0]] == "0.123"
    assert view["frame"]["caption"] == "0.123 2"
    figure.reset()
    assert figure.widget.setting == opening and figure.caption == "0.2 None"


def test_close_stops_have_labels_of_their_own():
    control = slider("year", 2020, 2020.01, 2020)
    assert len({control.show(stop) for stop in control.stops}) == len(control.stops) == 101


def test_one_bundle_holds_viewer_picture_and_numbers():
    figure = figure_of(lambda left, right, k: "$0.25 or $ <b>")
    bundle, metadata = figure._repr_mimebundle_()
    assert set(bundle) == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}
    assert bundle["text/plain"].endswith("k = 1\n$0.25 or $ <b>")
    assert "k = 1 $0.25" in metadata["image/png"]["alt"]
    figure.set(k=2)  # the same axes, so only the values under them tell the pictures apart
    assert figure._repr_mimebundle_()[0]["image/png"] != bundle["image/png"]


def test_savefig_saves_the_current_picture(tmp_path):
    figure = figure_of(fast(lambda ax, k: ax.text(0, 0, f"k is {k}")))
    figure.set(k=3)
    for name in ("handout.svg", "handout.png", "handout.pdf"):
        figure.savefig(tmp_path / name)
    assert "k is 3" in (tmp_path / "handout.svg").read_text()
    assert Image.open(tmp_path / "handout.png").size == (1280, 740)
    figure.set(k=2)
    assert_drawn_as_by_plain_matplotlib(figure)


def test_a_pen_draws_in_the_style_of_its_legend_entry():
    def draw(ax):
        plot = pen(ax, "o--", lw=3, label="w")
        ax.set(xlim=(0, 1), ylim=(0, 3))
        legend_above(ax)
        return lambda k: plot([0, 1], [0, k])

    with panels(figure_of(draw)) as [ax]:
        [entry], line = ax.get_legend().legend_handles, ax.lines[-1]
        for look in ("color", "marker", "linestyle", "linewidth"):
            assert getattr(line, f"get_{look}")() == getattr(entry, f"get_{look}")()


def test_drag_gives_the_place_of_each_stop_and_panels_can_be_cut_apart():
    def draw(left, right):
        right.set(xscale="log", xlim=(1, 100), ylim=(0, 4))
        drag(right, x="a", y="k")
        return lambda a, k: None

    frame = figure_of(draw, a=log_slider("a", 1, 100, 1, per_decade=1)).view()["frame"]
    [region], (_, cut, _) = frame["drags"], frame["edges"]
    left, top, right, bottom = region["box"]
    assert region["x"]["stops"] == pytest.approx([left, (left + right) / 2, right], abs=0.1)
    assert region["y"]["stops"] == pytest.approx(np.linspace(bottom, top, 5)[1:4], abs=0.1)
    assert (region["x"]["control"], region["y"]["control"]) == (1, 0) and 300 < cut < left
    titled = figure_of(lambda left, right, k: left.figure.suptitle("across both panels"))
    assert len(titled.view()["frame"]["edges"]) == 2


@pytest.mark.parametrize(
    "call",
    [
        lambda: log_slider("a", 0, 1, 0.5),
        lambda: log_slider("a", 1, 9, 2, per_decade=7),
        lambda: slider("a", 1, 0, 0.5),
        lambda: slider("a", 0, 1, 2),
        lambda: int_slider("a", 0, 3, 1.5),
        lambda: choice("a", []),
        lambda: figure_of(PLAIN["autoscale"]).set(k=9),
        lambda: figure_of(PLAIN["autoscale"]).set(other=1),
        lambda: figure_of(lambda k: None),
        lambda: figure_of(lambda ax: None),
        lambda: figure_of(lambda ax, k: lambda k: None),
        lambda: figure_of(lambda ax, k, forgotten: None),
        lambda: figure_of(lambda ax, k: drag(ax, x="other")),
        lambda: live(k=ipywidgets.IntSlider())(PLAIN["autoscale"]),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(ValueError):
        call()
