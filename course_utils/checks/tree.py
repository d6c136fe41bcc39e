"""Worksheet 3: the best split, the tree, its regions and bagging. Ties may go either way."""

from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.transforms import BboxTransformFrom

from ..algorithms.tree import grow_tree
from ..figures.style import COLOURS
from .calling import Trial
from .exercise import Answer, Case, Exercise, Experiment, Outcome
from .results import Array, read_vector, show

Split = tuple[int, float]


def _costs(X: Array, t: Array) -> dict[Split, float]:
    return {
        (j, float(s)): sum(len(side) * side.var() for side in (t[x <= s], t[x > s]))
        for j, x in enumerate(X.T)
        for s in np.unique(x)[:-1]
    }


def _cheapest(costs: dict[Split, float]) -> list[Split]:
    least = min(costs.values(), default=0)
    return [split for split, cost in costs.items() if cost <= least + 1e-9 * (1 + abs(least))]


def _commonest(t: Array) -> Array:
    classes, counts = np.unique(t, return_counts=True)
    return classes[counts == counts.max()]


def best_split(X: Array, t: Array) -> Split | None:
    return next(iter(_cheapest(_costs(X, t))), None)


def tree(X: Array, t: Array, X_new: Array, purity: float = 1.0) -> Array:
    return grow_tree(X, t, purity=purity, criterion="codes").predict(X_new)


class OnPoints(Exercise):
    layouts = ((), ("t",))

    def read(self, result: Any, arguments: Case) -> Answer:
        return {"classes": read_vector(result, len(arguments["X_new"]), "the predictions")}

    def remark(self, outcome: Outcome) -> str:
        is_stuck = outcome.complaint and not np.ptp(outcome.case["X"], axis=0).any()
        return "No split exists here: any would leave one side empty." if is_stuck else ""


class BestSplit(OnPoints):
    solvers = "grow|best_cut|cut_costs|split_costs"

    def read(self, result: Any, arguments: Case) -> Answer:
        if result is None:
            return {"split": None}
        is_pair = isinstance(result, tuple | list) or np.ndim(result) > 0
        if not is_pair or len(result) != 2 or result[0] is None:
            raise ValueError(f"Expected a pair of numbers (j, s) or None, but got {show(result)}.")
        return {"split": (read_vector(result[0], 1, "j")[0], read_vector(result[1], 1, "s")[0])}

    def compare(self, answer: Answer, case: Case) -> tuple[str, str] | None:
        X, split, costs = case["X"], answer["split"], _costs(case["X"], case["t"])
        best = _cheapest(costs)
        if split in best or (split is None and not best):
            return None
        if split is None:
            return "none", f"It returned None, though a split exists: (j, s) = {best[0]}."
        j, s = split
        got = f"It returned (j, s) = ({j:g}, {show(s)})"
        if j not in range(X.shape[1]):
            return "split", f"{got}, but j is not a column of X. Count from 0, and put j first."
        if s not in X[:, int(j)]:
            return "split", f"{got}, but s is not one of the training values in column j."
        if split not in costs:
            return "split", f"{got}, but no point has a value above s, so the right side is empty."
        least = f"{best[0]} costs only {costs[best[0]]:.7g}"
        return "cost", f"{got}, which costs {costs[split]:.7g}, while {least}."

    def experiments(self, trial: Trial, wrong: Outcome) -> Iterator[Experiment]:
        if wrong.part == "split":
            yield Experiment("", ["search"])
        if wrong.part == "none":  # a cost of NaN or infinity never wins
            line = trial.line_that_fails(wrong.case)
            text = line and f"Its arithmetic gives NaN or infinity.{line}"
            yield Experiment(text, [] if line else ["search", "return value"])
        if not all(_picks_worst(trial, case) for case in self.cases):  # the comparison may do that
            text = "The cost is wrong: offered only its own split and the best, it keeps its own."
            runs = (run for run in map(trial.run, self.cases) if run.part == "cost")
            for shown in (run for run in runs if _keeps_its_own(trial, run)):
                yield Experiment(text, ["cost"], [shown.case])
        yield Experiment("Does it try every split, and keep the cheapest?", ["search", "cost"])


