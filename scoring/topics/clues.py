"""Finds the terms in a repo's texts, and judges each by the sentence that it stands in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from scoring.facts import Facts
from scoring.topics.readme import Readme
from scoring.topics.taxonomy import Role, Taxonomy, Term
from scoring.topics.words import Found, fold, sentences, split

# What a project is about is said early; the rest of a long README only adds noise and time.
_BODY_CHARACTERS = 4000
_SETUP_CHARACTERS = 1000
_DESCRIPTION_CHARACTERS = 1000
_MOST_GITHUB_TOPICS = 40
_NEAR = 6  # words between a subject and its `near` term
_BEFORE = 5  # words between "runs on" and the platform
_BACK_END_LIST = 3  # this many platforms in a sentence are a list of back ends
_CAMEL_CASE = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


class Place(Enum):
    TOPIC = auto()
    NAME = auto()
    DESCRIPTION = auto()
    LANGUAGE = auto()
    OPENING = auto()
    BODY = auto()
    SETUP = auto()


class Clue(NamedTuple):
    owner: str
    role: Role
    """Strong, weak, a hint or a cue."""
    place: Place
    text: str
    position: int = 0
    """Words before it in its sentence."""


def find_clues(taxonomy: Taxonomy, name: str, facts: Facts, readme: Readme) -> list[Clue]:
    clues = list(_name_clues(taxonomy, name.rpartition("/")[2][:100]))
    for topic in (facts.github_topics or ())[:_MOST_GITHUB_TOPICS]:
        topic = fold(topic[:50])
        clues += (clue._replace(text=topic) for clue in _read(taxonomy, split(topic), Place.TOPIC))
    for place, text in (
        (Place.DESCRIPTION, (facts.description or "")[:_DESCRIPTION_CHARACTERS]),
        (Place.OPENING, readme.opening),
        (Place.BODY, readme.body[:_BODY_CHARACTERS]),
        (Place.SETUP, readme.setup[:_SETUP_CHARACTERS]),
    ):
        for sentence in dict.fromkeys(sentences(text)):
            clues += _read(taxonomy, split(sentence), place)
    if language := (facts.language or "").lower():
        for key, known in taxonomy.topics.items():
            if language in map(str.lower, known.rules.languages):
                clues.append(Clue(key, Role.STRONG, Place.LANGUAGE, language))
    return clues


def _name_clues(taxonomy: Taxonomy, name: str) -> Iterator[Clue]:
    whole, parted = split(fold(name)), split(fold(_CAMEL_CASE.sub(" ", name)))
    yield from _read(taxonomy, whole, Place.NAME)
    if parted != whole:
        yield from _read(taxonomy, parted, Place.NAME)
    ignored = {term.owner for *_, term in taxonomy.terms.find(whole) if term.role is Role.IGNORE}
    for key, topic in taxonomy.topics.items():
        for part in topic.rules.name_parts:
            if key not in ignored and any(word.startswith(part) or word.endswith(part) for word in whole):
                yield from (clue for clue in _read(taxonomy, [part], Place.NAME) if clue.owner == key)


def _read(taxonomy: Taxonomy, words: Sequence[str], place: Place) -> Iterator[Clue]:
    """The clues in one sentence."""
    cues: dict[str, list[Found[Term]]] = defaultdict(list)
    by_topic: dict[str, list[Found[Term]]] = defaultdict(list)
    for found in taxonomy.terms.find(words):
        (cues if found.meaning.role is Role.CUE else by_topic)[found.meaning.owner].append(found)
    for name, matches in cues.items():
        yield Clue(name, Role.CUE, place, matches[0].meaning.text)
    for key, matches in by_topic.items():
        is_platform = bool(taxonomy.topics[key].rules.platform)
        listed = is_platform and len({cue.meaning.text for cue in cues["platforms"]}) >= _BACK_END_LIST
        for found in _longest(matches):
            role = found.meaning.role
            if role is Role.PLATFORM:
                about = place in (Place.NAME, Place.DESCRIPTION) and not _follows(found, cues["runs_on"])
                role = Role.STRONG if about else Role.HINT
            if listed or place is Place.SETUP or _follows(found, cues["without"], 2):
                role = Role.HINT
            yield Clue(key, role, place, found.meaning.text, found.start)


def _longest(matches: list[Found[Term]]) -> Iterator[Found[Term]]:
    """One topic's terms, but for those inside a longer or an ignored one, and its pairs."""
    ignored = {at for start, end, term in matches if term.role is Role.IGNORE for at in range(start, end)}
    near = {found.start: found for found in matches if found.meaning.role is Role.NEAR}
    covered = 0
    for found in sorted(matches, key=lambda found: (found.start, -found.end)):
        start, end, term = found
        if term.role is Role.NEAR or start in ignored or end - 1 in ignored:
            continue
        if term.role is Role.SUBJECT:
            around = (*range(end, end + _NEAR), *range(start - 1, start - _NEAR - 1, -1))
            partner = next((near[at] for at in around if at in near and at not in ignored), None)
            if partner:
                yield Found(
                    start, end, Term(term.owner, Role.STRONG, f"{term.text} + {partner.meaning.text}")
                )
        elif end > covered:
            covered = end
            yield found


def _follows(found: Found[Term], cues: list[Found[Term]], reach: int = _BEFORE) -> bool:
    return any(0 <= found.start - cue.end < reach for cue in cues)
