"""A step of the workflow with the settings that it reads."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class Stage:
    """Its folder is named by a digest of its settings, the code and all that lies upstream.

    So an old file can never answer a new question, whatever time stamps or Snakemake's metadata say.
    """

    def __init__(
        self, step: str, settings: Mapping[str, Any], software: Mapping[str, str], upstream: Iterable["Stage"]
    ) -> None:
        self._identity = {
            "step": step,
            "settings": settings,
            "upstream": [stage.folder for stage in upstream],
            "code": digest(software),
        }
        self.folder: str = f"{step}-{digest(self._identity)}"

    def path(self, name: str) -> str:
        return f"<results>/work/{self.folder}/{name}"

    def paths(self, *names: str) -> list[str]:
        return [self.path(name) for name in names]

    def key(self, **job: Any) -> str:
        """The one parameter of a job. It is all that the step is told, and what Snakemake's cache hashes."""
        return json.dumps({**self._identity, "job": job}, sort_keys=True)
