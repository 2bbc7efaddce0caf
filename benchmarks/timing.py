"""Measuring and printing, shared by the benchmarks."""

import time


def cpu_seconds(function, repeats=1):
    """The least CPU time of `repeats` calls."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    return min(times)


def show(what, value, *, at_most=None, at_least=None, unit="", detail=""):
    """Print one result beside its target, and return whether it meets it."""
    met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    bounds = [f"{word} {bound:g}" for word, bound in (("at least", at_least), ("at most", at_most)) if bound]
    line = f"{what}: {value:,.4g}{unit}"
    if bounds:
        line += f" ({' and '.join(bounds)}: {'met' if met else 'MISSED'})"
    if detail:
        line += f"; {detail}"
    print(line, flush=True)
    return met
