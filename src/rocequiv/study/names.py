"""The names of the files that a study writes."""

STUDY_TABLES = (
    "study.tsv",
    "study_measures.tsv",
    "study_pairs.tsv",
    "study_differences.tsv",
    "study_bundles.tsv",
    "study_breakdown.tsv",
    "study.json",
)
STUDY_FIGURES = ("heat_map", "mean_ranks", "forest", "settings", "together", "breakdown")
STUDY_LATEX = ("study_measures.tex", "study_datasets.tex", "study_pairs.tex")
