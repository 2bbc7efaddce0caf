"""The recipes of docs/architecture.md and docs/clusters.md, followed as they are printed."""

import json
import re
import shutil
import subprocess
import sys

from running import ROOT, call, jobs, published, read, run, settings, tables

from rocequiv.store.access import ResultsFolder


def block(page, marker):
    blocks = re.findall(r"^```\w*\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)
    (found,) = (text for text in blocks if marker in text)
    return found


def test_a_new_test_and_a_new_figure_each_take_one_module_and_one_line(first_run, clone, tmp_path):
    for name in ("equivalence/sign.py", "figures/ties.py"):
        (clone.path / "src/rocequiv" / name).write_text(block("architecture.md", f"# {name}"))
    last_test, figures = '    "rocequiv.equivalence.venkatraman",\n', "FIGURES = {\n"
    clone.edit(
        "equivalence/registry.py", last_test, last_test + block("architecture.md", 'equivalence.sign",')
    )
    clone.edit("figures/catalogue.py", figures, figures + block("architecture.md", "FigureKind("))
    run(
        first_run.table,
        tmp_path / "out",
        *settings("tests=[sign, nbest]", "figures.draw=ties"),
        env=clone.env,
    )

    pairs = read(tmp_path / "out/pairs.tsv").query("test == 'sign'")
    assert len(pairs) == 6 and pairs["p_value"].min() < 1
    assert len(read(tmp_path / "out/figures/ties.tsv")) == 4
    report = (tmp_path / "out/report.html").read_text()
    assert "Each pair was tested with sign, a sign test" in report and "distinct scores of each" in report


def module_recipe(first_run, folder):
    """The manual's Snakefile that imports ours, with the settings of the first run."""
    (folder / "bigrams.tsv").symlink_to(first_run.table)
    config = json.loads((first_run.folder / "provenance.json").read_text())["settings"]
    config = {key: config[key] for key in ("measures", "inference")} | {"figures": {"formats": ["svg"]}}
    return block("clusters.md", "module roc:").replace('"pairs_per_job": 100', f"**{config}")


IMPORTER = ["snakemake", "best.txt", "--cores", 2, "--force-use-threads", "--scheduler", "greedy"]


def test_a_module_computes_a_damaged_cache_entry_again(first_run, tmp_path):
    (tmp_path / "Snakefile").write_text(module_recipe(first_run, tmp_path))
    (cache := tmp_path / "cache").mkdir()
    how = {"cwd": tmp_path, "env": {"SNAKEMAKE_OUTPUT_CACHE": str(cache)}}
    call(*IMPORTER, "--until", "roc_pair", "--cache", **how)
    for entry in cache.glob("*.json"):
        entry.write_text(re.sub(r"0\.\d", "0.9", entry.read_text(), count=1))
    shutil.rmtree(tmp_path / "roc")
    call(*IMPORTER, "--cache", **how)
    assert tables(tmp_path / "roc" / "results") == tables(first_run.folder)


def test_a_module_is_refused_a_folder_in_use_without_snakemakes_lock(first_run, tmp_path):
    (tmp_path / "Snakefile").write_text(module_recipe(first_run, tmp_path))
    with ResultsFolder(tmp_path / "roc" / "results").locked():
        output = call(*IMPORTER, "--nolock", "--no-hooks", cwd=tmp_path, status=1)
    assert "another run is using this folder" in output and "Traceback" not in output
    assert not (tmp_path / "roc" / "results" / "work").exists()


def test_another_workflow_imports_ours_and_reads_its_results(first_run, tmp_path):
    text = module_recipe(first_run, tmp_path)
    (tmp_path / "Snakefile").write_text(
        f"import gc\nbefore = gc.get_threshold()\n{text}\nassert gc.get_threshold() == before"
    )
    call(*IMPORTER, cwd=tmp_path)
    assert tables(tmp_path / "roc" / "results") == tables(first_run.folder)
    best = read(first_run.folder / "measures.tsv")["measure"][0]
    assert (tmp_path / "best.txt").read_text() == best
    assert "Nothing to be done" in call(*IMPORTER, cwd=tmp_path)

    (tmp_path / "Snakefile").write_text(text.replace(f"'{best}', ", "").replace(f", '{best}'", ""))
    call(*IMPORTER, cwd=tmp_path)
    assert (tmp_path / "best.txt").read_text() == read(first_run.folder / "measures.tsv")["measure"][1]


def test_a_result_asked_for_by_name_brings_the_whole_set(first_run, earlier, tmp_path):
    record = ["--snakefile", ROOT / "Snakefile", "--configfile", first_run.folder / "provenance.json"]
    output = call("snakemake", "results/figures/tau.svg", *record, cwd=tmp_path, status=1)
    assert "figures.draw" in output and "Traceback" not in output
    (earlier / "report.html").unlink()
    assert set(jobs(call("snakemake", "results/pairs.tsv", *record, cwd=tmp_path))) == {"publish", "result"}
    assert published(earlier) == published(first_run.folder)


def test_a_local_run_with_a_number_of_jobs_is_no_cluster_run(first_run, tmp_path):
    given = ["--config", f"input={{candidates: {first_run.table}}}", "measures=[pmi,dice,t_score]"]
    for how in (["-n"], ["--until", "pair"]):
        output = call("snakemake", "--snakefile", ROOT / "Snakefile", "-j", 2, *how, *given, cwd=tmp_path)
        assert jobs(output)["pair"] == 3


def test_the_layout_that_snakedeploy_writes_loads_from_a_git_source(tmp_path):
    shutil.copytree(ROOT / "workflow", tmp_path / "source" / "workflow")
    git = ["git", "-C", tmp_path / "source", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-q", "-m", "All"], ["tag", "v1"]):
        subprocess.run([*git, *step], check=True)
    shutil.copytree(ROOT / "config", tmp_path / "config")
    source = f'gitfile("{tmp_path / "source"}", path="workflow/Snakefile", tag="v1")'
    (tmp_path / "Snakefile").write_text(
        'configfile: "config/config.yaml"\n'
        f"module rocequiv:\n    snakefile: {source}\n    config: config\n"
        "use rule * from rocequiv\n"
    )
    assert jobs(call("snakemake", "-n", "--config", "measures=[pmi,dice]", cwd=tmp_path))["pair"] == 1


def test_a_node_with_another_patch_release_of_python_plans_the_same_files(first_run, tmp_path):
    def planned(patch):
        program = (
            "import platform, sys; major, minor = map(str, sys.version_info[:2])\n"
            f"platform.python_version_tuple = lambda: (major, minor, '{patch}')\n"
            "platform.python_version = lambda: '.'.join(platform.python_version_tuple())\n"
            "from snakemake.cli import main; main()"
        )
        given = ["--snakefile", ROOT / "Snakefile", "-n", "--config", "measures=[pmi,dice]"]
        done = subprocess.run(
            [sys.executable, "-c", program, *given], cwd=tmp_path, capture_output=True, text=True
        )
        return set(re.findall(r"work/((?!publish)\w+-\w{16})", done.stdout + done.stderr))

    assert planned(1) == planned(2) != set()
