"""The kinds of file that courses hand out, and what the lessons ask of them."""

import subprocess
import sys
import tracemalloc
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from openpyxl import Workbook
from scipy.io import savemat
from scipy.sparse import csc_array

from course_utils import load_classes, load_columns, load_table
from course_utils.loaders import table

LIBREOFFICE = Path(__file__).with_name("libreoffice")  # saved by LibreOffice 7.4
POINTS = np.arange(12.0).reshape(6, 2)
LABELS = np.array([0, 1, 1, 0, 5, 5])
LONG = "a,b,c\n" + "1.5,2,x\n" * 30_000  # well past the rows that settle the layout


@pytest.fixture(params=[0, 10**9], ids=["as if large", "as if small"])
def read(tmp_path, monkeypatch, request):
    monkeypatch.setattr(table, "SMALL", request.param)

    def load(text, features=("a", "b"), target="c", **options):
        (tmp_path / "mine.csv").write_text(text, "utf-8", newline="")
        return load_columns(tmp_path / "mine.csv", features, target, **options)

    return load


@pytest.fixture
def mat(tmp_path):
    def save(name="mine", **variables):
        savemat(tmp_path / f"{name}.mat", variables, do_compression=True)
        return tmp_path / f"{name}.mat"

    return save


def with_target(labels):
    return "a,b,c\n" + "".join(f"1,2,{label}\n" for label in labels)


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2.5,0\n3.5,4.5,1\n5.5,6.5,1",
        "\ufeff1.5, 2.5, 0\n3.5, 4.5, 1\n5.5, 6.5, 1\n\n",
        "1,5;2,5;0\n3,5;4,5;1\n5,5;6,5;1",
        '  1.5   2.5  0\t"a b"\n  3.5   4.5  1\t"a b"\n  5.5   6.5  1\t"d, e"',
        "Some data,,\n\n1.5,2.5,0\n3.5,4.5,1\n5.5,6.5,1",
        "Plants\n1.5 2.5 0\n3.5 4.5 1\n5.5 6.5 1",
        "Made in 2020\n\n1.5,2.5,0\n3.5,4.5,1\n5.5,6.5,1",
    ],
)
def test_a_first_row_of_numbers_is_data(read, text):
    X, t, names, target = read(text, [0, 1], 2)
    assert X.tolist() == [[1.5, 2.5], [3.5, 4.5], [5.5, 6.5]] and t.tolist() == [0, 1, 1]
    assert (names, target) == (["column 0", "column 1"], "column 2")
    with pytest.raises(ValueError, match="mine.csv.*by position, from 0 to"):
        read(text, ["1.5", "2.5"], "0")


@pytest.mark.parametrize("first", ["setosa", "rare"])
def test_a_first_row_of_numbers_and_a_class_is_data(read, first):
    text = f"5.1,3.5,{first}\n4.9,3,setosa\n7,3.2,virginica\n"
    assert read(text, range(2), 2).t.tolist() == [first, "setosa", "virginica"]


def test_a_class_that_comes_again_does_not_make_a_header(read):
    with pytest.raises(ValueError, match="by position"):
        read("5.1,3.5,setosa\n4.9,3,setosa\n", ["5.1", "3.5"], "setosa")


def test_gaps_and_slips_in_a_first_row_of_data_are_reported(read, capsys):
    assert len(read("?,?,a\n1,2,b\n3,4,a\n", [0, 1], 2).t) == 2
    assert "dropped 1 of 3" in capsys.readouterr().out
    with pytest.raises(ValueError, match="row 1, column 1 holds '3O'"):
        read("1,3O,a\n1,2,b\n3,4,a\n", [0, 1], 2)


def test_some_names_may_be_numbers(read):
    X, *_ = read("country,2019,2020\nPeru,1,2\nChad,3,4\n", "2019", "2020")
    assert X.tolist() == [[1], [3]]


