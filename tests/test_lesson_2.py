"""Hold lesson 2's pictures, claims and lecture plan against values found by other means."""

from itertools import islice

import numpy as np
import pytest
from lessons import ROOT, lesson, numbers_in, says
from numpy.linalg import norm
from numpy.testing import assert_allclose
from pictures import curves, panels
from scipy.optimize import minimize, minimize_scalar

import course_utils as cu
from course_utils.figures import BLUE, RED


@pytest.fixture
def names():
    return lesson(2).names


def gram(correlation):
    return np.array([[1, correlation], [correlation, 1]])


def by_coordinate_descent(G, c, lam):
    """Minimise βᵀGβ − 2cᵀβ + λ‖β‖₁."""
    beta = np.zeros(len(c))
    for j in list(range(len(c))) * 2000:
        free = c[j] - G[j] @ beta + G[j, j] * beta[j]
        beta[j] = (free - np.clip(free, -lam / 2, lam / 2)) / G[j, j]
    return beta


def iterates(G, c, lam, start, count, accelerated, size=1):
    eta, path = size / (2 * np.linalg.eigvalsh(G)[-1]), [np.array(start, float)]
    ahead, m = path[0], 1
    for _ in range(count):
        v = ahead + 2 * eta * (c - G @ ahead)
        path.append(v - np.clip(v, -lam * eta, lam * eta))
        m, m_before = 0.5 + np.hypot(0.5, m), m
        ahead = path[-1] + accelerated * (m_before - 1) / m * (path[-1] - path[-2])
    return np.array(path)


def polynomial(names, degree=9):
    X = names["x"][:, None] ** np.arange(1, degree + 1)
    return X - X.mean(axis=0), names["t"] - names["t"].mean()


def loss(beta, X, t, lam):
    return norm(beta @ X.T - t, axis=-1) ** 2 + lam * norm(beta, 1, axis=-1)


def losses(X, t, lam, count, method, size=1):
    start = np.zeros(X.shape[1])
    return loss(iterates(X.T @ X, X.T @ t, lam, start, count, method == "FISTA", size), X, t, lam)


def drawn(ax, **look):
    """The points of the one line that has this look."""
    lines = [line for line in ax.lines if len(line.get_xydata())]
    [points] = [c.get_xydata() for c in lines if look.items() <= c.properties().items()]
    return points


def outlines(collection):
    return [path.vertices for path in collection.get_paths()]


# The lecture's figures


@pytest.mark.parametrize(("b", "lam"), [((2, 1), 2), ((-0.6, 1.8), 1.5)])
def test_a_contour_of_the_fit_touches_each_shape_at_its_solution(names, b, lam):
    G, b = gram(0.5), np.array(b)

    def fit(beta):
        return np.vecdot(beta - b, (beta - b) @ G)

    lasso = by_coordinate_descent(G, G @ b, lam)
    ridge = minimize(lambda beta: fit(beta) + lam * beta @ beta, b, tol=1e-12).x
    with panels(names["diamond"], b1=b[0], b2=b[1], lam=lam) as axes:
        for ax, solution, order in zip(axes, (lasso, ridge), (1, 2), strict=True):
            assert ax.get_aspect() == 1
            assert_allclose(drawn(ax, marker="*"), [solution], atol=1e-6)
            assert_allclose(drawn(ax, marker="o"), [b])
            assert_allclose(fit(drawn(ax, marker="None")), fit(solution), rtol=1e-5)
            shading, [shape] = map(outlines, ax.collections)
            assert_allclose(norm(shape, order, axis=1), norm(solution, order), rtol=1e-5)
            assert fit(shape).min() > fit(solution) - 1e-5
            assert all(np.ptp(fit(ring)) < 1e-9 for ring in shading)


