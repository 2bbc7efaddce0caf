"""A repeated run reads its files in the code pages that its record names."""

import json

import pytest
from running import call, counts_table, read, settings

from rocequiv import InputError
from rocequiv.settings import from_file

WORDS = ["příliš", "žluťoučký", "kůň", "úpěl", "ďábelské", "ódy", "řeřicha", "čeština"]
OTHER = {"input": {"candidates": "other.tsv"}}


@pytest.mark.parametrize(
    ("more", "dataset", "published", "replacing"),
    [
        ([], None, ".", OTHER),
        (["plain.tsv"], "czech", "analyses/czech", {"study": {"datasets": {"czech": OTHER}}}),
        (["--set", "study.vary={seed: [1, 2]}"], "czech", "analyses/czech,seed=2", OTHER),
    ],
)
def test_the_recorded_encoding_outranks_a_new_guess(
    more, dataset, published, replacing, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    table = counts_table(rows=80).assign(w1=[f"{word} {n}" for n in range(10) for word in WORDS])
    table.to_csv("czech.tsv", sep="\t", index=False, encoding="cp1250")
    table.to_csv("plain.tsv", sep="\t", index=False)
    quick = settings("figures.draw=[]", "study.reports=false", measures=["pmi", "dice"])
    call("rocequiv", "run", "czech.tsv", *more, *quick, "-o", "out")
    assert "kůň 0" in set(read(tmp_path / "out" / published / "candidates.tsv")["w1"])

    record = json.loads((tmp_path / "out/provenance.json").read_bytes())
    encodings = record["encodings"][dataset] if dataset else record["encodings"]
    assert encodings["candidates"].endswith("1250")
    # As if other software had made the run, and had guessed otherwise.
    encodings["candidates"], record["versions"]["numpy"] = "iso8859-2", "1.0"
    (tmp_path / "old.json").write_text(json.dumps(record))
    call("rocequiv", "run", "--config", "old.json", "-o", "again")
    expected = {word.encode("cp1250").decode("iso8859-2") for word in table["w1"]}
    assert set(read(tmp_path / "again" / published / "candidates.tsv")["w1"]) == expected

    (tmp_path / "other.tsv").write_text("another file")
    with pytest.raises(InputError, match="not the file that"):
        from_file(tmp_path / "old.json", replacing)
