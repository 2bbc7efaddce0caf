from types import SimpleNamespace

import pytest
import running
from pages import browser  # noqa: F401
from running import call, settings

# A name may hold anything but a slash.
NAMES = ["plain", "<i>$a_{$ 50% {x}", "007"]
VARY = 'study.vary={input.where.f: [">=1", ">=3", ">=900"]}'


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Three data sets at three thresholds, of which the last leaves nothing. One data set is CSV."""
    home = tmp_path_factory.mktemp("study")
    for seed, name in enumerate(NAMES):
        running.counts_table(seed).to_csv(
            home / f"{name}.{'tsv' if seed else 'csv'}", sep="\t" if seed else ",", index=False
        )
    files = [f"{name}.{'tsv' if seed else 'csv'}" for seed, name in enumerate(NAMES)]
    arguments = ["run", *files, *settings(VARY, "pairs_per_job=auto", "tests=[nbest]")]
    output = call("rocequiv", *arguments, "-o", "out", cwd=home)
    return SimpleNamespace(home=home, folder=home / "out", arguments=arguments, output=output, names=NAMES)
