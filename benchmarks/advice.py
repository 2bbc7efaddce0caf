"""Is the recommendation right? Chance, the bound on its loss, the forecast, and the advice on real lists."""

import sys

import numpy as np
import pandas as pd
from designs import DATA, Design, patients
from reference_lists import COMMON_MEASURES, analysed, candidates_of, oriented_scores
from threadpoolctl import threadpool_limits
from timing import show

from rocequiv import rank
from rocequiv.choice.chance import beats_chance
from rocequiv.choice.criteria import criterion
from rocequiv.choice.estimates import Estimates
from rocequiv.choice.more_labels import Forecast
from rocequiv.choice.ranks import checked_rankings
from rocequiv.inputs import dependence
from rocequiv.inputs.words import word_units
from rocequiv.measures import select
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import INDEPENDENT
from rocequiv.settings import defaults

# For each list: the numbers of fixed first and second words, and the degrees of freedom before and after.
FIXED_WORDS = {
    "example": (0, 0, 26.6, 26.6),
    "krenn": (0, 10, 7.0, 27.0),
    "de": (4, 1, 2.0, 26.5),
    "fr": (11, 0, 4.6, 36.7),
    "it": (9, 3, 6.2, 29.7),
}
# The best scorer is not among the preferred ones, which are a little behind it. That is the hard case.
MEANS = {"best": 1.24, "near": 1.2, "nearer": 1.22, "other": 1.2, "another": 1.2, "poor": 1.0}
PREFERRED = ["near", "nearer", "poor"]


def noise_above_chance(scorers, runs, *, rows=200, from_data=False):
    """The share of tables of pure noise in which some scorer is taken to beat chance."""
    rng = np.random.default_rng(1)
    outcomes = []
    for _ in range(runs):
        labels = rng.random(rows) < 0.4
        rankings = {}
        for number in range(scorers):
            scores = rng.normal(size=rows)
            ranking = Ranking.of(labels, scores)
            is_turned = from_data and ranking.auroc < 0.5
            rankings[f"s{number:02}"] = Ranking.of(labels, -scores) if is_turned else ranking
        aurocs = Estimates(criterion("auroc"), list(rankings), rankings.__getitem__, INDEPENDENT, 0.95)
        outcomes.append(beats_chance(aurocs, seed=0, both_sides=from_data))
    return np.mean(outcomes)


def fixed_words(name):
    """As an entry of FIXED_WORDS."""
    candidates = candidates_of(name)
    before = dependence.describe(candidates, ["w1", "w2"], [])
    after = dependence.describe(candidates, "auto", [])
    fixed = dependence.fixed_words(after)
    return len(fixed.get("w1", ())), len(fixed.get("w2", ())), round(before["df"], 1), round(after["df"], 1)


def independent_cases(rng):
    labels = rng.random(1500) < 0.3
    noise = 0.8 * rng.normal(size=(1500, 1)) + 0.6 * rng.normal(size=(1500, len(MEANS)))
    return labels, None, noise + np.outer(labels, list(MEANS.values()))


def sixty_patients(rng):
    return Design("patients", lambda rng: patients(60, 9, rng)).draw(rng, list(MEANS.values()))


def lists_like(name):
    """Scores on a real list's words. The fixed words keep their effects, and all others get new ones."""
    candidates = candidates_of(name)
    labels = candidates["label"].to_numpy() == 1
    units = word_units(labels, candidates[["w1", "w2"]])
    is_fixed = units.isna().to_numpy()
    codes = np.array([pd.factorize(candidates[column])[0] for column in units])

    def effects(rng):
        """Shape (rows, 2, scorers): the effect of each row's two words, which differs between the classes."""
        of_words = rng.normal(size=(2, codes.max() + 1, 2, len(MEANS)))
        return np.stack([of_words[column, codes[column], labels * 1] for column in range(2)], axis=1)

    lasting = effects(np.random.default_rng(5))

    def draw(rng):
        of_words = np.where(is_fixed[:, :, None], lasting, effects(rng)).sum(axis=1)
        own = 0.8 * rng.normal(size=(len(labels), 1)) + 0.5 * rng.normal(size=of_words.shape)
        return labels, units, 0.23 * of_words + own + np.outer(labels, list(MEANS.values()))

    return draw


