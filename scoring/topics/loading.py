"""Reads the bundled taxonomy and lays an operator's file over it."""

import hashlib
import math
import re
import tomllib
from collections.abc import Iterable
from dataclasses import fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from scoring.topics.taxonomy import PAIR, Rules, Tag, Taxonomy, Terms, Topic, spelling_key
from scoring.topics.words import fold, spellings, split

# Raise this when the code classifies differently, so that stored repos are classified again.
RULES_VERSION = 3

_TEXTS = {"title": 40, "description": 100}  # and their longest lengths
_TOPIC_LISTS = ("aliases", "search_topics", "search_phrases", "search_languages")
_TERM_LISTS = ("strong", "weak", "hints", "ignore")
_OPERATOR_FIELDS = (*_TEXTS, *_TOPIC_LISTS, *_TERM_LISTS, "languages", "include", "exclude")
_RESERVED = ("all", "none", "watchlist")
_MOST_SPELLINGS = 1000
_KEY = r"(?=.{1,40}$)[a-z0-9]+(-[a-z0-9]+)*"
_REPO = (r"[\w.-]+/[\w.-]+", "write it as owner/name")
_SHAPES = {
    "include": _REPO,
    "exclude": _REPO,
    "search_topics": (
        r"[a-z0-9][a-z0-9-]{0,49}",
        "GitHub topics have lower-case letters, digits and hyphens",
    ),
    "search_phrases": (r'[^"\\:]{1,100}', "use up to 100 characters, without quotes, colons or backslashes"),
    "search_languages": (r"[\w +#.-]{1,40}", "spell the language as GitHub does"),
}


def load_taxonomy(extra_toml: str | None = None) -> Taxonomy:
    """The bundled topics, with those of an operator's file. A ValueError says what is wrong with that."""
    text = Path(__file__).with_name("taxonomy.toml").read_text(encoding="utf-8")
    bundled = tomllib.loads(text)
    topics = {key: _extend(Topic(key, key), table) for key, table in bundled["topics"].items()}
    extra = _operator_tables(extra_toml or "")
    for key, table in extra.items():
        topics[key] = _extend(topics.get(key, Topic(key, key)), table)
    taxonomy = Taxonomy(
        topics=topics,
        tag_rules={
            name: Tag(**{field: _entries(value) for field, value in table.items()})
            for name, table in bundled["tags"].items()
        },
        cues={name: _entries(value) for name, value in bundled["cues"].items()},
        fingerprint=hashlib.sha256(ascii((RULES_VERSION, text, extra)).encode()).hexdigest()[:16],
    )
    if extra:
        _check_names(taxonomy)
        for key in extra:
            _check_rules(topics[key], topics)
    return taxonomy


def _entries(value: str | list[str]) -> Terms:
    entries = value.split(",") if isinstance(value, str) else value
    return tuple(" ".join(entry.split()) for entry in entries if entry.strip())


def _extend(topic: Topic, table: dict[str, Any]) -> Topic:
    """Lists are added to, and anything else is replaced."""
    rule_names = {field.name for field in fields(Rules)}
    own: dict[str, Any] = {}
    rules: dict[str, Any] = {}
    for name, value in table.items():
        old, changes = (topic.rules, rules) if name in rule_names else (topic, own)
        if name in _TEXTS or not isinstance(value, str | list):
            changes[name] = value
        elif name == "context":
            changes[name] = _entries(value)
        else:
            added = map(str.lower, _entries(value)) if name in ("include", "exclude") else _entries(value)
            changes[name] = tuple(dict.fromkeys((*getattr(old, name), *added)))
    return replace(topic, **own, rules=replace(topic.rules, **rules))


def _operator_tables(text: str) -> dict[str, dict[str, Any]]:
    try:
        document = tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"It is not valid TOML: {error}. Correct it there; text needs quotes.") from error
    tables = document.pop("topics", {})
    if document:
        raise ValueError(f"{next(iter(document))!r} is outside any topic. Put it under a [topics.NAME] line.")
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise ValueError("A topic has no name. Begin each with a line such as [topics.my-topic].")
    for key, table in tables.items():
        if not re.fullmatch(_KEY, key):
            raise ValueError(
                f"{key!r} cannot name a topic. Use up to 40 lower-case letters, digits and hyphens."
            )
        for name, value in table.items():
            _check_field(f"[topics.{key}]", name, value)
    return tables


def _check_field(where: str, name: str, value: object) -> None:
    if name not in _OPERATOR_FIELDS:
        fix = _suggestion(name, _OPERATOR_FIELDS) or f" Use one of: {', '.join(_OPERATOR_FIELDS)}."
        raise ValueError(f"{where} has an unknown field {name!r}.{fix}")
    if name in _TEXTS:
        if not (
            isinstance(value, str) and value.strip() and value.isprintable() and len(value) <= _TEXTS[name]
        ):
            raise ValueError(f"{where} {name} must be one line of 1 to {_TEXTS[name]} characters, in quotes.")
        return
    if not isinstance(value, str | list) or not all(isinstance(entry, str) for entry in value):
        raise ValueError(f'{where} {name} must be a list of texts. Write {name} = ["one", "another"].')
    for entry in _entries(value):
        if fault := _entry_fault(name, entry):
            raise ValueError(f"{where} {name} cannot hold {entry!r}: {fault}.")


def _entry_fault(name: str, entry: str) -> str | None:
    if name in _SHAPES:
        shape, fix = _SHAPES[name]
        return None if re.fullmatch(shape, entry) else fix
    if not re.fullmatch(r"[^()|]*(\([^()]*\)[^()|]*)*", entry):
        return "write choices in one pair of brackets, as in 'gpu (kernel|code)'"
    if PAIR in entry and (
        name not in ("strong", "weak", "hints") or re.search(r" \+ .* \+ |\([^)]* \+ ", entry)
    ):
        return "a pair is two terms around one plus sign, in strong, weak or hints"
    if math.prod(group.count("|") + 1 for group in entry.split("(")) > _MOST_SPELLINGS:
        return f"it has over {_MOST_SPELLINGS} combinations, so use fewer choices"
    if not all(
        split(fold(phrase).replace(",", "")) for half in entry.split(PAIR) for phrase in spellings(half)
    ):
        return "give it a letter or a digit"
    return None


def _check_names(taxonomy: Taxonomy) -> None:
    taken = {spelling_key(tag): f"the tag {tag!r}" for tag in taxonomy.tags}
    taken |= dict.fromkeys(_RESERVED, "Starwatch itself")
    for topic in taxonomy.topics.values():
        owner = f"the topic {topic.key!r}"
        for name in (topic.key, *topic.aliases):
            if (other := taken.setdefault(spelling_key(name), owner)) != owner:
                raise ValueError(f"The name {name!r} is used by both {other} and {owner}. Choose another.")


def _check_rules(topic: Topic, topics: Iterable[str]) -> None:
    rules = topic.rules
    if not (rules.strong or rules.weak or rules.languages or rules.include):
        guess = _suggestion(topic.key, set(topics) - {topic.key})
        raise ValueError(
            f"[topics.{topic.key}] can match no repo. Give it `strong` terms or `include`.{guess}"
        )
    if both := set(rules.include) & set(rules.exclude):
        raise ValueError(
            f"[topics.{topic.key}] both includes and excludes {min(both)}. Remove one of the two."
        )


def _suggestion(word: str, choices: Iterable[str]) -> str:
    close = get_close_matches(word, list(choices), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
