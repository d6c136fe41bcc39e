"""Find a table's delimiter and its header, from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from unicodedata import normalize

DELIMITERS = "\t;|, "  # the first wins a tie. A space stands for any run of spaces and tabs
WITHIN = 120  # rows that are not empty: a title of up to 100, the header and some data
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?"}

is_number = re.compile(r"[-+−]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?").fullmatch


def key(name: str) -> str:
    """Return a name without the differences that a reader would overlook."""
    return " ".join(normalize("NFKC", name).strip("\ufeff").casefold().replace("_", " ").split())


def split(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the rows that are not empty, each with the number that a spreadsheet gives it."""
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for number, cells in enumerate(reader, 1):
        if any(cells := [cell.strip() for cell in cells]):
            yield number, cells


def find_delimiter(lines: list[str], wanted: set[str]) -> str:
    """Return the one that shows the wanted names, or else gives rows of numbers of one width."""
    short = [line[:10_000] for line in lines]  # or the wrong delimiter makes too long a cell

    def likeness(delimiter: str) -> tuple[int, float, bool]:
        rows = [cells for _, cells in islice(split(short, delimiter), WITHIN) if len(cells) > 1]
        found = max((len(wanted & set(map(key, cells))) for cells in rows), default=0)
        widths = Counter(len(cells) for cells in rows if any(map(is_number, cells)))
        enough = 1 if found else min(len(lines), WITHIN) / 2
        return found, min(max(widths.values(), default=0), enough), bool(rows)

    return max(DELIMITERS, key=likeness)


def find_header(rows: dict[int, list[str]], wanted: set[str]) -> int:
    """Return the row with most wanted names, or the wordiest above any number, or else 0."""
    words = {n: [c for c in rows[n] if not is_number(c) and key(c) not in MISSING] for n in rows}
    found = {n: len(wanted & set(map(key, rows[n]))) for n in rows}
    first = next((n for n in rows if any(map(is_number, rows[n]))), max(rows) + 1)
    best = max(rows, key=lambda n: (found[n], len(words[n])))
    # country,2019,2020 is a header. 5.1,3.5,setosa is not, since its only word comes again.
    uses = Counter(chain(*words.values()))
    own_words = [word for word in words[best] if uses[word] == 1]
    if found[best] and (best < first or (best == first and own_words)):
        return best
    if wanted & set(map(key, own_words)):  # the numbers above it were a title's
        return best
    above = [n for n in rows if n < first and len(words[n]) > 1]
    return max(above, key=lambda n: len(words[n]), default=0)
