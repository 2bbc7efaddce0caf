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

__all__ = ["Settings", "defaults", "from_assignment", "from_file", "from_preset", "merged", "resolve"]
