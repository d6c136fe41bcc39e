"""A seeded sample of what tools/measure_checks.py measures in full."""

import random
from collections import Counter

import pytest
from measure_checks import FAULTS, LOCATED, measure
from mutants import SHEETS, STEPS, answers, define, mutants
from mutations import OPERATORS
from oracle import is_right
from student_answers import SOURCES, written

from course_utils.checks import EXERCISES, check

TUNED_ON = list(OPERATORS)[:-1]  # the newest set is kept out, so that it stays a fair measure


@pytest.mark.parametrize("exercise", EXERCISES)
def test_the_independent_comparison_accepts_right_answers(exercise):
    assert exercise in STEPS and is_right(exercise, define(exercise), effort=0.1)
    if exercise in ("best_split", "tree", "bagging", "fill_regions"):  # ties go another way here
        assert is_right(exercise, written(SOURCES[exercise]), effort=0.1)


@pytest.mark.parametrize("sheet", SHEETS)
def test_no_mutant_is_misjudged_and_most_are_located(sheet):
    sample = random.Random(0).sample(mutants(sheet, 0, TUNED_ON), 60)
    results = [(measure(mutant, effort=0.2)[0], mutant.change) for mutant in sample]
    assert not [each for each in results if each[0] in FAULTS]
    counts = Counter(result for result, _ in results)
    assert sum(counts[result] for result in LOCATED) >= 0.8 * (60 - counts["right, passed"]), counts


@pytest.mark.parametrize(
    ("old", "new", "step"),
    [("B[:, i] =", "B[:, niter] =", "beta-step"), ("ro * W[:, i])", "ro * W[:, -1])", "z-step")],
)
def test_a_slip_in_a_history_is_not_laid_on_the_w_step_alone(old, new, step):
    source = answers("like_the_handouts")["ADMM"].replace(old, new)
    assert step in check("ADMM", define("ADMM", source)).steps


def test_histories_that_are_joined_end_to_end_get_a_verdict():
    last = "W[:, niter], Z[:, niter], B[:, niter]"
    source = answers("like_the_handouts")["ADMM"].replace(
        last, last.replace("niter]", "1:].ravel()")
    )
    assert (
        "Expected shape (2,) for w, but got (4,)" in check("ADMM", define("ADMM", source)).message
    )


@pytest.mark.parametrize("sheet", SHEETS)
def test_a_sheet_of_right_answers_passes(sheet):
    for exercise in EXERCISES:
        verdict = check(exercise, define(exercise, sheet=sheet))
        assert verdict.passed, verdict.message
