"""The deposit's README: what it holds, and the commands to repeat and verify the run."""

from collections.abc import Mapping, Sequence
from typing import Any

from rocequiv.deposit.wheel import WHEEL

_TEXT = """\
# Results of rocequiv {version}

This deposit holds a comparison of scorers by their ROC curves, and what is needed to repeat it.

| Place | Holds |
|---|---|
| `results/` | the results. `provenance.json` there records the settings, the software and all checksums |
| `inputs/` | the input files, which are listed below |
| `settings.yaml` | the settings, as a start for a run of your own |
| `requirements.txt` | the exact version of every Python package that was installed for the run |
| `software/` | rocequiv itself, as a wheel, under the MIT licence |
| `ro-crate-metadata.json` | a description for repositories, as a Workflow Run RO-Crate |

## Repeat and verify

The run used {python} on {platform}. In this folder:

```sh
python3 -m venv environment
environment/bin/pip install --requirement requirements.txt software/{wheel}
environment/bin/rocequiv verify results --rerun
```

The last command computes everything again from the inputs, and compares the two sets of results. It exits
with 0 if they agree. Another processor may change the last digits, which does not count as a difference.
Without `--rerun`, it only checks that no file has changed.
{conda}
## Inputs

{inputs}
"""
_UNDER_CONDA = """
The jobs ran in rocequiv's conda environment, whose versions are under `job_environment` in
`provenance.json`. To use it too, add `-- --sdm conda` to the last command.
"""
_WITHOUT_INPUTS = """\
The inputs are not included, and neither are the results that hold rows of them (see `results/withheld.json`).
To repeat the run, ask the authors for these files, and put them in these places.
"""


def readme(record: Mapping[str, Any], inputs: Sequence[tuple[str, str]], *, has_inputs: bool) -> str:
    """`inputs` holds each input's place in the deposit and its SHA-256."""
    lines = [] if has_inputs else [_WITHOUT_INPUTS]
    lines += [f"    {sha256}  {place}" for place, sha256 in inputs]
    return _TEXT.format(
        version=record["versions"]["rocequiv"],
        python=record["environment"]["python"],
        platform=record["environment"]["platform"],
        wheel=WHEEL,
        conda=_UNDER_CONDA if "job_environment" in record else "",
        inputs="\n".join(lines),
    )
