"""Measure the self-checks on a random sample of the mutants of a sheet of right answers.

python tools/measure_checks.py SHEET [SEED] [COUNT] [OPERATORS ...]

SHEET is `model`, or the name of a file in tools/answers/. OPERATORS names sets of changes in
mutations.py. It prints each mutant that is misjudged or falsely blamed, and then the counts.
"""

import random
import re
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from mutants import STEPS, Mutant, define, mutants
from mutations import OPERATORS
from oracle import is_right

from course_utils import check
from course_utils.checks import Verdict

FAULTS = ["right, failed", "wrong, passed", "wrong step named"]
LOCATED = ["step named", "step named among two or three"]
LOCATED += ["failed at the changed line, or in a call from it"]
LOCATED += ["named the variable that a dropped line set"]


def outcome(mutant: Mutant, verdict: Verdict, right: bool) -> str:
    if right or verdict.passed:
        return f"{'right' if right else 'wrong'}, {'passed' if verdict.passed else 'failed'}"
    if named := set(verdict.steps):
        if mutant.steps.isdisjoint(named):
            return "wrong step named"
        if len(named) == 1:
            return "step named"
        all_steps = set(", ".join(STEPS[mutant.exercise].values()).split(", "))
        is_wide = len(named) > 3 or named >= all_steps
        return "many steps named" if is_wide else "step named among two or three"
    if not (lines := re.findall(r"line \d+, in \S+:  (.*)", verdict.message)):
        return "no step or line named"
    if set(lines) & set(mutant.change.split(" | ")):
        return "failed at the changed line, or in a call from it"
    if mutant.change == "pass" and re.search("NameError|UnboundLocalError", verdict.message):
        return "named the variable that a dropped line set"
    return "failed at another line"


class Endless(BaseException):
    """Like an interrupt, this gets past the checks' own handling of errors."""


@contextmanager
def interrupted_after(seconds: float) -> Iterator[None]:
    """Stop an endless mutant, as a student would, after so much CPU time."""

    def interrupt(*_: object) -> None:
        raise Endless

    signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def measure(mutant: Mutant, effort: float = 1) -> tuple[str, Verdict]:
    function = define(mutant.exercise, mutant.source, mutant.sheet)
    verdict = check(mutant.exercise, function)
    # Random inputs can miss a rare fault, so look harder where the check has found one.
    right = is_right(mutant.exercise, function, effort if verdict.passed else 10 * effort)
    return outcome(mutant, verdict, right), verdict


def main(sheet: str, seed: str = "1", count: str = "1000", *operators: str) -> None:
    counts: Counter[str] = Counter()
    unchanged = [Mutant(sheet, exercise, "", frozenset(), "nothing") for exercise in STEPS]
    made = mutants(sheet, int(seed), operators or OPERATORS)
    sample = random.Random(int(seed)).sample(made, min(int(count), len(made)))
    for mutant in unchanged + sample:
        try:
            with interrupted_after(15):
                result, verdict = measure(mutant)
        except Endless:
            result = "endless"
        counts[result] += 1
        if result in FAULTS:
            summary = " ".join(verdict.message.split("\nThe input:")[0].split())
            print(f"{result}: {mutant.change}\n    {summary}", flush=True)
    print(*(f"{count:5} {result}" for result, count in counts.most_common()), sep="\n")
    wrong = sum(count for result, count in counts.items() if not result.startswith("right"))
    located, elsewhere = sum(counts[result] for result in LOCATED), counts["failed at another line"]
    print(f"{located / wrong:.1%} of {wrong} wrong ones located", end=", ")
    print(f"or {(located + elsewhere) / wrong:.1%} if any line that fails counts")


if __name__ == "__main__":
    main(*sys.argv[1:])
