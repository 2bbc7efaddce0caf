"""Users' own measures: arithmetic over the 2x2 table and other scores, parsed and never run as Python."""

import ast
import functools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np
import scipy  # loads scipy.special on first use, which most jobs never reach

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.options import Direction
from rocequiv.measures.base import Measure, Needs
from rocequiv.measures.contingency import Contingency, Floats
from rocequiv.measures.registry import REGISTRY, check_direction, find_measure, get_measure, is_taken

LONGEST = 1000
DEEPEST = 100

# The columns of candidates.tsv, beside which scores.tsv puts a column for each measure.
RESERVED = ("w1", "w2", "f", "f1", "f2", "N", "label", "pos", "relation")

# Each variable of a formula, with the attribute of Contingency that holds it.
VARIABLES = {
    **{name: name for name in ("a", "b", "c", "d", "N", "E", "R1", "R2", "C1", "C2", "D")},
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


@dataclass(frozen=True)
class _Values:
    table: Contingency | None
    scores: dict[str, Any]


Evaluator = Callable[[_Values], Any]


@dataclass(frozen=True)
class _Formula:
    text: str
    direction: Direction
    evaluate: Evaluator
    names: list[str]  # all that it mentions


def formula_measures(
    formulas: Mapping[str, Any] | None, columns: Collection[str] = ()
) -> tuple[Measure, ...]:
    """Turn `{name: {"formula": "a / sqrt(E)", "direction": "higher"}}` into measures.

    The direction is optional, and a bare string stands for the formula. It may hold numbers, `VARIABLES`,
    `FUNCTIONS`, + - * / ^ **, and the names of other formulas, of score `columns` and of built-in measures.
    Raises InputError for anything else, for a name that is taken, and for a cycle.
    """
    if formulas is None:
        return ()
    if not isinstance(formulas, Mapping):
        raise InputError("formulas must map each name to its formula and direction.")
    parsed = {}
    for name, definition in formulas.items():
        try:
            parsed[name] = _formula(name, definition)
            _require_known(parsed[name].names, [*map(str, formulas), *columns])
        except InputError as error:
            raise InputError(f"Formula {name!r}: {error}") from None
    graph = {
        name: [n for n in own.names if n in parsed and n not in VARIABLES] for name, own in parsed.items()
    }
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        cycle = " uses ".join(map(repr, reversed(error.args[1])))
        raise InputError(f"The formulas form a cycle: {cycle}.") from None
    steps: dict[str, dict[str, _Formula]] = {}
    for name in order:
        steps[name] = {part: parsed[part] for used in graph[name] for part in steps[used]}
        steps[name][name] = parsed[name]
    return tuple(_measure(name, steps[name], columns) for name in parsed)


def _require_known(names: list[str], own: list[str]) -> None:
    for name in names:
        if name not in VARIABLES and name not in own and not find_measure(name):
            raise InputError(
                f"unknown variable {name!r}.{did_you_mean(name, [*own, *REGISTRY])} The variables are "
                f"{', '.join(VARIABLES)}, and the ids of measures, formulas and score columns."
            )


def _measure(name: str, steps: dict[str, _Formula], columns: Collection[str]) -> Measure:
    """`steps` holds the formulas that this one builds on, each after those that it uses, and then itself."""
    mentioned = sorted({each for step in steps.values() for each in step.names})
    others = [each for each in mentioned if each not in VARIABLES and each not in steps]
    built_in = {each: get_measure(each) for each in others if each not in columns}
    given = {each: built_in[each].id for each in built_in if built_in[each].needs == "contexts"}
    needs: Needs = "contexts" if given else "counts"
    if others and not built_in and VARIABLES.keys().isdisjoint(mentioned):
        needs = "scores"
    given |= {each: each for each in others if each in columns}

    def function(table: Contingency | None, scores: Mapping[str, Floats] | None = None) -> Floats:
        values = _Values(table, {each: (scores or {})[used] for each, used in given.items()})
        values.scores.update({each: m.function(table) for each, m in built_in.items() if each not in given})
        with np.errstate(all="ignore"):
            for step, formula in steps.items():
                values.scores[step] = formula.evaluate(values)
            return values.scores[name] + np.zeros(len(table) if table else 1)  # a fresh array, without -0.0

    own = steps[name]
    parts = tuple((part, step.text) for part, step in steps.items() if part != name)
    uses = tuple(sorted(set(given.values())))
    return Measure(
        name, name, own.text, "your configuration", function, own.direction, needs, uses=uses, parts=parts
    )


def _formula(name: object, definition: object) -> _Formula:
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
    tree = _parse(text)
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    names = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and id(node) not in called]
    return _Formula(text, direction, _compile(tree), names)


def _parse(text: str) -> ast.expr:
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
    return tree.body


def _too_deep() -> InputError:
    return InputError(f"it is nested more than {DEEPEST} operations deep.")


def _depth(root: ast.AST) -> int:
    """Counted level by level, because recursion could overflow on the very trees that it is to refuse."""
    level = [root]
    depth = -1
    while level:
        children = [child for node in level for child in ast.iter_child_nodes(node)]
        level = [child for child in children if not isinstance(child, ast.Load)]
        depth += 1
    return depth


def _compile(node: ast.expr) -> Evaluator:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            if value > 1e308:
                raise InputError("it holds a number that is too large.")
            number = np.float64(value)  # as a float, 9**9**9 is infinite at once
            return lambda values: number
        case ast.Name(id=name):
            if name in VARIABLES:
                return lambda values: getattr(values.table, VARIABLES[name])
            return lambda values: values.scores[name]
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
    function = FUNCTIONS[name]
    arguments = [_compile(argument) for argument in node.args]
    if name not in ("min", "max"):
        if len(arguments) != 1:
            raise InputError(f"{name} takes one argument, not {len(arguments)}.")
        return _applied(function, *arguments)
    if len(arguments) < 2:
        raise InputError(f"{name} takes two or more arguments, not {len(arguments)}.")
    return lambda values: functools.reduce(function, (argument(values) for argument in arguments))


def _applied(function: Callable[..., Any], *operands: Evaluator) -> Evaluator:
    return lambda values: function(*(operand(values) for operand in operands))