@pytest.mark.parametrize(("beta", "size"), [(3.4, 0.4), (-0.8, 0.4), (-1, 1.5)])
def test_the_bowl_touches_the_loss_and_has_the_next_iterate_at_its_bottom(names, beta, size):
    def true(at):
        return (at - 2) ** 2 + 2 * abs(at)

    def above(at):
        return true(at) + (1 / size - 1) * (at - beta) ** 2

    says(2, r"$\ell(\beta)=(\beta-2)^2+2|\beta|$")
    bottom = minimize_scalar(above, tol=1e-12).x
    with panels(names["bowl"], beta=beta, size=size) as (ax, rule):
        for curve, label in [(true, "loss ℓ"), (above, "bowl + penalty")]:
            at, height = curves(ax, label)[0].T
            assert_allclose(height, curve(at))
        assert_allclose(drawn(ax, marker="o", color=BLUE), [[beta, true(beta)]])
        assert_allclose(drawn(ax, marker="D"), [[bottom, true(bottom)]], atol=1e-6)
        v = beta - size * (beta - 2)
        assert_allclose(drawn(rule, marker="D"), [[v, bottom]], atol=1e-6)
        threshold = drawn(rule, color=names["GREEN"])
        assert np.interp(v, *threshold.T) == pytest.approx(bottom, abs=1e-6)


@pytest.mark.parametrize("ends", [(0, 0), (0, -1), (-1, 0), (-1, -1)])
def test_the_bowls_marks_stay_in_their_panels(names, ends):
    controls = names["bowl"].controls
    setting = {name: controls[name].stops[end] for name, end in zip(controls, ends, strict=True)}
    with panels(names["bowl"], **setting) as axes:
        marks = [line for ax in axes for line in ax.lines if line.get_marker() != "None"]
        assert marks and all(line.axes.viewLim.contains(*line.get_xydata()[0]) for line in marks)


@pytest.mark.parametrize("correlation", [0.5, 0.95])
def test_the_valley_has_each_path_on_contours_of_the_loss(names, correlation):
    G, b, start = gram(correlation), np.array([2.7, 1]), [-1.2, 2.7]
    says(2, "Here λ is 2")
    setting = {"start1": start[0], "start2": start[1], "correlation": correlation, "k": 28}
    with panels(names["valley"], **setting) as axes:
        for ax, name in zip(axes, ["ISTA", "FISTA"], strict=True):
            assert ax.get_aspect() == 1 and name in [text.get_text() for text in ax.texts]
            path = iterates(G, G @ b, 2, start, 28, name == "FISTA")
            assert_allclose(drawn(ax, marker="o", linestyle="-"), path, atol=1e-12)
            assert_allclose(drawn(ax, marker="*"), [by_coordinate_descent(G, G @ b, 2)])
            for ring in outlines(ax.collections[0]):
                heights = np.vecdot(ring - b, (ring - b) @ G) + 2 * norm(ring, 1, axis=1)
                assert np.ptp(heights) < 0.005


def test_fista_overshoots_the_star_but_not_in_the_opening_picture(names):
    def furthest(**setting):
        with panels(names["valley"], **setting) as (_, ax):
            return drawn(ax, marker="o", linestyle="-")[:, 0].max() - drawn(ax, marker="*")[0, 0]

    assert furthest() < -0.5 and furthest(k=28) > 0.15


def test_the_path_sticks_to_the_axis_until_the_slope_exceeds_lambda(names):
    with panels(names["valley"], start2=3, k=10) as (ax, _):
        path = drawn(ax, marker="o", linestyle="-")
    slope = 2 * (([2.7, 1] - path) @ gram(0.95))[:, 0]
    [stuck] = np.nonzero(path[:, 0] == 0)
    assert len(stuck) >= 3 and np.ptp(path[stuck, 1]) > 0.5
    assert (abs(slope[stuck[:-1]]) <= 2).all() and slope[stuck[-1]] > 2


