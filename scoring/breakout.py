"""A day far above a repo's usual, of the kind that tends to last."""

from dataclasses import dataclass
from datetime import date
from statistics import median

from scoring.facts import Stars
from scoring.series import Series, star_series

QUIET_DAYS = 14
"""A repo's next breakout comes this many days after its last, at the soonest. The caller keeps to it."""


@dataclass(frozen=True, slots=True)
class Breakout:
    gain: int
    usual: float
    """Stars on an ordinary day."""
    reason: str


def breakout(stars: Stars, day: date) -> Breakout | None:
    series = star_series(stars, day)
    return breakout_of(series) if series.day == day else None


def breakout_of(series: Series) -> Breakout | None:
    if len(series.gains) < 8 or series.on_seam:
        return None
    usual = max(0.0, median(series.gains[-29:-1]))
    if series.levels[-1] - max(series.levels[:-1]) < max(30, 6 * usual):
        return None
    gain = round(series.gains[-1])
    return Breakout(gain, usual, f"+{gain:,} stars today, {gain / max(1, usual):.0f}× its usual {usual:.0f}")
