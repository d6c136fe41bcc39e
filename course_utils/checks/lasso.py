"""Worksheet 2: the soft threshold, ISTA and FISTA, their polynomial fits and the loss plot."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..algorithms.lasso import lipschitz, powers, soft_threshold
from .calling import Trial
from .exercise import Answer, Case, Exercise, Experiment, Outcome
from .results import Array, awkward_data, close, first_difference, read_numbers, read_vector
from .updates import first_wrong_update, miscounts

Result = tuple[Array, Array]  # β, and the loss after each update

ETA1 = "eta1 is not the step size: it is the first momentum weight."


def _centred(case: Case) -> Case:
    return {"X": case["X"] - case["X"].mean(axis=0), "t": case["t"] - case["t"].mean()}


def _step(case: Case) -> float:
    return case.get("eta") or 1 / lipschitz(_centred(case)["X"])


def _run(method: str, case: Case) -> Answer:
    """Return the last β, the losses from the start on, and FISTA's next look-ahead point y."""
    X, t = _centred(case).values()
    t, lbda, eta, m = np.ravel(t), case["lbda"], _step(case), case.get("eta1", 1)
    start: Any = case.get("beta0", case.get("beta_init", np.zeros(X.shape[1])))
    y = np.ravel(start)
    betas = [y]
    for _ in range(case["max_iter"]):
        beta = soft_threshold(y - 2 * eta * X.T @ (X @ y - t), lbda * eta)
        if method == "ISTA" or (method == "FISTA_restart" and (y - beta) @ (beta - betas[-1]) > 0):
            m = 1
        m_next = (1 + (1 + 4 * m**2) ** 0.5) / 2
        y, m = beta + (m - 1) / m_next * (beta - betas[-1]), m_next
        betas.append(beta)
    losses = ((betas @ X.T - t) ** 2).sum(axis=1) + lbda * np.abs(betas).sum(axis=1)
    return {"β": betas[-1], "losses": losses, "y": y}


def ISTA(
    beta_init: Array, X: Array, t: Array, lbda: float, eta: float, max_iter: int = 1000
) -> Result:
    run = _run("ISTA", locals())
    return run["β"], run["losses"][1:]


def FISTA(
    X: Array,
    t: Array,
    eta1: float,
    beta0: Array,
    lbda: float,
    eta: Any = None,
    max_iter: int = 1000,
) -> Result:
    run = _run("FISTA", locals())
    return run["β"], run["losses"][1:]


def _history(losses: Array, from_start: Array) -> Array:
    """Return the nearest right history: with or without the start, or before each update."""
    histories = [from_start[1:], from_start, from_start[:-1]]
    fitting = [history for history in histories if len(history) == len(losses)] or histories[:1]
    return next((history for history in fitting if close(losses, history)), fitting[0])


class Threshold(Exercise):
    layouts = ((), ("v",))
    solvers = "soft_threshold"

    def read(self, result: Any, arguments: Case) -> Answer:
        return {"result": read_vector(result, None, "the result")}

    def experiments(self, trial: Trial, wrong: Outcome) -> Iterator[Experiment]:
        if trial.behaves_like(lambda c: {"result": np.sign(c["v"]) * max(abs(c["v"]) - c["a"])}):
            yield Experiment("It behaves as if np.max stands for np.maximum.", ["formula"])
        for v in wrong.case["v"]:
            rule = "move toward zero by a" if abs(v) > wrong.case["a"] else "become zero"
            alone = wrong.case | {"v": np.array([v])}
            yield Experiment(f"This entry should {rule}.", ["formula"], [alone])
        yield Experiment("Here the entries affect one another.", ["formula"])


