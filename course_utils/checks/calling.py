"""Call a student's function, and put whatever goes wrong into plain words."""

import inspect
import re
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from sysconfig import get_path
from types import FrameType
from typing import Any, Literal

import numpy as np

from ..figures.strays import catching_strays
from .exercise import Answer, Case, Exercise, Outcome
from .results import first_difference

LIBRARIES = (str(Path(__file__).parents[1]), *map(get_path, ["stdlib", "purelib", "platlib"]))


@dataclass(frozen=True)
class Trial:
    """A student's function, and the vectors that it is given as columns."""

    exercise: Exercise
    function: Callable[..., Any]
    columns: tuple[str, ...] = ()

    def laid_out(self, case: Case) -> Case:
        """Return the case with copies of its arrays, in the shapes that the function gets."""
        arrays = {name: v.copy() for name, v in case.items() if isinstance(v, np.ndarray)}
        return case | arrays | {name: arrays[name].reshape(-1, 1) for name in self.columns}

    def call(self, arguments: Case, float_errors: Literal["ignore", "raise"] = "ignore") -> Any:
        args, kwargs = _split(self.exercise, self.function, arguments)
        with catching_strays(), np.errstate(all=float_errors, under="ignore"):
            return self.function(*args, **kwargs)

    def run(self, case: Case) -> Outcome:
        arguments = self.exercise.arguments(self.laid_out(case))
        try:
            result = self.call(arguments)
        except NotImplementedError:
            raise
        except (Exception, SystemExit) as error:  # KeyboardInterrupt must stop an endless loop
            what = f"raised {type(error).__name__}: {str(error).strip().rstrip('.'):.300}"
            return Outcome(case, {}, "", f"It {what}.{students_line(error)}", raised=True)
        for name, value in self.laid_out(case).items():
            if isinstance(value, np.ndarray) and not np.array_equal(value, arguments[name]):
                advice = "Work on a copy: -=, += and [...] = all write into the original."
                line = self.line_that_fails(case, read_only=name)
                return Outcome(case, {}, "", f"It changes the caller's {name}. {advice}{line}")
        try:
            answer = self.exercise.read(result, arguments)
        except ValueError as error:
            return Outcome(case, {}, "", str(error))
        except FloatingPointError:
            return Outcome(case, {}, "", f"It gives NaN or infinity.{self.line_that_fails(case)}")
        return Outcome(case, answer, *self.exercise.compare(answer, case) or ())

    def first_wrong(self, cases: Iterable[Case]) -> Outcome | None:
        return next((outcome for outcome in map(self.run, cases) if outcome.complaint), None)

    @cached_property
    def witnesses(self) -> list[Outcome]:
        """A crash or a NaN is no witness, since any broken function can give one."""
        return [outcome for outcome in map(self.run, self.exercise.cases[:8]) if outcome.answer]

    def behaves_like(self, mistaken: Callable[[Case], Answer]) -> bool:
        """Tell whether the function gives a known mistake's numbers on several inputs."""
        differences = (first_difference(mistaken(o.case), o.answer) for o in self.witnesses)
        return len(self.witnesses) >= 5 and not any(differences)

    def borrowed_solver(self) -> str | None:
        """Return the name of a function of ours that does the exercise for this one, if any."""
        exercise, borrowed = self.exercise, []

        def watch(frame: FrameType, event: str, _: object) -> None:
            name, module = frame.f_code.co_name, frame.f_globals.get("__name__", "")
            is_ours = module.startswith(("course_utils.algorithms", "course_utils.figures"))
            is_solver = is_ours and exercise.solvers and re.match(exercise.solvers, name)
            if is_solver or frame.f_code is getattr(exercise.model, "__code__", None):
                borrowed.append(name)

        arguments = exercise.arguments(self.laid_out(exercise.cases[0]))
        profiler = sys.getprofile()
        sys.setprofile(watch)
        try:
            with suppress(Exception, SystemExit):  # the verdict on a crash comes from `run`
                self.call(arguments)
        finally:
            sys.setprofile(profiler)
        return borrowed[0] if borrowed else None

    def line_that_fails(self, case: Case, read_only: str = "") -> str:
        """Run again, with an error for writing to one array, or else for invalid arithmetic."""
        arguments = self.exercise.arguments(self.laid_out(case))
        if read_only:
            arguments[read_only].flags.writeable = False
        try:
            self.call(arguments, "ignore" if read_only else "raise")
        except Exception as error:
            return students_line(error)
        return ""


def signature_fault(exercise: Exercise, function: Callable[..., Any]) -> str | None:
    if not callable(function):
        return "Pass the function itself to check, by its name and with no brackets after it."
    try:
        signature = inspect.signature(function)
    except ValueError:  # some built-in functions have none
        return None
    wanted, names = inspect.signature(exercise.model).parameters.values(), [*signature.parameters]
    required = [p.name for p in wanted if p.default is p.empty]
    args, kwargs = _split(exercise, function, exercise.arguments(exercise.cases[0]))
    with suppress(TypeError):
        signature.bind(*args, **kwargs)
        if all(names.index(name) == i for i, name in enumerate(required) if name in names):
            return None
    written = ", ".join(str(p.replace(annotation=p.empty)) for p in wanted)
    notes = [note for name, note in exercise.missing.items() if name not in names]
    return " ".join([f"It takes ({', '.join(names)}). The signature must be ({written}).", *notes])


def _split(exercise: Exercise, function: Any, case: Case) -> tuple[list[Any], Case]:
    """Pass the optional arguments by name where the function allows it, and others in order."""
    wanted = inspect.signature(exercise.model).parameters.values()
    try:
        args = [case[p.name] for p in wanted if p.default is p.empty]
    except KeyError as name:
        raise ValueError(f"A case of {exercise.name} has no value for {name.args[0]}.") from None
    kwargs = {p.name: case.get(p.name, p.default) for p in wanted if p.default is not p.empty}
    try:
        inspect.signature(function, follow_wrapped=False).bind(*args, **kwargs)
        inspect.signature(function).bind(*args, **kwargs)
    except (TypeError, ValueError):
        return [*args, *kwargs.values()], {}
    return args, kwargs


def students_frames(error: BaseException) -> list[traceback.FrameSummary]:
    return [
        frame
        for frame in traceback.extract_tb(error.__traceback__, limit=-100)
        if not frame.filename.startswith(LIBRARIES) and not frame.filename.endswith(".pyx")
    ]


def students_line(error: BaseException) -> str:
    """Quote the line that failed and, since a right helper fails on bad input, its caller."""
    frames = students_frames(error)
    lines = [f"line {frame.lineno}, in {frame.name}:  {frame.line}" for frame in frames]
    if not lines:
        return ""
    if isinstance(error, RecursionError):  # the line that matters is the one that repeats
        return f"\nSee {max(lines, key=lines.count)}"
    caller = f"\nCalled from {lines[0]}" if frames[0].line != frames[-1].line else ""
    return f"\nSee {lines[-1]}{caller}"
