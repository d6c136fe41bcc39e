"""Read a table cell by cell. This makes sense of whatever is unusual, or names the fault."""

import re
from array import array
from itertools import islice
from typing import Any

import numpy as np

from ..algorithms.inputs import LARGEST, Array
from .header import MISSING, is_number
from .sheet import Sheet
from .target import Target

may_be_thousands = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}").fullmatch


def read_carefully(sheet: Sheet, features: list[int], target: Target) -> tuple[Array, Any, int]:
    """Return X and t from the rows with no missing value, and how many rows there are in all."""
    numbers, floats, indices, total = _Numbers(sheet), array("d"), array("q"), 0
    labels: dict[str, tuple[int, int]] = {}  # the index of each, and its first row
    for row, cells in sheet.rows():
        total, label = total + 1, cells[target.place]
        has_gap = any(cells[place].lower() in MISSING for place in features)
        if not has_gap and label.lower() not in target.missing:
            floats.extend(numbers.read(cells[place], row, place) for place in features)
            indices.append(labels.setdefault(label, (len(labels), row))[0])
    if not labels:
        titles = ", ".join(map(sheet.title, [*features, target.place]))
        raise ValueError(f"no row has a value in each of {titles}. Choose other columns.")
    if (t := target.names(list(labels), indices)) is None:
        values = [numbers.read(label, row, target.place) for label, (_, row) in labels.items()]
        t = target.checked(np.take(values, indices))
    numbers.require_certain()
    return np.frombuffer(floats).reshape(len(t), -1), t, total


class _Numbers:
    """Turns cells into floats, and keeps watch on the decimal mark."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.mark, self.first_marked, self.is_certain = sheet, "", "", False

    def read(self, cell: str, row: int, place: int) -> float:
        if not is_number(cell):
            raise ValueError(f"{self._where(cell, row, place)}, {self._cure(place)}")
        if mark := "." if "." in cell else "," if "," in cell else "":
            if not self.mark:
                self.mark, self.first_marked = mark, self._where(cell, row, place)
            if mark != self.mark:
                both = f"{self.first_marked}, but {self._where(cell, row, place)}"
                raise ValueError(f"{both}. Use one decimal mark, and no thousands separators.")
            self.is_certain = self.is_certain or not may_be_thousands(cell)
        if abs(value := float(cell.replace(",", ".").replace("−", "-"))) >= LARGEST:
            raise ValueError(f"{self._where(cell, row, place)}, beyond ±{LARGEST}. Rescale it.")
        return value

    def require_certain(self) -> None:
        if self.mark not in ("", self.sheet.usual_mark) and not self.is_certain:
            raise ValueError(
                f"{self.first_marked}, whose mark may be a decimal mark or a thousands separator. "
                "Save with commas between cells, decimal points and no thousands separators."
            )

    def _where(self, cell: str, row: int, place: int) -> str:
        return f"row {row}, {self.sheet.title(place)} holds {cell[:60]!r}"

    def _cure(self, place: int) -> str:
        cells = [c[place] for _, c in islice(self.sheet.rows(), 100)]
        cells = [cell for cell in cells if cell.lower() not in MISSING]
        if 2 * sum(not is_number(cell) for cell in cells) <= len(cells):
            return "which is not a plain number. Mend it, or leave it empty."
        return (
            "so the column holds words or symbols, not numbers. Choose another, save it with no "
            "currency signs or units, or write numbers, such as 1 for yes and 0 for no."
        )
