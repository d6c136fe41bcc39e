"""Tell whether an answer is right by many random inputs, using nothing from the checks."""

import inspect
import warnings
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from mutants import define

from course_utils.figures import COLOURS

Rng = np.random.Generator


def same(a: object, b: object) -> bool:
    a, b = np.squeeze(np.array(a, dtype=float)), np.squeeze(b)
    return a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=1e-9)


def regression(rng: Rng) -> tuple[np.ndarray, np.ndarray]:
    X = rng.normal(0.5, 1, (rng.integers(3, 15), rng.integers(1, 7)))
    X = X + rng.choice([0, 2]) * X[:, :1]  # correlated columns make FISTA restart
    t = X @ rng.normal(size=X.shape[1]) + rng.normal(1, 1, len(X))
    return X * rng.choice([1, 1, -1, 0.05, 20]), t * rng.choice([1, 1, 0.05, 20])


def points(rng: Rng) -> tuple[np.ndarray, np.ndarray]:
    X = rng.integers(-3, rng.integers(-2, 9), (rng.integers(1, 25), rng.integers(1, 4))) * 0.37
    X = X * rng.choice([1, 1, 0.01], X.shape[1])
    return X, rng.choice([1, 2, 3, 0, 8][: rng.integers(1, 6)], len(X))


def unchanged_call(function: Callable, *arguments: object) -> object:
    copies = deepcopy(arguments)
    result = function(*copies)
    assert all(np.array_equal(a, b) for a, b in zip(arguments, copies, strict=True))
    return result


def admm(function: Callable, model: Callable, rng: Rng) -> bool:
    arguments = *regression(rng), *rng.lognormal(-0.5, 1, 2), int(rng.integers(1, 30))
    return same(unchanged_call(function, *arguments), model(*arguments))


def threshold(function: Callable, model: Callable, rng: Rng) -> bool:
    v, a = rng.integers(-45, 45, rng.integers(1, 9)) / 20, rng.integers(0, 9) / 4
    scale = rng.lognormal(0, 3)
    return same(unchanged_call(function, v * scale, a * scale), model(v * scale, a * scale))


def is_history(losses: object, after_each: list[float], at_start: float) -> bool:
    full = [at_start, *after_each]
    return any(same(losses, history) for history in (full, full[1:], full[:-1]))


def proximal(function: Callable, model: Callable, rng: Rng) -> bool:
    (X, t), lbda, count = regression(rng), rng.lognormal(-1, 2), int(rng.integers(1, 80))
    start, eta = rng.normal(size=X.shape[1]), rng.uniform(0.1, 0.5) / np.linalg.norm(X, 2) ** 2
    arguments = (start, X, t, lbda, eta, count)
    if model.__name__ != "ISTA":
        arguments = (X, t, rng.choice([1, 4 / 3, 4]), start, lbda, rng.choice([eta, None]), count)
    result, (right, history) = unchanged_call(function, *arguments), model(*arguments)
    beta, losses = result if isinstance(result, tuple) else (result, history)  # β alone is allowed
    at_start = len(t) * np.var(X @ start - t) + lbda * np.abs(start).sum()
    return same(beta, right) and is_history(losses, history, at_start)


def curve(function: Callable, model: Callable, rng: Rng) -> bool:
    x, t, grid = rng.uniform(-1.2, 1.2, 12), rng.normal(1, 1, 12), rng.uniform(-1.5, 1.5, 7)
    arguments = x, t, int(rng.integers(1, 11)), rng.lognormal(-4, 2), grid
    return same(unchanged_call(function, *arguments), model(*arguments))


def loss_plot(function: Callable, model: Callable, rng: Rng) -> bool:
    arguments = *regression(rng), rng.lognormal(-1, 1), int(rng.integers(4, 40))
    theirs, ours = Figure().subplots(2)
    if not same(function(theirs, *arguments), model(ours, *arguments)):
        return False
    curves = [
        {"FISTA" in line.get_label().upper(): line.get_xydata() for line in labelled}
        for labelled, _ in (ax.get_legend_handles_labels() for ax in (theirs, ours))
    ]
    return len(theirs.lines) == 2 and all(same(curves[0][k], curves[1][k]) for k in curves[1])


def best_splits(X: np.ndarray, t: np.ndarray) -> list[tuple[int, float]]:
    def error(side: list[float]) -> float:
        return sum(v * v for v in side) - sum(side) ** 2 / len(side)

    costs = {
        (j, s): error(t[X[:, j] <= s].tolist()) + error(t[X[:, j] > s].tolist())
        for j in range(X.shape[1])
        for s in set(X[:, j]) - {X[:, j].max()}
    }
    return [split for split in costs if costs[split] < min(costs.values()) + 1e-9]


def split(function: Callable, model: Callable, rng: Rng) -> bool:
    X, t = points(rng)
    result = unchanged_call(function, X, t)
    return (result if result is None else tuple(result)) in (best_splits(X, t) or [None])


