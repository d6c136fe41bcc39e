# ruff: noqa: E501  (the tables read best with one row per line)
import re
from copy import copy
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pytest
from IPython.utils.capture import capture_output
from lessons import ROOT
from student_answers import (
    HANDOUT_ADMM,
    ISTA,
    ISTA_WITH_LOOPS,
    SCALED_ADMM,
    SORTED_SPLIT,
    SOURCES,
    written,
)

import course_utils as cu
from course_utils import check
from course_utils.checks import EXERCISES, Exercise, once_attempted, stand_in

pytestmark = pytest.mark.filterwarnings("error")

SHRINK = "np.sign(v) * np.maximum(np.abs(v) - a, 0)"
START = "beta_init.copy()"
LOSS = "np.sum((X @ beta - t) ** 2) + lbda * np.sum(np.abs(beta))"
UPDATE = "beta = shrink(beta - eta * grad, lbda * eta)"
VOTE = "classes[np.argmax(counts)]"
GUARD = "left.all() or not left.any()"
COST = "error(t[left]) + error(t[~left])"
BY_DEVIATION = ("np.sum((t - np.mean(t)) ** 2)", "len(t) * np.std(t)")
LAST_OF_TIES = ("cost < lowest", "cost <= lowest + 1e-12")
LEVELS = "levels=[0.5, 1.5, 2.5, 3.5, 4.5], colors=COLOURS[:4], "
HANDOUT_CONSTANT = ("2*X.T", "X.T", "n*", "2*")
OLD_W, SIGN = ("ro*w)", "ro*old)"), ("ro*np.eye", "ro*-np.eye")

