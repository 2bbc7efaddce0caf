"""The manual's examples run, its commands parse, and its links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import reference
from running import ROOT

from rocequiv.cli.arguments import parse_arguments
from rocequiv.settings import from_assignment, from_file, from_preset

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "data" / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, language)], ids=lambda p: p.name)


@pages_with("python")
def test_python_examples_run(page, tmp_path):
    code = "\n".join(blocks(page, "python"))
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pages_with("yaml")
def test_configurations_are_valid(page, tmp_path):
    for text in blocks(page, "yaml"):
        (tmp_path / "my.yaml").write_text(text)
        assert from_file(tmp_path / "my.yaml")


def test_every_command_has_valid_options_and_settings():
    text = "\n".join(page.read_text() for page in PAGES).replace("\\\n", " ")
    commands = re.findall(
        r"^ *rocequiv ((?:run|check|compare|apply|draw|verify|pack|clean|measures)\b.*)$", text, re.MULTILINE
    )
    assert len(commands) > 12
    for command in commands:
        without_optional_marks = re.sub(r"\[(-[^\]]*)\]", r"\1", command)
        arguments = parse_arguments(shlex.split(without_optional_marks, comments=True))
        assert all(map(from_assignment, getattr(arguments, "set", [])))
        assert all(map(from_preset, getattr(arguments, "preset", [])))


def test_the_readmes_commands_run(tmp_path):
    (tmp_path / "data").symlink_to(ROOT / "data")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = blocks(ROOT / "README.md", "sh")[1]
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    assert (tmp_path / "mine/figures/dendrogram.pdf").read_bytes().startswith(b"%PDF")
    assert "log_dice" in (tmp_path / "mine/report.html").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\(([\w./#-]+)\)", page.read_text())
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)$", linked.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_reference_page_is_current_and_says_what_each_name_is():
    assert (ROOT / "docs" / "reference.md").read_text() == reference.page(), "run `make docs`"
    assert not re.findall(r"^\| `(\w+).*` \| (?:\1\(.*)? \|$", reference.page(), re.MULTILINE)
