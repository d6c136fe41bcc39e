"""Follow docs/marking.md from hand-out to grade sheet, with five kinds of submission."""

import csv
import html
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
import student_wheel
from lessons import ROOT, SOLUTIONS

PAGE = (ROOT / "docs/marking.md").read_text("utf-8")
RIDGE, LASSO, TREE = SHEETS = [path.stem for path in SOLUTIONS[:3]]
STAND_IN = 'soft_threshold = stand_in("soft_threshold")\ndef ISTA('

# Each student's sheets, the (old, new) edits to the answers in some cells, and the checks lost.
SUBMISSIONS = {
    "right": (SHEETS, {}, []),
    "partly": (
        [LASSO],
        {
            "soft_threshold": ("np.maximum", "np.max"),
            "ISTA": ("def ISTA(", STAND_IN),
            "ista_curve": (" + t.mean()", ""),
        },
        ["check_soft_threshold", "check_ista_curve"],
    ),
    "crashing": (
        [TREE],
        {"tree": ("best_split(X, t)", "best_split(X)"), "bagging": ("samples):", "samples)")},
        ["check_tree", "check_bagging"],
    ),
    "endless": (
        [RIDGE],
        {"repaired_ADMM": ("for _ in range(niter)", "while niter")},
        ["check_repaired_ADMM"],
    ),
}
VERDICTS = {
    "right": ["ADMM: passed", "plot_losses: passed", "fill_regions: passed"],
    "partly": ["np.max stands for np.maximum", "ISTA: passed", "intercept is wrong"],
    "crashing": ["It raised TypeError", "SyntaxError", "fill_regions: passed"],
    "endless": ["ADMM: stopped before it finished", "ADMM_lasso: passed"],
    "empty": ["ADMM: not attempted yet"],
}


def graded(notebook):
    """The marks of each graded cell, by its id."""
    cells = [cell.metadata.get("nbgrader", {}) for cell in notebook.cells]
    return {cell["grade_id"]: cell["points"] for cell in cells if cell.get("grade")}


def solution(sheet):
    return nbformat.read(ROOT / "notebooks/solutions" / f"{sheet}.ipynb", 4)


def submit(course, student, sheet, edits=None):
    """Hand in the released sheet: untouched, or with the model answers and some edits to them."""
    notebook = nbformat.read(course / "release/homework" / f"{sheet}.ipynb", 4)
    for cell, model in zip(notebook.cells, solution(sheet).cells, strict=True):
        marking = cell.metadata.get("nbgrader", {})
        if edits is not None and marking.get("solution"):
            old, new = edits.get(marking["grade_id"], ("", ""))
            assert old in model.source
            cell.source = model.source.replace(old, new)
    folder = course / "submitted" / student / "homework"
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder / f"{sheet}.ipynb")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    if not os.environ.get("CI"):
        pytest.importorskip("nbgrader")
    clone = tmp_path_factory.mktemp("clone")
    for folder in ("notebooks/solutions", "data"):
        shutil.copytree(ROOT / folder, clone / folder)
    recipe = PAGE.split("## From hand-out to grade sheet")[1].split("\n## ")[0]
    hand_out, autograde, finish = re.findall(r"```sh\n(.*?)```", recipe, re.S)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(script, folder):
        environment = os.environ | {"PATH": path}
        subprocess.run(["sh", "-ec", script], cwd=folder, env=environment, check=True)

    run(hand_out, clone)
    course = clone / "marking"
    for student, (sheets, edits, _) in SUBMISSIONS.items():
        for sheet in sheets:
            submit(course, student, sheet, edits)
    submit(course, "empty", RIDGE)
    run(f"{autograde.strip()} --Execute.timeout=20", course)
    run(finish, course)
    return course


def test_the_hand_out_has_no_answers_or_rubrics(course):
    for sheet in SHEETS:
        text = (course / "release/homework" / f"{sheet}.ipynb").read_text("utf-8")
        assert "Rubric" not in text and "SOLUTION" not in text and "image/png" not in text


def test_each_submission_gets_the_marks_that_it_should(course):
    with (course / "grades.csv").open() as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    expected = {"empty": 0}
    for student, (sheets, _, lost) in SUBMISSIONS.items():
        marks = {name: mark for sheet in sheets for name, mark in graded(solution(sheet)).items()}
        expected[student] = sum(marks[n] for n in marks if n.startswith("check_") and n not in lost)
    assert scores == expected


def test_written_answers_wait_for_a_marker_unless_they_are_blank(course):
    from nbgrader.api import Gradebook

    written = {name for name in graded(solution(RIDGE)) if not name.startswith("check_")}
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for student, waiting in [("right", written), ("empty", set())]:
            grades = book.find_submission_notebook(RIDGE, "homework", student).grades
            assert {grade.name for grade in grades if grade.needs_manual_grade} == waiting


@pytest.mark.parametrize("student", VERDICTS)
def test_the_feedback_carries_the_verdicts(course, student):
    pages = (course / "feedback" / student / "homework").glob("*.html")
    text = html.unescape(re.sub("<.*?>", "", "".join(page.read_text("utf-8") for page in pages)))
    for verdict in VERDICTS[student]:
        assert verdict in text


@pytest.mark.parametrize("sheet", [path.stem for path in SOLUTIONS])
def test_the_marks_in_the_metadata_are_those_on_the_page_and_in_the_docs(sheet):
    cells, questions = solution(sheet).cells, []
    for cell in cells:
        if stated := re.match(r"## .*\((\d) (more )?marks?\)", cell.source):
            questions.append(int(stated[1]))
        if points := cell.metadata.get("nbgrader", {}).get("points"):
            questions[-1] -= points
    assert questions and not any(questions)
    marks = graded(solution(sheet))
    total, by_check = sum(marks.values()), sum(marks[n] for n in marks if n.startswith("check_"))
    assert f"| `{sheet}` | {by_check} | {total - by_check} | {total} |" in PAGE


def test_the_students_wheel_has_the_worksheets_and_no_model_answers(tmp_path):
    student_wheel.build(tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        for sheet in SHEETS:
            assert f"course_utils/notebooks/exercises/{sheet}.ipynb" in wheel.namelist()
        for name in wheel.namelist():
            assert b"BEGIN SOLUTION" not in wheel.read(name) and b"Rubric" not in wheel.read(name)
