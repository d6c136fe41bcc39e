"""Follow each lecture plan literally, beside its lesson's slides."""

import re
from itertools import pairwise

import jupytext
import pytest
from lessons import BOLD, LESSONS, ROOT, lesson, perform

PLANS = sorted(ROOT.glob("docs/lecture-*.md"))


@pytest.fixture(params=PLANS, ids=lambda path: path.stem)
def number(request):
    return int(request.param.stem.removeprefix("lecture-"))


def plan_rows(number):
    """Each row gives the minutes, the slide, what to do and what the screen then shows."""
    lines = (ROOT / f"docs/lecture-{number}.md").read_text("utf-8").splitlines()
    rows = [line.split("|")[1:-1] for line in lines if re.match(r"\| \d+–", line)]
    return [[cell.strip() for cell in row] for row in rows]


def slides(number):
    """Map each slide's heading to its figure, if it has one."""
    [path] = [path for path in LESSONS if int(path.name[:2]) == number]
    found = {}
    for cell, following in pairwise(jupytext.read(path).cells):
        if cell.metadata.get("slideshow", {}).get("slide_type") == "slide":
            name = re.search(r"@live.*?^def (\w+)", following.source, re.S | re.M)
            heading = cell.source.splitlines()[0].lstrip("# ")
            found[heading] = name and lesson(number).figures[name[1]]
    return found


def test_the_plan_takes_the_slides_in_order_and_fills_the_lecture(number):
    rows = plan_rows(number)
    assert list(dict.fromkeys(row[1] for row in rows)) == list(slides(number))
    starts, ends = zip(*(row[0].split("–") for row in rows), strict=True)
    assert ("0", *ends) == (*starts, "50")


def test_the_plan_gives_its_numbers(number):
    figures = slides(number)
    since_reset = dict.fromkeys(figures, "")
    for _, slide, actions, shown in (row for row in plan_rows(number) if figures[row[1]]):
        since_reset[slide] = (since_reset[slide] + actions).split("*Reset*")[-1]
        captions = perform(figures[slide], since_reset[slide])[-len(BOLD.findall(actions)) :]
        quotes = BOLD.findall(shown)
        assert quotes and re.search(".*".join(map(re.escape, quotes)), " ".join(captions)), actions
