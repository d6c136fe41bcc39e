"""Make wrong answers from right ones, one small mechanical change at a time.

The right ones are the worksheets' model answers, or those of a sheet in answers/. In such a sheet,
a comment at the end of a line names the step of that line and of those that follow.
"""

import ast
import linecache
import random
import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path

import jupytext
import numpy as np
from mutations import OPERATORS

from course_utils import powers
from course_utils.figures import COLOURS

SOLUTIONS = Path(__file__).parents[1] / "notebooks" / "solutions"
ANSWERS = Path(__file__).parent / "answers"
SHEETS = ["model", *sorted(path.stem for path in ANSWERS.glob("*.txt"))]

# The step that each line of a model answer belongs to, by how the line starts.
ADMM = {"w = z = beta": "start", "n, d|matrix|w =": "w-step", "v =|z =": "z-step"}
ADMM |= {"beta =": "beta-step", "for": "loop", "return": "return value"}
ISTA = {"X, t": "centring", "gradient|v =": "gradient step", "beta = soft": "threshold"}
ISTA |= {"beta = beta|beta = y": "start", "losses": "losses", "for": "loop"}
ISTA |= {"return": "return value"}
FISTA = ISTA | {"if eta|eta =": "step size", "previous|m_next|y =|m =": "momentum"}
CURVE = {"return": "prediction", "X =": "features", "eta|beta": "fit"}
STEPS = {
    "ADMM": ADMM,
    "ADMM_lasso": ADMM,
    "soft_threshold": {"return": "formula"},
    "ISTA": ISTA,
    "FISTA": FISTA,
    "FISTA_restart": {"if np.sum|m = 1$": "restart"} | FISTA,
    "ista_curve": CURVE,
    "fista_curve": CURVE,
    "plot_losses": {"zeros|eta|slow|fast": "runs", "k =|ax": "plot", "return": "return value"},
    "best_split": {"costs|for side|means": "cost", "left|for s,": "search, cost"}
    | {"best|for|cand|if|return": "search"},
    "tree": {
        "classes|predicted =": "vote",
        "if counts|        return": "stopping rule",
        "split|if split|j, s": "split",
        r"left|for|predicted\[": "two sides",
        "return": "return value",
    },
    "fill_regions": {"x1": "grid", "points|predicted": "grid, filling", "for|ax": "filling"},
    "bagging": {"ballots": "trees", "classes|return": "vote"},
}
# A mistake in a helper is tried through its caller too, where it counts as one step.
THROUGH = {"ISTA": ("soft_threshold", "threshold"), "tree": ("best_split", "split")}

SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.MatMult: "@"}
SYMBOLS |= {ast.FloorDiv: "//", ast.Mod: "%", ast.BitAnd: "&", ast.BitOr: "|"}


@dataclass(frozen=True)
class Mutant:
    sheet: str
    exercise: str
    source: str
    steps: frozenset[str]  # of the lines that were changed
    change: str


@cache
def answers(sheet: str) -> dict[str, str]:
    """Return the source of each of a sheet's right answers."""
    if sheet != "model":
        parts = re.split(r"# %% (\w+)\n", (ANSWERS / f"{sheet}.txt").read_text("utf-8"))
        return dict(zip(parts[1::2], parts[2::2], strict=True))
    cells = [cell for path in sorted(SOLUTIONS.glob("*.py")) for cell in jupytext.read(path).cells]
    solved = [cell.source for cell in cells if "BEGIN SOLUTION" in cell.source]
    return {re.match(r"def (\w+)", source)[1]: ast.unparse(ast.parse(source)) for source in solved}


def define(exercise: str, source: str = "", sheet: str = "model") -> object:
    """Return an exercise's function, from a sheet of right answers followed by `source`."""
    names = {"np": np, "powers": powers, "COLOURS": COLOURS}
    exec("\n".join(answers(sheet).values()), names)
    linecache.cache["<cell>"] = (len(source), None, source.splitlines(True), "<cell>")
    exec(compile(source, "<cell>", "exec"), names)
    return names[exercise]


def model_step(exercise: str, line: str) -> str:
    for start, step in STEPS[exercise].items():
        if re.match(start, line) or re.match(start, line.lstrip()):
            return step
    raise ValueError(f"No step of {exercise} has the line {line!r}: add it to STEPS.")


@cache
def labelled(sheet: str, exercise: str) -> tuple[str, dict[int, list[str]]]:
    """Return an answer as `ast` writes it, and the steps of each statement by its line number."""
    written = answers(sheet)[exercise]
    source, lines, steps = ast.unparse(ast.parse(written)), written.splitlines(), {}
    for old, new in zip(ast.walk(ast.parse(written)), ast.walk(ast.parse(source)), strict=True):
        if isinstance(old, ast.stmt) and not isinstance(old, ast.FunctionDef | ast.ClassDef):
            if sheet == "model":
                steps[new.lineno] = model_step(exercise, lines[old.lineno - 1]).split(", ")
            else:
                labels = re.findall("  # (.*)", "\n".join(lines[: old.lineno]))
                steps[new.lineno] = labels[-1].split(", ") if labels else []
    return source, steps


