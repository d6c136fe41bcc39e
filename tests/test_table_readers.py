"""A table gives the same result, or is refused alike, whether or not pandas reads it."""

import random

import pytest

from course_utils import load_columns
from course_utils.loaders import table

ODD_CELLS = ["", " ", "NA", "na ", "?", "nan", "inf", "1e999", "TRUE", "oops", "−2", "+3", "1_0"]
ODD_CELLS += ["1,5", "1.5", "1,234", "1.234", " 4", "4 ", "1e", "1d2", "0x1", "1e3", ".5", "5."]
ODD_CELLS += ['"7"', ' "7"', '"a,b"', '"a', 'a"', '5" disk', '"two\nlines"', '""', "é", "1\0002"]
ODD_CELLS += ["9" * 25, "-", "1 2", "\t"]
TARGETS = [["x", "y"], ["0", "1"], ["TRUE", "FALSE"], ["01", "2"], [f"{n}.25" for n in range(900)]]


def untidy_table(rng):
    delimiter, mark = rng.choice([",.", ",.", ";,", ";.", "\t.", "\t,", " .", "|."])
    labels, extra = rng.choice(TARGETS), rng.choice([[], [], [""], ["note"]])
    rows = [[f"{rng.randint(-9, 9)}.5", "3", rng.choice(labels), *extra] for _ in range(60)]
    rows = [["a", "b", "c", *extra], *([cell.replace(".", mark) for cell in row] for row in rows)]
    for row in rng.sample(rows[1:], rng.randint(0, 3)):
        odd_rows = [row[:-1], [*row, ""], [*row, "1"], [], [""] * len(row), ["NA"] * len(row)]
        row[rng.randrange(len(row))] = rng.choice(ODD_CELLS)
        if rng.random() < 0.3:
            row[:] = rng.choice(odd_rows)
    lines = [*rng.choice([[], ["Title", ""], ['"Two\nlines"']]), *map(delimiter.join, rows)]
    return rng.choice(["\n", "\r\n", "\r"]).join(lines + rng.choice([[], [""]]))


def outcome(file, capsys, **options):
    try:
        X, t, *_ = load_columns(file, ["a", "b"], "c", **options)
    except ValueError as error:  # of two faults, either may be named
        assert "mine.csv" in str(error)
        return "refused"
    return X.astype("f").tolist(), t.tolist(), t.dtype.kind, capsys.readouterr().out


@pytest.mark.parametrize("seed", range(4))
def test_both_readers_agree(tmp_path, monkeypatch, capsys, seed):
    rng, file = random.Random(seed), tmp_path / "mine.csv"
    for _ in range(150):
        file.write_text(text := untidy_table(rng), "utf-8", newline="")
        options = {"target_is": rng.choice([None, "numbers", "classes"])}
        options["keep"] = rng.choice([(), (), "NA"])
        monkeypatch.setattr(table, "SMALL", 10**9)
        expected = outcome(file, capsys, **options)
        monkeypatch.setattr(table, "SMALL", 0)
        assert outcome(file, capsys, **options) == expected, (text, options)
