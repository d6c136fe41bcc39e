"""What an exercise is: a right answer, awkward inputs, and how to read and compare results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .results import first_difference, read_numbers

if TYPE_CHECKING:
    from .calling import Trial

Case = dict[str, Any]  # arguments by name
Answer = dict[str, Any]  # the parts of a result, by the names that a verdict gives them


@dataclass(frozen=True)
class Outcome:
    """What a function did on one input."""

    case: Case
    answer: Answer  # empty if there is none that can be compared
    part: str = ""  # the first part of the answer that is wrong
    complaint: str = ""  # empty if the answer is right
    raised: bool = False


@dataclass(frozen=True)
class Experiment:
    """Inputs on which only a few steps can go wrong."""

    finding: str  # what to say if the function is wrong on one of them
    steps: Sequence[str]
    cases: Sequence[Case] = ()  # by default, the smallest input on which it is wrong


class Exercise:
    """A function is right if it returns what `model` does on each of `cases`."""

    layouts: tuple[tuple[str, ...], ...] = ((),)  # the vectors that an answer may want as columns
    solvers = ""  # a pattern for the names of our functions that would do the student's work
    missing: dict[str, str] = {}  # what to say if the function lacks an argument

    def __init__(self, name: str, model: Callable[..., Any], cases: Iterable[Case]) -> None:
        self.name, self.model = name, model
        self.cases = sorted(cases, key=_size)
        if not self.cases:
            raise ValueError(f"{name} has no cases: pass at least one dict of arguments.")

    def arguments(self, case: Case) -> Case:
        """Return the case with whatever must be made anew for each call, such as axes."""
        return case

    def read(self, result: Any, arguments: Case) -> Answer:
        """Put a result into a standard form, or raise ValueError to say why it has none."""
        return {"result": read_numbers(result, "the result").squeeze()}

    def expected(self, case: Case) -> Answer:
        return self.read(self.model(**case), case)

    def compare(self, answer: Answer, case: Case) -> tuple[str, str] | None:
        """Return the first part of the answer that is wrong, and a sentence that says how."""
        return first_difference(answer, self.expected(case))

    def experiments(self, trial: "Trial", wrong: Outcome) -> Iterator[Experiment]:
        """Switch the steps on one at a time. The first experiment to go wrong is the verdict."""
        yield from ()

    def remark(self, outcome: Outcome) -> str:
        """Return a fact worth adding to a verdict that has no finding."""
        return ""


def _size(case: Case) -> tuple[int, str]:
    """Order inputs by how many numbers they hold and how many updates they ask for."""
    size = sum(v if isinstance(v, int) else getattr(v, "size", 1) for v in case.values())
    return size, repr(case)
