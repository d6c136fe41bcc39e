"""A seeded sample of what tools/measure_checks.py measures in full."""

import random
from collections import Counter

import pytest
from measure_checks import LOCATED, measure
from mutants import SHEETS, STEPS, define, mutants
from oracle import is_right
from student_answers import SOURCES, written

from course_utils.checks import EXERCISES, check


@pytest.mark.parametrize("exercise", EXERCISES)
def test_the_independent_comparison_accepts_right_answers(exercise):
    assert exercise in STEPS and is_right(exercise, define(exercise), effort=0.1)
    if exercise in ("best_split", "tree", "bagging", "fill_regions"):  # ties go another way here
        assert is_right(exercise, written(SOURCES[exercise]), effort=0.1)


@pytest.mark.parametrize("sheet", SHEETS)
def test_no_mutant_is_misjudged_and_most_are_located(sheet):
    sample = random.Random(0).sample(mutants(sheet, 0), 25)
    counts = Counter(measure(mutant, effort=0.2)[0] for mutant in sample)
    assert not counts["wrong, passed"] and not counts["right, failed"], counts
    wrong, located = len(sample) - counts["right, passed"], sum(counts[kind] for kind in LOCATED)
    assert counts["wrong step named"] <= 1 and located >= 0.7 * wrong, counts


@pytest.mark.parametrize("sheet", SHEETS)
def test_a_sheet_of_right_answers_passes(sheet):
    for exercise in EXERCISES:
        verdict = check(exercise, define(exercise, sheet=sheet))
        assert verdict.passed, verdict.message
