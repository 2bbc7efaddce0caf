"""Splitting lines into fields, where a quotation mark may be quoting or may be a word."""

import re

MOST_LINES_IN_A_FIELD = 100


class Splitter:
    """Splits on one separator. " " stands for any run of spaces and tabs."""

    def __init__(self, separator: str) -> None:
        self.separator = separator
        mark = re.escape(separator)
        padding = "" if separator == " " else " *+"
        end = rf'"{padding}(?={mark}|\Z)'
        # Inside quotes a quotation mark is doubled, or, as R writes it, follows a backslash.
        self._field = re.compile(
            rf'{padding}"(?:(?P<doubled>(?:[^"]|"")*+){end}|(?P<escaped>(?:\\"|[^"])*+){end})|[^{mark}]*'
        )
        self._opening = re.compile(rf'(?:\A|{mark}){padding}"(?:[^"]|"")*+\Z')

    def split(self, line: str) -> list[str]:
        """The fields, with the quoting taken off those that are properly quoted."""
        line = self.tidy(line)
        if '"' not in line:
            return line.split(self.separator)
        cells = []
        position = 0
        while position <= len(line) and (match := self._field.match(line, position)):
            if match["doubled"] is not None:
                cells.append(match["doubled"].replace('""', '"'))
            elif match["escaped"] is not None:
                cells.append(match["escaped"].replace('\\"', '"'))
            else:
                cells.append(match[0])
            position = match.end() + 1
        return cells

    def record(self, lines: list[str], at: int, width: int) -> tuple[list[str], int]:
        """The fields of the row that starts at this line, and how many further lines it takes up.

        Of the ways to read the quotation marks, the one that gives `width` fields wins. A field runs on
        to the next line only if the two are not whole rows as they stand, so that two lone
        quotation marks cannot swallow the rows between them.
        """
        line = lines[at]
        alone = self._whole_row(line, width)
        if '"' in line and self._opening.search(self.tidy(line)):
            joined = line
            for ahead, more in enumerate(lines[at + 1 : at + MOST_LINES_IN_A_FIELD], 1):
                if alone and self._whole_row(more, width):
                    break
                joined += "\n" + more
                if '"' in more and joined.count('"') % 2 == 0:
                    cells = self.split(joined)
                    if len(cells) == width and not any(cell.count('"') % 2 for cell in cells if "\n" in cell):
                        return cells, ahead
                    break
        return alone or self.split(line), 0

    def _whole_row(self, line: str, width: int) -> list[str] | None:
        cells = self.split(line)
        if len(cells) < width and '"' in line:
            literal = self.tidy(line).split(self.separator)
            # A short row with a quoted separator must not pass for a whole one.
            if self.separator == "\t" or all(cell == '"' for cell in literal if cell.count('"') % 2):
                cells = literal
        return cells if len(cells) == width else None

    def tidy(self, line: str) -> str:
        """The line with one space between its fields, if spaces are the separator."""
        return re.sub(r"[ \t]+", " ", line).strip(" ") if self.separator == " " else line
