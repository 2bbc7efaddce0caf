"""Whether two results folders agree, and if not, where and why."""

from dataclasses import dataclass, field
from pathlib import Path

from rocequiv._base.text import counted, listing
from rocequiv.verification.causes import causes
from rocequiv.verification.conclusions import changed_conclusions, holds_conclusions
from rocequiv.verification.folder import CheckedFolder
from rocequiv.verification.tables import (
    NETWORK_TOLERANCE,
    TOLERANCE,
    Difference,
    largest_difference,
    read_result,
)

_MOST_SHOWN = 5


@dataclass
class Agreement:
    """The outcome of comparing two folders. `differences` has the largest one of each table that has any."""

    one: CheckedFolder
    other: CheckedFolder
    tables: list[str]
    differences: list[Difference] = field(default_factory=list)
    conclusions: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, one: CheckedFolder, other: CheckedFolder) -> "Agreement":
        agreement = cls(one, other, [name for name in _tables(one) if name in other.checksums])
        for name in agreement.tables:
            if one.checksums[name] == other.checksums[name]:
                continue
            first, second = read_result(one.path, name), read_result(other.path, name)
            if difference := largest_difference(name, first, second):
                agreement.differences.append(difference)
            if holds_conclusions(name):
                agreement.conclusions += changed_conclusions(name, first, second)
        return agreement

    @property
    def holds(self) -> bool:
        are_intact = self.one.is_intact and self.other.is_intact
        return are_intact and self._are_comparable and not self._beyond_rounding and not self.conclusions

    @property
    def _are_comparable(self) -> bool:
        """A run and a study share no table, and two sheets to annotate share no result."""
        return any(Path(name).name != "candidates.tsv" for name in self.tables)

    @property
    def _beyond_rounding(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.size > TOLERANCE]

    @property
    def _unshared(self) -> list[str]:
        names = set(_tables(self.one)) ^ set(_tables(self.other))
        return sorted(names.difference(self.one.withheld, self.other.withheld))

    def lines(self) -> list[str]:
        lines = [*self.one.lines(), *self.other.lines()]
        if not self._are_comparable:
            return [*lines, "Different: the two folders have no table of results in common."]
        lines += self._about_numbers()
        refitted = (name for name in self.tables if self.one.checksums[name] != self.other.checksums[name])
        if any(Path(name).name.startswith("combined") for name in refitted):
            lines.append(
                "Training magnifies rounding, so the classifier's networks are compared by their AUROC and "
                f"average precision alone, within {NETWORK_TOLERANCE:g}."
            )
        if unshared := self._unshared:
            lines.append(f"In one folder only, and not compared: {listing(unshared, 4)}.")
        if self.conclusions:
            lines.append("Conclusions that changed:")
            lines += [f"  {conclusion}" for conclusion in self.conclusions[:_MOST_SHOWN]]
            if len(self.conclusions) > _MOST_SHOWN:
                lines.append(f"  and {len(self.conclusions) - _MOST_SHOWN:,} more")
        else:
            lines.append("No conclusion changed.")
        return [*lines, *causes(self.one.record, self.other.record)]

    def _about_numbers(self) -> list[str]:
        tables = counted(len(self.tables), "table")
        if all(self.one.checksums[name] == self.other.checksums[name] for name in self.tables):
            return [f"The same bytes in all {tables}."]
        if not self._beyond_rounding:
            largest = max((difference.size for difference in self.differences), default=0)
            return [
                f"The same numbers in all {tables}, within a relative {TOLERANCE:g}. "
                f"The largest difference is {largest:.1g}."
            ]
        # A number says more than a changed word, which usually follows from one.
        worst = max(self._beyond_rounding, key=lambda found: (found.size < float("inf"), found.size))
        names = listing((difference.table for difference in self._beyond_rounding), 4)
        return [
            f"Different: {len(self._beyond_rounding):,} of {tables} ({names}).",
            f"The largest difference is in {worst.table}, {worst.description}.",
        ]


def _tables(folder: CheckedFolder) -> list[str]:
    """The tables of results. Those behind figures repeat them, and change with the presentation."""
    return [name for name in folder.checksums if name.endswith(".tsv") and "figures" not in Path(name).parts]
