"""Would you bet a product on it: the chance that it stays maintained, less what else stops the bet."""

import math
from dataclasses import dataclass
from datetime import date

from scoring.facts import CommitHistory, Facts
from scoring.licenses import describe_license

MODEL_VERSION = 1
HISTORY_DAYS = 371


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    score: float | None
    """0 to 100."""
    facts: str


@dataclass(frozen=True, slots=True)
class Durability:
    score: float | None
    maintained_chance: float | None
    grade: str | None
    reason: str
    parts: tuple[Part, ...]
    flags: tuple[str, ...]
    unknown_share: float


def durability(facts: Facts, day: date, history: CommitHistory | None = None) -> Durability:
    license = describe_license(facts.license)
    freedom = None if license.freedom is None else 100 * license.freedom
    parts = (Part("licence", freedom, license.words),)
    last = facts.last_commit or facts.last_push
    if last is None or last > day:
        return Durability(None, None, None, "too little is known", parts, (), 0.9)
    idle = (day - last).days
    chance = 1 / (1 + math.exp(min(30, idle / 70) - 0.4 * math.log1p(facts.commits_90d or 0) - 0.5))
    score = chance * (50 + (75 if freedom is None else freedom) / 2)
    grade = "FDCBA"[min(4, int(score / 20))]
    return Durability(score, chance, grade, f"last commit {idle} days ago, {license.words}", parts, (), 0.5)