@pytest.mark.parametrize("columns", [(["a", "b"], "c"), ([0, 1], 2), (["A", np.int64(1)], 2)])
@pytest.mark.parametrize(
    "text",
    [
        "a b c\n1 2 3\n4 5 6",
        "  a    b  c \n  1    2  3 \n\n  4    5  6 \n",
        '"a" "b" "c"\n"r1" 1 2 3\n"r2" 4 5 6',
        '"a" "b" "c"\n"Mazda RX4" 1 2 3\n"Fiat 128" 4 5 6',
        '"a","b","c"\n"7",1,2,3\n"3",4,5,6',
        '"a"\t"b"\t"c"\n"1"\t1\t2\t3\n"2"\t4\t5\t6\n\n',
        "a,b,c,,\n1,2,3\n4,5,6",
        "a,b,c\n1,2,3,\n4,5,6,,,",
        "a,b,c,d,e\n1,2,3,x,7\n4,5,6,y,8",
        "Trial, May 2020\na\tb\tc\n1\t2\t3\n4\t5\t6",
        "Trial of May 2020\na,b,c\n1,2,3\n4,5,6",
        "a\tb\tc\tplace\n1\t2\t3\tRoom 12\n4\t5\t6\tRoom 14",
    ],
)
def test_spaces_and_row_names(read, text, columns):
    X, t, names, target = read(text, *columns)
    assert X.tolist() == [[1, 2], [4, 5]] and t.tolist() == [3, 6]
    assert (names, target) == (["a", "b"], "c")


def test_tabs_are_not_taken_for_spaces(read):
    assert read("a\tc\tb\tmy note\n1\tRoom 12\t2\tx\t\t\n").t.tolist() == ["Room 12"]
    assert read("1\tRoom 12\t2\n3\tRoom 14\t4\n", [0, 2], 1).X.tolist() == [[1, 2], [3, 4]]


def test_unquoted_decimal_commas_are_not_row_names(read):
    with pytest.raises(ValueError, match="row 2 has 4 cell"):
        read("a,b,c\n1,5,2,3\n2,5,5,6\n")


@pytest.mark.parametrize("gap", ["null", "NULL", "Null ", "nA"])
def test_null_is_missing(read, capsys, gap):
    X, t, *_ = read(f"a,b\n1,2\n{gap},3\n4,5", "a", "b")
    assert X.tolist() == [[1], [4]] and t.tolist() == [2, 5]
    assert "dropped 1 of 3" in capsys.readouterr().out


def test_a_class_named_na_can_be_kept(read, capsys):
    text = with_target(["EU", "NA", "AS", "", "NA"]) + "NA,2,EU\n"
    assert read(text, target_is="classes").t.tolist() == ["EU", "AS"]
    assert "dropped 4 of 6" in capsys.readouterr().out
    assert read(text, target_is="classes", keep=["NA"]).t.tolist() == ["EU", "NA", "AS", "NA"]
    assert read(with_target([1, 2, 1, "NA"]), keep="NA").t.tolist() == ["1", "2", "1", "NA"]


def test_the_target_takes_the_kind_that_is_asked_for(read):
    months = with_target(f"{month:02}" for month in range(1, 13))
    assert read(months, target_is="numbers").t.tolist() == [*range(1, 13)]
    assert read(months, target_is="classes").t[0] == "01"
    assert read(with_target([1, 2]), target_is="classes").t.dtype.kind == "i"


