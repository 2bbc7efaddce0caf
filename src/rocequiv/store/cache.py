"""The checksums of the entries in Snakemake's cache, which itself keeps none."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rocequiv._base.files import checksum
from rocequiv.store.checksum_list import ChecksumList

_FOLDER = "checksums"


def record(entry: Path, content: Path) -> None:
    """Note that the entry is about to get the content of this file."""
    checksums = _list_of(entry)
    with suppress(FileExistsError):
        checksums.path.parent.mkdir()
        checksums.path.parent.chmod(0o777)  # several users may share a cache, as Snakemake also assumes
    checksums.add({entry.name: checksum(content)})
    with suppress(PermissionError):  # another user made the list
        checksums.path.chmod(0o666)


def are_intact(entries: Iterable[Path]) -> bool:
    return all(
        entry.is_file() and checksum(entry) in _list_of(entry).read().get(entry.name, ()) for entry in entries
    )


def _list_of(entry: Path) -> ChecksumList:
    """An entry's name is a hash, so its first two letters spread the entries over 256 short lists."""
    return ChecksumList(entry.parent / _FOLDER / entry.name[:2])
