"""Which scores a run compares, and the wildcard under which each is computed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.files import digest
from rocequiv._base.text import listing
from rocequiv.corpus.archive import open_archive
from rocequiv.corpus.contexts import VERSION
from rocequiv.measures import REGISTRY, SETS, Measure, formula_measures, get_measure, select
from rocequiv.measures.registry import YIELDING
from rocequiv.settings import Settings, defaults
from rocequiv.tables import Layout
from rocequiv.tables.limits import MAX_MEASURES
from rocequiv.tables.names import matches

_OFFSETS = ("mean_offset", "variance_offset")


@dataclass(frozen=True)
class PlannedScore:
    """`token` is safe in a path, and changes whenever the score's own definition does."""

    name: str
    token: str
    kind: str  # counts, contexts, formula or column
    direction: str
    title: str
    formula: str = ""
    source: str = ""
    family: str | None = None
    needs: str = "scores"
    uses: tuple[str, ...] = ()
    parts: tuple[tuple[str, str], ...] = ()


def bigrams_in(contexts: str | Path | None = None) -> str | None:
    """The kind of bigram in a contexts file, if one is given."""
    if contexts is None:
        return None
    with open_archive(
        contexts, "contexts", VERSION, "Use the contexts.npz of a run on the corpus."
    ) as archive:
        return str(archive.header["settings"].get("bigrams"))


def plan_scores(
    settings: Settings, layout: Layout, bigrams: str | None
) -> tuple[list[PlannedScore], dict[str, str]]:
    """The user's columns and then the measures, and why any measure is left out.

    `bigrams` is the kind of bigram in the contexts, or None without contexts.
    """
    names = settings["measures"]
    if not layout.has_counts and names == defaults()["measures"]:
        names = []  # a table of scores: nobody asked for association measures
    formulas = formula_measures(settings["formulas"], layout.scores)
    selection = select(
        names, has_counts=layout.has_counts, has_contexts=bigrams is not None, formulas=formulas
    )
    replaced = YIELDING & set(layout.scores)  # the user's column takes the built-in measure's place
    measures = [each for each in selection.measures if not (_is_built_in(each) and each.id in replaced)]
    for measure in measures:
        if measure.id in layout.scores:
            raise InputError(
                f"{measure.id!r} is both a score column and a measure to compute. "
                "Rename the column, or leave it out of input.scores or of measures."
            )
    scores = [
        PlannedScore(name, f"column-{digest(name)}", "column", direction, name)
        for name, direction in layout.scores.items()
    ]
    left_out = dict(selection.left_out)
    for measure in measures:
        if bigrams == "adjacent" and measure.id in _OFFSETS:
            left_out[measure.id] = "is constant on adjacent bigrams"
        else:
            scores.append(_planned(measure, settings))
    if len(scores) > MAX_MEASURES:
        raise InputError(f"A run compares at most {MAX_MEASURES:,} measures, not {len(scores):,}.")
    return scores, left_out


def _is_built_in(measure: Measure) -> bool:
    return REGISTRY.get(measure.id) is measure


def _planned(measure: Measure, settings: Settings) -> PlannedScore:
    kind = str(measure.needs)
    token = measure.id
    if not _is_built_in(measure):
        definition = [measure.id, measure.formula, measure.direction, measure.uses, measure.parts]
        kind = "formula"
        token = f"formula-{digest(definition)}"
    if measure.needs == "contexts":
        token = f"{token}-{digest(settings['contexts'])[:8]}"
    return PlannedScore(
        measure.id,
        token,
        kind,
        measure.direction,
        measure.name,
        measure.formula,
        measure.source,
        measure.family,
        measure.needs,
        measure.uses,
        measure.parts,
    )


def supported(settings: Settings, layout: Layout, bigrams: str | None) -> list[str]:
    """`measures` without those that this input cannot give, as another data set of a study may."""
    if settings["measures"] == defaults()["measures"]:
        return settings["measures"]
    offered = {"counts": layout.has_counts, "contexts": layout.has_counts and bigrams is not None}

    def is_possible(name: str) -> bool:
        is_single = name.casefold() not in SETS and name not in settings["formulas"]
        return not is_single or offered.get(get_measure(name).needs, True)

    return list(filter(is_possible, settings["measures"]))


def id_in(name: str, scores: Sequence[PlannedScore]) -> str | None:
    """The measure of this name or alias, if the run has it."""
    known = {score.name for score in scores}
    with suppress(InputError):
        name = name if name in known else get_measure(name).id
    return name if name in known else None


def names_in_run(wanted: Sequence[str], scores: Sequence[PlannedScore], key: str) -> list[str]:
    """Resolve aliases in a setting that picks among the run's measures."""
    found = []
    for name in wanted:
        if (own := id_in(name, scores)) is None:
            hint = did_you_mean(name, (score.name for score in scores))
            raise InputError(f"{key}: {name!r} is not a measure of this run.{hint}")
        found.append(own)
    if len(set(found)) < len(found):
        raise InputError(f"{key} names one measure twice.")
    return found


def check_display_names(settings: Settings, scores: Sequence[PlannedScore]) -> None:
    """Refuse unknown names in `names` and `input.directions`.

    One file of names may serve many runs, so any id of the catalogue passes there.
    """
    known = {*REGISTRY, *(score.name for score in scores)}
    for name in settings["names"].keys() - known:
        raise InputError(f"names: {name!r} is not the id of a measure.{did_you_mean(name, known)}")
    _check_directions(settings, scores)


def _check_directions(settings: Settings, scores: Sequence[PlannedScore]) -> None:
    declared = settings["input"]["directions"]
    own = [score.name for score in scores if score.kind == "column"]
    for pattern in declared if isinstance(declared, dict) else ():
        if not any(matches(pattern, name) for name in own):
            raise InputError(
                f"input.directions: {pattern!r} is none of your scores, which are "
                f"{listing(map(repr, own)) or 'none'}.{did_you_mean(pattern, own)} "
                "To add a column as a score, list it in input.scores."
            )