def test_one_bare_name_is_one_feature(read):
    assert read("Age,c\n1,2\n", "age").feature_names == ["Age"]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("a,b,c\nyes,1,2\nno,3,4\n", {}, "column 'a' holds 'yes'.*words.*1 for yes"),
        ("a,b,c\nTRUE,1,2\nFALSE,3,4\n", {}, "column 'a' holds 'TRUE'.*words"),
        (with_target(["$27.27", "$3"]), {"target_is": "numbers"}, "column 'c'.*no currency"),
        (with_target(["low", "high"]), {"target_is": "numbers"}, "column 'c'.*words.*Choose"),
        (with_target(np.arange(2000) / 8), {"target_is": "classes"}, "'c'.*like a measurement"),
        (with_target(range(2000)), {"target_is": "classes"}, "'c'.*like a measurement"),
        (with_target([0.5, 1.25, 7]), {"target_is": "classes"}, "'c'.*like a measurement"),
        (with_target("abcdefghijklm"), {"target_is": "classes"}, "'c' has 13 classes.*12"),
        (with_target([1]), {"features": "a", "feature_count": 2}, "exactly 2 features"),
        (with_target([1]), {"features": [0, 3]}, "no column 3.*0 to 2"),
        (with_target([1]), {"features": [0.5]}, "by its position"),
        (with_target([1]), {"features": ["0"]}, "no column is named '0'"),
        (with_target([1]), {"encoding": "utf-9"}, "utf-9.*'cp1252'"),
        (with_target(["x" * 100_000, *"ab" * 1000]), {}, "'c' would expand"),
        ('a,b,c\n1,2,x\n3,4,"y\n', {}, "quote opens near row 3"),
        ('a b c\n1 2 "x\n3 4 y\n5 6 z"\n', {}, "quote opens near row 2"),
        ("a b c\n1 2 3\n4  6\n", {}, "row 3 has 2 cell"),
        ("a b c\nr1 1 2 3\nr2 4 5 6\n", {}, "row 2 has 4 cell.*each column a heading"),
        ("5,6,7,x\n0,1,2,y\n3,4,5,z\n", {"features": ["0", "1"], "target": "2"}, "by position"),
        ('a b c\n1 2 "x\n', {}, "quote opens near row 2"),
        ("# a b c\n1 2 3\n", {}, "row 2 has 3 cell"),
        ("Year,2020\na,b,c\n1,2,3\n", {"features": 0, "target": 1}, "delete any title"),
        (LONG + "1,2\x003,x\n", {}, "is not utf-8"),
        (LONG + "1,2,x\x00y\n", {}, "is not utf-8"),
        ("a,b,c\n1,-1e120,x\n", {}, "row 2, column 'b'.*beyond ±1e.100. Rescale"),
        (with_target([1, 2, "1e120"]), {}, "row 4, column 'c'.*beyond"),
        (with_target([*range(30_000), "oops"]), {}, "row 30002, column 'c' holds 'oops'"),
        (LONG + "1,1e999,x\n", {}, "row 30002, column 'b' holds '1e999'"),
        (LONG + '1,2,"x\n' + LONG, {}, "quote opens near row 30001"),
        (LONG + "1,2\n1,2,3,x\n", {}, "row 30002 has 2 cell"),
        (LONG + '1,2,"x\n1,2,y"\n', {}, "quote opens near row 30002"),
        (LONG + "1,oops,x\n", {}, "row 30002, column 'b' holds 'oops'"),
        (LONG + '1,"2,5",x\n', {}, "row 30002, column 'b'.*one decimal mark"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_errors_name_the_file_the_column_and_the_cure(read, text, options, cause):
    with pytest.raises(ValueError, match=f"mine.csv.*{cause}"):
        read(text, **options)


@pytest.mark.parametrize(
    ("old", "new"),
    [("", ""), ("\n", "\r\n"), ("\n", "\r"), ("\n", "\n\n"), (",", "\t")],
)
def test_a_large_regular_table_is_not_read_cell_by_cell(read, monkeypatch, capsys, old, new):
    monkeypatch.setattr(table, "SMALL", 0)
    monkeypatch.delattr(table, "read_carefully")
    X, t, *_ = read((LONG + '1,NA,x\n,,\n1,2,"é ""z"""\n\n').replace(old, new))
    assert len(X) == 30_001 and t[-2:].tolist() == ["x", 'é "z"']
    assert "dropped 1 of 30002" in capsys.readouterr().out


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_row_numbers_count_empty_rows_and_not_line_breaks_in_cells(read, end):
    text = LONG + '\n1,2,"two\nlines"\n' + "1,2,x\n\n" * 10_000 + "1,oops,x\n"
    with pytest.raises(ValueError, match="row 50004, column 'b'"):
        read(text.replace("\n", end))


def test_cells_may_have_several_lines(read):
    t = read(with_target(['"one\n\ntwo\nthree"'] * 5000)).t
    assert t.tolist() == ["one\n\ntwo\nthree"] * 5000


@pytest.mark.parametrize(
    ("late", "expected"),
    [
        ("1\t2,5\t3\n", [1, 2.5, 3]),
        ("1\t2\t0,5\n", [1, 2, 0.5]),
        ("1,234\t2\t3\n" + "1\t2\t3\n" * 10_000 + "1\t2\t0,5\n", [1.234, 2, 3]),
    ],
    ids=["feature", "target", "explained later"],
)
def test_an_unusual_decimal_mark_may_first_show_anywhere(read, late, expected):
    X, t, *_ = read("a\tb\tc\n" + "1\t2\t3\n" * 30_000 + late)
    assert [*X[30_000], t[30_000]] == expected


def test_a_late_code_makes_the_target_text(read):
    assert read(with_target([*range(30_000), "007"])).t[-2:].tolist() == ["29999", "007"]


def test_a_faulty_cell_in_a_dropped_row_is_no_fault(read):
    assert len(read(LONG + "Total,,\n").t) == 30_000


def test_spaces_hide_no_missing_value_or_quote(read):
    assert read(with_target(["x", "  NA ", "x"])).t.tolist() == ["x", "x"]
    assert read(with_target(["x", ' "x"'])).t.tolist() == ["x", "x"]


def test_a_column_may_be_chosen_twice(read):
    X, t, *_ = read("a;b;c\n1,5;2;x\n", ["a", "b", "a"], "a")
    assert X.tolist() == [[1.5, 2, 1.5]] and t.tolist() == [1.5]


def test_oddities_far_down_a_file(read, capsys):
    X, t, *_ = read(LONG + '\n,,\n−3,NA ,x\n−3,4,"two\nlines",\n')
    assert X[-2:].tolist() == [[1.5, 2], [-3, 4]] and t[-1] == "two\nlines"
    assert "dropped 1 of 30002" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("plants.xlsx", "utf-8"), ("plants.csv", "utf-8"), ("plants-de.csv", "cp1252")],
)
@pytest.mark.parametrize("columns", [(["Größe (cm)", "mass"], "kind"), ([0, 1], 4)])
def test_files_that_libreoffice_saved(name, encoding, columns, capsys):
    X, t = load_table(LIBREOFFICE / name, *columns, encoding)
    assert X.tolist() == [[1.5, 3], [0.25, -30], [12.125, 0.001]]
    assert t.tolist() == ["Fern, tall", "Moos", "Bärlapp"]
    assert "dropped 1 of 4" in capsys.readouterr().out
    assert load_table(LIBREOFFICE / name, "mass", "code", encoding)[1][0] == "007"