def test_the_race_draws_both_losses_under_their_bounds(names):
    X, t = polynomial(names, 6)
    exact = cu.lasso_solution(X, t, 0.01)
    reach = 2 * norm(X, 2) ** 2 * norm(exact.coef) ** 2
    bounds = {"ISTA": lambda k: reach / (2 * k), "FISTA": lambda k: 2 * reach / (k + 1) ** 2}
    with panels(names["race"], lam=0.01, degree=6, n_iter=300, answer="shown") as (ax, excess):
        for name, colour, dash in [("ISTA", BLUE, "--"), ("FISTA", RED, "-")]:
            expected = losses(X, t, 0.01, 300, name)
            assert_allclose(curves(ax, name)[0], np.c_[range(301), expected])
            above = drawn(excess, color=colour, linestyle=dash)[:, 1]
            assert_allclose(above, expected - exact.final_loss)
            k, bound = drawn(excess, color=colour, linestyle=":").T
            assert_allclose(bound, bounds[name](k))
            assert (above[1:] < bounds[name](np.arange(1, 301))).all()


def test_the_race_hides_fistas_rise_and_then_shows_it_plainly(names):
    def tallest_rise(ax):
        """In points on the page, over any run of rising steps."""
        rises = [0]
        for line in ax.lines:
            heights = ax.transData.transform(line.get_xydata())[:, 1]
            heights = heights[np.isfinite(heights)]
            rises += list(heights - np.minimum.accumulate(heights))
        return max(rises)

    with panels(names["race"]) as axes:
        assert max(map(tallest_rise, axes)) < 1
    assert "FISTA rose" not in names["race"].caption
    with panels(names["race"], answer="shown") as (_, excess):
        assert tallest_rise(excess) > 30


# The figures that go further


def test_the_polynomial_fit_draws_the_iterate_and_the_solution(names):
    X, t = polynomial(names, 4)
    expected = {
        "iterate": iterates(X.T @ X, X.T @ t, 0.1, np.zeros(4), 10, True)[-1],
        "solution": cu.lasso_solution(X, t, 0.1).coef,
    }
    setting = {"lam": 0.1, "degree": 4, "method": "FISTA", "n_iter": 10}
    with panels(names["polynomial_fit"], **setting) as (ax, sizes):
        assert_allclose(sorted(map(tuple, curves(ax, "data")[0])), np.c_[names["x"], names["t"]])
        for label, coef in expected.items():
            x, fit = curves(ax, label)[0].T
            offset = np.mean(names["t"] - np.polyval([*coef[::-1], 0], names["x"]))
            assert_allclose(fit, np.polyval([*coef[::-1], offset], x))
            power, height = np.array(sorted(map(tuple, np.vstack(curves(sizes, label))))).T
            assert_allclose(np.c_[power.round(), height], np.c_[1:5, coef])


def test_the_path_and_both_errors(names):
    X, t = names["patients"], names["progress"]

    def fit(rows):
        x_mean, t_mean = X[rows].mean(axis=0), t[rows].mean()
        A = X[rows] - x_mean
        coef = by_coordinate_descent(A.T @ A, A.T @ t[rows], 80 * rows.mean())
        return coef, ((X - x_mean) @ coef + t_mean - t) ** 2

    coef, squares = fit(np.ones(100, bool))
    folds = [np.arange(100) % 10 == fold for fold in range(10)]
    held_out = np.mean([fit(~fold)[1][fold] for fold in folds])
    with panels(names["path"], answer="shown") as (ax, errors):
        assert_allclose([np.interp(80, *line.get_data()) for line in ax.lines[:10]], coef)
        for label, error in [("training", squares.mean()), ("held out", held_out)]:
            assert np.interp(80, *curves(errors, label)[0].T) == pytest.approx(error)
        ends = {line.get_ydata()[0]: line.get_ydata()[1] for line in ax.lines[10:20]}
        for text in ax.texts:  # each name leads to its own curve
            curve = ax.lines[names["measures"].index(text.get_text())]
            assert ends[text.get_position()[1]] == curve.get_ydata()[0]
    with panels(names["path"]) as (_, errors):
        assert not curves(errors, "held out")


