"""Hold lesson 3's pictures, formulas and claims to values worked out another way."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from lessons import lesson, numbers_in, perform, says
from make_data import SEED, spirals
from matplotlib.colors import to_rgb
from pictures import curves, panels
from scipy.stats import entropy
from test_tree_plots import leaf_markers

from course_utils import grow_tree, prune, region_cost, split_costs
from course_utils.algorithms import cut_costs
from course_utils.figures import COLOURS


@pytest.fixture
def figures():
    return lesson(3).figures


@pytest.fixture
def data():
    return lesson(3).names["X"], lesson(3).names["t"]


@pytest.fixture
def changed(data):
    """Mark the points whose label is not that of their arm."""
    points, labels = spirals(SEED)
    order = labels.argsort(kind="stable")
    assert (points[order] == data[0]).all()
    return (labels != np.repeat([1, 2, 3, 4], 50))[order]


def squared_error(targets):
    return ((targets - targets.sum(axis=0) / len(targets)) ** 2).sum()


def marked(ax, marker):
    return [line.get_xydata()[0] for line in ax.lines if line.get_marker() == marker]


def assert_regions_are_those_of(ax, tree):
    anywhere = np.random.default_rng(0).uniform(
        *np.transpose([ax.get_xlim(), ax.get_ylim()]), (500, 2)
    )
    painted = {p.get_facecolor()[:3]: p.get_path().contains_points(anywhere) for p in ax.patches}
    for label, colour in zip(tree.classes, COLOURS, strict=False):
        assert (painted.get(to_rgb(colour), False) == (tree.predict(anywhere) == label)).all()


def test_the_opening_tree_is_the_penguins_own():
    tree = prune(grow_tree(lesson(3).names["birds"], lesson(3).names["species"]), 0.05)
    assert (tree.feature, tree.right.feature) == (0, 1)
    assert [leaf.classes[leaf.vote] for leaf in tree.leaves()] == ["Adelie", "Gentoo", "Chinstrap"]
    says(3, f"${tree.threshold}$ mm long", f"${tree.right.threshold}$ mm deep")


def test_the_six_points_by_hand(figures):
    t = np.array([Fraction(k) for k in (1, 1, 1, 2, 1, 2)])
    says(3, "| Class $t$ | " + " | ".join(f"${k}$" for k in t))
    assert [str(squared_error(part)) for part in (t[:4], t[4:], t)] == ["3/4", "1/2", "4/3"]
    says(3, r"^2=\frac34$", r"^2=\frac12$", r"their sum, $\frac54$", r"cost $\frac43$")
    expected = [float(squared_error(t[:s]) + squared_error(t[s:])) for s in range(1, 6)]
    assert cut_costs(np.arange(1.0, 7), t.astype(float)[:, None])[1] == pytest.approx(expected)
    says(3, f"sums ${','.join(map(str, t.cumsum()))}$", f"add up to ${t @ t}$")
    assert expected[2] == pytest.approx(12 - 3**2 / 3 - 5**2 / 3) == 2 / 3
    assert region_cost([1, 1, 1, 2]) == 4 * (1 - 9 / 16 - 1 / 16) == 3 / 2
    with panels(figures["six_points"]) as [ax]:
        means = [[[0.5, 1.25], [4, 1.25]], [[4, 1.5], [6.5, 1.5]]]
        np.testing.assert_allclose(curves(ax, "mean of a side"), means)
        sticks = [[[x, t[x - 1]], [x, 1.25 if x <= 4 else 1.5]] for x in range(1, 7)]
        np.testing.assert_allclose(curves(ax, "error"), np.array(sticks, float))


def test_the_gini_formula_and_its_agreement_with_codes_for_two_classes(data):
    X, t = data
    shares = np.bincount(t) / len(t)
    assert region_cost(t) == pytest.approx(len(t) * (1 - shares @ shares))
    assert 1 - shares @ shares == pytest.approx(np.mean(t != t[:, None]))
    gini, codes = (split_costs(X[:, 0], 1 + (t > 2), c)[1] for c in ("gini", "codes"))
    assert gini == pytest.approx(2 * codes)


@pytest.mark.parametrize(("j", "criterion"), [(1, "codes"), (2, "gini")])
def test_one_cut_draws_the_cut_and_every_cost_against_its_scale(figures, data, j, criterion):
    X, t = data
    x, T = X[:, j - 1], np.eye(5)[t] if criterion == "gini" else t
    costs = [squared_error(T[x <= s]) + squared_error(T[x > s]) for s in np.sort(x)[:-1]]
    percent = 100 * np.array(costs) / squared_error(T)
    setting = {"j": j, "criterion": criterion, "rank": 50, "answer": "shown"}
    with panels(figures["one_cut"], **setting) as (plane, ax):
        assert (plane.lines[-1].get_xydata()[:, j - 1] == np.sort(x)[49]).all()
        ticks = [(text.get_position()[1], float(text.get_text().split()[0])) for text in ax.texts]
        scale = np.poly1d(np.polyfit(*np.transpose(ticks), 1))
        ranks, heights = curves(ax, f"j = {j}")[0][:-1].T
        assert list(ranks) == list(range(1, len(t))) and scale(heights) == pytest.approx(percent)
        [dot], [star] = marked(ax, "o"), marked(ax, "*")
        assert (dot[0], scale(dot[1])) == pytest.approx((50, percent[49]))
        assert (star[0], scale(star[1])) == pytest.approx((1 + percent.argmin(), percent.min()))
        values = np.c_[np.sort(x), np.sort(x)][:-1]
        places = plane.transData.transform(values)[:, j - 1]
        places = places if j == 1 else plane.figure.bbox.height - places
    in_plane, on_curve = figures["one_cut"].view()["frame"]["drags"]
    assert in_plane["xy"[j - 1]]["stops"] == pytest.approx(places, abs=0.06)
    assert in_plane["xy"[j - 1]]["control"] == on_curve["x"]["control"]


def test_the_other_dip_loses_by_less_than_the_caption_can_show(figures):
    figures["one_cut"].set(j=2, rank=156, criterion="gini", answer="shown")
    assert figures["one_cut"].caption.count("costs 82.0%") == 2


def test_the_answers_are_held_back(figures):
    with panels(figures["one_cut"]) as (_, ax):
        assert not curves(ax, "j = 2") and not marked(ax, "*")
    with panels(figures["pruning"]) as (_, ax):
        assert not curves(ax, "held out") and not marked(ax, "s")
    assert "cheapest" not in figures["one_cut"].caption
    assert "% held out" not in figures["pruning"].caption


@pytest.mark.parametrize(
    ("depth", "purity", "criterion"), [(2, 1, "gini"), (10, 0.8, "gini"), (4, 0.6, "codes")]
)
def test_the_regions_and_the_diagram_are_the_tree_grown(figures, data, depth, purity, criterion):
    tree = grow_tree(*data, depth, purity=purity, criterion=criterion)
    setting = {"depth": depth, "purity": purity, "criterion": criterion}
    with panels(figures["regions"], **setting) as (plane, diagram):
        assert_regions_are_those_of(plane, tree)
        drawn = sorted(leaf_markers(diagram), key=lambda leaf: -leaf[1])
        leaves = sorted(tree.leaves(), key=lambda leaf: leaf.depth)
        assert [colour for *_, colour in drawn] == [COLOURS[leaf.vote] for leaf in leaves]


def test_at_every_experiment_the_diagram_shows_all_leaves_apart(figures):
    for figure, question, _ in lesson(3).experiments:
        if figure is figures["regions"]:
            perform(figure, question)
            with panels(figure, **figure.values) as (_, diagram):
                assert not any("not drawn" in text.get_text() for text in diagram.texts)
                width = diagram.lines[-1].get_markersize()
                for a, b in combinations(leaf_markers(diagram), 2):
                    assert max(abs(a[0] - b[0]), abs(a[1] - b[1])) > width, question


@pytest.mark.parametrize("end", [0, -1])
def test_no_marker_is_clipped(figures, end):
    for name, figure in figures.items():
        ends = {key: c.stops[-1 if key == "answer" else end] for key, c in figure.controls.items()}
        with panels(figure, **ends) as axes:
            for ax, line in ((panel, line) for panel in axes for line in panel.lines):
                if line.get_marker() != "None":
                    inside = ax.bbox.padded(-line.get_markersize() / 2)
                    points = line.get_transform().transform(line.get_xydata())
                    assert all(inside.contains(*point) for point in points), name


def test_what_is_said_of_growing(data, changed):
    X, t = data
    assert changed.mean() == 0.1
    says(3, "a tenth of the labels", "Four leaves get most points right")
    small, larger, full = (grow_tree(X, t, depth) for depth in (2, 3, None))
    assert len(small.leaves()) == 4 and np.mean(small.predict(X) == t) > 0.5
    assert 0.4 < changed[larger.predict(X) != t].mean() < 0.6  # "about half"
    for leaf, number in zip(full.leaves(), range(len(t)), strict=False):
        leaf.counts = np.eye(len(t))[number].tolist()  # so that a prediction names its leaf
    full.classes = np.arange(len(t))
    members = [changed[full.predict(X) == number] for number in range(len(full.leaves()))]
    strips = [points.all() for points in members if len(points) <= 2]
    assert np.mean(strips) > 0.5  # "most fence off a point or two with a changed label"
    board, colours = [[0, 0], [0, 1], [1, 0], [1, 1]], [1, 2, 2, 1]
    assert split_costs([0, 0, 1, 1], colours)[1] == [region_cost(colours)]
    assert list(grow_tree(board, colours, 2).predict(board)) == colours


def test_pruning_draws_both_errors_and_the_pruned_tree(figures, data):
    X, t = data
    lams, tree = figures["pruning"].controls["lam"].stops, grow_tree(X, t)
    folds = [np.arange(len(t)) % 10 == number for number in range(10)]
    grown = [(grow_tree(X[~held], t[~held]), held) for held in folds]
    training = [100 * np.mean(prune(tree, lam).predict(X) != t) for lam in lams]
    held_out = [
        100 * np.mean([prune(g, lam).predict(X[held]) != t[held] for g, held in grown])
        for lam in lams
    ]
    with panels(figures["pruning"], lam=0.006, answer="shown") as (plane, ax):
        assert_regions_are_those_of(plane, prune(tree, 0.006))
        np.testing.assert_allclose(curves(ax, "training")[0], np.c_[lams, training])
        np.testing.assert_allclose(curves(ax, "held out")[0], np.c_[lams, held_out])
        np.testing.assert_allclose(marked(ax, "s"), [[0.006, min(held_out)]])
    assert (np.diff(training) >= 0).all() and held_out[0] > min(held_out) < held_out[-1]
    assert len(prune(tree, 0.15).leaves()) == 3 and held_out[-1] < training[-1]
    assert any(len(prune(g, 0.15).leaves()) == 4 for g, _ in grown)


def test_a_branch_stays_only_if_it_mends_enough_for_each_leaf(data):
    says(3, r"$N=200$ and $\lambda=0.01$", "more than two mistakes for each leaf")
    for fork in (node for node in prune(grow_tree(*data), 0.01).walk() if node.left):
        mended = fork.errors - sum(leaf.errors for leaf in fork.leaves())
        assert mended > 2 * (len(fork.leaves()) - 1)


def test_meshgrid_and_contourf_fill_each_class_in_its_colour(data):
    names = lesson(3).names
    points = np.c_[names["x1"].ravel(), names["x2"].ravel()].reshape(300, 300, 2)[1:-1:7, 1:-1:7]
    points = points.reshape(-1, 2)
    for k, filled in zip((1, 2, 3, 4), names["ax"].collections, strict=True):
        [path] = filled.get_paths()
        rings = sum(type(path)(ring).contains_points(points) for ring in path.to_polygons())
        assert ((rings % 2 == 1) == (grow_tree(*data, purity=0.8).predict(points) == k)).all()
        assert tuple(filled.get_facecolor()[0][:3]) == to_rgb(COLOURS[k - 1])


def test_the_impurities_and_the_chord_agree_with_a_real_cut(figures):
    left, right = np.repeat([0, 1], [45, 5]), np.repeat([0, 1], [4, 16])
    whole = np.r_[left, right]
    measures = {
        "Gini": lambda t: np.mean(t != t[:, None]),
        "entropy / 2": lambda t: entropy(np.bincount(t), base=2) / 2,
        "error rate": lambda t: 1 - np.bincount(t).max() / len(t),
    }
    says(3, f"$p={whole.mean():g}$", r"\frac57\cdot0.1+\frac27\cdot0.8=0.3")
    assert (len(left) / len(whole), left.mean(), right.mean()) == (5 / 7, 0.1, 0.8)
    for place, (name, f) in enumerate(measures.items()):
        after = (len(left) * f(left) + len(right) * f(right)) / len(whole)
        with panels(figures["impurity"], left=0.1, right=0.8, measure=name) as (ax, bars):
            p, curve = curves(ax, name)[0].T
            assert np.interp([0.1, 0.3, 0.8], p, curve) == pytest.approx(
                [*map(f, (left, whole, right))]
            )
            chord, drop = (line.get_xydata() for line in ax.lines[-2:])
            np.testing.assert_allclose(chord, [[0.1, f(left)], [0.8, f(right)]])
            np.testing.assert_allclose(drop, [[0.3, f(whole)], [0.3, after]])
            assert bars.get_xticklabels()[place].get_text() == name
            assert bars.patches[place].get_height() == pytest.approx(f(whole) - after)
            assert curve.max() == pytest.approx(0.5)
            bends = np.diff(curve, 2)
            assert bends.max() < (1e-12 if name == "error rate" else -1e-6)  # (strictly) concave


def test_renumbering_moves_only_the_second_panel_and_never_under_gini(figures, data):
    X, t = data
    figure, swapped = figures["renumbered"], np.array([1, 4, 3, 2])
    says(3, f"numbered in {len(figure.controls['numbering'].stops)} ways")
    other = grow_tree(X, swapped[t - 1], 2, criterion="codes")
    for leaf in other.leaves():
        leaf.counts = list(np.array(leaf.counts)[swapped - 1])
    with panels(figure) as (before, after):
        assert_regions_are_those_of(before, grow_tree(X, t, 2, criterion="codes"))
        assert_regions_are_those_of(after, other)
    for numbering in figure.controls["numbering"].stops:
        figure.set(numbering=numbering, depth=2 + numbering % 9, criterion="gini")
        assert "differ on 0%" in figure.caption


def test_the_penguins_regions_follow_the_resample(figures):
    X, t = lesson(3).names["birds"], lesson(3).names["species"]
    assert len(set(t)) == 3
    draws = [np.random.default_rng(seed).integers(len(t), size=len(t)) for seed in range(1, 31)]
    trees = [grow_tree(X[rows], t[rows], 3) for rows in draws]
    assert sum(tree.feature for tree in trees) == 7  # "seven of the thirty"
    original = grow_tree(X, t, 3)
    with panels(figures["instability"], resample=1) as axes:
        for ax, tree in zip(axes, [original, trees[0]], strict=True):
            assert_regions_are_those_of(ax, tree)
            assert (ax.lines[-1].get_xydata()[:, tree.feature] == tree.threshold).all()
    figures["instability"].reset()  # "changes only the later questions"
    assert f"x₁ ≤ {original.threshold}." in figures["instability"].caption


def test_bagging_draws_the_votes_of_its_trees_and_their_held_out_error(figures, data, changed):
    X, t = data
    rng, wrong = np.random.default_rng(0), np.zeros(50)

    def bag(X, t):
        return [grow_tree(X[rows], t[rows]) for rows in rng.integers(len(t), size=(50, len(t)))]

    def tally(trees, points):
        ballots = np.array([tree.predict(points) for tree in trees])
        return np.array([np.bincount(column, minlength=5) for column in ballots.T])

    for held in (np.arange(len(t)) % 10 == number for number in range(10)):
        trees = bag(X[~held], t[~held])
        for count in (1, 10, 50):
            wrong[count - 1] += np.sum(tally(trees[:count], X[held]).argmax(axis=1) != t[held])
    trees = bag(X, t)
    with panels(figures["bagging"], count=50) as (plane, ax):
        expected = [[count, 100 * wrong[count - 1] / len(t)] for count in (1, 10, 50)]
        np.testing.assert_allclose(curves(ax, "bagged")[0][[0, 9, 49]], expected)
        full, pruned = (curves(ax, name)[0][0, 1] for name in ("full tree", "best pruned"))
        [image] = plane.images
        x0, x1, y0, y1 = image.get_extent()
        pixels = np.asarray(image.get_array())
        assert image.origin == "lower"
    row = np.c_[np.linspace(x0, x1, 150), np.full(150, np.linspace(y0, y1, 150)[40])]
    votes = tally(trees, row)
    np.testing.assert_allclose(pixels[40, :, :3], [to_rgb(COLOURS[k - 1]) for k in votes.argmax(1)])
    assert np.corrcoef(pixels[40, :, 3], votes.max(axis=1))[0, 1] == pytest.approx(1)
    assert pruned < expected[1][1] < full  # "ten of them beat the one full tree"
    assert wrong[49] - pruned * len(t) / 100 == 5
    says(3, f"five of the {len(t)} points")
    assert np.mean(tally(trees, X[changed]).argmax(axis=1) == t[changed]) > 0.9


def test_no_other_number_is_typed_into_the_prose():
    names_and_years = {"0", "1", "2", "3", "4", "1984", "1996", "2009"}
    assert numbers_in(lesson(3).prose) <= names_and_years | {"12", "24", "50", "200"}