# The exercise, and the changes to its answer in student_answers as (old, new) pairs.
RIGHT = [
    *((name,) for name in SOURCES),
    ("soft_threshold", SHRINK, "[np.copysign(max(abs(x) - a, 0), x) for x in v]"),
    ("soft_threshold", SHRINK, "np.where(v > a, v - a, np.where(v < -a, v + a, 0)).reshape(1, -1)"),
    ("soft_threshold", SHRINK, "(v - a) * (v >= a) + (v + a) * (v <= -a)"),
    ("ISTA", ISTA, ISTA_WITH_LOOPS),
    ("ISTA", "beta, losses", "beta"),
    ("ISTA", "beta, losses", "[beta, np.array(losses)]"),
    ("ISTA", "return beta, losses", "import pandas as pd; return pd.Series(beta), pd.Series(losses)"),
    ("ISTA", "losses = []", f"losses = [{LOSS}]"),
    ("ISTA", f"        losses.append({LOSS})\n", "", "grad = 2", f"losses.append({LOSS}); grad = 2"),
    ("ISTA", START, "beta_init.reshape(D, 1)"),
    ("ISTA", START, "beta_init[:, 0]", "t.mean()", "t.mean(); t[0].is_integer()"),
    ("ISTA", "N, D = X.shape", "import sys; print('working', file=sys.stderr); np.log(0)"),
    ("ISTA", "2 * X.T @ (X @ beta - t)", "-2 * np.einsum('ij,i->j', X, t - X.dot(beta))"),
    ("FISTA", "beta, loss", "beta.T"),
    ("FISTA", "2 * np.linalg.eigvalsh(X.T @ X).max()", "__import__('course_utils').lipschitz(X)"),
    ("FISTA", "shrink(y - 2 * eta * X.T @ (X @ y - t), lbda * eta)", "__import__('course_utils').ista(X, t, lbda, 1, eta, y).coef"),
    ("FISTA_restart", "np.vdot(y - beta, beta - old) > 0", "(beta - y).T @ (beta - old) < 0"),
    ("ista_curve", START, "beta_init.reshape(D, 1)", "np.polyval([*beta[::-1], intercept], grid)", "np.vander(grid, degree + 1, True)[:, 1:] @ beta + intercept"),
    ("plot_losses", 'label="fista"', 'label="accelerated"', 'label="ista"', 'label="plain"'),
    ("plot_losses", "losses = []", f"losses = [{LOSS}]", "range(1, len(slow) + 1), ", ""),
    ("plot_losses", "ax.plot", "ax.loglog", "ax.legend()", "ax.axhline(fast.min(), label='best')"),
    ("ADMM", "(d, 1)", "d", "np.linalg.inv(", "np.linalg.solve(", ")) @ (", "), "),
    ("ADMM", "n, d = X.shape", "n, d = X.shape; X = X.copy(); y = y.reshape(n, 1)"),
    ("ADMM", SOURCES["ADMM"], HANDOUT_ADMM),
    ("ADMM", SOURCES["ADMM"], SCALED_ADMM),
    ("ADMM_lasso", "np.sign(v := w + beta/ro) * np.maximum(abs(v) - lamb/ro, 0)", "__import__('course_utils').soft_threshold(w + beta/ro, lamb/ro)"),
    ("best_split", *LAST_OF_TIES),
    ("best_split", SOURCES["best_split"], SORTED_SPLIT),
    ("best_split", "(j, s), cost", "np.array([j, s]), cost"),
    ("best_split", COST, "-t[left].sum() ** 2 / left.sum() - t[~left].sum() ** 2 / (~left).sum()"),
    ("best_split", COST, "np.mean(left) * np.var(t[left]) + np.mean(~left) * np.var(t[~left])"),
    ("tree", *LAST_OF_TIES),
    ("tree", VOTE, "classes[::-1][np.argmax(counts[::-1])]"),
    ("tree", "range(X.shape[1])", "np.random.default_rng(len(t)).permutation(X.shape[1])"),
    ("tree", "[classify(root, x) for x in X_new]", "np.array([[classify(root, x)] for x in X_new], float)"),
    ("tree", VOTE, "np.bincount(t).argmax()"),
    ("tree", "counts.max() / len(t) >= purity", "counts.max() >= purity * len(t)"),
    ("fill_regions", LEVELS, ""),
    ("fill_regions", "right, 60", "right, 20", "top, 40", "top, 20"),
    ("fill_regions", "ax.contourf(xx, yy, Z, " + LEVELS, "ax.pcolormesh(xx, yy, Z, "),
    ("fill_regions", "alpha=0.3)", "alpha=0.3); ax.contour(xx, yy, Z, colors='k', alpha=0.5)"),
    ("fill_regions", "ax.contourf(xx, yy, Z, " + LEVELS + "alpha=0.3", "for k in (1, 2, 3, 4): ax.contourf(xx, yy, Z >= k, [0.5, 2], colors=COLOURS[k - 1]"),
    ("fill_regions", LEVELS + "alpha=0.3", "cmap='coolwarm'"),
    ("fill_regions", "np.linspace(left, right, 60)", "np.arange(left, right, 0.01)"),
    ("fill_regions", "alpha=0.3)", "alpha=0.3); ax.set_title('Regions'); ax.grid(); ax.legend(['a'])"),
    ("fill_regions", "predict(np.column_stack([xx.ravel(), yy.ravel()]))", "predict(list(zip(xx.flat, yy.flat)))"),
    ("bagging", "Counter(column).most_common(1)[0][0]", "np.bincount(column).argmax()"),
    ("bagging", "tree(X[rows], t[rows], X_new)", "tree(X[rows], t[rows], X_new=X_new, purity=1)"),
]  # fmt: skip