def bound_holds(draw, runs, name="auroc"):
    """How often the recommended scorer loses no more than its bound. The truth is the mean over the runs."""
    rng = np.random.default_rng(2)
    tables = []
    for _ in range(runs):
        labels, units, scores = draw(rng)
        scores = pd.DataFrame(scores, columns=list(MEANS))
        tables.append(rank(labels, scores, criterion=name, dependence=units, prefer=PREFERRED))
    table = pd.concat(tables)
    truth = table.groupby("measure")["value"].mean()
    chosen = table[table["recommended"]]
    return (truth.max() - chosen["measure"].map(truth) <= chosen["behind_at_most"]).mean()


def forecast_ratios(samples):
    """For random quarters of the example, the median pair's forecast standard error over the whole list's."""
    candidates = candidates_of("example")
    scores = oriented_scores(candidates, COMMON_MEASURES)

    def estimates(rows):
        labels = candidates["label"].iloc[rows]
        units = word_units(labels, candidates[["w1", "w2"]].iloc[rows])
        rankings, units = checked_rankings(labels, scores.iloc[rows], dependence=units)
        return Estimates(criterion("auroc"), list(rankings), rankings.__getitem__, units, 0.95)

    whole = estimates(np.arange(len(candidates)))
    pairs = np.triu_indices(len(whole.names), 1)
    rng = np.random.default_rng(3)
    ratios = []
    for _ in range(samples):
        quarter = estimates(rng.permutation(len(candidates))[: len(candidates) // 4])
        forecasts = np.array(
            [Forecast(quarter, name, seed=0).errors_with_more_rows(4) for name in quarter.names]
        )
        ratios.append(np.median(forecasts[pairs] / whole.errors[pairs]))
    return np.array(ratios)


def recommendation_for(name):
    """By AUROC, with default settings, among the default measures that need counts alone."""
    candidates = candidates_of(name)
    selection = select(defaults()["measures"], has_counts=True, has_contexts=False)
    scores = oriented_scores(candidates, [measure.id for measure in selection.measures])
    varying = scores.loc[:, scores.nunique() > 1]
    return analysed(candidates, varying, criteria=["auroc"]).facts["auroc"]["recommendation"]


def main():
    lists = list(FIXED_WORDS) if DATA.is_dir() else ["example"]
    met = []
    for scorers in (10, 30):
        for from_data in (False, True):
            directions = "from the data" if from_data else "declared"
            what = f"noise beats chance, {scorers} scorers, directions {directions}"
            met.append(show(what, noise_above_chance(scorers, 2000, from_data=from_data), at_most=0.06))

    designs = {"1,500 independent cases": independent_cases, "60 patients": sixty_patients}
    designs |= {f"the words of {name}": lists_like(name) for name in lists if name in ("krenn", "de")}
    for design, draw in designs.items():
        for name in ("auroc", "average_precision", "precision_at_50"):
            met.append(
                show(f"the bound holds, {design}, {name}", bound_holds(draw, 400, name), at_least=0.94)
            )

    ratios = forecast_ratios(20)
    spread = f"from {ratios.min():.2f} to {ratios.max():.2f} in 20 quarters"
    met.append(
        show("forecast over true error", np.median(ratios), at_least=0.75, at_most=1.25, detail=spread)
    )

    for name in lists:
        found = fixed_words(name)
        advice = recommendation_for(name)
        first, second, before, after = found
        print(f"{name}: {first} and {second} fixed words; {before} degrees of freedom become {after}")
        print(f"  use {advice['recommended']} ({advice['status']}); avoid {', '.join(advice['avoid'])}")
        met += [found == FIXED_WORDS[name], advice["recommended"] is not None]
        if name == "example":
            met.append(advice["recommended"] == "chi_squared")
    return int(not all(met))


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
