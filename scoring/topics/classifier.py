"""Weighs a repo's clues and picks its topics."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from scoring.facts import Facts
from scoring.topics.clues import Clue, Place, find_clues
from scoring.topics.hardware import find_hardware
from scoring.topics.readme import read_readme
from scoring.topics.taxonomy import Role, Taxonomy

_POINTS = {Role.STRONG: 3.0, Role.WEAK: 2.0, Role.HINT: 0.75}
# Each place's weight, and its name in the evidence.
_PLACES = {
    Place.TOPIC: (1.0, "topic"),
    Place.NAME: (1.0, "name"),
    Place.DESCRIPTION: (1.3, "description"),
    Place.LANGUAGE: (1.0, "language"),
    Place.OPENING: (0.7, "readme"),
    Place.BODY: (0.3, "readme"),
    Place.SETUP: (0.2, "readme"),
}
_FADE = 0.7  # each further clue in one place counts this much of the one before
_ENOUGH = 2.0
_SHARE_OF_BEST = 0.2  # below this, a topic is only mentioned in passing
_WIDER_SHARE = 0.5  # what `gpu` gets of `cuda`'s points
_MOST_TOPICS = 6
_MOST_EVIDENCE = 5
_OPERATOR = "operator:include"


@dataclass(frozen=True, slots=True)
class TopicMatch:
    topic: str
    evidence: tuple[str, ...]
    """`place:term`, best first."""


@dataclass(frozen=True, slots=True)
class Classification:
    topics: tuple[TopicMatch, ...] = ()
    """Best first."""
    tags: tuple[str, ...] = ()
    cuda_version: str | None = None
    cards: tuple[str, ...] = ()


class _Case(NamedTuple):
    points: float
    evidence: tuple[str, ...]


def classify(taxonomy: Taxonomy, name: str, facts: Facts, readme: str | None) -> Classification:
    """`name` is `owner/name`. The owner matters only to an operator's `include` and `exclude`."""
    text = read_readme(readme or "")
    cases = _cases(taxonomy, find_clues(taxonomy, name, facts, text))
    own_words = [name.rpartition("/")[2], facts.description or "", ", ".join(facts.github_topics or ())]
    texts = [*(words[:1000] for words in own_words), text.setup, text.opening, text.body, text.code]
    return Classification(_choose(taxonomy, name.lower(), cases), *find_hardware(taxonomy, texts))


def _cases(taxonomy: Taxonomy, clues: list[Clue]) -> dict[str, _Case]:
    """The topics that have enough points."""
    contexts: set[str] = set()
    by_topic: dict[str, list[Clue]] = defaultdict(list)
    for clue in clues:
        prominent = clue.place not in (Place.BODY, Place.SETUP)
        if clue.role is not Role.CUE:
            by_topic[clue.owner].append(clue)
            if clue.role is Role.STRONG and prominent:
                contexts.add(taxonomy.topics[clue.owner].rules.context[0])
        elif prominent:
            contexts.add(clue.owner)
    cases = {}
    for key, own in by_topic.items():
        if contexts.isdisjoint(taxonomy.topics[key].rules.context):
            own = [clue for clue in own if clue.role is Role.STRONG]
        if any(clue.role is not Role.HINT for clue in own) and (case := _weigh(own)).points >= _ENOUGH:
            cases[key] = case
    return cases


def _weigh(clues: list[Clue]) -> _Case:
    points: dict[str, float] = defaultdict(float)
    counted: dict[Place, set[str]] = defaultdict(set)
    for clue in sorted(clues, key=lambda clue: -_POINTS[clue.role]):
        if clue.text not in counted[clue.place]:
            weight, label = _PLACES[clue.place]
            points[f"{label}:{clue.text}"] += _POINTS[clue.role] * weight * _FADE ** len(counted[clue.place])
            counted[clue.place].add(clue.text)
    return _Case(sum(points.values()), tuple(sorted(points, key=lambda e: -points[e])[:_MOST_EVIDENCE]))


def _choose(taxonomy: Taxonomy, repo: str, cases: dict[str, _Case]) -> tuple[TopicMatch, ...]:
    rules = {key: topic.rules for key, topic in taxonomy.topics.items() if repo not in topic.rules.exclude}
    cases = {key: case for key, case in cases.items() if key in rules}
    floor = _SHARE_OF_BEST * max((case.points for case in cases.values()), default=0)
    cases = {key: case for key, case in cases.items() if case.points >= floor}
    for key, case in list(cases.items()):
        for wider in rules[key].within:
            if wider in rules and wider not in cases:
                cases[wider] = _Case(case.points * _WIDER_SHARE, case.evidence)
    best = sorted(cases, key=lambda key: (-cases[key].points * rules[key].rank, key))[:_MOST_TOPICS]
    included = [key for key in rules if repo in rules[key].include]
    return (
        *(TopicMatch(key, (_OPERATOR,)) for key in included),
        *(TopicMatch(key, cases[key].evidence) for key in best if key not in included),
    )