def replacements(node: ast.AST, names: list[str], operators: dict, rng: random.Random) -> Iterator:
    """Yield code that may stand in the place of one node."""
    if isinstance(node, ast.BinOp | ast.AugAssign):
        yield from (edited(node, op=op()) for op in operators.get(type(node.op), []))
    if isinstance(node, ast.BinOp):
        parts = {"left": node.left, "right": node.right, "all": node}
        parts = {name: ast.unparse(part) for name, part in parts.items()}
        parts["op"] = SYMBOLS[type(node.op)]
        yield from (parsed(form.format(**parts)) for form in operators.get("term", []))
    if isinstance(node, ast.Compare):
        yield from (edited(node, ops=[op()]) for op in operators.get(type(node.ops[0]), []))
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield from (parsed(form.format(node.value)) for form in operators["constant"])
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in names:
        others = [name for name in names if name != node.id]
        yield from map(parsed, rng.sample(others, min(1, len(others))))
        if "name" in operators:
            yield from (parsed(form.format(node.id)) for form in rng.sample(operators["name"], 2))
    if isinstance(node, ast.Call) and len(node.args) > 1 and "arguments" in operators:
        yield edited(node, args=[node.args[1], node.args[0], *node.args[2:]])
    if isinstance(node, ast.For) and len(node.body) > 1 and operators["line"] == "move":
        yield [node.body[0], edited(node, body=node.body[1:])]
        yield [edited(node, body=node.body[:-1]), node.body[-1]]
    if isinstance(node, ast.Attribute) and node.attr in operators.get("function", {}):
        yield edited(node, attr=operators["function"][node.attr])
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr) and operators["line"] == "drop":
        yield ast.Pass()
    if isinstance(node, ast.FunctionDef | ast.For) and operators["line"] == "swap":
        for i, (first, second) in enumerate(zip(node.body, node.body[1:], strict=False)):
            yield edited(node, body=[*node.body[:i], second, first, *node.body[i + 2 :]])
    if isinstance(node, ast.AugAssign) and operators["line"] == "overwrite":
        yield ast.copy_location(ast.Assign([node.target], node.value), node)
    if isinstance(node, ast.Subscript):
        yield from (edited(node, slice=new) for new in indices(node.slice, operators))
    omit = operators.get("omit", [])
    if isinstance(node, ast.Attribute) and node.attr == "T" and "transpose" in omit:
        yield node.value
    if isinstance(node, ast.Call) and "keyword" in omit:
        for dropped in node.keywords:
            yield edited(node, keywords=[kept for kept in node.keywords if kept is not dropped])
    if isinstance(node, ast.Call) and "call" in omit:
        if node.args and not isinstance(node.args[0], ast.Starred):
            yield node.args[0]
        elif not node.args and isinstance(node.func, ast.Attribute):
            yield node.func.value
    if isinstance(node, ast.UnaryOp) and "unary" in omit:
        yield node.operand


def indices(index: ast.AST, operators: dict) -> Iterator:
    """Yield what may stand between square brackets, with one named index changed."""
    if isinstance(index, ast.Name):
        yield from (parsed(form.format(index.id)) for form in operators.get("index", []))
    if isinstance(index, ast.Tuple):
        for i, part in enumerate(index.elts):
            for new in indices(part, operators):
                yield edited(index, elts=[*index.elts[:i], new, *index.elts[i + 1 :]])


def parsed(expression: str) -> ast.AST:
    return ast.parse(expression, mode="eval").body


def edited(node: ast.AST, **fields: object) -> ast.AST:
    node = deepcopy(node)
    vars(node).update(fields)
    return node


class Replace(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self.new if node is self.old else self.generic_visit(node)


def mutate(sheet: str, exercise: str, operators: dict, rng: random.Random) -> Iterator[Mutant]:
    source, labels = labelled(sheet, exercise)
    lines, nodes = source.splitlines(), list(ast.walk(ast.parse(source)))
    for place, node in enumerate(nodes):
        for new in replacements(node, names_in_reach(node, nodes[0]), operators, rng):
            tree = ast.parse(source)
            changed = ast.unparse(Replace(list(ast.walk(tree))[place], new).visit(tree))
            pairs = enumerate(zip(lines, changed.splitlines(), strict=False), 1)
            edits = {number: after.strip() for number, (before, after) in pairs if before != after}
            steps = {step for number in edits for step in labels.get(number, [])}
            if isinstance(new, list):  # a line has left a loop, which changes the loop too
                steps.update(labels[node.lineno])
            if steps:  # a `def` has none: students are given that line
                yield Mutant(sheet, exercise, changed, frozenset(steps), " | ".join(edits.values()))


def names_in_reach(node: ast.AST, module: ast.Module) -> list[str]:
    """Return the variables of the function or class that a node stands in."""
    line = getattr(node, "lineno", 0)
    tops = [top for top in module.body if top.lineno <= line <= top.end_lineno]
    nodes = [each for top in tops for each in ast.walk(top)]
    arguments = {n.arg for n in nodes if isinstance(n, ast.arg)}
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return sorted((arguments | stored) - {"_"})


def mutants(sheet: str, seed: int, operators: Iterable[str] = OPERATORS) -> list[Mutant]:
    rng, found = random.Random(seed), []
    for exercise, kind in product(STEPS, operators):
        found += mutate(sheet, exercise, OPERATORS[kind], rng)
    for caller, (helper, step) in THROUGH.items():
        of_helper = [mutant for mutant in found if mutant.exercise == helper]
        found += [replace(m, exercise=caller, steps=frozenset([step])) for m in of_helper]
    return list({(mutant.exercise, mutant.source): mutant for mutant in found}.values())