def _keeps_its_own(trial: Trial, wrong: Outcome) -> bool:
    """Offer its split and the best one as columns of 0 and 1, in both orders."""
    X, t = wrong.case["X"], wrong.case["t"]
    splits = _cheapest(_costs(X, t))[0], wrong.answer["split"]
    both = np.column_stack([X[:, int(j)] > s for j, s in splits]).astype(float)
    rows = np.argsort(-both.sum(axis=1))  # so that a search row by row also ends on the last column
    offers = both[rows], both[rows, ::-1]
    return all(trial.run({"X": X, "t": t[rows]}).part == "cost" for X in offers)


def _picks_worst(trial: Trial, case: Case) -> bool:
    gains = {split: -cost for split, cost in _costs(**case).items()}
    return not gains or trial.run(case).answer.get("split") in _cheapest(gains)


class Tree(OnPoints):
    solvers = "grow"

    def compare(self, answer: Answer, case: Case) -> tuple[str, str] | None:
        """Search the tied splits and votes for the right tree that is nearest to the answer."""
        X, t, X_new, predicted = case["X"], case["t"], case["X_new"], answer["classes"]

        @cache
        def errors(old: tuple[int, ...], new: tuple[int, ...]) -> list[tuple[int, float]]:
            """Return each wrong row of X_new in one region, with its right class."""
            rows, asked = np.array(old), np.array(new, dtype=int)
            is_leaf = not new or np.mean(t[rows] == _commonest(t[rows])[0]) >= case["purity"]
            forks = [
                errors((*rows[X[rows, j] <= s],), (*asked[X_new[asked, j] <= s],))
                + errors((*rows[X[rows, j] > s],), (*asked[X_new[asked, j] > s],))
                for j, s in ([] if is_leaf else _cheapest(_costs(X[rows], t[rows])))
            ]
            leaves = [[(i, k) for i in new if predicted[i] != k] for k in _commonest(t[rows])]
            return min(forks or leaves, key=len)

        wrong = errors((*range(len(t)),), (*range(len(X_new)),))
        return ("classes", _wrong_class(X_new, predicted, *min(wrong))) if wrong else None

    def experiments(self, trial: Trial, wrong: Outcome) -> Iterator[Experiment]:
        split, stopping, sides = "split", "stopping rule", "two sides"
        text = "No split exists here, so the tree is one leaf."
        yield Experiment(text, ["vote", "return value"], NO_SPLIT)
        text = "These points are pure enough, so the tree is one leaf."
        yield Experiment(text, [stopping, "vote"], PURE_ENOUGH)
        if wrong.case["purity"] == 1 and not trial.run(wrong.case | {"purity": 1000.0}).complaint:
            steps = [stopping] if trial.first_wrong(PAIRED) else [stopping, sides]
            yield Experiment("It stops too soon: with purity = 1000, it is right.", steps)
        alone = (trial.run(wrong.case | {"X_new": point[None]}) for point in wrong.case["X_new"])
        right = [run.answer["classes"][0] for run in takewhile(lambda r: not r.complaint, alone)]
        together = [*wrong.answer["classes"]]
        if len(right) == len(together) and right != together:  # and not by ties
            text = "It is right on each of these points alone. Do its predictions keep their order?"
            yield Experiment(text, [sides, "return value"])
        # Whichever splits it takes, a tree that is grown in full gets its training points right.
        text = "It gets a training point wrong. Does a region stop too soon, or a point go astray?"
        yield Experiment(text, [stopping, split, sides], [c | {"X_new": c["X"]} for c in GROWN])
        yield Experiment("Only one split exists here. Is its border at s?", [sides, split], PAIRED)
        if not trial.first_wrong(GROWN):  # which may also hide a slightly wrong split
            text = "It is right on our inputs with purity = 1. Does each side get the same purity?"
            yield Experiment(text, [stopping, sides, split])
        text = "A right tree makes just one split here, and the first split is wrong."
        yield Experiment(text, [split], STUMPS)
        yield Experiment("It is right on our inputs that need only one split.", [split, sides])