class Ista(Exercise):
    start = "beta_init"
    layouts: tuple[tuple[str, ...], ...] = ((), (start, "t"), (start,), ("t",))
    solvers = "f?ista"
    descent = ["gradient step"]
    between_updates = ["gradient step", "threshold", "loop"]  # the steps that can read a stale β
    missing = {"max_iter": "The handout's version has no max_iter: add it, to count the updates."}

    def read(self, result: Any, arguments: Case) -> Answer:
        D = arguments["X"].shape[1]
        if not isinstance(result, tuple | list) or len(result) != 2:
            return {"β": read_vector(result, D, "β")}
        beta = read_vector(result[0], None, "β")
        losses = np.atleast_1d(read_numbers(result[1], "the losses").squeeze())
        if len(beta) == len(losses) == 1 and D == 2:  # not a pair, but a list of two coefficients
            return {"β": np.r_[beta, losses]}
        if len(beta) != D == len(losses):
            raise ValueError(
                "The second of its two results has one entry for each feature, and the first does "
                "not. Their order must be (beta, losses)."
            )
        return {"β": read_vector(beta, D, "β"), "losses": losses}

    def expected(self, case: Case) -> Answer:
        return _run(self.name, case)

    def compare(self, answer: Answer, case: Case) -> tuple[str, str] | None:
        right = self.expected(case)
        history = _history(answer.get("losses", np.empty(0)), right["losses"])
        return first_difference(answer, right | {"losses": history})

    def remark(self, outcome: Outcome) -> str:
        is_alone = list(outcome.answer) == ["β"]
        return "It returns β alone, and the loss plot needs losses." if is_alone else ""

    def as_if(self, change: Callable[[Case], Case]) -> Callable[[Case], Answer]:
        """Return the mistake of running as if some arguments had other values."""
        return lambda case: {"β": self.expected(case | change(case))["β"]}

    def experiments(self, trial: Trial, wrong: Outcome) -> Iterator[Experiment]:
        if trial.behaves_like(self.as_if(lambda case: {"lbda": case["lbda"] / _step(case)})):
            yield Experiment("It behaves as if the threshold is λ in place of λη.", ["threshold"])
        first = first_wrong_update(trial, wrong, "max_iter")
        case, k = first.case, first.case["max_iter"]
        # Without the losses, an update that goes nowhere looks like one that is never made.
        others = [] if "losses" in wrong.answer else self.between_updates
        steps = [*dict.fromkeys(["loop", "return value", *others])]
        for run in wrong, first:
            for text in miscounts(self, run, "max_iter"):
                yield Experiment(text, steps, [run.case])

        if first.part == "losses":
            is_short = np.count_nonzero(first.answer["losses"]) < k
            steps = ["losses", "loop" if is_short else "centring", "return value"]
            yield Experiment("Here β is right. Is each loss ℓ, on the centred data?", steps, [case])
        # Near the minimum, a loss hardly depends on β, so one right history would prove little.
        runs = (run for run in map(trial.run, self.cases) if "losses" in run.answer)
        faults = (self.compare({"losses": run.answer["losses"]}, run.case) for run in runs)
        if "losses" in wrong.answer and not any(faults):
            yield Experiment("Its losses are right.", ["return value"])
        if not trial.run(case | _centred(case)).complaint:
            text = "It is right if this input is centred first."
            yield Experiment(text, ["centring", "gradient step"], [case])

        # Repeat the wrong update alone, from the point that it should start at, and go by its β.
        point = self.expected(case | {"max_iter": k - 1})["y"]
        alone = case | {self.start: point, "eta": _step(case), "max_iter": 1}
        for text, steps, each in self.one_update(trial, alone):
            if trial.run(each).part == "β":
                yield Experiment(text, steps, [each])
        text = f"Update {k} goes wrong, but not when made alone. What do the earlier ones hand it?"
        yield Experiment(text, self.between_updates, [case])

    def one_update(self, trial: Trial, case: Case) -> Iterator[tuple[str, list[str], Case]]:
        """Switch the parts of an update on, one at a time."""
        no_threshold = case | {"lbda": 0.0}
        answer = trial.run(no_threshold).answer
        returning = [] if "losses" in answer else ["return value"]  # wrong losses clear it
        for start in case[self.start], self.expected(no_threshold)["β"]:
            still = no_threshold | {self.start: start}
            flat = trial.run(still | {"X": 0 * case["X"]})
            steps = ["start", "gradient step", "threshold", *returning]
            text = f"With λ = 0 and a tiny step, β should stay at {self.start}."
            yield text, steps if flat.part else self.descent, still | {"eta": 1e-12}
            text = f"With λ = 0 and X = 0, β should stay at {self.start}."
            yield text, ["threshold", "gradient step", "centring"], flat.case
        if answer and close(answer["β"], case[self.start]):
            yield "β does not move. Is the gradient zero, or the new β not kept?", [], no_threshold
        penalised = trial.run(case | {"lbda": 1000.0}).answer
        if answer and penalised and np.array_equal(answer["β"], penalised["β"]):
            yield "It gives the same β with λ = 0 and 1000.", ["threshold", *returning], case
        text = "With λ = 0 there is no threshold, and one update is wrong."
        yield text, [*self.descent, "centring"], no_threshold
        yield "With λ = 0 in place of this λ, it is right.", ["threshold", *returning], case


