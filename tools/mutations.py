"""The sets of small mechanical changes that turn right answers into wrong ones."""

import ast

# Each set of operators, as what may replace a piece of code. Every set also swaps names.
OPERATORS = {
    "first": {
        ast.Add: [ast.Sub],
        ast.Sub: [ast.Add],
        ast.Mult: [ast.Div],
        ast.Div: [ast.Mult],
        ast.Lt: [ast.Gt],
        ast.Gt: [ast.Lt],
        ast.LtE: [ast.Lt],
        ast.GtE: [ast.Gt],
        "constant": ["{} + 1", "0"],
        "line": "drop",
    },
    "second": {
        ast.Add: [ast.Mult],
        ast.Sub: [ast.Mult],
        ast.Mult: [ast.Add],
        ast.Div: [ast.Sub, ast.FloorDiv],
        ast.Pow: [ast.Mult],
        ast.MatMult: [ast.Mult],
        ast.Lt: [ast.LtE, ast.NotEq],
        ast.Gt: [ast.GtE, ast.Eq],
        ast.LtE: [ast.Gt, ast.Eq],
        ast.GtE: [ast.Lt, ast.Eq],
        ast.Eq: [ast.GtE, ast.NotEq],
        "constant": ["{} - 1", "{} * 3", "-{}"],
        "line": "swap",
        "term": ["{left}", "{right}", "({right}) {op} ({left})", "-({all})", "({all}) / 2"],
        "function": {"sum": "mean", "mean": "sum", "max": "min", "argmax": "argmin"}
        | {"maximum": "minimum", "zeros": "ones", "abs": "square", "sign": "tanh"}
        | {"eye": "ones", "unique": "sort", "get_xlim": "get_ylim", "get_ylim": "get_xlim"},
    },
    "third": {
        ast.Add: [ast.Div],
        ast.Sub: [ast.Div],
        ast.Mult: [ast.Sub],
        ast.Div: [ast.Add],
        "constant": ["{} / 2", "{} + 2"],
        "name": ["abs({})", "1.1 * {}", "{} + 1", "{} ** 2", "{}[::-1]", "np.round({}, 1)"],
        "line": "move",
        "arguments": "swap",
    },
    "fourth": {
        ast.Pow: [ast.BitXor],
        ast.LtE: [ast.GtE],
        ast.GtE: [ast.LtE],
        ast.Eq: [ast.LtE],
        ast.Is: [ast.IsNot],
        ast.IsNot: [ast.Is],
        "constant": ["{} * 10", "{} / 10"],
        "line": "overwrite",
        "index": ["{} - 1", "{} + 1", "0"],
        "function": {"mean": "std", "sum": "max", "max": "sum", "argmax": "max", "maximum": "max"}
        | {"sign": "abs", "abs": "sign", "sqrt": "square", "square": "sqrt", "dot": "multiply"}
        | {"solve": "lstsq", "inv": "det", "linspace": "arange", "contourf": "contour"},
        "omit": ["transpose", "keyword", "call", "unary"],
    },
    "fifth": {
        ast.Mult: [ast.Pow],
        ast.Div: [ast.Mod],
        ast.Pow: [ast.Div, ast.Add],
        ast.Lt: [ast.GtE],
        ast.Gt: [ast.LtE, ast.NotEq],
        ast.LtE: [ast.NotEq],
        ast.GtE: [ast.NotEq],
        ast.Eq: [ast.Gt, ast.Lt],
        "constant": ["{} * 2", "{} - 2", "{} + 0.5"],
        "name": [
            "-{}",
            "2 * {}",
            "{} / 2",
            "{} - 1",
            "np.sign({})",
            "np.maximum({}, 0)",
            "np.trunc({})",
            "np.sort({}, axis=0)",
            "{0} - np.mean({0})",
        ],
        "line": "keep",
        "term": [
            "{left} {op} {right}",  # without its brackets
            "({left}) {op} (2 * ({right}))",
            "({left}) {op} abs({right})",
            "abs({all})",
        ],
        "index": ["-1", "1", "-{}"],
        "function": {"mean": "max", "sum": "prod", "max": "mean", "argmin": "argmax"}
        | {"maximum": "add", "abs": "negative", "sign": "ceil", "sqrt": "abs", "eye": "tri"}
        | {"solve": "matmul", "min": "max", "norm": "cond", "unique": "ravel"}
        | {"c_": "r_", "plot": "semilogy"},
    },
    "sixth": {
        ast.Sub: [ast.Mod],
        ast.Mult: [ast.FloorDiv],
        ast.Div: [ast.Pow],
        ast.Pow: [ast.Sub],
        ast.Lt: [ast.Eq],
        ast.Eq: [ast.Is],
        "constant": ["{} - 0.5", "{} * 0.9", "{} + 3"],
        "name": [
            "np.mean({})",
            "np.sum({})",
            "np.round({})",
            "np.floor({})",
            "np.sqrt(abs({}))",
            "np.minimum({}, 1)",
            "np.zeros_like({})",
            "np.ones_like({})",
            "np.roll({}, 1, axis=0)",
            "1 - {}",
            "1 / {}",
            "{} + 0.01",
            "{0} / np.size({0})",
            "{0} / np.linalg.norm({0})",
        ],
        "line": "keep",
        "term": [
            "({left}) {op} ({left})",
            "({left}) {op} ({right}) {op} ({right})",  # applied twice
            "(({left}) / 2) {op} ({right})",
            "({left}) {op} (({right}) ** 2)",
            "np.maximum({all}, 0)",
            "({all}) + 1",
        ],
        "index": ["{} // 2", "{} - 2", "1 - {}"],
        "function": {"mean": "min", "sum": "std", "max": "argmax", "argmax": "argsort"}
        | {"maximum": "multiply", "abs": "positive", "sign": "rint", "sqrt": "cbrt"}
        | {"square": "abs", "zeros": "arange", "zeros_like": "ones_like", "eye": "zeros"}
        | {"norm": "matrix_rank", "inv": "matrix_transpose", "argmin": "min", "min": "mean"}
        | {"ravel": "sort", "unique": "flip", "linspace": "logspace", "plot": "loglog"},
    },
    "seventh": {
        ast.Mult: [ast.MatMult],
        ast.Is: [ast.NotEq],
        ast.BitAnd: [ast.BitOr],
        "constant": ["{} * 4", "{} + 0.1"],
        "name": [
            "{}[0]",
            "{}[1:]",
            "np.transpose({})",
            "np.max({})",
            "np.ceil({})",
            "np.clip({}, -1, 1)",
            "np.cumsum({}, axis=0)",
            "{} / 4",
            "{0} / np.std({0})",  # standardised unasked
            "{} - 0.5",
        ],
        "line": "keep",
        "term": [
            "(-({left})) {op} ({right})",
            "({left}) {op} (({right}) / 2)",
            "np.sum({all})",
        ],
        "index": ["{} + 2", "slice({}, None)", "2"],
        "function": {"mean": "median", "sum": "cumsum", "max": "ptp", "argmax": "sum"}
        | {"maximum": "subtract", "abs": "fix", "sign": "signbit", "sqrt": "log1p"}
        | {"zeros": "eye", "eye": "diag", "norm": "det", "solve": "multiply", "dot": "outer"}
        | {"unique": "argsort", "min": "argmin", "argmin": "argsort", "inv": "cholesky"}
        | {"linspace": "geomspace", "contourf": "pcolormesh", "plot": "scatter"},
    },
    "eighth": {
        ast.MatMult: [ast.Add],
        ast.IsNot: [ast.Eq],
        ast.NotEq: [ast.Eq],
        "constant": ["{} / 4", "{} + 4"],
        "name": [
            "{}[-1]",
            "{}[:-1]",
            "np.flip({}, axis=-1)",
            "np.linalg.norm({})",
            "np.round({}, 2)",
            "np.minimum({}, 0)",
            "np.mean({}, axis=0)",
            "np.multiply(3, {})",
            "{0} - np.min({0})",  # shifted, where centring was meant
            "({} > 0)",
        ],
        "line": "keep",
        "term": [
            "np.multiply(2, {left}) {op} ({right})",
            "({left}) {op} (1 / ({right}))",
            "np.mean({all})",
        ],
        "index": ["{} % 2", "slice({})", "-1 - {}"],
        "function": {"mean": "var", "sum": "min", "max": "std", "argmax": "min"}
        | {"maximum": "copysign", "abs": "sqrt", "sign": "positive", "sqrt": "positive"}
        | {"zeros": "identity", "eye": "arange", "norm": "trace", "dot": "add", "inv": "norm"}
        | {"unique": "bincount", "min": "sum", "argmin": "max", "ravel": "squeeze"}
        | {"arange": "ones", "get_xlim": "get_xticks", "plot": "semilogx", "append": "extend"},
    },
    "ninth": {
        ast.MatMult: [ast.Div],
        ast.Eq: [ast.IsNot],
        ast.BitOr: [ast.BitAnd],
        "constant": ["{} * 1.5", "{} - 0.01"],
        "name": [
            "{}[::2]",
            "{}[:1]",
            "np.unique({})",
            "np.median({})",
            "np.int64({})",
            "np.maximum({}, 1)",
            "np.sum({}, axis=-1)",
            "(-abs({}))",
            "{0} / np.max(np.abs({0}))",  # normalised unasked
            "np.multiply({0}, np.size({0}))",  # a sum, where a mean was meant
        ],
        "line": "keep",
        "term": [
            "abs({left}) {op} ({right})",
            "({left}) {op} (({right}) + 1)",
            "np.add({left}, {all})",  # += for =
        ],
        "index": ["2 * {}", "slice(None)", "-2"],
        "function": {"mean": "ptp", "sum": "any", "max": "prod", "argmax": "mean"}
        | {"maximum": "hypot", "abs": "floor", "sign": "floor", "sqrt": "reciprocal"}
        | {"zeros": "tri", "ones": "zeros", "norm": "vector_norm"}
        | {"solve": "cross", "dot": "inner", "unique": "diff", "min": "ptp", "argmin": "mean"}
        | {"ravel": "transpose", "get_ylim": "get_yticks", "plot": "step", "vstack": "hstack"},
    },
    "tenth": {
        ast.Add: [ast.MatMult],
        ast.MatMult: [ast.Sub],
        ast.GtE: [ast.Is],
        "constant": ["None", "-1", "0.5"],
        "name": [
            "{}[1]",
            "{}[1:-1]",
            "len({})",
            "np.min({})",
            "np.sum({}, axis=0)",
            "np.sort({})",
            "np.clip({}, 0, 1)",
            "np.round({}, 3)",
            "np.divide({}, 10)",  # a misplaced decimal point
            "({} != 0)",
            "{0} - np.median({0}, axis=0)",  # centred on the median
            "{0} - np.mean({0}, axis=-1, keepdims=True)",  # centred along the wrong axis
            "{0} / np.sum({0})",  # shares, where counts were meant
        ],
        "line": "drop",
        "term": [
            "np.multiply(2, {all})",
            "1 {op} ({right})",  # the left term dropped, with 1 in its place
            "({right}) {op} ({right})",
            "({left}) {op} np.sign({right})",  # the size of the right term dropped
            "({left}) {op} np.mean({right})",
            "np.subtract({left}, {all})",  # -= for =
        ],
        "index": ["~{}", "np.unique({})", "slice({} + 1)"],
        "function": {"mean": "cumsum", "sum": "var", "max": "cumsum", "argmax": "count_nonzero"}
        | {"maximum": "greater", "abs": "ceil", "sign": "sin", "zeros": "zeros_like"}
        | {"eye": "ones_like", "full": "full_like", "unique": "array", "ravel": "cumsum"}
        | {"arange": "linspace", "meshgrid": "broadcast_arrays", "inf": "nan"}
        | {"get_xlim": "get_yticks", "plot": "fill_between"},
    },
    "eleventh": {
        ast.Sub: [ast.MatMult],
        ast.Mult: [ast.Mod],
        ast.Pow: [ast.MatMult],
        ast.LtE: [ast.Is],
        "constant": ["1", "2", "1 - {}", "{} * 0.75"],
        "name": [
            "{}[2:]",
            "{}[1::2]",
            "{}[:, 0]",  # the first feature only
            "np.std({})",
            "np.sqrt({})",
            "np.argsort({})",  # positions, where values were meant
            "np.max({}, axis=0)",
            "np.mean({}, axis=-1)",
            "np.divide({}, 3)",
            "({} < 0)",
            "{0} / len({0})",  # a mean, where a sum was meant
            "{0} / np.std({0}, axis=0)",  # each column scaled unasked
            "{0} - {0}[0]",  # centred on the first row
            "{0} - np.sum({0}, axis=0)",  # centred on the sum
        ],
        "line": "drop",
        "term": [
            "({left}) {op} ({left}) {op} ({right})",  # the left term doubled
            "({left}) {op} 2",  # the right term dropped, with 2 in its place
            "np.sign({left}) {op} ({right})",  # the size of the left term dropped
            "np.mean({left}) {op} ({right})",
            "({left}) {op} np.sqrt({right})",
            "1 / ({all})",
            "({all}) - 1",
        ],
        "index": ["np.argmax({})", "{}[:-1]", "slice({} + 1, None)", "({} == 1)"],
        "function": {"mean": "prod", "sum": "argmax", "max": "var", "argmax": "any"}
        | {"maximum": "heaviside", "abs": "rint", "sign": "negative", "zeros": "array"}
        | {"eye": "array", "norm": "svdvals", "solve": "inv", "unique": "flatnonzero"}
        | {"full": "repeat", "ravel": "argsort", "meshgrid": "ix_", "shape": "size"}
        | {"get_ylim": "get_xticks", "plot": "bar", "contourf": "pcolor", "append": "insert"},
    },
}