@pytest.mark.parametrize("k", [2, 100])
def test_the_pulls_and_the_gap(names, k):
    X, t = names["patients"], names["progress"] - names["progress"].mean()
    path = iterates(X.T @ X, X.T @ t, 100, np.zeros(10), 100, True)
    pull = 2 * (t - X @ path[k]) @ X / 100
    with panels(names["optimality"], lam=100, k=k) as (ax, gaps):
        for label, sign in [("βⱼ > 0", 1), ("βⱼ < 0", -1), ("βⱼ = 0", 0)]:
            [places] = np.nonzero(np.sign(path[k]) == sign)
            assert_allclose(curves(ax, label)[0], np.c_[places, pull[places]])
            if k == 100:  # the KKT conditions
                assert (abs(pull[places] - sign) < (1e-3 if sign else 1)).all()
        gap, excess = (curves(gaps, label)[0][:, 1] for label in ("duality gap", "excess ℓ − ℓ*"))
    true = loss(path, X, t, 100) - cu.lasso_solution(X, t, 100).final_loss
    assert_allclose(excess, np.minimum.accumulate(true), atol=2e-6)
    assert (gap > excess).all()
    assert gap[0] == pytest.approx(t @ t * (1 - 100 / cu.lam_max(X, t)) ** 2)


def test_the_gap_bounds_the_excess_anywhere_and_is_zero_at_the_solution(names):
    X, t = polynomial(names, 4)
    for lam in (0.01, 1, 10):
        exact = cu.lasso_solution(X, t, lam)
        assert names["duality_gap"](exact.coef, X, t, lam) == pytest.approx(0, abs=1e-9)
        for beta in exact.coef + np.random.default_rng(0).normal(0, 0.1, (20, 4)):
            excess = loss(beta, X, t, lam) - exact.final_loss
            assert names["duality_gap"](beta, X, t, lam) > excess - 1e-12


def test_the_step_figure_and_its_two_limits(names):
    X, t = polynomial(names)
    least = cu.lasso_solution(X, t, 0.001).final_loss
    says(2, "with λ at 0.001", r"$\eta L=\frac43$", r"$\eta<2/L$")
    with panels(names["step_size"], size=1.2, answer="shown") as (ax, sweep):
        for name, limit in [("ISTA", 2), ("FISTA", 4 / 3)]:
            excess = losses(X, t, 0.001, 300, name, 1.2) - least
            assert_allclose(curves(ax, name)[0], np.c_[range(301), excess])
            sizes, finals = curves(sweep, name)[0].T
            assert np.interp(1.2, sizes, finals) == pytest.approx(excess[-1])
            assert finals[sizes < limit].max() < 0.1 and finals[sizes > limit].min() > 10
    with panels(names["step_size"]) as (_, sweep):
        assert not curves(sweep, "FISTA")
    assert not cu.fista(X, t, 1, 300, step=1.5 / cu.lipschitz(X)).diverged  # a large λ puts it off


def test_admm_in_the_race_is_the_unscaled_method_and_finds_the_exact_zeros(names):
    X, t = polynomial(names)
    exact, z, price = cu.lasso_solution(X, t, 0.05), [np.zeros(9)], np.zeros(9)
    for _ in range(500):
        beta = np.linalg.solve(2 * X.T @ X + 2 * np.eye(9), 2 * X.T @ t + 2 * z[-1] - price)
        v = 2 * beta + price
        z.append((v - np.clip(v, -0.05, 0.05)) / 2)
        price += 2 * (beta - z[-1])
    expected = {name: losses(X, t, 0.05, 500, name) for name in ("ISTA", "FISTA")}
    with panels(names["admm_race"], lam=0.05, rho=2) as [ax]:
        for name, values in (expected | {"ADMM": loss(np.array(z), X, t, 0.05)}).items():
            assert_allclose(curves(ax, name)[0][:, 1], values - exact.final_loss, atol=2e-10)
    last = next(islice(names["lasso_admm_steps"](X, t, 0.05, 0.1), 200, None))
    assert_allclose(last, exact.coef)


