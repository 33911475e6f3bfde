"""Splits text into words and finds known phrases among them, at one look-up a word."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

# Chinese and Japanese have no spaces, so each character is a word. So is a comma, which ends a phrase.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+(?:\+\+)?|[,、]")
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|[\n。]")
_CHOICES = re.compile(r"\(([^()]*)\)")
_VERSION = re.compile(r"([a-z]{3,}?)v?\d+[a-z]?")


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(fold(text)) if sentence]


def spellings(term: str) -> list[str]:
    """Expands choices: "gpu (kernel|code)" is two phrases."""
    parts = [part.split("|") if index % 2 else [part] for index, part in enumerate(_CHOICES.split(term))]
    return [" ".join("".join(choice).split()) for choice in product(*parts)]


def split(folded: str) -> list[str]:
    return _WORD.findall(folded)


def _singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s":
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]


class Found(NamedTuple, Generic[T]):
    start: int
    end: int
    meaning: T


class Phrases(Generic[T]):
    """Phrases and what each means. Case, hyphens, plurals and a version number (`yolov8`) do not matter."""

    def __init__(self) -> None:
        # Every beginning of a phrase is a key, so a search stops at the first word that leads nowhere.
        self._meanings: dict[str, list[T]] = {}
        self._words: set[str] = set()

    def add(self, phrase: str, meaning: T) -> None:
        words = [_singular(word) for word in split(fold(phrase))]
        self._words.update(words)
        for length in range(1, len(words)):
            self._meanings.setdefault(" ".join(words[:length]), [])
        self._meanings.setdefault(" ".join(words), []).append(meaning)

    def find(self, words: Sequence[str]) -> Iterator[Found[T]]:
        """Every occurrence, overlapping ones included."""
        known = [word if word in self._words else self._base(word) for word in words]
        for start, phrase in enumerate(known):
            end = start + 1
            while (meanings := self._meanings.get(phrase)) is not None:
                for meaning in meanings:
                    yield Found(start, end, meaning)
                if end == len(known):
                    break
                phrase = f"{phrase} {known[end]}"
                end += 1

    def _base(self, word: str) -> str:
        if not word.isalpha() and (versioned := _VERSION.fullmatch(word)):
            word = versioned[1]
        return _singular(word)