class Fista(Ista):
    start = "beta0"
    layouts = ((), (start, "t"), (start,), ("t",))
    solvers = "fista"
    descent = ["gradient step", "step size"]
    between_updates = ["momentum", "gradient step"]
    missing = Ista.missing | {"eta": ETA1}

    def experiments(self, trial: Trial, wrong: Outcome) -> Iterator[Experiment]:
        if trial.behaves_like(lambda case: {"β": self.expected(case)["y"]}):
            text = "It behaves as if it returns y, the look-ahead point, in place of β."
            yield Experiment(text, ["return value"])
        if trial.behaves_like(self.as_if(lambda case: {"eta": case["eta1"]})):
            yield Experiment(f"It behaves as if it steps by eta1. {ETA1}", ["step size"])
        if trial.behaves_like(self.as_if(lambda case: {"eta": None})):
            yield Experiment("It behaves as if it ignores eta.", ["step size"])
        is_given, once = bool(wrong.case["eta"]), wrong.case | {"max_iter": 1}
        others = [case for case in self.cases if bool(case["eta"]) != is_given]
        others.append(once | {"eta": None if is_given else _step(once)})
        if trial.run(once).part == "β" and not trial.first_wrong(others):
            text = f"It is right when eta is {'None' if is_given else 'given'}."
            yield Experiment(text, ["step size"], [once])
        yield from super().experiments(trial, wrong)


class RestartedFista(Fista):
    between_updates = ["restart", *Fista.between_updates]


def _curve(method: str, x: Array, t: Array, degree: int, lbda: float, grid: Array) -> Array:
    X = powers(x, degree)
    beta = _run(method, {"X": X, "t": t, "lbda": lbda, "max_iter": 1000})["β"]
    return (powers(grid, degree) - X.mean(axis=0)) @ beta + t.mean()


def _degree(x: Array, y: Array) -> int:
    """Return 1 for a line, 2 for a parabola, and 3 for any other curve."""
    return next((k for k in (1, 2) if close(y, np.polyval(np.polyfit(x, y, k), x))), 3)


