"""A run's settings: read, checked against the schema, and laid over the defaults."""

from rocequiv.settings.layers import (
    Settings,
    defaults,
    from_assignment,
    from_file,
    from_preset,
    merged,
    resolve,
)
from rocequiv.settings.reread import from_snakemake

__all__ = [
    "Settings",
    "defaults",
    "from_assignment",
    "from_file",
    "from_preset",
    "from_snakemake",
    "merged",
    "resolve",
]
