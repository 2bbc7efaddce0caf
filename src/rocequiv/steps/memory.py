"""How many prepared scorers one worker keeps in memory."""

_BUDGET_MB = 1600


def scorer_megabytes(rows: int, grid: int, resamples: int) -> float:
    return (140 * rows + 130 * grid**2 + 1600 * resamples) / 1e6


def scorers_kept(rows: int, grid: int, resamples: int) -> int:
    return max(8, int(_BUDGET_MB / scorer_megabytes(rows, grid, resamples)))