def _wrong_class(X_new: Array, predicted: Array, row: int, right: float) -> str:
    point = f"The first point that differs is X_new[{row}] = {show(X_new[row])}."
    return f"{point} Expected class {right:g}, but got {predicted[row]:.7g}."


def _ballots(tree: Any, X: Array, t: Array, X_new: Array, samples: Array) -> Array:
    return np.array([tree(X[rows], t[rows], X_new) for rows in samples])


class Bagging(OnPoints):
    def arguments(self, case: Case) -> Case:
        """Supply a right tree, which notes what it is grown on."""
        grown = set()

        def noting(X: Array, t: Array, X_new: Array, purity: float = 1.0) -> Array:
            is_asked = len(X_new) == 1 or np.array_equal(X_new, case["X_new"])
            grown.add((*sorted(map(tuple, np.column_stack([X, t]))), purity, is_asked))
            return tree(X, t, X_new, purity)

        return case | {"tree": noting, "grown": grown}

    def read(self, result: Any, arguments: Case) -> Answer:
        return super().read(result, arguments) | {"grown": arguments["grown"]}

    def compare(self, answer: Answer, case: Case) -> tuple[str, str] | None:
        for row, votes in enumerate(_ballots(tree, **case).T):
            if answer["classes"][row] not in _commonest(votes):
                wrong = _wrong_class(case["X_new"], answer["classes"], row, _commonest(votes)[0])
                return "classes", f"{wrong} The right trees' votes are {show(votes)}."
        return None

    def experiments(self, trial: Trial, wrong: Outcome) -> Iterator[Experiment]:
        right = self.arguments(wrong.case)
        _ballots(right["tree"], **wrong.case)
        if wrong.answer["grown"] == right["grown"]:
            yield Experiment("It grows the right trees. Does each get one vote?", ["vote"])
        text = "Each call of tree should have one sample's own rows, X_new and the default purity."
        yield Experiment(text, ["trees"])


class Regions(Exercise):
    solvers = "draw_regions"

    def arguments(self, case: Case) -> Case:
        """Supply small axes, and a `predict` with four regions that notes what it is asked."""
        ax = Figure((2, 2), facecolor="white").add_subplot(xlim=case["xlim"], ylim=case["ylim"])
        to_place, asked = BboxTransformFrom(ax.viewLim.frozen()), [np.empty((0, 2))]

        def predict(points: Array) -> Array:
            if np.ndim(points) != 2 or np.shape(points)[1] != 2:
                raise ValueError(f"predict takes one row per point, not shape {np.shape(points)}")
            asked.append(to_place.transform(np.array(points, dtype=float)))
            return case["classes"][(asked[-1] > CORNER) @ [1, 2]]

        probes = to_place.inverted().transform(PLACES)
        return case | {"ax": ax, "predict": predict, "asked": asked, "probes": probes}

    def read(self, result: Any, arguments: Case) -> Answer:
        ax, probes = arguments["ax"], arguments["probes"]
        ax.set(xlim=arguments["xlim"], ylim=arguments["ylim"])
        ax.set_axis_off()
        for label in [*ax.texts, *filter(None, [ax.get_legend()])]:
            label.remove()
        (canvas := FigureCanvasAgg(ax.figure)).draw()
        columns, rows = ax.transData.transform(probes).astype(int).T
        inks = 1 - np.asarray(canvas.buffer_rgba())[::-1][rows, columns, :3] / 255
        washes = sum(
            path.contains_points(probes)
            for fill in ax.findobj(ContourSet)
            for path, colour in zip(fill.get_paths(), fill.get_facecolor(), strict=False)
            if 0 < colour[3] < 1
        )
        asked = np.vstack(arguments["asked"])
        return {"inks": inks, "washes": washes, "probes": probes, "asked": asked}

    def compare(self, answer: Answer, case: Case) -> tuple[str, str] | None:
        classes, inks = case["classes"][(PLACES > CORNER) @ [1, 2]], answer["inks"]
        points = [f"{show(p)} in class {k}" for p, k in zip(answer["probes"], classes, strict=True)]
        for i in np.flatnonzero(inks.max(axis=1) < 0.04):
            return "inks", f"The point {points[i]} is left blank, or too faint to see."
        for i in np.flatnonzero(answer["washes"] > 1):
            return "inks", f"The point {points[i]} is filled more than once, so its colours mix."
        for point, k, ink in zip(points, classes, inks, strict=True):
            for other in set(classes) - {k}:
                theirs = 1 - np.array(to_rgb(COLOURS[other - 1]))
                if np.abs(ink / ink.max() - theirs / theirs.max()).max() < 0.04:  # however pale
                    return "inks", f"The point {point} has the colour of class {other}."
            alike = np.abs(inks - ink).max(axis=1) < 0.01
            for i in np.flatnonzero(alike != (classes == k)):
                how = "one colour" if alike[i] else "different colours"
                return "inks", f"The points {point} and {points[i]} have {how}."
        return None

    def experiments(self, trial: Trial, wrong: Outcome) -> Iterator[Experiment]:
        asked = wrong.answer["asked"]
        gap = max(np.abs(asked - place).max(axis=1).min(initial=1) for place in PLACES)
        if gap > 0.06:
            yield Experiment("The points that predict gets do not cover the plane.", ["grid"])
        if gap < 0.025 and np.allclose([asked.min(axis=0), 1 - asked.max(axis=0)], 0, atol=0.02):
            text = "Its grid covers the plane. Are the reshape and colours right?"
            yield Experiment(text, ["filling"])
        text = "Is the grid fine enough, and is each prediction drawn at its own point?"
        yield Experiment(text, ["filling", "grid"])


