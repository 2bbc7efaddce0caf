"""A study's page."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from rocequiv.figures.captions import remarks_in
from rocequiv.figures.study import options_of
from rocequiv.measures import REGISTRY
from rocequiv.report.document import Figure, assets, embedded_json, scripts, write_page
from rocequiv.report.listings import absent_relatives, search_text
from rocequiv.report.references import cited_in
from rocequiv.report.study.advice import StudyAdvice
from rocequiv.report.study.captions import caption, size
from rocequiv.report.study.details import details, setting_effects
from rocequiv.report.study.methods import methods
from rocequiv.report.study.payload import payload
from rocequiv.report.terms import anchor, pair_address
from rocequiv.study.results import Study

_HERE = Path(__file__).parent
_MOST_PICTURED = 8
_MOST_DATASET_COLUMNS = 50


def write_study_report(study: Study, path: str | Path, figures: Mapping[str, Path], version: str) -> None:
    """Write the page as one file that needs no network. `figures` are SVG files by name."""
    advice = StudyAdvice(study)
    text = methods(study, version)
    pair = study.forest_pair(options_of(study).pair)
    data = payload(advice, pair)
    captions = {
        name: f"{caption(name, study, pair)} {remarks_in(file)}".strip() for name, file in figures.items()
    }
    write_page(
        path,
        _HERE / "templates" / "study.html",
        style=assets([_HERE / "assets" / "study.css"]),
        script=scripts([_HERE / "assets" / "study.js"]),
        study=study,
        advice=advice,
        names=advice.names,
        size=size(study),
        details=details(advice),
        setting_effects=setting_effects(advice),
        pictured=advice.table.loc[advice.featured(_MOST_PICTURED)],
        cells=study.by_dataset.set_index(["measure", "dataset"]).to_dict("index"),
        shown_datasets=study.datasets[:_MOST_DATASET_COLUMNS],
        analyses=dict(iter(study.leading(study.ranks).groupby("analysis", sort=False))),
        figures={name: Figure.of(file, captions[name]) for name, file in figures.items()},
        comparable=[measure["id"] for measure in data["measures"]] if pair else [],
        data=embedded_json(data),
        methods=text,
        references=cited_in(text),
        anchor=anchor,
        pair_address=pair_address,
        searched=_searched(study),
        quote=quote,
    )


def _searched(study: Study) -> dict[str, str]:
    """The names under which the search finds each measure."""
    present = list(study.titles)
    texts = {}
    for measure, entry in study.facts["measures"].items():
        is_built_in = measure in REGISTRY and entry["kind"] not in ("column", "formula")
        relatives = absent_relatives(measure, present) if is_built_in else None
        texts[measure] = search_text(measure, study.titles[measure], relatives)
    return texts
