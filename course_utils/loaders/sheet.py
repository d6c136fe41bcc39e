"""An open table: its columns, and its rows."""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from typing import TextIO

from .header import WITHIN, find_delimiter, find_header, key, split


class Sheet:
    """A column's place counts every cell of a row, R's row names included."""

    def __init__(self, stream: TextIO, wanted: set[str]):
        lines = [*stream.readlines(100_000), *islice(stream, 3)]
        if "\0" in "".join(lines):  # UTF-16
            raise UnicodeError
        self.stream, self.delimiter = stream, find_delimiter(lines, wanted)
        self.usual_mark = "," if self.delimiter == ";" else "."  # of decimals
        if not (rows := dict(islice(split(lines, self.delimiter), WITHIN))):
            raise ValueError("the file is empty. Save it again, with the data.")
        header = find_header(rows, wanted)
        # With no header, the data starts below any lone cells, which are titles.
        self.above = header or next((n - 1 for n in rows if any(rows[n][1:])), 0)
        first = next((cells for number, cells in rows.items() if number > self.above), [])
        names = rows[header] if header else [""] * len(first)
        # R starts each row with a quoted name, which has no heading.
        quoted = all(line.startswith('"') for line in lines[header - 1 : header + 1])
        self.offset = int(quoted and len(first) == len(names) + 1 and first[-1] != "")
        self.names = [""] * self.offset + names
        self.keys = list(map(key, self.names))
        self.width = max((n for n, name in enumerate(self.names, 1) if name), default=len(first))
        self.padded_width = max(self.width, len(first))  # with any trailing separators

    def place(self, column: str | int) -> int:
        """Return where in each row a column is, given its name or its position."""
        positions = f"Choose columns by position, from 0 to {self.width - self.offset - 1}"
        if not isinstance(column, str):
            if not 0 <= column < self.width - self.offset:
                raise ValueError(f"it has no column {column}. {positions}, or delete any title.")
            return column + self.offset
        names, name = (self.names, column) if column in self.names else (self.keys, key(column))
        if names.count(name) > 1:
            raise ValueError(f"{names.count(name)} columns are named {column!r}. Rename them.")
        if name in names:
            return names.index(name)
        if listed := [*filter(None, self.names)]:
            raise ValueError(f"no column is named {column!r}. Choose one of {listed}.")
        raise ValueError(
            f"no column is named {column!r}: row {self.above + 1} holds numbers, so it is data. "
            f"{positions}. If that row is a header, put a letter in each name."
        )

    def name(self, place: int) -> str:
        return self.names[place] or f"column {place - self.offset}"

    def title(self, place: int) -> str:
        return f"column {self.names[place]!r}" if self.names[place] else self.name(place)

    def data(self) -> TextIO:
        """Return the stream, moved to the first row of data."""
        self.stream.seek(0)
        reader = csv.reader(self.stream, delimiter=self.delimiter, skipinitialspace=True)
        list(islice(reader, self.above))
        return self.stream

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the numbered rows of data. Refuse one that is too long or too short."""
        # An empty row at the end gives a quote in the last row something to swallow.
        lines = chain(self.data(), ["\n", self.delimiter.join(['""'] * self.width)])
        row = self.above
        try:
            for number, cells in split(lines, self.delimiter):
                row = self.above + number
                if "\0" in "".join(cells):  # no text has one
                    raise UnicodeError
                if _has_swallowed_a_row(cells, self.delimiter):
                    raise csv.Error
                fits = len(cells) >= self.width and not any(cells[self.width :])
                if not fits and len(cells) != len(self.names):
                    raise ValueError(
                        f"row {row} has {len(cells)} cell(s) where {self.width} are expected. "
                        "Give each column a heading and each row a value for it, quote anything "
                        f"with {self.delimiter!r} in it, and delete any title."
                    )
                yield row, cells
        except csv.Error:
            raise ValueError(f"a quote opens near row {row} and stays open. Remove it.") from None


def _has_swallowed_a_row(cells: list[str], delimiter: str) -> bool:
    """Tell whether a quoted cell holds a further line that is as wide as its own row."""
    lines = (line for cell in cells if "\n" in cell for line in cell.split("\n")[1:])
    return any(line.count(delimiter) >= max(len(cells) - 1, 1) for line in lines)
