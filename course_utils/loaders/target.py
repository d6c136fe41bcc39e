"""Tell whether a table's target holds class names."""

import re
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np

from .classes import as_classes
from .files import ARRAY_LIMIT
from .header import MISSING, is_number

is_code = re.compile("0[0-9]+").fullmatch  # such as 007, which would be lost as a number


@dataclass(frozen=True)
class Target:
    place: int
    title: str
    missing: set[str]
    kind: str | None
    most_classes: int

    def names(self, labels: list[str], indices: Any) -> Any:
        """Return `labels[i]` for each index, or None if the labels are meant as numbers."""
        if self.kind == "numbers" or not _are_names(labels, np.bincount(indices)):
            return None
        if 4 * max(map(len, labels)) * len(indices) > ARRAY_LIMIT:
            raise ValueError(
                f"{self.title} would expand past the limit of {ARRAY_LIMIT / 1e6:g} MB. "
                "Shorten its longest cells, or choose another target."
            )
        return self.checked(np.array([normalize("NFC", label) for label in labels])).take(indices)

    def checked(self, t: Any) -> Any:
        return as_classes(t, self.title, self.most_classes) if self.kind == "classes" else t


def _are_names(labels: list[str], counts: Any) -> bool:
    """A stray word among numbers is a slip, and not a class."""
    words = counts[[not is_number(label) for label in labels]]
    if not len(words):
        return any(map(is_code, labels))
    is_kept = not MISSING.isdisjoint(map(str.lower, labels))
    return is_kept or 2 * words.sum() >= counts.sum() or (words.min() > 1 and len(labels) <= 20)
