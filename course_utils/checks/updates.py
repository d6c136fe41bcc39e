"""Experiments on the loop of an iterative method. `count` names its number of updates."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from .calling import Trial
from .exercise import Exercise, Outcome


def first_wrong_update(trial: Trial, wrong: Outcome, count: str) -> Outcome:
    """Shorten a wrong run, until it would be right with one update fewer."""
    runs = [wrong.case | {count: k} for k in range(1, wrong.case[count] + 1)]
    return trial.run(runs[bisect_left(runs, True, key=lambda run: bool(trial.run(run).complaint))])


def miscounts(exercise: Exercise, wrong: Outcome, count: str) -> Iterator[str]:
    """Say so if a wrong answer is the right one for some other number of updates."""
    answer, asked = dict(wrong.answer), wrong.case[count]
    if "losses" in answer:  # zeros may pad a history that was allocated in advance
        answer["losses"] = np.trim_zeros(answer["losses"].ravel())
    for made in sorted({*range(1, 13), asked - 1} - {0, asked}):
        if not exercise.compare(answer, wrong.case | {count: made}):
            how = "stops early" if made < asked else "makes too many updates"
            evidence = f"with {count} = {asked}, it returns what {count} = {made} should give"
            yield f"It behaves as if it {how}: {evidence}."
