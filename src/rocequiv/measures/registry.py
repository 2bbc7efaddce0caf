"""All built-in measures by name, and the choice of those that a run uses."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.options import Direction
from rocequiv.measures.base import Measure
from rocequiv.measures.baselines import BASELINES
from rocequiv.measures.context import CONTEXT_MEASURES
from rocequiv.measures.context.dispersion import DISPERSION
from rocequiv.measures.modern import MODERN_MEASURES
from rocequiv.measures.pecina import FAGER_PRINTED, PECINA_MEASURES

_PECINA = (*PECINA_MEASURES, *CONTEXT_MEASURES)

REGISTRY: Mapping[str, Measure] = MappingProxyType(
    {measure.id: measure for measure in (*_PECINA, FAGER_PRINTED, *MODERN_MEASURES, *BASELINES, DISPERSION)}
)
SETS: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {
        "pecina": tuple(measure.id for measure in _PECINA),
        "modern": tuple(measure.id for measure in MODERN_MEASURES),
        "all": tuple(measure.id for measure in (*_PECINA, FAGER_PRINTED, *MODERN_MEASURES)),
        "baselines": tuple(measure.id for measure in BASELINES),
    }
)

_BY_NAME = {name.casefold(): m for m in REGISTRY.values() for name in (m.id, *m.aliases)}
# Users' formulas and columns may have had these names first, and so keep them.
YIELDING = frozenset({"baselines", *SETS["baselines"], DISPERSION.id})

# What linguists commonly call a measure. These are no aliases, because tools disagree on their exact
# formulas and users' own columns have such names. They serve the report's search, and suggestions.
COMMON_NAMES: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {
        "joint_probability": ("frequency", "freq", "co-occurrence frequency"),
        "pmi": ("MI", "MI-score", "mutual information"),
        "mi2": ("MI²",),
        "mi3": ("MI³", "cubic MI"),
        "chi_squared": ("chi2", "X2", "χ²", "χ2", "chi-square", "chisq"),
        "log_likelihood_ratio": ("LLR", "LL", "G2", "G²", "log-likelihood", "log_likelihood", "Dunning"),
        "g2_signed": ("LLR", "LL", "G2", "G²", "log-likelihood"),
        "t_score": ("t-score", "tscore"),
        "t_test": ("t-score",),
        "gries_dp": ("DP", "dispersion"),
        "z_score": ("z-score",),
        "delta_p_y_given_x": ("ΔP", "delta P", "delta_p"),
        "delta_p_x_given_y": ("ΔP", "delta P"),
    }
)

_LACKING = {
    "counts": "needs counts (f, f1, f2, N or a, b, c, d), which the input lacks",
    "contexts": "needs contexts (input.contexts or input.corpus), which the input lacks",
}


@dataclass(frozen=True)
class Selection:
    """The measures to compute, and why others that a set brought in were left out (by id)."""

    measures: tuple[Measure, ...]
    left_out: dict[str, str]


def get_measure(name: str) -> Measure:
    """The built-in measure with this id or alias, in any letter case. InputError if there is none."""
    return _find(name, ())


def is_taken(name: str) -> bool:
    """Whether `name` means a built-in measure or set, whatever the user defines."""
    return name.casefold() in (_BY_NAME.keys() | SETS.keys()) - YIELDING


def find_measure(name: str) -> Measure | None:
    return _BY_NAME.get(name.casefold())


def check_direction(direction: object) -> Direction:
    if direction not in ("higher", "lower"):
        raise InputError(f"the direction must be 'higher' or 'lower', not {direction!r}.")
    return "higher" if direction == "higher" else "lower"


def select(
    names: str | Measure | Iterable[str | Measure],
    *,
    has_counts: bool,
    has_contexts: bool,
    formulas: Iterable[Measure] = (),
) -> Selection:
    """Resolve ids, aliases, sets and Measure objects, in the order given and without repeats.

    `formulas` are always selected: where `names` mentions them, or else at the end. A measure that
    the input cannot support is left out if a set brought it in, and is an InputError otherwise.
    Context measures need the counts too.
    """
    own = {measure.id: measure for measure in formulas}
    chosen: dict[str, Measure] = {}
    left_out: dict[str, str] = {}
    wanted = [names] if isinstance(names, str | Measure) else list(names)
    for name in [*wanted, *own.values()]:
        members = SETS.get(name.casefold()) if isinstance(name, str) and name not in own else None
        for measure in [_resolve(each, own) for each in members or [name]]:
            if measure.needs == "contexts" and not has_contexts:
                reason = _LACKING["contexts"]
            elif not has_counts and measure.needs != "scores":
                reason = _LACKING["counts"]
            elif chosen.setdefault(measure.id, measure) != measure:
                raise InputError(f"Two different measures are named {measure.id!r}.")
            else:
                continue
            if not members:
                raise InputError(f"The measure {measure.id!r} {reason}.")
            left_out[measure.id] = reason
    return Selection(tuple(chosen.values()), left_out)


def _resolve(name: str | Measure, own: Mapping[str, Measure]) -> Measure:
    if isinstance(name, Measure):
        return name
    by_folded = {id.casefold(): measure for id, measure in own.items()}
    name = str(name)
    return own.get(name) or by_folded.get(name.casefold()) or _find(name, (*SETS, *own))


def _find(name: str, also_valid: Iterable[str]) -> Measure:
    if measure := _BY_NAME.get(name.casefold()):
        return measure
    hint = _suggestion(name, also_valid)
    raise InputError(f"Unknown measure {name!r}.{hint} `rocequiv measures` lists them all.")


def _suggestion(name: str, also_valid: Iterable[str]) -> str:
    for id, common_names in COMMON_NAMES.items():
        if name.casefold() in map(str.casefold, common_names):
            return f" Did you mean {id!r}?"
    hint = did_you_mean(name, (*_BY_NAME, *also_valid))
    for alias, measure in _BY_NAME.items():  # suggest the id, never a misspelling kept as an alias
        hint = hint.replace(repr(alias), repr(measure.id))
    return hint


def left_out_lines(left_out: Mapping[str, str]) -> list[str]:
    """A line for each reason."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in left_out.items():
        by_reason.setdefault(reason, []).append(name)
    return [f"Left out, as each {reason}: {', '.join(names)}." for reason, names in by_reason.items()]
