"""Run lesson 3 in a student's folder, on a table and on .mat files of the student's own."""

import re
import shutil

import matplotlib.pyplot as plt
import numpy as np
import pytest
from lessons import ROOT, lesson, run_notebook, says
from matplotlib.text import Text
from pictures import panels, svg_layers
from scipy.io import savemat

from course_utils import grow_tree, prune

LESSON = ROOT / "notebooks/03_classification_tree.py"
HEADER = ["$x$", "_a", "<b>"]

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def own(tmp_path, monkeypatch):
    """Give a function that saves a table, and runs the section's last cell on it."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    [cell] = re.findall(r"^own_X, .*?(?=^# %%)", LESSON.read_text("utf-8"), re.M | re.S)

    def run(*columns, **lines):
        names = (
            lesson(3).names | {"FILE": "mine.csv", "FEATURES": HEADER[:2], "TARGET": "<b>"} | lines
        )
        rows = [",".join(map(str, row)) for row in [HEADER, *zip(*columns, strict=True)]]
        (tmp_path / "data/mine.csv").write_text("\n".join(rows), names["ENCODING"])
        exec(cell, names)
        return {name: names[name] for name in ("own_cut", "own_regions", "own_pruning")}

    return run


def at_both_ends(figures):
    for figure in figures.values():
        for end in (0, -1):
            figure.set(**{name: control.stops[end] for name, control in figure.controls.items()})
            assert figure.error is None and not re.search(r"\bnan\b", figure.caption)
            yield figure


def legend_of(figure):
    with panels(figure) as (plane, _):
        return [text.get_text() for text in plane.get_legend().get_texts()]


def test_names_stay_text_and_a_constant_feature_is_explained(own):
    figures = own(np.random.default_rng(0).normal(size=30), np.ones(30), HEADER * 10)
    assert list(at_both_ends(figures))
    assert "cannot be cut" in figures["own_cut"].caption
    assert legend_of(figures["own_regions"]) == [r"\$x\$", "<b>", "_a"]
    with panels(figures["own_regions"]) as (plane, _):
        assert (plane.get_xlabel(), plane.get_ylabel()) == (r"\$x\$ (x₁)", "_a (x₂)")


def test_encoding_and_keep_reach_the_loader(own):
    figures = own(range(6), range(6), ["NA", "Süd"] * 3, ENCODING="cp1252", KEEP=["NA"])
    assert legend_of(figures["own_cut"]) == ["NA", "Süd"]


def test_a_measurement_and_too_many_or_too_few_classes_are_refused_by_name(own):
    says(3, "at most 12 classes")
    x = np.random.default_rng(0).normal(size=2000)
    with pytest.raises(ValueError, match=r"mine\.csv.*<b>.*measurement"):
        own(x, x, x)
    with pytest.raises(ValueError, match=r"mine\.csv.*<b>"):
        own(x, x, np.arange(2000) % 13)
    with pytest.raises(ValueError, match=r"mine\.csv.*<b>.*one class"):
        own([1], [2], ["a"])


def test_close_and_large_thresholds_are_written_in_full(own):
    figures = own([51.501, 51.503, 51.503, 51.503], [21348, 21347, 21348, 21348], "abcc")
    with panels(figures["own_regions"]) as (_, diagram):
        lines = {line for text in diagram.texts for line in text.get_text().splitlines()}
    assert {"x₁ ≤ 51.501", "x₂ ≤ 21347"} <= lines
    figures["own_cut"].set(rank=1)
    assert "x₁ ≤ 51.501 " in figures["own_cut"].caption


def test_the_pruning_slider_reaches_the_full_tree(own):
    X, t = np.random.default_rng(0).random((2000, 2)), np.ones(2000, int)
    t[:5] = 2
    caption = own(*X.T, t)["own_pruning"].caption
    assert caption.startswith(f"Leaves: {len(grow_tree(X, t).leaves())}. Error: 0.0%")


def test_it_does_so_even_when_equal_points_differ_in_class(own):
    X, t = np.random.default_rng(0).integers(5, size=(300, 2)), np.arange(300) % 7 // 5
    tree = grow_tree(X, t)
    assert len(prune(tree, 0).leaves()) < len(tree.leaves())
    assert own(*X.T, t)["own_pruning"].caption.startswith(f"Leaves: {len(tree.leaves())}.")


def test_classes_that_take_turns_are_not_held_out_whole(own):
    t = np.arange(100) % 10
    figure = own(t, t, t)["own_pruning"]
    figure.set(answer="shown")
    assert "and 0.0% held out" in figure.caption


def test_many_rows_give_small_frames_that_say_what_they_leave_out(own):
    rng = np.random.default_rng(0)
    size = 20_001
    folds = lesson(3).names["folds"]
    says(3, "Beyond twenty thousand rows, only one fold")
    assert (len(folds(np.ones(size - 1))), len(folds(np.ones(size)))) == (10, 1)
    for figure in at_both_ends(own(*rng.random((2, size)), rng.integers(3, size=size))):
        assert sum(map(len, svg_layers(figure))) < 1e6
        with panels(figure) as (plane, _):
            shown = [text.get_text() for text in plane.findobj(Text) if text.get_visible()]
        assert any("of the 20,001 points are drawn" in text for text in shown)


@pytest.mark.parametrize("size", [2, 60])
def test_the_lesson_follows_replaced_mat_files(tmp_path, size):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    rng = np.random.default_rng(0)
    for k, file in enumerate(sorted(tmp_path.glob("data/*.mat"))):
        savemat(file, {file.stem: rng.normal([-5000 + 90 * k, 0], [60, 0.001], (size + k, 2))})
    run = run_notebook(LESSON, tmp_path)
    plt.close(run.names["figure"])
    assert list(at_both_ends(run.figures))
    assert f"of {4 * size + 6}." in run.figures["regions"].caption
    with panels(run.figures["bagging"]) as (plane, _):
        assert plane.get_xlim()[1] < -4000