# The exercise, the steps that the verdict must name, a pattern for its words, and the slip.
WRONG = [
    ("soft_threshold", "formula", "np.max stands for np.maximum", "np.maximum", "np.max"),
    ("soft_threshold", "formula", r"toward zero.*v = \[-1.5\]", SHRINK, "np.maximum(np.sign(v) * (abs(v) - a), 0)"),
    ("soft_threshold", "formula", "affect one another", SHRINK, "v * max(0, 1 - a / np.linalg.norm(v))"),
    ("soft_threshold", "formula", "toward zero", SHRINK, "np.where(abs(v) > a, v, 0)"),
    ("soft_threshold", "formula", "become zero", SHRINK, "np.sign(v) * (abs(v) - a)"),
    ("soft_threshold", "", "real numbers", SHRINK, f"({SHRINK}).astype(str)"),
    ("soft_threshold", "", "too large", SHRINK, "[10**400] * len(v)"),
    ("soft_threshold", "", "too large", SHRINK, "10**5000"),
    ("soft_threshold", "", r"got \[\[\[\[…", SHRINK, "(own := []).append(own) or own"),
    ("ISTA", "threshold", "λ = 0 in place of this λ", SHRINK, "np.where(abs(v) > a, v, 0)"),
    ("ISTA", "start, gradient step, threshold", "should stay", "np.sign(v) * ", ""),
    ("ISTA", "threshold", "λ in place of λη", "lbda * eta", "lbda"),
    ("ISTA", "losses, centring, return value", r"losses\[0\]", " + lbda * np.sum(np.abs(beta))", ""),
    ("ISTA", "losses, centring, return value", "β is right", "np.sum(np.abs(beta))", "np.sum(beta)"),
    ("ISTA", "losses, centring, return value", "β is right", LOSS, f"({LOSS}) / N"),
    ("ISTA", "losses, centring, return value", "β is right", "t - t.mean()", "t - t.mean() + 1"),
    ("ISTA", "losses, centring, return value", "β is right", "return beta, losses", "return beta, losses[::-1]"),
    ("ISTA", "losses, loop, return value", "β is right", "return beta, losses", "return beta, []"),
    ("ISTA", "", "does not move", "beta - eta * grad", "beta"),
    ("ISTA", "start, gradient step, threshold", "the start", START, "abs(beta_init)"),
    ("ISTA", "gradient step, centring", "gradient step", "2 * X.T", "X.T"),
    ("ISTA", "gradient step, centring", "gradient step", "2 * X.T @ (X @ beta - t)", "X.T @ (X @ beta - t) / (2 * N)"),
    ("ISTA", "gradient step, centring", "the centring", "t - t.mean()", "t.mean() - t"),
    ("ISTA", "gradient step, centring", "gradient step", "lbda * eta", "lbda", "2 * X.T", "X.T"),
    ("ISTA", "centring, gradient step", "centring", "X - X.mean(axis=0)", "X", "t - t.mean()", "t"),
    ("ISTA", "centring, gradient step", "centring", "X.mean(axis=0)", "X.mean()"),
    ("ISTA", "start, gradient step, threshold", "stay at beta_init", START, "np.zeros(D)"),
    ("ISTA", "loop, return value", "what max_iter = 3 should", "range(max_iter)", "range(1, max_iter)"),
    ("ISTA", "loop, return value", "too many updates", "range(max_iter)", "range(max_iter + 1)"),
    ("ISTA", "loop, return value", "stops early", "range(max_iter)", "range(min(max_iter, 500))"),
    ("ISTA", "loop, return value", "stops early", UPDATE, f"old, {UPDATE.replace('= ', '= beta, ')}\n        if np.abs(beta - old).max() < 1e-6: break"),
    ("ISTA", "loop, return value, gradient step, threshold", "stops early", UPDATE, f"old, {UPDATE.replace('= ', '= beta, ')}\n        if np.abs(beta - old).max() < 1e-4: break", "beta, losses", "beta"),
    ("ISTA", "", r"order must be \(beta, losses\)", "return beta, losses", "return losses, beta"),
    ("ISTA", "", r"yet.\nIt raised ValueError[^\n]*\nSee line 7[^\n]*axis=1\)\nThe input", "axis=0", "axis=1"),
    ("ISTA", "", r"yet.\nIt raised ValueError[^\n]*\nSee line 12[^\n]*\nThe input", "X.T @", "X @"),
    ("ISTA", "", "Expected length 2 for β, but got length 3", "beta, losses", "np.zeros((N, 1))"),
    ("ISTA", "", "broadcasts", START, "beta_init.reshape(-1, 1)", "t - t.mean()", "t.ravel() - t.mean()"),
    ("ISTA", "", "has no max_iter", ", max_iter=1000", "", "max_iter", "1000"),
    ("ISTA", "", "NameError.*\nSee line 12, in answer:  grad = 2", "X.T @", "Z.T @"),
    ("ISTA", "", "SystemExit", "N, D = X.shape", "raise SystemExit"),
    ("ISTA", "", "but got None", "return beta, losses", "pass"),
    ("ISTA", "", "NaN.*\nSee line 3, in shrink", "np.sign(v)", "np.sqrt(v)"),
    ("ISTA", "", r"must be \(beta_init, X, t, lbda, eta, max_iter=1000\)", "beta_init, X, t,", "X, t, beta_init,"),
    ("ISTA", "", "caller's X.*\nSee line 7.*X -= ", "X = X - ", "X -= "),
    ("ISTA", "", "RecursionError.*\nSee line 6", "N, D = X.shape", "answer(beta_init, X, t, lbda, eta)"),
    ("ISTA", "", "different results", START, "np.random.default_rng().normal(size=D)"),
    ("ISTA", "", "ISTA: not attempted yet", "N, D = X.shape", "raise NotImplementedError"),
    ("ISTA", "", "calls shrink, which is not attempted", f"return {SHRINK}", "raise NotImplementedError"),
    ("FISTA", "return value", "returns y", "return beta", "return y"),
    ("FISTA", "return value", "returns y", "return beta", "return y", "X @ beta - t", "X @ y - t"),
    ("FISTA", "losses, centring, return value", "β is right", "X @ beta - t", "X @ y - t"),
    ("FISTA", "momentum, gradient step", "Update 2.*eta1 = 2.5", "beta0, beta0, eta1", "beta0, beta0, 1"),
    ("FISTA", "momentum, gradient step", "the momentum", "(m - 1) / m_new", "(m_new - 1) / ((1 + np.sqrt(1 + 4 * m_new**2)) / 2)"),
    ("FISTA", "momentum, gradient step", "the momentum", "(beta - old)", "(beta - y)"),
    ("FISTA", "momentum, gradient step", "Update 3 goes wrong", "old, m = beta, m_new", "old = beta"),
    ("FISTA", "momentum, gradient step", "the momentum", "beta0, beta0, eta1", "beta0, beta0, 0"),
    ("FISTA", "momentum, gradient step", "Update 3 goes wrong", "X @ y - t", "X @ old - t"),
    ("FISTA", "step size", "steps by eta1", "if eta is None:", "eta, eta1 = eta1, 1\n    if False:"),
    ("FISTA", "step size", "right when eta is given", "1 / (2 * np.linalg.eigvalsh(X.T @ X).max())", "eta1"),
    ("FISTA", "step size", "right when eta is given", "(2 * np.linalg", "(np.linalg"),
    ("FISTA", "step size", "ignores eta", "if eta is None:", "if True:"),
    ("FISTA", "", "has no max_iter.*eta1 is not the step", ", eta=None, max_iter=1000", ""),
    ("FISTA_restart", "restart, momentum, gradient step", "the restart", ": m = 1", ": pass"),
    ("FISTA_restart", "restart, momentum, gradient step", "Update 2 goes wrong", "shrink(y -", "shrink(beta0 -"),
    ("FISTA_restart", "restart, momentum, gradient step", "the restart", "> 0", "< 0"),
    ("ista_curve", "prediction", "intercept", "t.mean() - means @ beta", "0"),
    ("ista_curve", "prediction", "intercept", " - means @ beta", ""),
    ("ista_curve", "features, fit, prediction", "not its shape", "    intercept =", "    beta = -beta\n    intercept ="),
    ("ista_curve", "features, fit, prediction", "a parabola", "range(1, degree + 1)", "range(degree)", "np.polyval([*beta[::-1], intercept], grid)", "np.vander(grid, degree, True) @ beta + intercept"),
    ("ista_curve", "fit, prediction", "when t is negated", "X, t, lbda, eta)", "X, x, lbda, eta)"),
    ("ista_curve", "fit, features", "with λ = 0", "X, t, lbda, eta)", "X, t, lbda**2, eta)"),
    ("ista_curve", "", "step safe", "X, t, lbda, eta)", "X, t, lbda, 9.0)"),
    ("ISTA", "threshold", "same β with λ = 0", "lbda * eta", "eta * grad"),
    ("FISTA", "gradient step, step size", "tiny step", "    y, old, m =", "    eta = 0.1\n    y, old, m ="),
    ("ADMM", "w-step, z-step, loop", "z is zero", "z = (beta + ro*w)", "w = (beta + ro*w)"),
    ("ista_curve", "fit", "its start, step", "X - means, c", "X, c"),
    ("fista_curve", "", "in ISTA.*\nCalled from line .*, in answer", "FISTA(X, t, 1, np.zeros(degree), lbda)", "ISTA(np.zeros(degree + 1), X, t, lbda, eta)"),
    ("fista_curve", "fit", "the right solver", "FISTA(X, t, 1, np.zeros(degree), lbda)", "ISTA(np.zeros(degree), X, t, lbda, eta)"),
    ("plot_losses", "plot", "Count the updates from 1", "range(1, len(slow) + 1), ", ""),
    ("plot_losses", "runs, plot", "its own label", '"fista"', '"ISTA"', '"ista"', '"FISTA"'),
    ("plot_losses", "return value", "ISTA's last loss", "slow[-1]", "slow[0]"),
    ("plot_losses", "", "a label", ', label="ista"', ""),
    ("plot_losses", "", "found 0", "ax.plot", "__import__('matplotlib.pyplot').pyplot.plot"),
    ("ADMM", "", r"three vectors, \(w, z, beta\)", "return w, z, beta", "return w"),
    ("ADMM", "w-step, start", "update 1.*is w", "2*X.T@y", "X.T@y"),
    ("ADMM", "w-step, loop", "update 2.*is w", "n*beta", "beta"),
    ("ADMM", "w-step, start", "update 1.*is w", "n*ro*np.eye", "ro*np.eye"),
    ("ADMM", "loop, return value, w-step", "update 2.*is w. It behaves as if it stops early", "    return", "        return"),
    ("ADMM", "return value, w-step", "update 1.*is w.*the order", "return w, z", "return z, w"),
    ("ADMM", "return value, beta-step", "has a right vector", "z, beta\n", "z, beta / ro\n"),
    ("ADMM", "w-step, z-step, beta-step", "update 2.*inside the loop", "        beta = beta +", "    beta = beta +"),
    ("ADMM", "return value, z-step", r"shape \(2,\) for z", "return w, z", "return w, z[0]"),
    ("ADMM", "w-step, loop", "update 2.*is w", "        w = np", "        if k == 0: w = np"),
    ("ADMM", "w-step, start", "the start", "np.zeros", "np.ones"),
    ("ADMM", "z-step", "update 1.*is z", "(lamb + ro)", "(2*lamb + ro)"),
    ("ADMM", "beta-step", "update 1.*is beta", "ro*(w - z)", "w - z"),
    ("ADMM", "w-step", "−nρI", *SIGN),
    ("ADMM", "z-step", "old w", *OLD_W),
    ("ADMM", "w-step", "constant 2", *HANDOUT_CONSTANT),
    ("ADMM", "w-step", "constant 2", "n*beta", "4*beta"),
    ("ADMM", "w-step, z-step", "−nρI[^•]*•[^•]*old w[^•]*$", *SIGN, *OLD_W),
    ("ADMM", "w-step, z-step", "−nρI.*old w.*constant 2", *HANDOUT_CONSTANT, *OLD_W, *SIGN),
    ("ADMM", "loop", "niter − 1 updates", "range(niter)", "range(1, niter)"),
    ("ADMM", "loop", "niter − 1 updates", "range(niter)", "range(1, niter)", "return w,", "return w + 0 * k,"),
    ("ADMM", "", "histories", SOURCES["ADMM"], HANDOUT_ADMM, "[:, -1]", ""),
    ("ADMM", "", "broadcasts", "2*X.T@y", "(2*X.T@y).flatten()"),
    ("ADMM_lasso", "z-step", "update 1.*is z", "lamb/ro", "lamb"),
    ("best_split", "search, return value", r"\nIt returned None, though a split exists", "    return best\n", ""),
    ("best_split", "search, return value", r"\nIt returned None, though a split exists", "np.inf", "0"),
    ("best_split", "search, return value", "None, though a split exists", "np.inf", "error(t)"),
    ("best_split", "cost", "The cost is wrong", COST, "np.sum((t - t[left].mean()) ** 2)"),
    ("best_split", "cost", "The cost is wrong", COST, "error(t[left])"),
    ("best_split", "cost", r"cost is wrong.*\(0, 1\).*t = \[1, 2, 4, 2\]", *BY_DEVIATION),
    ("best_split", "cost", "The cost is wrong", "error(t[~left])", "np.sum((t[~left] - 1.1 * t[~left].mean()) ** 2)"),
    ("best_split", "cost", "The cost is wrong", "np.sum((t", "np.mean((t"),
    ("best_split", "search, cost", "keep the cheapest", "np.inf", "-np.inf", "cost < lowest", "cost > lowest"),
    ("best_split", "search, cost", "keep the cheapest", "best, lowest = (j, s), cost", "best = j, s"),
    ("best_split", "search, cost", "try every split", "in values:", "in values[::2]:"),
    ("best_split", "search", "not one of the training values", "in values:", "in (values[1:] + values[:-1]) / 2:"),
    ("best_split", "search", "right side is empty", "<= s", "< s"),
    ("best_split", "", "No split exists.*UnboundLocalError", "best, lowest = None, np.inf", "lowest = np.inf"),
    ("tree", "stopping rule", "It stops too soon", "counts.max() / len(t)", "counts.max()"),
    ("tree", "split", "the first split is wrong", *BY_DEVIATION),
    ("tree", "split", "the first split is wrong", "np.sum((t", "np.mean((t"),
    ("tree", "stopping rule, two sides, split", r"first point that differs is X_new\[\d+\] = [^\n]{,60}\n", "side], purity", "side], 1"),
    ("tree", "two sides, return value", "keep their order", "for x in X_new]", "for x in X_new[::-1]]"),
    ("tree", "stopping rule, vote", "pure enough", ">= purity", "> purity"),
    ("tree", "split", "X_new", "cost = error(t[left]) + error(t[~left])", f"cost = round({COST})"),
    ("tree", "vote, return value", "vote", VOTE, "round(np.mean(t))"),
    ("tree", "vote, return value", "vote", VOTE, "np.sort(t)[len(t) // 2]"),
    ("tree", "stopping rule, split, two sides", "training point wrong", "<= node", "< node"),
    ("tree", "two sides, split", "border at s", "in values:", "in (values[1:] + values[:-1]) / 2:"),
    ("tree", "stopping rule, split, two sides", "training point wrong", "np.inf", "error(t)"),
    ("tree", "stopping rule, split, two sides", "training point wrong", ">= purity", ">= min(purity, 0.99)"),
    ("tree", "", "No split exists.*RecursionError.*in build", GUARD, "False"),
    ("tree", "", "No split exists.*TypeError", "cut is None", "False"),
    ("fill_regions", "grid", "left blank", "left, right, 60", "left, (left + right) / 2, 60"),
    ("fill_regions", "grid", "do not cover", "left, right, 60", "0, 1, 100", "bottom, top, 40", "0, 1, 100"),
    ("fill_regions", "filling", "left blank", "contourf(xx,", "contourf(abs(xx),"),
    ("fill_regions", "filling", "class 3 has the colour of class 4", "COLOURS[:4]", "COLOURS[1:5]"),
    ("fill_regions", "filling", "reshape", "reshape(xx.shape)", "reshape(xx.shape[::-1]).T"),
    ("fill_regions", "filling", "grid covers", "contourf(xx,", "contourf(1.1 * xx,"),
    ("fill_regions", "filling", "more than once", "ax.contourf(xx, yy, Z, " + LEVELS, "for k in (1, 2, 3, 4): ax.contourf(xx, yy, Z >= k, [0.5, 1.5], colors=COLOURS[k - 1], "),
    ("fill_regions", "", "one row per point", "np.column_stack", "np.array"),
    ("bagging", "vote", "the vote", "Counter(column).most_common(1)[0][0]", "round(np.mean(column))"),
    ("bagging", "trees", "own rows", "X[rows], t[rows]", "X, t"),
    ("bagging", "trees", "own rows", "X[rows], t[rows]", "X[rows[::-1]], t[rows]"),
    ("bagging", "trees", "default purity", "t[rows], X_new", "t[rows], X_new, 0.8"),
]  # fmt: skip


