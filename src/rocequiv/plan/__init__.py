"""From settings to jobs. A `Plan` is one analysis; the rules declare the `Graph` that serves it."""

from rocequiv.plan.plan import Plan

__all__ = ["Plan"]
