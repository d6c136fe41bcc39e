"""load_table beside pandas.read_csv, and files that expand. Each runs in a process of its own."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from openpyxl import Workbook
from scipy.io import savemat
from scipy.sparse import csc_array

SIZE = 49_000_000  # bytes
MEASURE = """
import re, resource, sys, time, pandas
from course_utils import load_classes, load_table

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1000

resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
file, call = sys.argv[1:]
before, started, cpu, outcome = peak(), time.perf_counter(), time.process_time(), "read"
try:
    exec(call)
except ValueError:
    outcome = "refused"
print(outcome, time.perf_counter() - started, time.process_time() - cpu, peak() - before)
"""


class Case(NamedTuple):
    features: int = 5
    labels: Sequence = ("Adelie", "Chinstrap", "Gentoo")  # or none, for a measured target
    missing: float = 0  # the share of cells
    saved: dict = {}  # options for to_csv
    edit: tuple[str, str] = ("", "")  # replaced throughout
    read: dict = {}  # options for read_csv
    chosen: int = 0  # how many features are asked for, if not all
    last_row: str = ""


SPACES, GERMAN = {"sep": " "}, {"sep": ";", "decimal": ","}
CASES = {
    "2 features": Case(2, labels=()),
    "2 features and a text target": Case(2),
    "2 features and a target of 0 or 1": Case(2, labels=(0, 1)),
    "A target of whole numbers up to 100,000": Case(labels=range(100_000)),
    "20 features": Case(20, labels=()),
    "2 chosen of 20 features": Case(20, chosen=2),
    "2,000 features": Case(2000),
    "Decimal commas": Case(saved=GERMAN, read=GERMAN),
    "Missing cells": Case(missing=0.02),
    "Blank lines": Case(edit=("Gentoo\n", "Gentoo\n\n")),
    "Rows of commas only": Case(edit=("Gentoo\n", "Gentoo\n,,,,,\n")),
    "CRLF": Case(edit=("\n", "\r\n")),
    "Quoted text": Case(saved={"quoting": 2}),
    "A space after each comma": Case(edit=(",", ", ")),
    "Spaces between columns": Case(labels=(), saved=SPACES, read=SPACES),
    "Runs of spaces": Case(labels=(), edit=(",", "   "), read={"sep": r"\s+"}),
    "A faulty cell at the end": Case(last_row="1,2,3,4,oops,Gentoo\n"),
}


def measure(file: Path, call: str) -> tuple[str, float, float, float]:
    """Return the outcome, seconds, seconds of CPU and megabytes added to the peak.

    Each is the least of five runs, under a 2 GB cap (Linux).
    """
    command = [sys.executable, "-W", "ignore", "-c", MEASURE, str(file), call]
    runs = [subprocess.check_output(command, text=True).split()[-4:] for _ in range(5)]
    return runs[0][0], *np.min([list(map(float, run[1:])) for run in runs], axis=0)


def write(file: Path, case: Case) -> None:
    rng, rows = np.random.default_rng(0), 200_000 // case.features
    X = rng.normal(size=(rows, case.features)).round(6)
    frame = pd.DataFrame(np.where(rng.random(X.shape) < case.missing, np.nan, X)).add_prefix("x")
    frame["t"] = rng.choice(case.labels, rows) if case.labels else rng.normal(size=rows).round(6)
    header, body = frame.to_csv(index=False, **case.saved).replace(*case.edit).split("\n", 1)
    file.write_text(header + "\n" + body * (SIZE // len(body)) + case.last_row, newline="")


def large_files(file: Path) -> Iterator[list]:
    yield ["The file has", "`load_table`", "`pandas.read_csv`", "Time", "CPU", "Memory"]
    for name, case in CASES.items():
        write(file, case)
        call = f"load_table(file, range({case.chosen or case.features}), 't')"
        outcome, *ours = measure(file, call)
        _, *theirs = measure(file, f"pandas.read_csv(file, **{case.read})")
        assert outcome == ("refused" if case.last_row else "read"), name
        costs = [f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, _, megabytes in (ours, theirs)]
        ratios = np.divide(ours, theirs)
        yield [name, *costs, *(f"{ratio:.1f}×" for ratio in ratios)]


def expanding_files(folder: Path) -> Iterator[list]:
    zeros, sparse, corner = (folder / name for name in ("zeros.mat", "sparse.mat", "corner.xlsx"))
    savemat(zeros, {"X": np.zeros((10**8, 2), np.uint8)}, do_compression=True)
    savemat(sparse, {"X": csc_array((100_000, 20_000))}, do_compression=True)
    book = Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(corner)
    yield ["File that expands", "Bytes", "Outcome", "s", "MB"]
    for name, file, call in [
        ("Compressed .mat, 10⁸ × 2", zeros, "load_classes(file)"),
        ("Sparse .mat, 100,000 × 20,000", sparse, "load_classes(file)"),
        ("Workbook with a cell in its far corner", corner, "load_table(file, 0, 1)"),
    ]:
        outcome, seconds, _, megabytes = measure(file, call)
        yield [name, f"{file.stat().st_size:,}", outcome, f"{seconds:.2f}", f"{megabytes:.0f}"]


def tables() -> Iterator[list]:
    with tempfile.TemporaryDirectory() as folder:
        yield list(large_files(Path(folder, "large.csv")))
        yield list(expanding_files(Path(folder)))