class Curve(Exercise):
    layouts = ((), ("t",))
    solvers = "predict"

    def read(self, result: Any, arguments: Case) -> Answer:
        return {"predictions": read_vector(result, len(arguments["grid"]), "the predictions")}

    def remark(self, outcome: Outcome) -> str:
        return "Is the solver's step safe?" if "NaN" in outcome.complaint else ""

    def experiments(self, trial: Trial, wrong: Outcome) -> Iterator[Experiment]:
        # At the highest degree, a wrong β does not give the right shape by chance.
        run = trial.run(self.cases[-1])
        run = run if run.part else wrong
        easy, hard = self.cases[0], run.case
        theirs, ours = run.answer["predictions"], self.expected(hard)["predictions"]
        if np.abs(theirs).max() > 1e9:
            yield Experiment("The fit diverges. Is the step safe?", ["fit", "features"], [hard])
        if close(theirs, ours + np.mean(theirs - ours)):
            yield Experiment("Only the curve's intercept is wrong.", ["prediction"], [hard])
        # Whatever β is, a fit to centred data passes through the mean of the targets.
        if not close(theirs[: len(hard["x"])].mean(), hard["t"].mean()):
            text = "At the training points, the mean of its predictions is not the mean of t."
            yield Experiment(text, ["prediction", "features"], [hard])
        if not trial.first_wrong([easy, easy | {"t": -easy["t"]}]):
            text = "It is right at degree 2, where both solvers soon converge. Is it the right"
            yield Experiment(f"{text} solver, with its start, step and 1000 updates?", ["fit"])
        free: Case = easy | {"lbda": 0.0}  # so that no coefficient is zero
        runs = [trial.run(free | {"t": t}) for t in (free["t"], -free["t"])]
        up, down = (run.answer for run in runs)
        if up and down and np.ptp(up["predictions"] - down["predictions"]) < 1e-9:
            yield Experiment("The curve keeps its shape when t is negated.", ["fit", "prediction"])
        if up and (degree := _degree(free["grid"], up["predictions"])) != 2:
            text = "This curve should be a parabola. Are the powers 1 to degree?"
            yield Experiment(text, ["features", *["fit"] * (degree < 2), "prediction"], [free])
        if not any(run.complaint for run in runs):
            yield Experiment("It is right at degree 2 with λ = 0.", ["fit", "features"])
        yield Experiment("Its mean is right, but not its shape.", ["features", "fit", "prediction"])


class LossPlot(Exercise):
    layouts = ((), ("t",))

    def arguments(self, case: Case) -> Case:
        return case | {"ax": Figure().add_subplot(xscale="log")}

    def read(self, result: Any, arguments: Case) -> Answer:
        lines = [line for line in arguments["ax"].lines if len(line.get_xydata()) > 2]
        if len(lines) != 2:
            raise ValueError(f"Expected two curves on ax, from ax.plot, but found {len(lines)}.")
        curves = {line.get_label().upper(): line.get_xydata() for line in lines}
        if len(curves) < 2 or any(label.startswith("_") for label in curves):
            raise ValueError("Give each of the two curves a label of its own.")
        # Go by the labels, or if they do not name the methods, take the lower curve for FISTA's.
        labels = sorted(curves, key=lambda label: ("FISTA" in label, -curves[label][-1, 1]))
        answer = {}
        for method, label in zip(["ISTA", "FISTA"], labels, strict=True):
            answer[f"{method} curve"] = read_vector(curves[label][:, 1], None, "a curve")
            answer[f"{method} iterations"] = curves[label][:, 0]
        return answer | {"result": read_vector(result, 2, "the two last losses")}

    def compare(self, answer: Answer, case: Case) -> tuple[str, str] | None:
        expected: Answer = {}
        for method in ["ISTA", "FISTA"]:
            from_start = _run(method, case)["losses"]
            history = expected[f"{method} curve"] = _history(answer[f"{method} curve"], from_start)
            from_zero = history[0] == from_start[0] and answer[f"{method} iterations"][0] == 0
            expected[f"{method} iterations"] = np.arange(len(history)) + (0 if from_zero else 1)
        last = np.array([expected["ISTA curve"][-1], expected["FISTA curve"][-1]])
        return first_difference(answer, expected | {"result": last})

    def experiments(self, trial: Trial, wrong: Outcome) -> Iterator[Experiment]:
        if wrong.part == "result":
            text = "The curves are right. Return ISTA's last loss, and then FISTA's."
            yield Experiment(text, ["return value"])
        if wrong.part.endswith("iterations"):
            yield Experiment("Count the updates from 1 along the horizontal axis.", ["plot"])
        text = "Does each run have the right start, step and length, and its own label?"
        yield Experiment(text, ["runs", "plot"])


