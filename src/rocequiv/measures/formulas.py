"""Users' own measures: arithmetic over the 2x2 table, parsed and never run as Python."""

import ast
import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import scipy  # loads scipy.special on first use, which most jobs never reach

from rocequiv.errors import InputError, did_you_mean
from rocequiv.measures.base import Measure
from rocequiv.measures.contingency import Contingency, table_measure
from rocequiv.measures.registry import check_direction, is_taken

LONGEST = 1000
DEEPEST = 100

# The columns of candidates.tsv, beside which scores.tsv puts a column for each measure.
RESERVED = ("w1", "w2", "f", "f1", "f2", "N", "label", "pos", "relation")

VARIABLES = {name: name for name in ("a", "b", "c", "d", "N", "E", "R1", "R2", "C1", "C2", "D")} | {
    "f": "a",
    "f1": "R1",
    "f2": "C1",
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sqrt": np.sqrt,
    "exp": np.exp,
    "ln": np.log,
    "log": np.log,
    "lg": np.log2,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "lgamma": lambda x: scipy.special.gammaln(x),
    "abs": np.abs,
    "sign": np.sign,
    "min": np.minimum,
    "max": np.maximum,
}
_OPERATORS: dict[type, np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_REFUSED: dict[type, str] = {
    ast.Attribute: "attribute access",
    ast.Subscript: "indexing",
    ast.Compare: "a comparison",
    ast.BoolOp: "a logical operator",
    ast.IfExp: "a condition",
    ast.Lambda: "lambda",
    ast.NamedExpr: "an assignment",
    ast.BinOp: "this operator",
    ast.UnaryOp: "this operator",
    ast.Constant: "a constant that is not a real number",
    ast.Tuple: "a comma outside a function's arguments",
}

Evaluator = Callable[[Contingency], Any]


def formula_measures(formulas: Mapping[str, Any] | None) -> tuple[Measure, ...]:
    """Turn `{name: {"formula": "a / sqrt(E)", "direction": "higher"}}` into measures.

    The direction is optional, and a bare string stands for the formula. Raises InputError for a
    name that is taken and for anything but numbers, `VARIABLES`, `FUNCTIONS` and + - * / ^ **.
    """
    if formulas is None:
        return ()
    if not isinstance(formulas, Mapping):
        raise InputError("formulas must map each name to its formula and direction.")
    measures = []
    for name, definition in formulas.items():
        try:
            measures.append(_measure(name, definition))
        except InputError as error:
            raise InputError(f"Formula {name!r}: {error}") from None
    return tuple(measures)


def _measure(name: object, definition: object) -> Measure:
    if not isinstance(name, str) or not name.strip():
        raise InputError("its name must be text, and not empty.")
    if is_taken(name):
        raise InputError("a built-in measure or set has that name. Choose another.")
    if name in RESERVED:
        raise InputError("a column of candidates.tsv has that name. Choose another.")
    fields = definition if isinstance(definition, Mapping) else {"formula": definition}
    for key in fields:
        if key not in ("formula", "direction"):
            raise InputError(f"unknown key {key!r}.{did_you_mean(str(key), ('formula', 'direction'))}")
    text = fields.get("formula")
    if not isinstance(text, str) or not text.strip():
        raise InputError('it needs a formula as text, such as "a / sqrt(E)".')
    direction = check_direction("higher" if fields.get("direction") is None else fields["direction"])
    text = " ".join(text.split())
    return table_measure(name, name, text, _parse(text), source="your configuration", direction=direction)


def _parse(text: str) -> Evaluator:
    if len(text) > LONGEST:
        raise InputError(f"it has {len(text)} characters; at most {LONGEST} are allowed.")
    if "#" in text:  # Python's parser would drop the rest unnoticed
        raise InputError("'#' is not allowed.")
    try:
        # Replaced before parsing, because Python's ^ binds more loosely than + does.
        tree = ast.parse(text.replace("^", "**"), mode="eval")
    except (SyntaxError, ValueError) as error:
        raise InputError(f"cannot read {text!r}: {getattr(error, 'msg', error)}.") from None
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    if _depth(tree.body) > DEEPEST:
        raise _too_deep()
    return _compile(tree.body)


def _too_deep() -> InputError:
    return InputError(f"it is nested more than {DEEPEST} operations deep.")


def _depth(root: ast.AST) -> int:
    level, depth = [root], 0
    while level := [c for node in level for c in ast.iter_child_nodes(node) if not isinstance(c, ast.Load)]:
        depth += 1
    return depth


def _compile(node: ast.expr) -> Evaluator:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            if value > 1e308:
                raise InputError("it holds a number that is too large.")
            number = np.float64(value)  # as a float, 9**9**9 is infinite at once
            return lambda table: number
        case ast.Name(id=name):
            if name not in VARIABLES:
                raise InputError(f"unknown variable {name!r}. The variables are {', '.join(VARIABLES)}.")
            return lambda table: getattr(table, VARIABLES[name])
        case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
            return _applied(_OPERATORS[type(operator)], _compile(left), _compile(right))
        case ast.UnaryOp(operator, operand) if type(operator) in _OPERATORS:
            return _applied(_OPERATORS[type(operator)], _compile(operand))
        case ast.Call():
            return _call(node)
    what = _REFUSED.get(type(node), "anything but arithmetic")
    raise InputError(f"{what} is not allowed: {ast.unparse(node)}. The operators are + - * / and ^.")


def _call(node: ast.Call) -> Evaluator:
    name = ast.unparse(node.func)
    if name not in FUNCTIONS:
        raise InputError(f"unknown function {name!r}. The functions are {', '.join(FUNCTIONS)}.")
    if node.keywords:
        raise InputError(f"{name} takes no named arguments.")
    function, arguments = FUNCTIONS[name], [_compile(argument) for argument in node.args]
    if name not in ("min", "max"):
        if len(arguments) != 1:
            raise InputError(f"{name} takes one argument, not {len(arguments)}.")
        return _applied(function, *arguments)
    if len(arguments) < 2:
        raise InputError(f"{name} takes two or more arguments, not {len(arguments)}.")
    return lambda table: functools.reduce(function, (argument(table) for argument in arguments))


def _applied(function: Callable[..., Any], *operands: Evaluator) -> Evaluator:
    return lambda table: function(*(operand(table) for operand in operands))
