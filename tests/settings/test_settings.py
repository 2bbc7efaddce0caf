import json
import random

import jsonschema
import numpy as np
import pytest
import running
import yaml

from rocequiv import InputError
from rocequiv.combine import CombineOptions
from rocequiv.corpus import ExtractOptions
from rocequiv.equivalence import TestOptions
from rocequiv.figures.options import FigureOptions
from rocequiv.locations import DEFAULTS, SCHEMA
from rocequiv.measures import ContextSettings
from rocequiv.plan import Plan, plan_of
from rocequiv.settings import from_assignment, from_file, from_preset, resolve
from rocequiv.settings.definitions import SECTIONS, defined_defaults
from rocequiv.settings.schema import schema
from rocequiv.tables import TableOptions


def loaded(tmp_path, text):
    path = tmp_path / "my.yaml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return from_file(path)


def test_config_yaml_holds_every_setting_with_its_defined_default():
    written, defined = from_file(DEFAULTS), defined_defaults()
    assert {name: set(value) for name, value in written.items() if name in SECTIONS} == {
        name: set(defined[name]) for name in SECTIONS
    }
    defined["figures"] |= {"measures": None, "pair": None}  # the same as none
    assert set(written) == set(defined) and resolve(written) == resolve(defined)


def test_the_stored_schema_is_current_and_holds_for_another_validator():
    assert yaml.safe_load(SCHEMA.read_bytes()) == schema(), "run `make docs`"
    for settings in (from_file(DEFAULTS), from_preset("paper"), resolve({})):
        jsonschema.validate(settings, schema())
    for wrong in ({"alpha": 2}, {"inference": {"grd": 8}}, {"tests": ["x"]}, {"combine": {"folds": 1}}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(wrong, schema())


@pytest.mark.parametrize(
    ("options", "section", "key", "fitting", "wrong"),
    [
        (FigureOptions, "figures", "dpi", 30.5, 29),
        (TestOptions, "inference", "resamples", 2, 1),
        (TestOptions, "inference", "resamples", 200_000, 2.0),
        (ExtractOptions, "extract", "marked_share", 0, 1.1),
        (ContextSettings, "contexts", "window", 101, -1),
        (CombineOptions, "combine", "folds", 101, True),
        (TableOptions, "input", "header", False, -1),
    ],
)
def test_the_library_and_the_configuration_have_the_same_bounds(options, section, key, fitting, wrong):
    assert (
        getattr(options(**{key: np.array(fitting)[()]}), key)
        == resolve({section: {key: fitting}})[section][key]
    )
    for call in (lambda: options(**{key: wrong}), lambda: resolve({section: {key: wrong}})):
        with pytest.raises(InputError, match=f"{key} must be"):
            call()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1\nalhpa: 0.1", r"my.yaml, line 2: unknown key 'alhpa'. Did you mean 'alpha'\?"),
        (
            "input:\n  columns:\n    lable: x",
            "line 3: unknown key 'input.columns.lable'. Did you mean 'label'",
        ),
        ("linkage: single", "Did you mean 'clustering.linkage'"),
        ("input.positive: x", "nested keys"),
        ("zzz: 1", "The keys there are: input, "),
        ("alpha: 5", "line 1: alpha must be below 1, not 5"),
        ("alpha: .nan", "alpha must be a number"),
        ("inference: {grid: 64.0}", "inference.grid must be a whole number"),
        ("tests:\n- nbest\n- delon", "line 3: each entry of tests must be one of .* Did you mean 'delong'"),
        ("tests: []", "at least 1"),
        ("pairs_per_job: 0", "at least 1"),
        ("hpc: {partition: 'a; rm b'}", "without spaces"),
        ("alpha: 0.1\nalpha: 0.2", "line 2: .* twice"),
        ("alpha: [", "line 1: this is not valid YAML"),
        ("- 1", "the configuration must be a map"),
        ("seed: !!python/object/apply:os.getpid []", "not valid YAML"),
        (b"seed: \xff", "not UTF-8"),
        ("measures: " + "[" * 5000, "nested over 16"),
        ("measures: &a [*a]", "levels"),
        ("a: &a0 [1]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(9)), "expands"),
        ("#" * 4_000_001, "at most 4,000,000 bytes"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_settings_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, text)


def test_forms_that_users_write(tmp_path):
    expected = {"alpha": 0.001, "input": {"sheet": "2020-01-02"}}
    text = "alpha: 1e-3\r\nfigures:\r\n# dpi: 100\r\ninput: {sheet: 2020-01-02}\r\n"
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert loaded(tmp_path, text.encode(encoding)) == expected
    assert loaded(tmp_path, json.dumps(expected, indent="\t")) == expected
    assert loaded(tmp_path, "") == {}


def test_assignments_and_presets():
    assert from_assignment("input.columns.label=b.TP") == {"input": {"columns": {"label": "b.TP"}}}
    assert from_assignment("input.corpus=*.conllu") == {"input": {"corpus": "*.conllu"}}
    assert from_assignment("tests=[nbest, delong]") == {"tests": ["nbest", "delong"]}
    paper = resolve(from_preset("paper"))
    assert paper["combine"]["enabled"] and paper["combine"]["folds"] == 5
    for call, text in (
        (from_assignment, "alpha"),
        (from_assignment, "figures.dpy=3"),
        (from_preset, "../config"),
    ):
        with pytest.raises(InputError):
            call(text)


def test_a_provenance_record_refuses_an_input_that_has_changed(tmp_path):
    table = running.write(running.counts_table(), tmp_path / "table.tsv")
    plan = plan_of({"input": {"candidates": str(table)}, "alpha": 0.01})
    record = json.dumps(plan.record())
    assert loaded(tmp_path, record) == plan.settings
    running.write(running.counts_table(seed=1), table)
    with pytest.raises(InputError, match="has changed"):
        loaded(tmp_path, record)


def test_a_damaged_configuration_gives_a_plan_or_a_clear_error(tmp_path):
    table = running.write(running.counts_table(rows=20), tmp_path / "table.tsv")
    lines = [
        line.partition("  #")[0]
        for line in DEFAULTS.read_text().splitlines()
        if line.strip(" ")[:1] not in "#"
    ]
    lines[lines.index("  candidates: null")] = f"  candidates: {table}"
    values = [
        "[]",
        "{}",
        "[[1]]",
        "{a: [b]}",
        "-1",
        "0",
        "1e999",
        "''",
        "x",
        "true",
        "null",
        "[null]",
        "!!int x",
        "*x",
    ]
    values += ['"\\0"', "9" * 400, "!!binary aa==", "!!set {a}", "[x, y]", "0.5", "7", "~x", "{1: 2}"]
    rng, outcomes = random.Random(0), set()
    for _ in range(250):
        damaged, at = list(lines), rng.randrange(len(lines))
        if rng.random() < 0.8:
            damaged[at] = f"{lines[at].partition(':')[0]}: {rng.choice(values)}"
        else:
            cut = rng.randrange(len(lines[at]))
            damaged[at] = lines[at][:cut] + rng.choice("\t:[{'\"&*!|%\0") + lines[at][cut + 1 :]
        try:
            outcomes.add(type(plan_of(loaded(tmp_path, "\n".join(damaged)))))
        except InputError:
            outcomes.add(InputError)
    assert outcomes == {Plan, InputError}
