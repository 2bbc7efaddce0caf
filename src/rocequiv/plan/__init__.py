"""From settings to jobs. A `Plan` is one analysis; the rules declare the `Graph` that serves them all."""

from rocequiv.plan.plan import Plan
from rocequiv.plan.study import StudyPlan, plan_of

__all__ = ["Plan", "StudyPlan", "plan_of"]
