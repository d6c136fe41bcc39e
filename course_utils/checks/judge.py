"""Decide whether a function is right and, if it is not, say where it goes wrong."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

from IPython.display import display

from .calling import Trial, signature_fault, students_frames
from .exercise import Case, Exercise, Experiment, Outcome
from .results import BROADCAST, show

NOT_ATTEMPTED = "not attempted yet."


@dataclass(frozen=True)
class Verdict:
    passed: bool
    message: str
    steps: tuple[str, ...] = ()  # the steps that the message says to look at

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        waiting = self.message.endswith(NOT_ATTEMPTED)
        colour = "#009E73" if self.passed else "#808080" if waiting else "#D55E00"
        style = f"border-left: 5px solid {colour}; padding: 4px 10px; white-space: pre-wrap"
        return f'<div style="{style}">{escape(self.message)}</div>'

    def _ipython_display_(self) -> None:
        """Show the verdict. nbgrader withholds the marks of a cell that writes to stderr."""
        display({"text/plain": self.message, "text/html": self._repr_html_()}, raw=True)
        if "NBGRADER_EXECUTION" in os.environ and not self.passed:
            print("This check gives no marks.", file=sys.stderr)


def judge(exercise: Exercise, function: Callable[..., Any]) -> Verdict:
    if fault := signature_fault(exercise, function):
        return Verdict(False, f"{exercise.name}: not right yet. {fault}")
    try:
        trial, wrong = best_trial(exercise, function, exercise.cases)
        if solver := trial.borrowed_solver():
            return Verdict(False, f"{exercise.name}: it calls our own {solver}. Write yours here.")
        return _failure(trial, wrong) if wrong else _success(trial)
    except NotImplementedError as error:
        names = [frame.name for frame in students_frames(error)]
        helper = f"it calls {names[-1]}, which is " if len(set(names)) > 1 else ""
        return Verdict(False, f"{exercise.name}: {helper}{NOT_ATTEMPTED}")


def best_trial(
    exercise: Exercise, function: Callable[..., Any], cases: list[Case]
) -> tuple[Trial, Outcome | None]:
    """Return the layout in which the function gets furthest, and its first wrong outcome there."""
    failures = []
    for columns in exercise.layouts:
        trial = Trial(exercise, function, columns)
        if not (wrong := trial.first_wrong(cases)):
            return trial, None
        passed = [case is wrong.case for case in cases].index(True)
        right_parts = [*wrong.answer, wrong.part].index(wrong.part) if wrong.answer else -1
        is_misfit = wrong.complaint.endswith(BROADCAST)  # the surest sign of the wrong layout
        failures.append(((passed, right_parts, not is_misfit, not wrong.raised), trial, wrong))
    return max(failures, key=lambda failure: failure[0])[1:]


def _success(trial: Trial) -> Verdict:
    exercise = trial.exercise
    message = f"{exercise.name}: passed, on {len(exercise.cases)} inputs."
    if names := " and ".join(trial.columns):
        message += f" It needs {names} in column form, so call it that way in your own code."
    return Verdict(True, f"{message} {exercise.remark(trial.run(exercise.cases[0]))}".strip())


def _failure(trial: Trial, wrong: Outcome) -> Verdict:
    experiment, shown = _locate(trial, wrong)
    if not shown.answer:  # a crash has its line, and gets no guess besides
        experiment = Experiment(trial.exercise.remark(shown), [])
    opening = [f"{trial.exercise.name}: not right yet."]
    if experiment.steps:
        *others, last = (f"the {step}" for step in experiment.steps)
        opening.append(f"Look at {', '.join(others)} and {last}." if others else f"Look at {last}.")
    inputs = [f"    {name} = {show(v)}" for name, v in trial.laid_out(shown.case).items()]
    lines = [" ".join(opening), experiment.finding, shown.complaint, "The input:", *inputs]
    return Verdict(False, "\n".join(filter(None, lines)), tuple(experiment.steps))


def _locate(trial: Trial, wrong: Outcome) -> tuple[Experiment, Outcome]:
    """Return the first experiment on which the function is wrong, and what it did there."""
    if trial.run(wrong.case).complaint != wrong.complaint:
        return Experiment("Two calls with the same input give different results.", []), wrong
    for experiment in trial.exercise.experiments(trial, wrong) if wrong.answer else []:
        if shown := trial.first_wrong(experiment.cases or [wrong.case]):
            return experiment, shown
    return Experiment("", []), wrong