@pytest.mark.parametrize("row", RIGHT, ids=lambda row: row[0])
def test_a_right_answer_passes_quietly(row, capsys):
    exercise, *edits = row
    verdict = check(exercise, written(SOURCES[exercise], *edits))
    assert verdict.passed, verdict.message
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("row", WRONG, ids=lambda row: f"{row[0]}: {row[2]!a}")
def test_a_wrong_answer_gets_a_short_and_true_verdict(row):
    exercise, steps, words, *edits = row
    verdict = check(exercise, written(SOURCES[exercise], *edits))
    assert not verdict.passed
    assert re.search(words, verdict.message, re.S), verdict.message
    assert ", ".join(verdict.steps) == steps, verdict.message
    assert len(verdict.message) < 750, verdict.message


def test_every_exercise_has_answers_in_these_tables():
    assert {row[0] for row in WRONG} == set(SOURCES) == set(EXERCISES)


@pytest.mark.parametrize(
    "row", [row for row in WRONG[::9] if "random" not in row[-1]], ids=lambda row: row[0]
)
def test_the_order_of_our_lists_does_not_matter(row):
    name, _, _, *edits = row
    exercise, answer = EXERCISES[name], written(SOURCES[name], *edits)
    backwards = copy(exercise)
    backwards.__init__(name, exercise.model, exercise.cases[::-1])
    assert check(backwards, answer) == check(exercise, answer)


