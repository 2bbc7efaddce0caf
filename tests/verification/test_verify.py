"""`rocequiv verify` tells rounding from a real difference, and names the cause."""

import json
import shutil

import numpy as np
import pytest
from running import counts_table, read, run, settings, write

from rocequiv._base.files import checksum
from rocequiv.cli import main
from rocequiv.store import provenance
from rocequiv.tables import write_tsv


@pytest.fixture
def verify(capsys):
    def call(*arguments, status):
        found = main(["verify", *map(str, arguments)])
        output = "".join(capsys.readouterr())
        assert found == status, output
        return output

    return call


def publish_again(folder, changes):
    """Change some tables as a run on other hardware might have, so that the record stays true."""
    record = json.loads((folder / "provenance.json").read_bytes())
    for name, change in changes.items():
        write_tsv(change(read(folder / name)), folder / name)
    checksums = {name: checksum(folder / name) for name in record.pop("checksums")}
    del record["files"], record["digest"]
    (folder / "provenance.json").write_text(provenance.as_text(record, checksums), encoding="utf-8")


def jittered(table):
    rng = np.random.default_rng(0)
    for column in table.select_dtypes(float):
        table[column] *= 1 + rng.uniform(-1e-9, 1e-9, len(table))
    return table.iloc[::-1]


def test_a_cleaned_copy_has_the_same_bytes(first_run, earlier, verify):
    assert main(["clean", str(earlier)]) == 0
    assert "match their checksums" in verify(earlier, status=0)
    output = verify(first_run.folder, earlier, status=0)
    assert "The same bytes" in output and "No conclusion changed" in output and "Settings: the same" in output


def test_an_edited_table_is_named_with_its_row(first_run, earlier, verify):
    table = read(earlier / "measures.tsv")
    table.loc[table["measure"] == "pmi", "auroc"] += 0.003
    write_tsv(table, earlier / "measures.tsv")
    assert "edited since the run: measures.tsv" in verify(earlier, status=1)
    output = verify(first_run.folder, earlier, status=1)
    assert "measures.tsv, measure pmi, column auroc" in output and "a difference of 0.003" in output


def test_an_edited_record_and_a_missing_file_are_named(earlier, verify):
    (earlier / "pairs.tsv").unlink()
    record = earlier / "provenance.json"
    record.write_text(record.read_text().replace('"seed": 0', '"seed": 1'))
    output = verify(earlier, status=1)
    assert "missing: pairs.tsv" in output and "edited since the run: provenance.json" in output


def test_rounding_is_no_difference_even_where_it_reorders(first_run, earlier, verify):
    def renumbered(table):
        return table.assign(**{"class": table["class"].max() + 1 - table["class"]}).iloc[::-1]

    def with_ties_broken(table):
        table = jittered(table)
        return table.assign(rank=table.groupby("criterion")["value"].rank(ascending=False).astype(int))

    changes = dict.fromkeys(["pairs.tsv", "measures.tsv", "differences.tsv", "bands.tsv"], jittered)
    publish_again(earlier, changes | {"ranks.tsv": with_ties_broken, "clusters.tsv": renumbered})
    assert list(read(earlier / "ranks.tsv")["rank"][::-1]) != list(
        read(first_run.folder / "ranks.tsv")["rank"]
    )
    output = verify(first_run.folder, earlier, status=0)
    assert "The same numbers" in output and "No conclusion changed" in output


def test_a_changed_conclusion_is_named_apart_from_the_numbers(first_run, earlier, verify):
    publish_again(earlier, {"ranks.tsv": lambda table: table.assign(shortlist=~table["shortlist"])})
    assert "Conclusions that changed:\n  the shortlist" in verify(first_run.folder, earlier, status=1)


def test_one_flipped_label_and_another_seed_are_named_as_causes(first_run, tmp_path, verify):
    table = counts_table()
    table.loc[7, "label"] = 1 - table.loc[7, "label"]
    quick = settings("pairs_per_job=100")
    run(write(table, tmp_path / "table.tsv"), tmp_path / "flipped", *quick)
    output = verify(first_run.folder, tmp_path / "flipped", status=1)
    assert "Inputs: the candidates differ in content" in output and "Settings: the same" in output

    shutil.copytree(first_run.folder, tmp_path / "seed")
    run(first_run.table, tmp_path / "seed", *quick, "--set", "seed=1")
    output = verify(first_run.folder, tmp_path / "seed", status=1)
    assert "Settings: seed (0 against 1)" in output and "Inputs: the same" in output


def test_a_rerun_never_takes_finished_results_for_its_own(first_run, earlier, verify, tmp_path):
    assert "new or empty folder" in verify(first_run.folder, earlier, "--rerun", status=2)
    assert "no finished run" in verify(tmp_path, status=2)
