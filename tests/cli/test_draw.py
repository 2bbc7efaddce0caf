"""`rocequiv draw` makes the workflow's own files from published results, and keeps the record true."""

import json
import shutil
import tarfile

import pytest
import yaml
from running import ROOT, counts_table, published, run, settings, write

from rocequiv._base.files import checksum
from rocequiv.cli import main
from rocequiv.store import provenance

STYLE = ["figures.formats=[svg,pdf]", "figures.latex=true", "figures.draw=[distributions,breakdown]"]
FAST = ["tests=[nbest]", "pairs_per_job=100"]


def as_received(results, folder):
    """What a co-author gets: no input, no working files and no hidden folders."""
    return shutil.copytree(results, folder, ignore=shutil.ignore_patterns("work", ".*"))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home = tmp_path_factory.mktemp("draw")
    write(counts_table(), home / "counts.tsv")
    run("counts.tsv", "results", "-c", 1, *settings(*STYLE, *FAST, "breakdown=none"), cwd=home)
    return home / "results"


@pytest.fixture(scope="module")
def original_study(tmp_path_factory):
    home = tmp_path_factory.mktemp("draw_study")
    for seed, name in enumerate(("north", "south")):
        write(counts_table(seed), home / f"{name}.tsv")
    own_name = "study.overrides={south: {names: {pmi: southern}}}"
    given = settings(*FAST, own_name, measures=["pmi", "t_score"])
    run(
        "north.tsv",
        "results",
        "-c",
        1,
        "--set",
        "study.datasets={north: north.tsv, south: south.tsv}",
        *given,
        cwd=home,
    )
    return home / "results"


@pytest.fixture
def results(original, tmp_path):
    return as_received(original, tmp_path / "results")


@pytest.fixture
def draw(capsys):
    def call(*arguments, status=0):
        found = main(["draw", "-c", "1", *map(str, arguments)])
        output = "".join(capsys.readouterr())
        assert found == status, output
        return output

    return call


def true_record(folder):
    """The record, once it is known to list every file with its checksum."""
    record = provenance.unedited(folder / provenance.NAME)
    files = [name for name in published(folder) if not name.startswith("set_aside")]
    assert sorted(record["files"]) == sorted(files)
    assert record["checksums"] == {name: checksum(folder / name) for name in files if name != provenance.NAME}
    return record


@pytest.mark.parametrize("cores", [1, 2])
def test_unchanged_settings_give_the_same_bytes(original, results, draw, monkeypatch, cores):
    monkeypatch.setattr("rocequiv.cli.draw.run._FEWEST_FIGURES_PER_PROCESS", 1)
    shutil.rmtree(results / "figures")
    shutil.rmtree(results / "tables")
    (results / "report.html").unlink()
    output = draw(results, "-c", cores)
    assert published(results) == published(original)
    assert "Drew 5 figures and 7 LaTeX tables." in output
    assert "breakdown is left out" in output and not list(results.glob("figures/breakdown.*"))


def test_another_folder_gets_the_new_style_and_all_tables(original, results, draw, tmp_path):
    other = tmp_path / "grey"
    changes = [
        "figures.palette=grey",
        "figures.formats=[eps]",
        "figures.table_style=tabular",
        "names.pmi=My PMI",
    ]
    draw(results, "-o", other, *(f"--set={change}" for change in changes))
    assert published(results) == published(original)
    assert (other / "pairs.tsv").read_bytes() == (original / "pairs.tsv").read_bytes()
    assert {path.suffix for path in (other / "figures").iterdir()} == {".eps", ".tsv"}
    assert "My PMI" in (other / "report.html").read_text(encoding="utf-8")
    assert r"\begin{tabular}" in (other / "tables/ranks.tex").read_text(encoding="utf-8")
    record = true_record(other)
    assert record["settings"]["figures"]["palette"] == "grey" and "drawn_with" not in record


