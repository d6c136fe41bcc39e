"""A seeded sample of what tools/measure_checks.py measures in full."""

import random
from collections import Counter

import pytest
from measure_checks import FAULTS, LOCATED, measure
from mutants import SHEETS, STEPS, define, mutants
from oracle import is_right
from student_answers import SOURCES, written

from course_utils.checks import EXERCISES, check

# A β that is stored in the wrong column of its history first shows in the next w.
WRONG_COLUMN = "B[:, niter] = B[:, i - 1] + ro * (W[:, i] - Z[:, i])"
KNOWN_FAULTS = {"like_the_handouts": [("wrong step named", WRONG_COLUMN)]}


@pytest.mark.parametrize("exercise", EXERCISES)
def test_the_independent_comparison_accepts_right_answers(exercise):
    assert exercise in STEPS and is_right(exercise, define(exercise), effort=0.1)
    if exercise in ("best_split", "tree", "bagging", "fill_regions"):  # ties go another way here
        assert is_right(exercise, written(SOURCES[exercise]), effort=0.1)


@pytest.mark.parametrize("sheet", SHEETS)
def test_no_mutant_is_misjudged_and_most_are_located(sheet):
    sample = random.Random(0).sample(mutants(sheet, 0), 60)
    results = [(measure(mutant, effort=0.2)[0], mutant.change) for mutant in sample]
    assert [each for each in results if each[0] in FAULTS] == KNOWN_FAULTS.get(sheet, [])
    counts = Counter(result for result, _ in results)
    assert sum(counts[result] for result in LOCATED) >= 0.8 * (60 - counts["right, passed"]), counts


@pytest.mark.parametrize("sheet", SHEETS)
def test_a_sheet_of_right_answers_passes(sheet):
    for exercise in EXERCISES:
        verdict = check(exercise, define(exercise, sheet=sheet))
        assert verdict.passed, verdict.message