def test_a_pass_says_what_later_questions_need():
    columns = written(ISTA, START, "beta_init.reshape(D, 1)")
    assert "t in column form" in check("ISTA", columns).message
    assert "needs losses" in check("ISTA", partial(written(ISTA_WITH_LOOPS), max_iter=5)).message


def test_plots_inside_an_answer_are_not_shown():
    plotting = (
        "import IPython.display as d, matplotlib.pyplot as plt; plt.plot(t); d.display(plt.gcf())"
    )
    with capture_output() as shown:
        assert check("ISTA", written(ISTA, "N, D = X.shape", plotting)).passed
    assert not shown.outputs and not shown.stdout and not plt.get_fignums()


def by_our_ista(beta_init, X, t, lbda, eta, max_iter):
    run = cu.ista(X, t, lbda, max_iter, eta, beta_init)
    return run.coef, run.loss


def by_our_admm(X, y, lamb, ro, niter):
    run = cu.ridge_admm(X, y, lamb, ro, niter)
    return run.w[-1], run.z[-1], run.beta[-1]


def by_our_fista(X, t, eta1, beta0, lbda, eta, max_iter):
    return cu.fista(X, t, lbda, max_iter, eta, beta0).coef


def by_our_fit(x, t, degree, lbda, grid):
    return cu.ista(cu.powers(x, degree), t, lbda, 1000).predict(cu.powers(grid, degree))