def _listed(X: list[list[Any]], t: list[Any]) -> Case:
    return {"X": np.array(X, dtype=float), "t": np.array(t)}


def _in_line(*t: float) -> Case:
    return _listed([[x + 1, 0] for x in range(len(t))], list(t))


def _scattered(count: int, features: int = 2, seed: int = 0) -> Case:
    """Return points on a coarse lattice, so that values tie, with noisy classes."""
    rng = np.random.default_rng([count, features, seed])
    X = (rng.integers(0, 9, (count, features)) ** 1.3 / 4 - 1).round(1 if count < 20 else 6)
    place = (X[:, 0] > np.median(X[:, 0])) + 2 * (X[:, -1] < np.median(X[:, -1]))
    place = np.where(rng.random(count) < 0.5, rng.integers(0, 4, count), place)
    return {"X": X, "t": np.array([1, 2, 4, 7])[place] + 20 * seed}  # shows up a wrong mean


def _asking(points: Case, purity: float = 1.0, X_new: Any = None) -> Case:
    """By default, ask about the training points, places just beside them, and places between."""
    X, rng = points["X"], np.random.default_rng(0)
    nearby = [X + rng.choice([-0.06, 0.03, 0.17], X.shape) for _ in range(2)]
    X_new = X_new or np.vstack([X, *nearby, rng.permuted(X, axis=0)]).round(6)
    return points | {"X_new": np.array(X_new, dtype=float), "purity": purity}


def _bag(count: int, trees: int) -> Case:
    samples = np.random.default_rng(count).integers(count, size=(trees, count))
    X_new = _scattered(count + 5)["X"] + 0.001 * (count > 9)  # on the borders, or just beyond
    X, t = _scattered(count).values()
    return {"X": X, "t": t - (count > 9), "X_new": X_new, "samples": samples}  # a class may be 0


