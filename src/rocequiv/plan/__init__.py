"""From settings to jobs: which files each step reads and writes, and the key that identifies its work."""

from rocequiv.plan.plan import Plan

__all__ = ["Plan"]
