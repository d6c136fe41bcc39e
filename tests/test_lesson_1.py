"""Hold lesson 1's formulas, figures and lecture plan against values worked out here."""

import re
from itertools import islice, pairwise

import jupytext
import numpy as np
import pytest
from lessons import ROOT, lesson, numbers_in, says
from numpy.linalg import norm, solve
from numpy.testing import assert_allclose
from pictures import curves, panels
from scipy.optimize import minimize

import course_utils as cu
from course_utils.algorithms import admm_steps, contraction

X = np.array([[1, 0.5], [0.5, 1], [-1, -0.2], [0.2, -0.4]])
Y = np.array([1.5, 0, -1.8, 1])
A_MIN, A_MAX = np.linalg.eigvalsh(X.T @ X / 2)
CELLS = jupytext.read(ROOT / "notebooks/01_ridge_admm.py").cells


@pytest.fixture
def names():
    return lesson(1).names


def g(w):
    return np.mean((X @ w - Y) ** 2)


def optimum(lam, X=X, y=Y):
    return solve(2 * X.T @ X + len(X) * lam * np.eye(X.shape[1]), 2 * X.T @ y)


def scaled_admm(lam, rho, n_iter, X=X, y=Y):
    """The histories of w, z and β, by the scaled form that the last section gives."""
    n, d = X.shape
    w, z, u = np.zeros((3, n_iter + 1, d))
    for k in range(n_iter):
        w[k + 1] = solve(2 / n * X.T @ X + rho * np.eye(d), 2 / n * X.T @ y + rho * (z[k] - u[k]))
        z[k + 1] = rho * (w[k + 1] + u[k]) / (lam + rho)
        u[k + 1] = u[k] + w[k + 1] - z[k + 1]
    return w, z, rho * u


def assert_curve(ax, label, x, y):
    [curve] = curves(ax, label)
    assert_allclose(curve, np.column_stack([x, y]), rtol=1e-6, atol=1e-11)


def cursor_at(ax):
    [line] = [line for line in ax.lines if line.get_transform() == ax.get_xaxis_transform()]
    return line.get_xdata()[0]


def dragged(figure):
    """The labels of the sliders that can be dragged sideways in the picture."""
    view = figure.view()
    return [view["controls"][drag["x"]["control"]]["label"] for drag in view["frame"]["drags"]]


# The prose


def test_the_data_is_as_described(names):
    assert_allclose(names["X"], X)
    assert_allclose(names["y"], Y)
    says(1, "four rows and two features", f"We make {len(names['X_all'])} noisy rows")


def test_no_untested_number_is_typed_into_the_prose():
    says(1, "with λ at 0.1", "λ is 0.1 and the tolerance is 0.01", "fix λ at 0.1", "at ρ = 20")
    held_below = {"0.1", "0.01", "0.154", "20", "24"}
    assert numbers_in(lesson(1).prose) <= held_below | {"1", "7.3", "50", "2011", "2015"}


def test_every_link_within_the_lesson_reaches_a_heading():
    text = "\n".join(cell.source for cell in CELLS if cell.cell_type == "markdown")
    anchors = {heading.replace(" ", "-") for heading in re.findall(r"^#+ (.*)", text, re.M)}
    links = set(re.findall(r"\]\(#(.*?)\)", text))
    assert links and links <= anchors


@pytest.mark.parametrize(("lam", "rho"), [(0.1, 0.5), (0.001, 3), (10, 0.01)])
def test_the_formulas_for_the_residuals_and_the_rate(names, lam, rho):
    w, z, beta = np.array(list(islice(admm_steps(X, Y, lam, rho), 21))).transpose(1, 0, 2)
    assert_allclose([w, z, beta], scaled_admm(lam, rho, 20), atol=1e-12)
    assert_allclose(beta, lam * z, atol=1e-12)
    gradients = 2 / len(X) * (w @ X.T - Y) @ X
    assert_allclose((gradients + beta)[1:], -rho * np.diff(z, axis=0), atol=1e-12)

    a, directions = np.linalg.eigh(X.T @ X / 2)
    v, e = (w - optimum(lam)) @ directions, (z - optimum(lam)) @ directions
    assert_allclose(v[1:], (rho - lam) / (a + rho) * e[:-1], atol=1e-12)
    r = 1 - (lam + a) / (lam + a + rho + lam * a / rho)
    assert_allclose(contraction(a, lam, rho), r)
    assert all(contraction(np.geomspace(1e-6, 1e6), lam, rho) <= max(rho, lam) / (rho + lam))
    assert_allclose(e[1:], r * e[:-1], atol=1e-12)
    predicted = names["predicted_error"](X, Y, lam, rho, np.arange(21))
    assert_allclose(predicted, norm(e, axis=1), atol=1e-12)


@pytest.mark.parametrize(
    ("lam", "best"), [(0.1, np.sqrt(0.1 * A_MIN)), (1, 1), (10, np.sqrt(10 * A_MAX))]
)
def test_the_table_of_the_best_rho(lam, best):
    rhos = np.geomspace(0.01, 100, 4001)
    rates = np.maximum(contraction(A_MIN, lam, rhos), contraction(A_MAX, lam, rhos))
    assert rhos[rates.argmin()] == pytest.approx(best, rel=0.005)