def by_our_tree(X, t, X_new, purity):
    return cu.grow_tree(X, t, purity=purity, criterion="codes").predict(X_new)


def by_our_stump(X, t):
    root = cu.grow_tree(X, t, max_depth=1, criterion="codes")
    return root.left and (root.feature, root.threshold)


@pytest.mark.parametrize(
    ("exercise", "function"),
    [
        ("soft_threshold", cu.soft_threshold),
        ("ISTA", by_our_ista),
        ("FISTA", by_our_fista),
        ("ADMM", by_our_admm),
        ("ista_curve", by_our_fit),
        ("best_split", by_our_stump),
        ("tree", by_our_tree),
        *(
            (name, stand_in(name))
            for name in ("soft_threshold", "ISTA", "FISTA", "best_split", "tree")
        ),
    ],
)
def test_our_own_solver_does_not_pass(exercise, function):
    verdict = check(exercise, function)
    assert not verdict.passed and "it calls our own" in verdict.message


def test_an_interrupt_gets_through_with_the_line_that_was_running():
    with pytest.raises(KeyboardInterrupt, match="stopped before it finished.*\nSee line 6"):
        check("ISTA", written(ISTA, "N, D = X.shape", "raise KeyboardInterrupt"))


def test_a_figure_waits_for_code_that_its_still_part_needs():
    @cu.live(a=cu.slider("a", 0, 1, 0.5))
    @once_attempted
    def figure(ax):
        raise NotImplementedError

    assert "needs your code" in figure.caption


def test_the_documented_check_of_ones_own_works():
    page = (ROOT / "docs/marking.md").read_text("utf-8").split("## A check of your own")[1]
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), names := {})
    assert check(names["RMSE"], names["rmse"]).passed
    verdict = check(names["RMSE"], lambda t, predicted: np.mean((t - predicted) ** 2))
    assert not verdict.passed and verdict.message in page


def test_misuse_and_markup():
    assert "function itself" in check("ISTA", np.zeros(3)).message
    assert "&lt;b&gt;" in check("soft_threshold", lambda v, a: "<b>")._repr_html_()
    with pytest.raises(ValueError, match="'ISTA', 'FISTA'"):
        check("ista", print)
    with pytest.raises(ValueError, match="'best_split'"):
        stand_in("ADMM")
    with pytest.raises(ValueError, match="no cases"):
        Exercise("mean", np.mean, [])
    with pytest.raises(ValueError, match="no value for v"):
        check(Exercise("double", lambda v: 2 * v, [{"x": 1.0}]), lambda v: v + v)