def _case(N: int, D: int, lbda: float, max_iter: int, eta1: float = 1, eta: bool = True) -> Case:
    X, t = awkward_data(N, D)
    if 8 < N < 24:  # so badly conditioned that a long run is still on its way
        X = powers(np.linspace(0.1, 1.2, N), D).round(3)
    step = float(f"{0.6 / lipschitz(X):.1g}") if eta else None
    start = np.resize([0.8, -0.6, -1 / 7, 1.7], D)
    return dict(X=X, t=t, eta1=eta1, beta0=start, lbda=lbda, eta=step, max_iter=max_iter)


def _for_ista(case: Case) -> Case:
    shared = {name: case[name] for name in ("X", "t", "lbda", "eta", "max_iter")}
    return {"beta_init": case["beta0"], **shared, "eta": case["eta"] or 1 / lipschitz(case["X"])}


RUNS = [
    _case(3, 2, 0.7, 4),
    _case(3, 2, 0.7, 5, eta=False),
    _case(3, 3, 0.0, 4),
    _case(8, 1, 0.3, 3),
    _case(3, 5, 0.4, 3, eta=False),
    _case(5, 3, 6.0, 5),
    _case(6, 3, 90.0, 2),
    _case(7, 3, 0.9, 1),
    _case(8, 3, 1.3, 6, eta1=2.5),
    _case(4, 6, 0.04, 60),
    _case(9, 3, 0.3, 80),
    _case(12, 4, 3.0, 70, eta=False),
    _case(12, 3, 6.0, 45),
    _case(14, 12, 0.01, 1000, eta=False),
    # Each has another number of features, λ and first weight, and every second one has no eta.
    *(_case(N, N % 7 + 1, 1.9 ** (N - 33), 12, 1 + N % 3 / 3, N % 2 > 0) for N in range(24, 40)),
]
THRESHOLDS = [
    {"v": np.array([3.0, -1.5, 0.4]), "a": 0.7},
    {"v": np.array([0.0, -0.6, 2.0, 0.1]), "a": 0.0},
    {"v": np.array([0.2, -0.3, 0.1, 0.4]), "a": 0.5},
    {"v": np.zeros(5), "a": 0.3},
    {"v": np.array([0.0, 1.5, -1.5, 4.0, -1.0]), "a": 1.5},
    {"v": np.array([2.001, -2.001, 1.999, -1.999]), "a": 2.0},
    *({"v": awkward_data(n, n % 3 + 1)[1] ** 3, "a": 3.0 ** (n % 13 - 8)} for n in range(24, 50)),
]
TARGETS = np.array([2, -4, 9, -1, 5]) / 3
FITS = [
    {"x": x, "t": TARGETS, "degree": degree, "lbda": lbda, "grid": np.r_[x, 0, 1]}
    for degree, lbda in [(2, 0.3), (3, 1.5), (4, 0.02), (5, 1e-5), (6, 1e-4), (9, 0.001)]
    for x in [np.array([3, -4, 8, 2, 6]) / (-70 if degree == 5 else 7)]
]
PLOTS = [
    dict(zip("Xt", awkward_data(N, D), strict=True), lbda=lbda, max_iter=max_iter)
    for N, D, lbda, max_iter in [(4, 3, 0.7, 6), (5, 4, 0.1, 9), (6, 5, 1 / 43, 30), (7, 2, 3.0, 8)]
    + [(N, N - 12, 1 / N**2, 7) for N in range(24, 30)]
]
EXERCISES = [
    Threshold("soft_threshold", soft_threshold, THRESHOLDS),
    Ista("ISTA", ISTA, map(_for_ista, RUNS)),
    Fista("FISTA", FISTA, RUNS),
    RestartedFista("FISTA_restart", FISTA, RUNS),  # the model gives only the signature here
    Curve("ista_curve", partial(_curve, "ISTA"), FITS),
    Curve("fista_curve", partial(_curve, "FISTA"), FITS),
    LossPlot("plot_losses", lambda ax, X, t, lbda, max_iter: None, PLOTS),
]