def test_price_only_climbs_the_dual_function(names):
    lam, rho = 0.1, 0.05

    def q(beta):
        fit = minimize(lambda w: g(w) + beta @ w, np.zeros(2))
        size = minimize(lambda z: lam / 2 * z @ z - beta @ z, np.zeros(2))
        return fit.fun + size.fun

    prices = lam * names["price_only"](X, Y, lam, rho, 60)
    for beta, following in pairwise(prices[:3]):
        slope = [(q(beta + nudge) - q(beta - nudge)) / 0.02 for nudge in 0.01 * np.eye(2)]
        assert_allclose(following, beta + rho * np.array(slope), atol=1e-5)
    best = optimum(lam)
    assert q(prices[-1]) == pytest.approx(g(best) + lam / 2 * best @ best)


def test_price_only_fails_from_the_step_that_the_lesson_gives(names):
    limit = 2 / (1 / 0.1 + 1 / A_MIN)
    says(1, f"from about ρ = {limit:.3f}")
    below, above = (names["price_only"](X, Y, 0.1, c * limit, 1000)[-1] for c in (0.99, 1.01))
    assert norm(below - optimum(0.1)) < 1e-6 and norm(above) > 1e6


def test_spring_only_stalls_and_a_stiffer_spring_stalls_nearer(names):
    misses = []
    for rho in (0.05, 1, 10):
        z = names["spring_only"](X, Y, 0.1, rho, 1000)[-1]
        share = rho / (0.1 + rho)  # eliminating z leaves ridge regression with a smaller λ
        assert_allclose(z, share * optimum(0.1 * share))
        misses.append(norm(z - optimum(0.1)))
    assert misses[0] > misses[1] > misses[2] > 0.01


def test_only_a_tiny_absolute_tolerance_survives_a_change_of_units(names):
    def outcome(scale, *tolerances):
        k, z = names["stop"](X, scale * Y, 0.1, 20, *tolerances)
        return k, norm(z / scale - optimum(0.1)) / norm(optimum(0.1))

    assert outcome(1, 1e-4, 0.01)[1] < 0.01 < 0.1 < outcome(0.001, 1e-4, 0.01)[1]
    assert outcome(0.001, 1e-8, 0.01) == pytest.approx(outcome(1, 1e-8, 0.01))
    assert outcome(0.001, 1e-8, 0.01)[1] < 0.01


def test_at_rho_equal_to_lam_one_w_step_is_the_whole_solve():
    assert_allclose(cu.ridge_admm(X, Y, 0.3, 0.3, 1).w[1], optimum(0.3))


def test_gradient_descent_has_the_rate_that_the_lesson_gives(names):
    errors = norm(names["gradient_descent"](X, Y, 0.1, 3) - optimum(0.1), axis=1)
    assert errors[3] / errors[2] == pytest.approx(1 - (A_MIN + 0.1) / (A_MAX + 0.1))


# The figures


def test_the_handouts_figure_opens_at_the_handouts_values(names):
    w, z, _ = scaled_admm(0.1, 0.2, 19)
    with panels(names["coordinates"]) as [ax]:
        assert ax.get_title() == "Centralized ADMM"
        for j, best in enumerate(optimum(0.1)):
            assert_curve(ax, f"w, coord. {j + 1}", range(20), w[:, j])
            assert_curve(ax, f"z, coord. {j + 1}", range(20), z[:, j])
            assert_curve(ax, f"optimum {j + 1}", [0, 19], [best, best])


def test_the_spring_and_price_figure_names_each_method_rightly(names):
    runs = {
        "ADMM": scaled_admm(0.1, 0.15, 40)[1],
        "spring only": names["spring_only"](X, Y, 0.1, 0.15, 40),
        "price only": names["price_only"](X, Y, 0.1, 0.15, 40),
    }
    with panels(names["spring_and_price"], rho=0.15) as (weight, ax):
        for label, z in runs.items():
            assert_curve(weight, label, range(41), z[:, 0])
            assert_curve(ax, label, range(41), norm(z - optimum(0.1), axis=1))


def test_the_price_alone_wins_as_the_figure_opens(names):
    with panels(names["spring_and_price"]) as (_, ax):
        price, admm = (curves(ax, label)[0][1:, 1] for label in ("price only", "ADMM"))
    assert all(price < admm)


def test_the_rings_are_contours_of_the_fit_and_the_size(names):
    with panels(names["residuals"]) as (plane, _):
        for label, term in [("g", g), ("h", norm)]:
            rings = curves(plane, label)
            assert len(rings) > 3
            for ring in rings:
                assert np.ptp([term(point) for point in ring]) < 1e-9


