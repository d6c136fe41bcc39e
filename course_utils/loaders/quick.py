"""Have pandas read a large table. It pads short rows and joins others, so check that it has not."""

import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..algorithms.inputs import LARGEST, Array
from .careful import may_be_thousands
from .header import MISSING, is_number
from .sheet import Sheet
from .target import Target, is_code

SPELLINGS = ["", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "?"]  # pandas minds the case


class Irregular(Exception):
    """pandas may have misread the table."""


def read_quickly(sheet: Sheet, features: list[int], target: Target) -> tuple[Array, Any, int]:
    """Return what `read_carefully` would, or raise Irregular."""
    places, head = [*features, target.place], [cells for _, cells in islice(sheet.rows(), 40)]
    numbers = filter(is_number, (cells[place] for cells in head for place in places))
    marks = (mark for n in numbers if not may_be_thousands(n) for mark in ".," if mark in n)
    mark, first_labels = next(marks, sheet.usual_mark), {cells[target.place] for cells in head}
    label_type = None if target.kind == "numbers" else _label_type(sheet, first_labels, mark)
    # pandas reads a path on several cores, but it miscounts lines that end in a lone CR.
    by_path = sheet.stream.newlines in ("\n", "\r\n")
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                sheet.stream.name if by_path else sheet.data(),
                sep=r"\s+" if sheet.delimiter == " " else sheet.delimiter,
                encoding=sheet.stream.encoding,
                skiprows=sheet.above if by_path else 0,
                names=range(sheet.padded_width),
                dtype=label_type and {target.place: label_type},
                na_values=[cell for cell in SPELLINGS if cell.lower() in target.missing],
                keep_default_na=False,
                skipinitialspace=True,
                decimal=mark,
            )
    except ValueError:
        raise Irregular from None
    if label_type:
        frame[target.place] = frame[target.place].astype("category")
    total = _count_rows(sheet, frame)
    X, last = _floats(frame.iloc[:, features]), frame.iloc[:, target.place]
    if not (is_whole := last.notna().to_numpy() & ~np.isnan(X).any(axis=1)).all():
        X, last = X[is_whole], last[is_whole]
    t = _from_labels(last, target, mark) if label_type else target.checked(_floats(last))
    return X, t, total


def _label_type(sheet: Sheet, first_labels: set[str], mark: str) -> str | None:
    """Choose the quickest way to read labels that does not turn 007 into 7, or TRUE into 1."""
    if words := {label.lower() for label in first_labels if not is_number(label)} - MISSING:
        return "category" if words - {"true", "false"} else "object"
    if sum(mark in label for label in first_labels) > 20 and not any(map(is_code, first_labels)):
        return None  # a measurement
    for chars in _blocks(sheet):
        opens_cell = (chars == ord(sheet.delimiter)) | (chars <= ord('"'))  # or is white space
        is_digit = (ord("0") <= chars) & (chars <= ord("9"))
        if (opens_cell[:-2] & (chars[1:-1] == ord("0")) & is_digit[2:]).any():
            return "object"
    return None


def _blocks(sheet: Sheet) -> Iterator[Any]:
    """Yield the data as arrays of bytes, each of which starts and ends with a line end."""
    stream = sheet.data()
    while text := stream.read(2**18) + stream.readline():
        if "\0" in text:  # pandas may end a cell there
            raise Irregular
        yield np.frombuffer(f"\n{text}\n".encode(), np.uint8)


def _has_quotes_or_nuls(sheet: Sheet) -> bool:
    with open(sheet.stream.name, "rb") as file:
        return any(b'"' in block or b"\0" in block for block in iter(lambda: file.read(2**18), b""))


def _count_rows(sheet: Sheet, frame: Any) -> int:
    """Count the rows that are not empty, having checked that each is one line of full width."""
    width, lines, empty_rows, delimiters = sheet.padded_width, 0, 0, 0
    may_be_short = frame.iloc[:, -1].hasnans
    if frame.iloc[:, sheet.width :].notna().any(axis=None):
        raise Irregular
    if not may_be_short and not _has_quotes_or_nuls(sheet):
        return len(frame)
    for chars in _blocks(sheet):
        lengths = np.diff(np.flatnonzero(chars == ord("\n"))) - 1
        lines += int(np.count_nonzero(lengths))
        empty_rows += int(np.sum(lengths[lengths > 0] < width))  # room for delimiters only
        if may_be_short:
            quotes = chars == ord('"')
            is_quoted = np.logical_xor.accumulate(quotes) if quotes.any() else quotes
            delimiters += int(np.count_nonzero((chars == ord(sheet.delimiter)) & ~is_quoted))
    is_short = may_be_short and (sheet.delimiter == " " or delimiters != lines * (width - 1))
    if lines != len(frame) or is_short:
        raise Irregular
    return lines - empty_rows


def _floats(columns: Any) -> Array:
    values = np.array(columns)
    are_numbers = values.size and values.dtype.kind in "if"
    if not are_numbers or (values <= -LARGEST).any() or (values >= LARGEST).any():
        raise Irregular
    return values.astype(float, copy=False)


def _from_labels(column: Any, target: Target, mark: str) -> Any:
    indices, distinct = column.factorize()
    labels = distinct.tolist()
    untidy = (label != str(label).strip() or label.lower() in target.missing for label in labels)
    if not labels or any(untidy):
        raise Irregular
    if (t := target.names(labels, indices)) is not None:
        return t
    if not all(map(re.compile(f"-?[0-9]+([{mark}][0-9]+)?").fullmatch, labels)):
        raise Irregular
    return target.checked(_floats([float(n.replace(mark, ".")) for n in labels]).take(indices))