def test_a_workbook_holds_numbers_whatever_their_format():
    assert load_table(LIBREOFFICE / "plants.xlsx", 0, "price")[1].tolist() == [27.27, 1250.5, 3, 8]
    with pytest.raises(ValueError, match="plants.xlsx: row 4, column 'kind'.*words"):
        load_table(LIBREOFFICE / "plants.xlsx", "kind", "price")


def test_other_workbooks_are_refused_with_the_cure(tmp_path):
    (tmp_path / "cut.xlsx").write_bytes((LIBREOFFICE / "plants.xlsx").read_bytes()[:3000])
    for file in (LIBREOFFICE / "plants.ods", tmp_path / "cut.xlsx"):
        with pytest.raises(ValueError, match=f"{file.name}.*Save it as .xlsx"):
            load_table(file, 0, 1)


@pytest.mark.parametrize(
    "variables",
    [
        {"X": POINTS, "y": LABELS[:, None], "about": "a note"},
        {"classes": LABELS, "data": csc_array(POINTS)},
        {"X": POINTS, "y": LABELS, "Xval": POINTS[:2], "yval": LABELS[:2]},
    ],
)
def test_a_mat_file_of_points_and_labels(mat, variables):
    X, t = load_classes(mat(**variables))
    assert np.array_equal(X, POINTS) and t.tolist() == LABELS.tolist() and t.dtype.kind == "i"


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"X": POINTS.T, "y": LABELS}, "transposed"),
        ({"X": POINTS, "y": LABELS[:5]}, "vector y of labels"),
        ({"X": POINTS, "y": np.arange(6) / 7}, "y.*like a measurement"),
        ({"X": POINTS, "y": np.array([*"ababab"], dtype=object)}, "cell.*unique"),
        ({"X": POINTS, "y": ["ab", "cd"] * 3}, "char.*unique"),
    ],
)
def test_doubtful_labels_are_refused(mat, variables, cause):
    with pytest.raises(ValueError, match=f"mine.mat.*{cause}"):
        load_classes(mat(**variables))


@pytest.mark.parametrize("widths", [[30, 30, 30, 30], [30, 25]])
def test_mat_files_with_one_column_per_point(mat, widths):
    with pytest.raises(ValueError, match="class0.mat.*transpose"):
        load_classes(*(mat(f"class{k}", P=np.ones((2, n))) for k, n in enumerate(widths)))


def test_files_that_would_expand_are_refused_before_they_do(tmp_path, mat):
    book = Workbook()
    book.active["A1"] = book.active["XFD2000"] = 1
    book.save(tmp_path / "corner.xlsx")
    with ZipFile(tmp_path / "packed.xlsx", "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(51_000_000))
    zeros = mat("zeros", X=np.zeros((26_000_000, 2), np.uint8))
    sparse = mat("sparse", X=csc_array((100_000, 20_000)))
    for file in (zeros, sparse, *tmp_path.glob("*.xlsx")):
        tracemalloc.start()
        with pytest.raises(ValueError, match=f"{file.name}.*expand past the limit"):
            load_classes(file) if file.suffix == ".mat" else load_table(file, 0, 1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 150e6


def test_pandas_is_imported_only_when_a_large_table_is_read():
    code = "import sys, course_utils; course_utils.load_table(sys.argv[1], 0, 4)"
    code += "; assert not {'pandas', 'openpyxl'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code, LIBREOFFICE / "plants.csv"], check=True)