def winners(votes: np.ndarray) -> set[int]:
    counts = Counter(votes.tolist())
    return {vote for vote in counts if counts[vote] == max(counts.values())}


def tree(function: Callable, model: Callable, rng: Rng) -> bool:
    (X, t), purity = points(rng), rng.choice([1, 1, 0.5, 0.6, 0.75, 0.9])
    X_new = np.vstack([X, rng.uniform(-1.5, 3, (30, X.shape[1]))])
    X_new = X_new[rng.choice([0, 0, -2]) :]  # with so few, some regions get none

    def could_give(X: np.ndarray, t: np.ndarray, X_new: np.ndarray, given: np.ndarray) -> bool:
        is_pure = max(Counter(t.tolist()).values()) / len(t) >= purity
        if is_pure or not len(given) or not (splits := best_splits(X, t)):
            return len(set(given)) <= 1 and set(given) <= winners(t)
        return any(
            all(
                could_give(X[old], t[old], X_new[new], given[new])
                for old, new in [(X[:, j] <= s, X_new[:, j] <= s), (X[:, j] > s, X_new[:, j] > s)]
            )
            for j, s in splits
        )

    predicted = np.reshape(unchanged_call(function, X, t, X_new, purity), len(X_new))
    return could_give(X, t, X_new, predicted)


def bagging(function: Callable, model: Callable, rng: Rng) -> bool:
    (X, t), grow = points(rng), define("tree")
    X_new = rng.uniform(-1.5, 3, (12, X.shape[1]))
    samples = rng.integers(len(X), size=(rng.integers(1, 8), len(X)))
    ballots = np.array([grow(X[rows], t[rows], X_new) for rows in samples])
    predicted = np.reshape(function(grow, X, t, X_new, samples), len(X_new))
    return all(vote in winners(votes) for vote, votes in zip(predicted, ballots.T, strict=True))


def regions(function: Callable, model: Callable, rng: Rng) -> bool:
    """Read the filled shapes themselves, where the check looks at pixels."""
    low, size, corner = rng.uniform(-1, 1, 2), rng.uniform(0.5, 2, 2), rng.uniform(0.3, 0.7, 2)
    ax = Figure().add_subplot(xlim=(low[0], low[0] + size[0]), ylim=(low[1], low[1] + size[1]))
    classes = rng.permutation(4) + 1

    def predict(points: np.ndarray) -> np.ndarray:
        return classes[((points - low) / size > corner) @ [1, 2]]

    function(ax, predict)
    places = rng.uniform(0.03, 0.97, (300, 2))
    probes = low + size * places[np.abs(places - corner).min(axis=1) > 0.04]
    shapes = [
        p for c in ax.collections for p in zip(c.get_paths(), c.get_facecolor(), strict=False)
    ]
    paint: dict[int, set] = {}
    for probe, k in zip(probes, predict(probes), strict=True):
        layers = [tuple(c[:3]) for path, c in shapes if c[3] > 0.04 and path.contains_point(probe)]
        others = {to_rgb(COLOURS[other - 1]) for other in classes if other != k}
        if not layers or others & set(layers):
            return False
        paint.setdefault(k, set()).add(tuple(layers))
    return sum(map(len, paint.values())) == len(set.union(*paint.values())) == len(paint)


# For each exercise, one random comparison, and how many of them a right answer must pass.
COMPARISONS = {
    "ADMM": (admm, 300),
    "ADMM_lasso": (admm, 300),
    "soft_threshold": (threshold, 1000),
    "ISTA": (proximal, 300),
    "FISTA": (proximal, 300),
    "FISTA_restart": (proximal, 300),
    "ista_curve": (curve, 30),
    "fista_curve": (curve, 30),
    "plot_losses": (loss_plot, 30),
    "best_split": (split, 1000),
    "tree": (tree, 300),
    "fill_regions": (regions, 15),
    "bagging": (bagging, 50),
}


def with_columns(function: Callable, model: Callable, vectors: set[str]) -> Callable:
    """An answer is also right if it needs these vectors as columns."""
    names = inspect.signature(model).parameters

    def called(*arguments: object) -> object:
        pairs = zip(names, arguments, strict=True)
        return function(*(np.reshape(a, (-1, 1)) if name in vectors else a for name, a in pairs))

    return called


def is_right(exercise: str, function: Callable, effort: float = 1) -> bool:
    (agrees, count), model = COMPARISONS[exercise], define(exercise)
    data, starts = {"y", "t", "v"}, {"beta_init", "beta0"}
    for vectors in set(), data | starts, starts, data:
        candidate, rng = with_columns(function, model, vectors), np.random.default_rng(0)
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            if all(agrees(candidate, model, rng) for _ in range(round(count * effort))):
                return True
    return False
