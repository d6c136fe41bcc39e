"""Worksheet 1: ADMM for ridge regression, and for the Lasso."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from ..algorithms.lasso import soft_threshold
from .calling import Trial
from .exercise import Answer, Case, Exercise, Experiment, Outcome
from .results import Array, awkward_data, close, read_vector, show
from .updates import first_wrong_update, miscounts

VECTORS = ["w", "z", "beta"]
CONSTANT = "The constant 2 stands where n/2 belongs, as in the handout. That suits four rows only."
BUGS = {  # the handout's, of which the bug hunt has all but the last
    "sign": ("w-step", "The w-step's matrix has a sign error: the handout's −nρI."),
    "old w": ("z-step", "The z-step uses the old w, as the handout's formula does."),
    "2 by I": ("w-step", CONSTANT),
    "2 by z": ("w-step", CONSTANT),
    "2 by beta": ("w-step", CONSTANT),
    "short": ("loop", "The loop makes niter − 1 updates, as the handout's does."),
}


def _run(method: str, bugs: Collection[str], case: Case) -> Answer:
    X, y, lamb, ro = case["X"], case["y"], case["lamb"], case["ro"]
    n_I, n_z, n_beta = (4 if f"2 by {name}" in bugs else len(X) for name in ("I", "z", "beta"))
    matrix = 2 * X.T @ X + (-1 if "sign" in bugs else 1) * n_I * ro * np.eye(X.shape[1])
    w: Array = np.zeros(X.shape[1])
    z = beta = w
    for _ in range(case["niter"] - ("short" in bugs)):
        old_w, w = w, np.linalg.solve(matrix, 2 * X.T @ y + n_z * ro * z - n_beta * beta)
        z = _z_step(method, old_w if "old w" in bugs else w, beta, lamb, ro)
        beta = beta + ro * (w - z)
    return {"w": w, "z": z, "beta": beta}


def _z_step(method: str, w: Array, beta: Array, lamb: float, ro: float) -> Array:
    pull = beta + ro * w
    return pull / (lamb + ro) if method == "ADMM" else soft_threshold(pull / ro, lamb / ro)


def _case(n: int, d: int, lamb: float, ro: float, niter: int) -> Case:
    X, y = awkward_data(n, d)
    return {"X": X, "y": y, "lamb": lamb, "ro": ro, "niter": niter}


CASES = [
    _case(3, 2, 0.3, 0.7, 4),
    _case(4, 2, 0.1, 0.4, 4),
    _case(3, 3, 1.5, 2.5, 2),
    _case(5, 2, 0.0, 0.8, 3),
    _case(3, 4, 0.4, 1.7, 4),
    _case(8, 3, 0.5, 1.3, 1),
    _case(9, 4, 0.05, 40.0, 200),
    # With so many coefficients and scales, some pass close by the Lasso's threshold.
    *(_case(9 + 2 * k, 20 - k, 1.3 * ro, ro, 9) for k, ro in enumerate(np.geomspace(0.01, 8, 16))),
    _case(9, 1, 0.6, 0.2, 3),
]


class Admm(Exercise):
    layouts = ((), ("y",))
    solvers = ".*admm"

    def read(self, result: Any, arguments: Case) -> Answer:
        is_sequence = isinstance(result, tuple | list) or getattr(result, "ndim", 0) > 1
        if not is_sequence or len(result) != 3:
            raise ValueError(f"It should return three vectors, (w, z, beta), not {show(result)}.")
        (n, d), k = arguments["X"].shape, arguments["niter"]
        # Broadcasting gives (d, d) or (d, n), which must not be taken for a history.
        histories = {(d, k), (d, k + 1), (k, d), (k + 1, d)} - {(d, 1), (1, d), (d, d), (d, n)}
        if all(getattr(vector, "shape", None) in histories for vector in result):
            raise ValueError(
                f"It returns arrays of shape {result[0].shape}, like the handout's histories. "
                "Return only the w, z and beta that follow niter updates."
            )
        return {name: read_vector(v, None, name) for name, v in zip(VECTORS, result, strict=True)}

    def expected(self, case: Case) -> Answer:
        return _run(self.name, (), case)

    def experiments(self, trial: Trial, wrong: Outcome) -> Iterator[Experiment]:
        for bugs in (bugs for count in range(len(BUGS)) for bugs in combinations(BUGS, count + 1)):
            if trial.behaves_like(partial(_run, self.name, bugs)):
                steps, texts = zip(*dict.fromkeys(BUGS[bug] for bug in bugs), strict=True)
                yield Experiment("\n• ".join(["It behaves as if:", *texts]), sorted({*steps}))
        first = first_wrong_update(trial, wrong, "niter")
        k, step = first.case["niter"], f"{first.part}-step"
        fact = f"At update {k}, the first vector to go wrong is {first.part}."
        for miscount in miscounts(self, first, "niter"):
            yield Experiment(f"{fact} {miscount}", ["loop", "return value", step], [first.case])

        # The updates feed each other, so a w that stays right, or a z and β, clears the formulas.
        later = first.case | {"niter": k + 6}
        returned, right = trial.run(later).answer.values(), self.expected(later).values()
        w, z, beta = (any(close(theirs, ours) for theirs in returned) for ours in right)
        if w or (z and beta):
            text = f"{fact} Yet a longer run has a right vector. Is the order (w, z, beta)?"
            yield Experiment(text, ["return value", step], [first.case])
        for unset in (name for name in VECTORS if name != first.part):
            if not first.answer[unset].any() and self.expected(first.case)[unset].any():
                text = f"{fact} And {unset} is zero. Is it stored under the wrong name?"
                yield Experiment(text, [step, f"{unset}-step", "loop"], [first.case])
        if k > 1 and first.part == "w" and not self.follows_from_its_w(first):
            text = f"{fact} Nor do z and beta follow from that w. Is each step inside the loop, "
            text += "and does it use the right entries of any history?"
            yield Experiment(text, [f"{name}-step" for name in VECTORS], [first.case])
        # The step may also be given the wrong values: by the start, or later by the loop.
        if k > 1 or not first.answer[first.part].any():
            yield Experiment(fact, [step, "loop"], [first.case])
        yield Experiment(fact, [step, "start"] if first.part == "w" else [step], [first.case])

    def follows_from_its_w(self, run: Outcome) -> bool:
        """Tell whether a wrong w explains the rest. If not, a shorter run proves nothing."""
        (w, z, beta), lamb, ro = run.answer.values(), run.case["lamb"], run.case["ro"]
        before = self.expected(run.case | {"niter": run.case["niter"] - 1})["beta"]
        is_right_z = len(w) == len(before) and close(z, _z_step(self.name, w, before, lamb, ro))
        return is_right_z and close(beta, before + ro * (w - z))


EXERCISES = [  # a model gives only the signature here
    Admm(name, lambda X, y, lamb, ro, niter: None, CASES) for name in ("ADMM", "ADMM_lasso")
]
