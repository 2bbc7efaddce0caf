"""The paths of a run's inputs, as they are published and as they are found again.

An absolute path often holds a user name, so no published file has one. A record has the path as the user
gave it if that was relative, and otherwise only the file's name. The absolute paths stay in a private file
among the working files.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from rocequiv._base.files import checksum, read_json, write_json
from rocequiv.locations import EXAMPLE_CONTEXTS, EXAMPLE_TABLE, STARTED_IN

PRIVATE_FILE = "inputs.json"
_EXAMPLE = (EXAMPLE_TABLE, EXAMPLE_CONTEXTS)
_FILE_SETTINGS = (
    ("input", "candidates"),
    ("input", "contexts"),
    ("input", "corpus"),
    ("input", "gold"),
    ("input", "score_files"),
    ("extract", "stop_list"),
)

# A setting that names files: its data set ("" outside one), and its role, such as "gold".
Place = tuple[str, str]


def portable(paths: Iterable[str | Path]) -> dict[str, str]:
    """For each path, the form in which it may be published. Different paths stay different."""
    shown = {str(path): _as_given(Path(path)) for path in paths}
    outside = [path for path, given in shown.items() if given is None]
    result = {path: given or Path(path).name for path, given in shown.items()}
    for depth in range(2, max((len(Path(path).parts) for path in outside), default=0)):
        uses = Counter(result.values())
        for path in outside:
            if uses[result[path]] > 1:
                result[path] = "/".join(_below_any_home(Path(path))[-depth:])
    uses = Counter(result.values())
    for number, path in enumerate(sorted(outside), start=1):
        if uses[result[path]] > 1:
            result[path] = f"{number}/{result[path]}"
    return result


def _below_any_home(path: Path) -> tuple[str, ...]:
    """The parts of a path that come after the name of a user."""
    parts = path.parts[1:]
    for at in range(len(parts) - 1, 0, -1):
        if parts[at - 1] == Path.home().name or (at > 1 and parts[at - 2].lower() in ("home", "users")):
            return parts[at:]
    return parts


def _as_given(path: Path) -> str | None:
    if not path.is_absolute():
        return path.as_posix()
    is_above_home = STARTED_IN in Path.home().parents  # the path from there would name the user
    if path.is_relative_to(STARTED_IN) and not is_above_home:
        return path.relative_to(STARTED_IN).as_posix()
    return None


def paths_in(settings: Mapping[str, Any]) -> dict[Place, list[str]]:
    """Every path that the settings name, also in a study's data sets and varied settings."""
    found: dict[Place, list[str]] = {}
    for place, holder, key in _file_settings(settings):
        found.setdefault(place, []).extend(_texts(holder[key]))
    return found


def with_paths(settings: Mapping[str, Any], replacements: Mapping[str, str]) -> dict[str, Any]:
    """A copy of the settings in which these paths are replaced."""
    result = deepcopy(dict(settings))
    for _, holder, key in _file_settings(result):
        holder[key] = _replaced(holder[key], lambda path: replacements.get(path, path))
    return result


def _file_settings(settings: Mapping[str, Any]) -> Iterator[tuple[Place, Any, str]]:
    study = settings.get("study") or {}
    datasets = study.get("datasets")
    owners = {"": settings, **(datasets if isinstance(datasets, Mapping) else {})}
    for section, role in _FILE_SETTINGS:
        for name, own in owners.items():
            if own.get(section, {}).get(role):
                yield (name, role), own[section], role
        if f"{section}.{role}" in study.get("vary", {}):
            yield ("", role), study["vary"], f"{section}.{role}"


def _texts(value: Any) -> list[str]:
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    return [value] if isinstance(value, str) else []


def _replaced(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, list):
        return [_replaced(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def remember(state_folder: Path, inputs: Iterable[Mapping[str, Any]]) -> None:
    """Note privately where the inputs lie, by their checksums."""
    places: dict[str, list[str]] = {}
    for item in inputs:
        if Path(item["path"]).is_absolute():
            places.setdefault(item["sha256"], []).append(item["path"])
    if places:
        write_json(state_folder / PRIVATE_FILE, places)


def in_a_deposit(recorded_path: str) -> str:
    """Where a deposit keeps an input."""
    parts = ["parent" if part == ".." else part for part in Path(recorded_path).parts]
    return "/".join(["inputs", *parts])


def locate(inputs: Iterable[Mapping[str, Any]], record: Path | None) -> dict[str, str]:
    """Where each input of a record lies now, by its recorded path. Those that are nowhere are left out.

    A file with the recorded content is preferred to one that only has the recorded name.
    """
    folders = list(record.absolute().parents) if record else []
    private: dict[str, Any] = {}
    for folder in folders[:3]:  # a study's analysis lies two levels below the study's folder
        private = private or read_json(folder / ".rocequiv" / PRIVATE_FILE)
    found = {}
    for item in inputs:
        name = Path(item["path"]).name
        remembered = [Path(path) for path in private.get(item["sha256"], ()) if Path(path).name == name]
        remembered.sort(key=lambda path: not path.as_posix().endswith(item["path"]))
        usual = [path for path in (Path.cwd() / item["path"], *remembered) if path.exists()]
        nearby = [folder / path for folder in folders for path in (item["path"], in_a_deposit(item["path"]))]
        unchanged = (
            path
            for path in (*usual, *nearby, *_EXAMPLE)
            if path.exists() and checksum(path) == item["sha256"]
        )
        best = next(unchanged, usual[0] if usual else None)
        if best:
            found[item["path"]] = str(best)
    return found