# The prose


def test_the_threshold_is_the_nearest_point_of_a_diamond_whose_radius_depends_on_v():
    corners, radii = np.vstack([np.eye(3), -np.eye(3)]), set()
    for v in np.random.default_rng(0).normal(0, 2, (5, 3)):
        nearest = cu.soft_threshold(v, 0.5)
        radii.add(radius := norm(nearest, 1))
        assert ((radius * corners - nearest) @ (v - nearest) < 1e-12).all()
    assert len(radii) == 5


def test_the_bowl_is_a_completed_square_that_lies_above_the_fit(names):
    X, t = polynomial(names, 4)
    now, *others = np.random.default_rng(0).normal(size=(20, 4))
    eta, gradient, moves = 1 / (2 * norm(X, 2) ** 2), 2 * X.T @ (X @ now - t), others - now
    bowl = loss(now, X, t, 0) + moves @ gradient + norm(moves, axis=1) ** 2 / (2 * eta)
    square = norm(others - (now - eta * gradient), axis=1) ** 2 / (2 * eta)
    assert np.ptp(bowl - square) < 1e-9
    assert (bowl > loss(now + moves, X, t, 0)).all()


@pytest.mark.parametrize("size", [1, 1.5, 1.99])
def test_ista_descends_with_any_step_below_two_over_l(names, size):
    assert (np.diff(losses(*polynomial(names), 0.01, 300, "ISTA", size)) < 0).all()


def test_once_the_signs_are_found_ista_converges_linearly(names):
    X, t = polynomial(names)
    exact = cu.lasso_solution(X, t, 0.05)
    excess = losses(X, t, 0.05, 2600, "ISTA")[2400:] - exact.final_loss
    flattest = np.linalg.svd(X[:, exact.coef != 0], compute_uv=False)[-1]
    factor = (1 - (flattest / norm(X, 2)) ** 2) ** 2
    assert_allclose(excess[10:] / excess[:-10], factor**10, rtol=0.01)


def test_what_the_lesson_says_of_the_polynomial(names):
    x, t, X, line = (names[name] for name in ("x", "t", "X", "line"))
    slope, intercept = np.polyfit(x, line, 1)
    says(2, f"{len(x)} noisy points on the line $t={intercept:.1f}+{slope:.1f}x$")
    least = cu.lasso_solution(X, t, 0.001).final_loss
    slow, fast = (method(X, t, 0.001, 10_000).final_loss - least for method in (cu.ista, cu.fista))
    assert round(np.log10(slow / fast)) == 4  # "about four orders of magnitude"
    miss = [np.std(cu.lasso_solution(X, t, lam).predict(X) - line) for lam in (1e-6, 0.3, 3)]
    assert miss[0] > 2 * miss[1] < miss[2]  # overfits, finds the line, underfits
    draws = [line + np.random.default_rng(seed).normal(0, 0.1, len(x)) for seed in range(40)]
    assert sum(cu.lasso_solution(X, draw, 0.3).coef[1:].any() for draw in draws) > 10


def test_what_the_lesson_says_of_the_patients(names):
    assert names["patients"].shape == (100, 10)
    says(2, "first 100 patients", "ten measurements")
    X, t = cu.load_table(ROOT / "data/diabetes.csv", names["measures"], "progression")
    errors = names["lasso_path"](names["unit_columns"](X), t, np.geomspace(1, 1000, 13))["held_out"]
    assert errors[0] < 1.01 * min(errors)  # with all of them there is too little overfitting


def test_no_other_number_is_typed_into_the_prose():
    lessons_length_and_years = {"1", "2", "50", "1996", "2004", "2009", "2011"}
    says(2, "correlation of 0.5", "At λ = 0.001, 10,000 steps")
    tested = {"0.5", "20", "100", "0.001", "10", "000"}
    assert numbers_in(lesson(2).prose) <= lessons_length_and_years | tested
