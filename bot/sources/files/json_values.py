"""Streams the records of a JSON array, of JSON Lines, or of a file that holds one object."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from bot.sources.files.text import MAX_ROW_CHARS, BadFileError, row_too_long

MAX_NESTING = 32
_SPACE = re.compile(r"\s*")


def json_values(text: TextIO) -> Iterator[tuple[int, int, Any]]:
    """Each record's first line, length and value. Numbers stay text, to be read like any other cell."""
    cursor = _Cursor(text)
    while mark := cursor.peek():
        if mark != "[":
            yield cursor.value()
            continue
        cursor.skip()
        while cursor.peek() != "]":
            yield cursor.value()
            if cursor.peek() == ",":
                cursor.skip()
            elif cursor.peek() != "]":
                raise _invalid("expecting ',' or ']'", cursor.line)
        cursor.skip()


class _Cursor:
    """A place in the text, with a whole record's worth of characters always read ahead of it."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
        self._ahead = ""
        self._at = 0
        self._ended = False
        self.line = 1

    def peek(self) -> str:
        """The next character that is not space; empty at the end."""
        while True:
            if not self._ended and len(self._ahead) - self._at <= MAX_ROW_CHARS:
                more = self._text.read(2 * MAX_ROW_CHARS)
                self._ahead, self._at, self._ended = self._ahead[self._at :] + more, 0, not more
            mark = self._ahead[self._at : self._at + 1]
            if not mark.isspace():
                return mark
            space = _SPACE.match(self._ahead, self._at)
            self._move_to(space.end() if space else self._at)

    def skip(self) -> None:
        self._at += 1

    def value(self) -> tuple[int, int, Any]:
        start, line = self._at, self.line
        try:
            value, end = self._decoder.raw_decode(self._ahead, start)
        except RecursionError:
            raise _too_deep(line) from None
        except json.JSONDecodeError as error:
            stop = len(self._ahead) if error.msg.startswith("Unterminated") else error.pos
            if stop - start > MAX_ROW_CHARS:
                raise row_too_long(line) from None
            # A record that breaks off is noticed only at the next one, or at the file's end.
            noticed = self._ahead[error.pos : error.pos + 1]
            broke_off = noticed in ("", "{") and error.pos > start
            self._move_to(start + len(self._ahead[start : error.pos].rstrip()) if broke_off else error.pos)
            raise _invalid(re.sub(r"( starting)? at$", "", error.msg.lower()), self.line) from None
        if end - start > MAX_ROW_CHARS:
            raise row_too_long(line)
        brackets = self._ahead.count("{", start, end) + self._ahead.count("[", start, end)
        if brackets > MAX_NESTING and _nests_past(value, MAX_NESTING):
            raise _too_deep(line)
        self._move_to(end)
        return line, end - start, value

    def _move_to(self, place: int) -> None:
        self.line += self._ahead.count("\n", self._at, place)
        self._at = place


def _nests_past(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_nests_past(item, depth - 1) for item in inner)


def _invalid(cause: str, line: int) -> BadFileError:
    return BadFileError(
        f"this is not valid JSON ({cause}). Remove any comment, code fence or stray comma, "
        "and check that the file is whole.",
        line,
    )


def _too_deep(line: int) -> BadFileError:
    return BadFileError(f"this record nests deeper than the limit of {MAX_NESTING} levels. Flatten it.", line)
