"""Finds the header of a CSV or Markdown table, and yields the rows under it."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TextIO

from bot.sources.files.cells import column_named
from bot.sources.files.text import MAX_ROW_CHARS, BadFileError, Lines

HEADER_WITHIN_LINES = 100
_MAX_HEADER_CHARS = 10_000
_FORMULA_STARTS = "=+-@\t\r\n＝＋－＠"
_MARKDOWN_RULE = re.compile(r"[\s|:-]*")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\(([^\s()]*)\)")

Row = tuple[int, int, Sequence[str]]
"""Its first line, its length in characters, and its cells."""


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    separator: str
    headings: list[str]
    columns: list[str | None]
    """What each heading means; `None` for one that is not ours."""


def guard_formula(cell: str) -> str:
    """Marks text that a spreadsheet would run as a formula. `unguard_formula` gives it back."""
    return "'" + cell if _looks_like_formula(cell) else cell


def unguard_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _looks_like_formula(cell) else cell


def _looks_like_formula(cell: str) -> bool:
    return cell.lstrip("' ").startswith(tuple(_FORMULA_STARTS))


def find_header(text: TextIO) -> Header | None:
    """The first line that names `date` and another column; failing that, the one that names most."""
    best = None
    for number, line in enumerate(islice(Lines(text).singly(), HEADER_WITHIN_LINES), 1):
        header = _as_header(line, number)
        if header and "date" in header.columns and _known(header) > 1:
            return header
        if header and (best is None or _known(header) > _known(best)):
            best = header
    return best


def table_rows(text: TextIO, header: Header) -> Iterator[Row]:
    lines = Lines(text)
    for _ in islice(lines.singly(), header.line):
        pass
    # A separator at the end of the header makes a column with no name, which must stay empty.
    width = max(place for place, heading in enumerate(header.headings, 1) if heading.strip())
    read = _markdown_rows if header.separator == "|" else _csv_rows
    for line, size, cells in read(lines, header):
        if len(cells) != width or not cells[0].strip() or cells[0] == header.headings[0]:
            filled = "".join(cells).strip()
            if not filled or filled == "```" or cells == header.headings:
                continue
            if len(cells) < width or "".join(cells[width:]).strip():
                raise BadFileError(
                    f"this row has {len(cells)} cell{'s' * (len(cells) != 1)}, but the header names {width}. "
                    f"Give it one for each column, and quote any that holds {header.separator!r}.",
                    line,
                )
            cells = cells[:width]
        yield line, size, cells


def _as_header(line: str, number: int) -> Header | None:
    if len(line) > _MAX_HEADER_CHARS:
        return None
    splits = {mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for mark in ",;\t"}
    splits["|"] = _markdown_cells(line)
    headers = (Header(number, mark, cells, [*map(column_named, cells)]) for mark, cells in splits.items())
    best = max(headers, key=_known)
    return best if _known(best) else None


def _known(header: Header) -> int:
    return sum(column is not None for column in header.columns)


def _csv_rows(lines: Lines, header: Header) -> Iterator[Row]:
    csv.field_size_limit(MAX_ROW_CHARS)
    try:
        for cells in csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True):
            line, size = lines.end_row()
            yield line, size, cells
    except csv.Error:
        raise BadFileError(
            'a quote in this row is not closed, or has text after it. Write a quote inside a cell as "".',
            lines.end_row()[0],
        ) from None


def _markdown_rows(lines: Lines, header: Header) -> Iterator[Row]:
    for line in lines.singly():
        if "|" in line and not _MARKDOWN_RULE.fullmatch(line):
            cells = _markdown_cells(line)
            # Under a heading of its own, it may well be about another repo.
            if cells == header.headings and "repo" not in header.columns:
                raise BadFileError("a second table starts here. Put each in a file of its own.", lines.number)
            yield lines.number, len(line), cells


def _markdown_cells(line: str) -> list[str]:
    inside = line.strip().removeprefix("|").removesuffix("|")
    return [_without_markup(cell) for cell in re.split(r"(?<!\\)\|", inside)]


def _without_markup(cell: str) -> str:
    cell = cell.strip()
    if wrapped := re.fullmatch(r"(\*\*|\*|`)(.*)\1", cell):
        cell = wrapped[2]
    if link := _MARKDOWN_LINK.fullmatch(cell):
        cell = link[2] if "github.com/" in link[2] and "/" not in link[1] else link[1]
    return re.sub(r"\\([|_*])", r"\1", cell)
