"""The walk-throughs' commands run as printed, and print what the pages quote."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from running import ROOT

PROMPT_POLLING = "-- --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 1"


def follow(name, folder, adapt=lambda commands: commands):
    """Do what the page says, block by block. Return the number of quotations that were checked."""
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    (folder / "data").symlink_to(ROOT / "data")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    printed = ""
    quotations = 0
    for place, (language, text) in enumerate(blocks):
        if language == "python":
            subprocess.run([sys.executable, "-c", text], cwd=folder, check=True)
        elif language == "yaml":
            (folder / re.search(r"Save this as `(.*?)`", page)[1]).write_text(text)
        elif language == "sh":
            command = ["bash", "-ec", adapt(text)]
            done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
            asks = any("Likeliest answer" in quoted for _, quoted in blocks[place + 1 : place + 2])
            assert done.returncode == (2 if asks else 0), done.stderr
            printed = " ".join((done.stdout + done.stderr).split())
        else:
            for line in text.splitlines():
                assert " ".join(line.split()) in printed
            quotations += 1
    return quotations


def test_a_linguists_list(tmp_path):
    assert follow("walkthrough-list.md", tmp_path) == 3
    assert (tmp_path / "glosses/report.html").is_file()


def test_a_table_of_scores(tmp_path):
    assert follow("walkthrough-scores.md", tmp_path) == 2
    assert (tmp_path / "tumours/report.html").is_file()


def test_a_study_without_a_cluster(tmp_path):
    assert follow("walkthrough-study.md", tmp_path, lambda text: text.replace(" --executor slurm", "")) >= 2
    assert (tmp_path / "patterns/report.html").is_file()


@pytest.mark.slurm
def test_a_study_on_slurm(tmp_path):
    assert "ROCEQUIV_TEST_SLURM" in os.environ, "this test must run through make test-slurm"

    def polling_often(text):
        return text.replace("--executor slurm\n", f"--executor slurm {PROMPT_POLLING}\n")

    assert follow("walkthrough-study.md", tmp_path, polling_often) >= 2
