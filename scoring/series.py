"""Snapshots, polls and GitHub's own history, joined into one run of daily gains.

Times are in days: a date's ordinal is its midnight, and an imported row stands at the next one.
"""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import pairwise
from statistics import median

from scoring.facts import Stars

SERIES_DAYS = 56
WINDOW_DAYS = 60
"""Scoring needs this many days of `Stars`, and the one snapshot before them."""

# Polls drift: a history that is a few hours short of a day or a week still counts as one.
SLACK = 0.25
# GitHub's newest whole day is one or two days before the day on which it is read.
LONGEST_SEAM = 2

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Series:
    """A repo's stars up to its newest observation, in steps of 24 hours."""

    day: date | None
    """Of the newest snapshot."""
    levels: list[float]
    """The count at each step, oldest first, as far back as it is known."""
    gains: list[float]
    """The differences of `levels`. The last is today's."""
    last_gap: float = 0
    """Days without an observation around the start of today, over which a gain was spread."""
    on_seam: bool = False
    """Whether today leans on GitHub's history, which is a different measure."""

    def gained(self, days: int) -> int | None:
        return round(self.levels[-1] - self.levels[-1 - days]) if days < len(self.levels) else None


def star_series(stars: Stars, day: date, days: int = SERIES_DAYS) -> Series:
    """The last `days` days up to the newest snapshot on or before `day`."""
    totals = [(d.toordinal(), n) for d, n in stars.totals.items() if d <= day]
    polls = sorted((_time(at), n) for at, n in stars.polls.items())
    polls = polls[: bisect_left(polls, (day.toordinal() + 1,))]
    totals = sorted((dict(totals) | {int(at): n for at, n in polls}).items()) if polls else sorted(totals)
    if not totals:
        return Series(None, [], [])
    today = totals[-1][0]
    since = today - days - 2
    totals = totals[max(0, bisect_left(totals, (since + 1,)) - 1) :]
    given = {o: n for d, n in stars.given.items() if since <= (o := d.toordinal()) <= today}

    hour = _usual_hour(polls, today)
    points = _observed(totals, polls, hour, given)
    end = points[-1][0]
    after = bisect_left(points, (end - 1 + SLACK,))
    last_gap = points[after][0] - points[after - 1][0] if after else 0
    observed_from = points[0][0]
    if given:
        points, observed_from = _with_given(points, totals, given, hour, since)
    levels = _sample(points, days)
    gains = [later - earlier for earlier, later in pairwise(levels)]
    on_seam = observed_from > end - 1 + SLACK or int(observed_from - 1e-9) == today
    return Series(date.fromordinal(today), levels, gains, last_gap, on_seam)


def gap_shares(first: int, last: int, gain: float, given: Mapping[int, int], tail: float = 1) -> list[float]:
    """Shares the `gain` between two snapshots among the days after `first`, up to `last`.

    GitHub's history gives the shape and the snapshots the sum. `tail` is the length of the last day.
    The result is empty where that history says nothing, and the gain is best spread evenly.
    """
    known = [n for day, n in given.items() if first < day <= last]
    if not known or gain <= 0:
        return []
    lengths = [1.0] * (last - first - 1) + [tail]
    days = list(zip(range(first + 1, last + 1), lengths, strict=True))
    unknown = sum(length for day, length in days if day not in given)
    rate = max(median(known), (gain - sum(known)) / unknown) if unknown else 0
    weights = [given.get(day, rate) * length for day, length in days]
    total = sum(weights)
    return [gain * weight / total for weight in weights] if total > 0 else []


def given_before(first: int, given: Mapping[int, int]) -> list[tuple[int, int]]:
    """The unbroken run of GitHub's days that leads up to the first snapshot, newest first."""
    day = next((d for d in range(first, first - LONGEST_SEAM - 1, -1) if d in given), first)
    run = []
    while day in given:
        run.append((day, given[day]))
        day -= 1
    return run


def _time(at: datetime) -> float:
    at = at.astimezone(UTC) if at.tzinfo else at
    return at.toordinal() + (at.hour * 3600 + at.minute * 60 + at.second) / 86400


def _usual_hour(polls: list[tuple[float, int]], today: int) -> float:
    """When in its day an older snapshot was taken: like the last earlier day's, else at the day's end.

    Without this, a repo polled each morning would seem to gain a whole day's stars overnight.
    """
    earlier = bisect_left(polls, (today,))
    return polls[earlier - 1][0] % 1 if earlier else 1.0


def _observed(
    totals: list[tuple[int, int]], polls: list[tuple[float, int]], hour: float, given: Mapping[int, int]
) -> list[Point]:
    if not polls:
        return [(day + hour, n) for day, n in totals]
    first = totals[0][0]
    if first in given:  # GitHub's figure covers that whole day, so its polls would count twice.
        polls = polls[max(0, bisect_left(polls, (first + 1,)) - 1) :]
    polled = {int(at) for at, _ in polls}
    points: list[Point] = [(day + hour, n) for day, n in totals if day not in polled]
    points += [poll for poll in polls if poll[0] >= first]
    return sorted(points, key=lambda point: point[0])


def _with_given(
    points: list[Point], totals: list[tuple[int, int]], given: Mapping[int, int], hour: float, since: int
) -> tuple[list[Point], float]:
    """Adds GitHub's history where nothing was observed. Also returns the time of the last seam."""
    start, level = points[0]
    seam = start
    added: list[Point] = []
    # The hours between GitHub's last whole day and our first look are unknown: lay the two end to end.
    run = given_before(totals[0][0], given)
    for back, (_, gain) in enumerate(run, 1):
        level = max(0, level - gain)
        added.append((start - back, level))
    if run and level <= LONGEST_SEAM * max(gain for _, gain in run[:LONGEST_SEAM]) and run[-1][0] > since:
        added.append((since - 1, level))  # It accounts for every star, so the repo is no older.

    for (first, level), (last, _) in pairwise(totals):
        if last - first > 1:
            resumed, count = points[bisect_left(points, (last + 1e-9 * (hour == 1),))]
            shares = gap_shares(first, last, count - level, given, resumed - (last - 1 + hour))
            for day, share in enumerate(shares[:-1], first + 1):
                level += share
                added.append((day + hour, level))
                seam = resumed
    return sorted(added + points, key=lambda point: point[0]), seam


def _sample(points: list[Point], days: int) -> list[float]:
    """The count every 24 hours back from the last point. A gap's gain is spread evenly over it."""
    index = len(points) - 1
    end, level = points[index]
    at, count = end, level
    levels = [level]
    for back in range(1, days + 1):
        wanted = end - back
        while at > wanted + 1e-6 and index:
            index -= 1
            at, count = points[index]
        if at < wanted - 1e-6:
            next_at, next_count = points[index + 1]
            levels.append(count + (next_count - count) * (wanted - at) / (next_at - at))
        elif at <= wanted + SLACK:
            levels.append(count)
        else:
            break
    levels.reverse()
    return levels
