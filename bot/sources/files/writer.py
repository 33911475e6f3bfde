"""Writes CSV that a spreadsheet will not run, and that `reader` reads back."""

import csv
from collections.abc import Mapping, Sequence
from typing import Any, TextIO

from bot.sources.files.cells import clean_text
from bot.sources.files.tables import guard_formula


class TableWriter:
    """Writes the header at once. Values under other names than `columns` are left out."""

    def __init__(self, out: TextIO, columns: Sequence[str]) -> None:
        self._writer = csv.writer(out, lineterminator="\n")
        self._places = {column: place for place, column in enumerate(columns)}
        self._writer.writerow(columns)

    def write(self, row: Mapping[str, Any]) -> None:
        cells = [None] * len(self._places)
        for column, value in row.items():
            if column in self._places:
                cells[self._places[column]] = _cell(value)
        self._writer.writerow(cells)


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, tuple | list):
        value = " ".join(value)
    return guard_formula(clean_text(value) or "") if isinstance(value, str) else value
