"""Where the workflow's own files lie: inside an installed package, or at the top of a clone."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parent.parent

SNAKEFILE = PIPELINE / "Snakefile"
DEFAULTS = PIPELINE / "config.yaml"
SCHEMA = PIPELINE / "workflow" / "schemas" / "config.schema.yaml"
PRESETS = PIPELINE / "workflow" / "presets"
PROFILES = PIPELINE / "profiles"
CONDA_ENVIRONMENT = PIPELINE / "envs" / "rocequiv.yaml"
EXAMPLE_TABLE = PIPELINE / "data" / "wordnet-glosses.tsv"
EXAMPLE_CONTEXTS = PIPELINE / "data" / "wordnet-glosses.contexts.npz"
CACHE_VARIABLE = "SNAKEMAKE_OUTPUT_CACHE"

# Where the user stands. Taken at import, because Snakemake later moves into the results folder.
STARTED_IN = Path.cwd()
