"""Reads a list of repos: one a line, or the links of a Markdown page."""

import re
from collections.abc import Iterator
from typing import TextIO

from bot.names import parse_repo_name
from bot.sources.files.tables import HEADER_WITHIN_LINES
from bot.sources.files.text import BadFileError, numbered_lines, quoted

_BULLET = re.compile(r"^\s*(?:[-*+•]|\d+[.)])\s+")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_GITHUB_URL = re.compile(r"https?://(?:www\.)?github\.com/[\w.-]+/[\w.-]*[\w-]", re.IGNORECASE)


def listed_repos(text: TextIO, *, markdown: bool) -> Iterator[str]:
    """In Markdown, what is neither a name nor a link is prose. Elsewhere it is a mistake."""
    any_yet = False
    for number, line in numbered_lines(text):
        words = re.findall(r"""[^\s,;"'`]+""", _COMMENT.sub("", _BULLET.sub("", line)))
        names = [name for word in words if (name := parse_repo_name(word))]
        if len(names) == len(words) and names:
            any_yet = True
            yield from names
        elif markdown:
            yield from filter(None, map(parse_repo_name, _GITHUB_URL.findall(line)))
        elif words and any_yet:
            raise BadFileError(
                f"{quoted(line.strip())} is not a GitHub repo. Write owner/name or its URL, "
                "or start a comment with #.",
                number,
            )
        elif words:
            raise BadFileError(
                f"{quoted(line.strip())} is not a repo, and none of the first {HEADER_WITHIN_LINES} lines "
                "is a header. A table needs one, such as repo,date,stars; a list has one owner/name a line.",
                number,
            )
