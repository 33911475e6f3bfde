"""Is it moving right now: next week's expected stars, and that pace set against the repo's size."""

from dataclasses import dataclass
from datetime import date
from math import sqrt
from statistics import fmean, median

from scoring.facts import Facts, Stars
from scoring.series import Series, star_series

MODEL_VERSION = 1


@dataclass(frozen=True, slots=True)
class Momentum:
    score: float | None
    """0 to 100. Unknown until there is a day of history."""
    forecast_week: float | None
    reason: str
    sure: bool
    unusual_burst: bool


def momentum(stars: Stars, day: date, facts: Facts | None = None) -> Momentum:
    return momentum_of(star_series(stars, day), stars, facts)


def momentum_of(series: Series, stars: Stars, facts: Facts | None = None) -> Momentum:
    if not series.gains:
        return Momentum(None, None, "no star history yet", sure=False, unusual_burst=False)
    recent = [max(0.0, gain) for gain in series.gains[-14:]]
    forecast = 7 * (0.5 * median(recent[-7:]) + 0.2 * fmean(recent) + 0.2 * fmean(recent[-3:]))
    pace = forecast / sqrt(max(0, series.levels[0]) + 50)
    days = min(7, len(recent))
    reason = f"{series.gained(days):+,} " + ("this week" if days == 7 else f"in {days} days")
    return Momentum(100 * pace / (pace + 1.5), forecast, reason, days == 7, unusual_burst=False)
