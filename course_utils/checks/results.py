"""Read, compare and show the numbers that a function returns."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

BROADCAST = "Does a column meet a flat vector? numpy broadcasts (N, 1) − (N,) into a matrix."


def read_numbers(value: Any, name: str) -> Array:
    """Accept finite numbers in any container. NaN and infinity raise FloatingPointError."""
    try:
        numbers = np.asarray(value)
        if numbers.dtype.kind not in "biuf" and not all(isinstance(n, Real) for n in numbers.flat):
            raise TypeError
        numbers = numbers.astype(float)
    except (TypeError, ValueError):
        raise ValueError(f"Expected real numbers for {name}, but got {show(value)}.") from None
    except OverflowError:
        raise ValueError(f"A number in {name} is too large for a float.") from None
    if not np.isfinite(numbers).all():
        raise FloatingPointError
    return numbers


def read_vector(value: Any, length: int | None, name: str) -> Array:
    """Accept a flat, column or row vector."""
    vector = read_numbers(value, name)
    if vector.squeeze().ndim > 1:
        raise ValueError(f"Expected a vector for {name}, but got shape {vector.shape}. {BROADCAST}")
    if length not in (None, vector.size):
        raise ValueError(f"Expected length {length} for {name}, but got length {vector.size}.")
    return vector.ravel()


def differs(actual: Array, expected: Array) -> NDArray[np.bool_]:
    """Mark the entries that are out by more than a millionth of the largest one."""
    return ~(np.abs(actual - expected) <= 1e-10 + 1e-6 * np.abs(expected).max(initial=0))


def close(actual: Array, expected: Array) -> bool:
    return actual.shape == expected.shape and not differs(actual, expected).any()


def first_difference(answer: dict[str, Any], expected: dict[str, Any]) -> tuple[str, str] | None:
    for part, actual in answer.items():
        right = expected[part]
        if actual.shape != right.shape:
            return part, f"Expected shape {right.shape} for {part}, but got {actual.shape}."
        for index in np.argwhere(differs(actual, right)):
            entry = f"{part}{index.tolist()}" if actual.ndim else part
            ours, theirs = show(right[*index]), show(actual[*index])
            return part, f"Expected {entry} = {ours}, but got {theirs}."
    return None


def show(value: Any, depth: int = 3) -> str:
    """Write a value briefly, and if it is small, as Python that can be pasted into np.array."""
    if isinstance(value, np.ndarray) and value.size > 24:
        return f"an array of shape {value.shape}"
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        entries = [show(entry, depth - 1) for entry in value[: 24 if depth else 0]]
        entries += ["…"] * (len(entries) < len(value))
        return f"[{', '.join(entries)}]"
    if isinstance(value, float):
        return f"{value + 0:.7g}"  # adding zero turns −0 into 0
    return f"{value!r:.80}"


def awkward_data(rows: int, columns: int) -> tuple[Array, Array]:
    """Return data off centre. Only small sets are short decimals, which would hide rounding."""
    rng, digits = np.random.default_rng([rows, columns]), 1 if rows < 6 else 12
    X = (rng.normal(size=(rows, columns)) + rng.uniform(0.3, 1, columns)).round(digits)
    t = (X @ (1.5 * (-1.0) ** np.arange(columns)) + rng.normal(1, 0.5, rows)).round(digits)
    scales = rng.choice([-1, 1], 2) * rng.lognormal(0, 2, 2) if rows >= 24 else (1, 1)
    return scales[0] * X, scales[1] * t  # large sets also have any sign and size
