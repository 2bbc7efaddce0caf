"""Drawing all of a run or of a study, and publishing it."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.files import checksum, read_json, write_json, write_text
from rocequiv.cli.draw.record import Finished
from rocequiv.cli.draw.run import RunDrawing, draw_all, id_among, planned_measures
from rocequiv.cli.draw.settings import presentation_in
from rocequiv.figures import FigureOptions, figure_names
from rocequiv.figures.fonts import check_font
from rocequiv.measures.registry import REGISTRY
from rocequiv.report.study import present_study
from rocequiv.settings import Settings, merged
from rocequiv.store import provenance
from rocequiv.store.access import ResultsFolder
from rocequiv.study.results import Study


class FolderDrawing:
    """The new `files` of a run or a study, and the checksums of the published files that are `kept`."""

    def __init__(self, source: Finished, presentation: Settings, scratch: Path) -> None:
        self.source = source
        self.files: dict[str, Path] = {}
        self.kept = source.tables
        self._presentation = presentation
        self._settings = source.settings_with(presentation)
        self._scratch = scratch

    def draw(self, cores: int) -> list[str]:
        """Write the new files into the scratch folder. Return messages for the user."""
        check_font(FigureOptions.from_config(self._settings["figures"]).font)
        if "study.json" in self.kept:
            return self._draw_study(cores)
        source = self.source
        run = RunDrawing(source.folder, self.kept, self._settings, source.record, None, self._scratch)
        _check_names(self._presentation, planned_measures(run.open()))
        messages = draw_all([run], cores)
        self.files = run.written()
        return messages

    def _draw_study(self, cores: int) -> list[str]:
        files = {name: self.source.folder / name for name in self.kept}
        study = Study(files, self._settings, self.kept)
        _check_names(self._presentation, study.facts["measures"])
        messages = []
        if "compared" not in self.source.record:  # `compare` has only copies of its runs' pages
            messages = self._draw_analyses(study, cores)
            files["study.json"] = self.files.get("study.json", files["study.json"])
            study = Study(files, self._settings, self.kept)
        self.files |= present_study(study, self._scratch, self.source.record["versions"]["rocequiv"])
        return messages

    def _draw_analyses(self, study: Study, cores: int) -> list[str]:
        """Each analysis is a results folder with a record of its own, which the study's record lists."""
        analyses = {}
        for entry in study.facts["analyses"]:
            place = f"analyses/{entry['name']}"
            study.file(f"{place}/{provenance.NAME}")  # refuses an edited one
            finished = Finished(self.source.folder / place)
            settings = finished.settings_with(self._presentation_of(entry))
            in_study = {
                "dataset": entry["dataset"],
                "analysis": entry["name"],
                "varied": entry["varied"],
                "report": "../../report.html",
            }
            run = RunDrawing(
                finished.folder, finished.tables, settings, finished.record, in_study, self._scratch / place
            )
            _keep_own_measures(settings["figures"], planned_measures(run.open()))
            figure_names(settings["figures"]["draw"], run.open().tests)  # refuses a wrong name
            analyses[place] = (finished, run)
        with_pages = {
            place: run
            for place, (_, run) in analyses.items()
            if self._settings["study"]["reports"] and "pairs.tsv" in run.checksums
        }
        messages = draw_all(list(with_pages.values()), cores)
        for place, (finished, run) in analyses.items():
            self._replace_analysis(
                place, finished, run.settings, run.written() if place in with_pages else {}
            )
        self._link_pages(study, with_pages)
        return messages

    def _presentation_of(self, analysis: Mapping[str, Any]) -> Settings:
        """As in a run, the settings of one data set win over those of the study."""
        datasets = self._settings["study"]["datasets"] or {}
        overrides = self._settings["study"]["overrides"]
        name = analysis["dataset"]
        # A fold or a class lies in a table.
        table = analysis["part"]["table"] if analysis.get("part") else name
        own = merged(datasets.get(table, {}), overrides.get(table, {}), overrides.get(name, {}))
        return merged(self._presentation, presentation_in(own))

    def _replace_analysis(
        self, place: str, finished: Finished, settings: Settings, drawn: dict[str, Path]
    ) -> None:
        checksums = finished.tables | {name: checksum(path) for name, path in drawn.items()}
        record = self._scratch / place / provenance.NAME
        write_text(
            record, provenance.as_text(finished.description(settings), dict(sorted(checksums.items())))
        )
        for name in [*finished.checksums.keys() - finished.tables.keys(), provenance.NAME]:
            del self.kept[f"{place}/{name}"]
        self.files |= {f"{place}/{name}": path for name, path in drawn.items()}
        self.files[f"{place}/{provenance.NAME}"] = record

    def _link_pages(self, study: Study, places: Collection[str]) -> None:
        """study.json says which analyses have a page, and so follows study.reports."""
        stored = read_json(study.file("study.json"))
        before = [entry["report"] for entry in stored["analyses"]]
        for entry in stored["analyses"]:
            place = f"analyses/{entry['name']}"
            entry["report"] = f"{place}/report.html" if place in places else ""
        if [entry["report"] for entry in stored["analyses"]] != before:
            self.files["study.json"] = self._scratch / "study.json"
            write_json(self.files["study.json"], stored)
            del self.kept["study.json"]

    def publish(self, folder: ResultsFolder, *, is_in_place: bool) -> list[str]:
        """Another folder gets copies of the tables too, so that it is a complete results folder."""
        files = dict(self.files)
        kept = dict(self.kept)
        if not is_in_place:
            for name, sha256 in self.kept.items():
                table = self.source.folder / name
                if not table.is_file():
                    continue  # the record still lists it, as that of the source does
                if checksum(table) != sha256:
                    raise InputError(f"{table}: this result was edited. Restore it, or repeat the run.")
                files[name] = table
                del kept[name]
        folder.require_free([*files, provenance.NAME], ())
        inputs = [item["path"] for item in self.source.record["inputs"]]
        return folder.published.replace(files, self.source.description(self._settings), inputs, kept=kept)


def _check_names(presentation: Mapping[str, Any], measures: Collection[str]) -> None:
    known = {*REGISTRY, *measures}  # one file of names may serve many runs
    for name in presentation.get("names", {}):
        if name not in known:
            raise InputError(f"names: {name!r} is not the id of a measure.{did_you_mean(name, known)}")
    options = FigureOptions.from_config(presentation.get("figures"))
    for key, names in (("measures", options.measures), ("pair", options.pair)):
        for name in names:
            if id_among(name, measures) is None:
                hint = did_you_mean(name, measures)
                raise InputError(f"figures.{key}: {name!r} is not a measure of this run.{hint}")


def _keep_own_measures(style: dict[str, Any], measures: Collection[str]) -> None:
    """A study's figures may name measures that this analysis does not have."""
    for key, fewest in (("measures", 1), ("pair", 2)):
        named = style[key] or []
        own = [name for name in named if id_among(name, measures)]
        if len(own) < len(named):
            style[key] = own if len(own) >= fewest else None