def test_the_copies_and_their_residuals(names):
    (w, z, beta), best, steps = scaled_admm(0.1, 0.5, 50), optimum(0.1), range(1, 51)
    primal = [norm(w[k] - z[k]) / max(norm(w[k]), norm(z[k])) for k in steps]
    dual = [0.5 * norm(z[k] - z[k - 1]) / norm(beta[k]) for k in steps]
    with panels(names["residuals"], rho=0.5, k=7) as (plane, ax):
        assert_curve(plane, "w", *w[1:8].T)
        assert_curve(plane, "z", *z[:8].T)
        assert_curve(plane, "optimum", *best)
        assert_curve(ax, "primal", steps, primal)
        assert_curve(ax, "dual", steps, dual)
        assert_curve(ax, "true error", steps, norm(z[1:] - best, axis=1) / norm(best))
        assert cursor_at(ax) == 7
        assert [0.01, 0.01] in [list(line.get_ydata()) for line in ax.lines]
    assert dragged(names["residuals"]) == ["iteration"]


def test_the_residual_figure_passes_both_tests_where_the_stopping_rule_does(names):
    first, figure = names["stop"](X, Y, 0.1, 0.02, 0, 0.01)[0], names["residuals"]
    assert any(f"**iteration = {first}**" in question for _, question, _ in lesson(1).experiments)
    for k in (first - 1, first):
        figure.set(rho=0.02, k=k)
        assert ("fails" in figure.caption) == (k < first)


def test_the_rate_figure(names):
    def measured_factors(rho):
        _, directions = np.linalg.eigh(X.T @ X)
        errors = (scaled_admm(0.2, rho, 1)[1] - optimum(0.2)) @ directions
        return errors[1] / errors[0]

    def measured_rate(rho):
        return max(measured_factors(rho))

    errors, steps = norm(scaled_admm(0.2, 2, 40)[1] - optimum(0.2), axis=1), np.arange(41)
    with panels(names["convergence_rate"], lam=0.2, rho=2, answer="shown") as (ax, tuning):
        assert_curve(ax, "measured", steps[::2], errors[::2])
        assert_curve(ax, "predicted", steps, errors)
        [rates] = curves(tuning, "rate")
        assert_allclose(rates[:, 1], [measured_rate(rho) for rho in rates[:, 0]])
        steep, flat = (curve[:, 1] for curve in curves(tuning, "r(a)"))
        assert_allclose(np.c_[flat, steep], [measured_factors(rho) for rho in rates[:, 0]])
        assert_curve(tuning, "_yours", 2, measured_rate(2))
        assert_curve(tuning, "best ρ", best := np.sqrt(0.2 * A_MIN), measured_rate(best))
        assert curves(tuning, "ρ = λ")[0][0, 0] == 0.2 and cursor_at(tuning) == 2
    assert dragged(names["convergence_rate"]) == ["ρ"]


def test_the_rate_figure_opens_without_its_answer(names):
    with panels(names["convergence_rate"]) as (_, tuning):
        assert not curves(tuning, "best ρ")
        assert all(np.diff(curves(tuning, "rate")[0][:, 1]) > 0)  # no dip is in sight
    assert "best" not in names["convergence_rate"].caption


def test_the_race_against_gradient_descent(names):
    x, wave = names["x"], names["wave"]
    features = x[:, None] ** np.arange(1, 6)
    rows, targets = features - features.mean(axis=0), wave - wave.mean()
    best, hessian = optimum(0.01, rows, targets), 2 / len(x) * rows.T @ rows + 0.01 * np.eye(5)
    shrink = np.eye(5) - hessian / norm(hessian, 2)
    runs = {
        "ADMM": scaled_admm(0.01, 1, 100, rows, targets)[1],
        "gradient descent": [best - np.linalg.matrix_power(shrink, k) @ best for k in range(101)],
    }
    with panels(names["conditioning"], lam=0.01, rho=1, degree=5) as (fit, ax):
        assert_curve(fit, "data", x, wave)
        grid = curves(fit, "optimum")[0][:, 0]
        on_grid = grid[:, None] ** np.arange(1, 6) - features.mean(axis=0)
        assert_curve(fit, "optimum", grid, on_grid @ best + wave.mean())
        for label, iterates in runs.items():
            assert_curve(fit, label, grid, on_grid @ iterates[-1] + wave.mean())
            assert_curve(ax, label, range(101), norm(iterates - best, axis=1) / norm(best))


def test_each_node_starts_from_its_own_rows_and_ends_at_the_optimum(names):
    rows, targets = names["X_all"], names["y_all"]
    best = optimum(0.1, rows, targets)
    with panels(names["consensus"], nodes=3, rho=0.5) as (plane, ax):
        trails, [z] = np.array(curves(plane, "nodes")), curves(plane, "z")
        for trail, X_i, y_i in zip(trails, np.split(rows, 3), np.split(targets, 3), strict=True):
            assert_allclose(trail[0], solve(2 * X_i.T @ X_i + 12 * np.eye(2), 2 * X_i.T @ y_i))
            assert_allclose(trail[-1], best, atol=1e-6)
        assert_curve(plane, "optimum", *best)
        assert_curve(ax, "z", range(61), norm(z - best, axis=1))
        worst = norm(trails - best, axis=2).max(axis=0)
        assert_curve(ax, "worst node", range(61), [norm(best), *worst])
