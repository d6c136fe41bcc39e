"""Read features and a target from a delimited text file or a workbook."""

import codecs
import csv
from collections.abc import Iterable
from contextlib import suppress
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

from numpy.typing import NDArray

from ..algorithms.inputs import Array
from .careful import read_carefully
from .files import existing_file
from .header import MISSING, key
from .sheet import Sheet
from .target import Target
from .workbook import first_sheet, is_workbook

Column = str | int
SMALL = 1_000_000  # bytes, which take less time to read cell by cell than pandas does to import


class Table(NamedTuple):
    X: Array
    t: NDArray[Any]
    feature_names: list[str]
    target_name: str


def load_table(
    path: str | PathLike[str],
    features: Column | Iterable[Column],
    target: Column,
    encoding: str = "utf-8-sig",
    keep: str | Iterable[str] = (),
) -> tuple[Array, NDArray[Any]]:
    """Return the `features` columns as floats, and `target` as floats or as class names."""
    return load_columns(path, features, target, encoding, keep)[:2]


def load_columns(
    path: str | PathLike[str],
    features: Column | Iterable[Column],
    target: Column,
    encoding: str = "utf-8-sig",
    keep: str | Iterable[str] = (),
    *,
    target_is: Literal["numbers", "classes"] | None = None,
    most_classes: int = 12,
    feature_count: int | None = None,
) -> Table:
    """Return X, t and the columns' names, having checked that they are of the kind needed."""
    file, asked = existing_file(path), [*_as_list(features), target]
    if len(asked) < 2 or not all(isinstance(column, str | Integral) for column in asked):
        raise ValueError(
            f"{file}: features must be one or more columns, and target one column. "
            "Give each by its name, in quotes, or by its position, counted from 0."
        )
    if feature_count not in (None, len(asked) - 1):
        raise ValueError(f"{file}: choose exactly {feature_count} features, not {len(asked) - 1}.")
    if target_is not in ("numbers", "classes", None):
        raise ValueError(f"target_is is {target_is!r}: pass 'numbers', 'classes' or None.")
    kept = {str(label).casefold() for label in _as_list(keep) if label}
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding  # Excel's BOM
        with first_sheet(file) if is_workbook(file) else file.open(encoding=codec) as stream:
            sheet = Sheet(stream, {key(name) for name in asked if isinstance(name, str)})
            *places, last = map(sheet.place, asked)
            wanted = Target(last, sheet.title(last), MISSING - kept, target_is, most_classes)
            X, t, total = _read(file, sheet, places, wanted)
    except (UnicodeError, LookupError):
        raise ValueError(
            f"{file} is not {encoding} text: save it as CSV UTF-8, "
            "or give its encoding, such as 'cp1252' or 'utf-16'."
        ) from None
    except (ValueError, OSError, csv.Error) as error:
        raise ValueError(f"{file}: {error}") from None
    if len(t) < total:
        print(f"{file.name}: dropped {total - len(t)} of {total} rows for missing values.")
    return Table(X, t, list(map(sheet.name, places)), sheet.name(last))


def _read(file: Path, sheet: Sheet, features: list[int], target: Target) -> tuple[Array, Any, int]:
    if file.stat().st_size > SMALL and not is_workbook(file):
        from .quick import Irregular, read_quickly  # which imports pandas

        with suppress(Irregular):
            return read_quickly(sheet, features, target)
    return read_carefully(sheet, features, target)


def _as_list(values: Any) -> list[Any]:
    return [values] if isinstance(values, str) or not isinstance(values, Iterable) else [*values]
