import re
import subprocess
import sys

from rocequiv.report import document, write_report
from rocequiv.results import Results

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


def written(results, folder, figures=None, **about):
    write_report(results, folder / "report.html", figures=figures or {}, about=about)
    return (folder / "report.html").read_text(encoding="utf-8")


def test_another_process_writes_the_same_bytes_without_matplotlib(scorers, tmp_path):
    files = {name: str(path) for name, path in scorers.files.items()}
    program = (
        "import sys; from rocequiv.report import write_report; from rocequiv.results import Results\n"
        f"write_report(Results({files!r}, {scorers.settings!r}), sys.argv[1], figures={{}}, about={{}})\n"
        "assert 'matplotlib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "again.html"], check=True)
    written(Results(files, scorers.settings), tmp_path)
    assert (tmp_path / "again.html").read_bytes() == (tmp_path / "report.html").read_bytes()


def test_plain_scores_are_not_called_collocations(scorers, tmp_path):
    text = re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", written(scorers, tmp_path), flags=re.S)
    assert "Which scorer to use" in text
    assert not re.search("collocation|association measure|formula|Pecina|WordNet", text, flags=re.I)


def test_the_example_is_credited_and_the_inputs_are_recorded(bigrams, tmp_path):
    inputs = [{"role": "candidates", "name": "<i>.tsv", "sha256": "ab" * 32}]
    text = " ".join(
        written(bigrams, tmp_path, is_example=True, inputs=inputs, versions={"numpy": "2"}).split()
    )
    for part in ("WordNet 3.0", "Princeton", "dictionary look-up", "Czech data", "&lt;i&gt;.tsv", "ab" * 32):
        assert part in text
    assert "numpy 2." in text
    assert "Fleiss&#39;s kappa 0.924" in text
    assert text.count("Cohen's kappa of") == 3


def test_figures_are_embedded_unless_too_large(bigrams, tmp_path):
    (tmp_path / "small.svg").write_text(SVG)
    (tmp_path / "large.svg").write_text(SVG + " " * document.MAX_FIGURE_BYTES)
    text = written(bigrams, tmp_path, {"roc": tmp_path / "small.svg", "proximity": tmp_path / "large.svg"})
    assert text.count("data:image/svg+xml;base64,") == 1
    assert "is too large for this page" in text
    assert 'id="figures"' not in written(bigrams, tmp_path)