PAIRS = [_listed([[0.2, 0.5], [0.9, 0.5]], [2, 4]), _listed([[0.5, 0.9], [0.5, 0.2]], [2, 4])]
VOTES = [[1, 3, 3], [4, 4, 2], [1, 2, 4, 2, 7], [7, 1, 2, 0, 0, 9], [2, 1, 7, 1, 3, 7, 1]]
INSEPARABLE = [_listed([[0.5, 2]] * len(t), t) for t in VOTES]
AWKWARD = [
    _listed([[0, 0], [0, 1], [1, 0], [1, 1]], [1, 2, 2, 1]),  # no split gains anything
    _listed([[0.123457, 0], [0.612346, 0], [0.612349, 0], [9, 0]], [1000, 9000, 80000, 30000]),
    _listed([[1, 4, 0.3], [2, 3, 0.9], [3, 2, 0.1], [4, 1, 0.7]], [1, 4, 1, 4]),
    _listed([[1, 5], [2, 5], [2, 5], [2, 5], [3.5, 5]], [1, 1, 4, 4, 4]),
]
SCATTERED = [_scattered(count, 2, seed) for count in range(5, 13) for seed in range(3)]
NEAR_TIES = [  # in the two least costs
    _in_line(*map(int, classes))
    for classes in ["4321413", "124142", "42421331211", "3212412223233", "33431342332423"]
]
SPLITS = [
    *(PAIRS + INSEPARABLE[:1] + AWKWARD + SCATTERED + NEAR_TIES),
    *(_in_line(*t) for t in [(1, 1, 2), (2, 2, 2), (1, 2, 4, 2), (400, 100, 110, 100)]),
    _listed([[0.4], [0.1], [0.9], [0.7], [0.8], [1.2]], [5, 1, 4, 3, 3, 4]),
    _listed([[1, 2, 3, 4, 5, 6]], [3]),
    *(_scattered(count, 3) for count in (12, 17, 23, 30, 40)),
    *(p | {"X": np.c_[p["X"][:, 0] > 0, p["X"][:, 1] / 100]} for p in SCATTERED[6::2]),
]

# The tree's inputs, in groups that switch its steps on one at a time.
NO_SPLIT = [_asking(points, X_new=[[0.5, 2], [3, 0], [0, 3]]) for points in INSEPARABLE]
PURE_ENOUGH = [_asking(_in_line(4, 1, 4, 4), 0.75), _asking(_in_line(4, 1, 1, 4, 1), 0.55)]
PAIRED = [_asking(p, X_new=[*p["X"], [0.21, 0.21], [0.89, 0.89], [0.1, 1.3]]) for p in PAIRS]
STUMPS = [_asking(_in_line(4, 1, 4, 2, 1, 1), 0.66), *(_asking(p, 0.4) for p in NEAR_TIES[:3])]
GROWN = [
    *map(_asking, [*AWKWARD, *SCATTERED[::2], _scattered(14, 3), _scattered(24)]),
    # These two show a cap on depth and one on purity, without asking a slow answer about much.
    _asking(_in_line(*[1, 2] * 12), X_new=[[x, 0] for x in (1, 2, 12, 13, 23, 24)]),
    _asking(_listed([[0, 0]] * 120 + [[1, 0]], [1] * 120 + [0]), X_new=[[0, 0], [1, 0]]),
]
PRUNED = [_asking(_scattered(n), purity) for n, purity in [(12, 0.65), (16, 0.72), (24, 0.85)]]
PRUNED += [_asking(points, 0.51) for points in NEAR_TIES[3:]]

# Where the four regions meet, and places on each side of their borders, as shares of the plane.
CORNER = np.array([0.35, 0.65])
PLACES = np.array([(a, b) for a in (0.06, 0.29, 0.41, 0.94) for b in (0.06, 0.59, 0.71, 0.94)])
PLANES = [
    {"xlim": (1.16, 1.64), "ylim": (-1.65, -1.1), "classes": np.array([1, 2, 3, 4])},
    {"xlim": (-1.58, -1.1), "ylim": (1.36, 1.84), "classes": np.array([4, 1, 2, 2])},
    {"xlim": (-0.3, 0.25), "ylim": (-0.2, 0.35), "classes": np.array([3, 4, 1, 2])},
]
BAGS = [_bag(*sizes) for sizes in [(4, 3), (5, 3), (6, 1), (9, 4), (16, 5), (25, 9), (40, 1)]]
EXERCISES = [
    BestSplit("best_split", best_split, SPLITS),
    Tree("tree", tree, [*NO_SPLIT, *PURE_ENOUGH, *PAIRED, *STUMPS, *GROWN, *PRUNED]),
    Regions("fill_regions", lambda ax, predict: None, PLANES),
    Bagging("bagging", _ballots, BAGS),
]