def test_an_edited_figure_is_set_aside_and_an_edited_table_keeps_its_old_checksum(original, results, draw):
    (results / "figures/roc.svg").write_text("my own drawing")
    (results / "proximity.tsv").write_text("my own numbers")
    draw(results, "--set", "figures.formats=[svg]", "--set", "figures.measures=[PMI]")
    (kept,) = results.glob("set_aside/*/figures/roc.svg")
    assert kept.read_text() == "my own drawing"
    assert not list(results.glob("figures/*.pdf"))
    assert (results / "proximity.tsv").read_text() == "my own numbers"
    recorded = provenance.unedited(results / provenance.NAME)["checksums"]
    assert recorded["proximity.tsv"] == checksum(original / "proximity.tsv")
    assert "\npmi\t" in (results / "figures/distributions.tsv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "alpha=0.01", "--set", "curves.level=0.1"], "of alpha and curves.level would change"),
        (["--set", "prefer=[dice]"], "of prefer would change the numbers"),
        (["--set", "input.candidates=other.tsv"], "of input.candidates would change"),
        (["--preset", "study"], "The preset study needs a new run"),
        (["--set", "names.pmii=x"], "Did you mean 'pmi'"),
        (["--set", "figures.pair=[pmi,npmi]"], "'npmi' is not a measure of this run"),
        (["--set", "figures.draw=[proximity-delong]"], "needs the test 'delong'"),
        (["--set", "figures.font=Nonesuch"], "is not installed"),
    ],
)
def test_what_cannot_be_drawn_is_refused_and_nothing_changes(original, results, draw, arguments, message):
    assert message in draw(results, *arguments, status=2)
    assert published(results) == published(original)


@pytest.mark.parametrize("name", ["ranks.tsv", "provenance.json"])
def test_nothing_is_drawn_from_an_edited_file(results, draw, name):
    (results / name).write_bytes((results / name).read_bytes().replace(b"0.", b"1.", 1))
    before = published(results)
    assert "was edited" in draw(results, status=2)
    assert published(results) == before


def test_other_results_and_other_files_are_never_replaced(results, original_study, draw, tmp_path):
    study = as_received(original_study, tmp_path / "study")
    assert "holds other results" in draw(results, "-o", study, status=2)
    assert "one analysis of the study" in draw(study / "analyses/north", status=2)
    assert "not empty" in draw(results, "-o", tmp_path, status=2)
    assert "no finished run" in draw(tmp_path, status=2)
    assert published(study) == published(original_study)


def test_the_runs_own_configuration_and_the_preset_paper_are_taken(results, draw, tmp_path):
    own = json.loads((results / provenance.NAME).read_bytes())["settings"]
    own["names"] = {"jaccard": "My Jaccard"}
    (tmp_path / "own.yaml").write_text(yaml.safe_dump(own))
    few = ["--set", "figures.draw=[auroc]", "--set", "figures.formats=[svg]"]
    output = draw(results, "--config", tmp_path / "own.yaml", "--preset", "paper", *few)
    assert "without combine.enabled" in output
    assert "My Jaccard" in (results / "figures/auroc.svg").read_text(encoding="utf-8")
    assert true_record(results)["settings"]["combine"]["enabled"] is False


def test_a_study_gives_the_same_bytes_and_follows_new_settings(original_study, draw, tmp_path):
    study = as_received(original_study, tmp_path / "study")
    for page in study.rglob("report.html"):
        page.unlink()
    draw(study)
    assert published(study) == published(original_study)

    draw(study, "--set", "study.reports=false", "--set", "names.pmi=My PMI")
    assert [page.parent for page in study.rglob("report.html")] == [study]
    page = (study / "report.html").read_text(encoding="utf-8")
    assert "My PMI" in page and "analyses/north/report.html" not in page
    true_record(study)
    assert true_record(study / "analyses/north")["settings"]["names"] == {"pmi": "My PMI"}
    assert true_record(study / "analyses/south")["settings"]["names"] == {"pmi": "southern"}


@pytest.mark.parametrize(
    ("release", "name"), [("version1", "corpus"), ("version2", "table"), ("version2", "study")]
)
def test_results_of_earlier_releases_are_drawn_and_keep_their_meaning(draw, tmp_path, release, name):
    with tarfile.open(ROOT / "tests/released" / release / "stored.tar.xz") as stored:
        stored.extractall(tmp_path, filter="data")
    folder = tmp_path / name
    before = json.loads((folder / provenance.NAME).read_bytes())
    tables = {path: path.read_bytes() for path in folder.glob("*.tsv")}
    draw(folder, "--set", "figures.palette=grey", "--set", "study.reports=true")
    record = true_record(folder)
    assert {path: path.read_bytes() for path in folder.glob("*.tsv")} == tables
    assert not (folder / "set_aside").exists()
    assert (record["rocequiv_provenance"], record["versions"]) == (1, before["versions"])
    assert record["settings"].get("dependence") == before["settings"].get("dependence")
    assert record["drawn_with"]["rocequiv"] != "0.1.0"
    assert "0.1.0" in (folder / "report.html").read_text(encoding="utf-8")
