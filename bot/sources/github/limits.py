"""When GitHub may be asked: its quotas as the reply headers state them, and its secondary limits."""

import math
from collections import deque
from collections.abc import Mapping
from datetime import timedelta
from email.utils import parsedate_to_datetime

from bot.clock import Clock
from bot.sources.github import Allowance, Quota, QuotaError

RESERVE = 0.1
"""The share of each quota that is never spent, since the token may be in use elsewhere."""
SCHEDULED_RESERVE = 0.2
"""Scheduled work stops sooner, which leaves room for people's look-ups."""
ANONYMOUS_SCHEDULED_RESERVE = 0.4
"""Of only 60 requests an hour, where a look-up takes three or more."""
FIRST_BACK_OFF = 60
LONGEST_WAIT = 3600
GRAPHQL_SECONDS_A_MINUTE = 40
"""GitHub allows 60. A batch that starts under this may run on for 10."""


class Limits:
    def __init__(self, clock: Clock, has_token: bool) -> None:
        self._clock = clock
        self._has_token = has_token
        self.allowances: dict[Quota, Allowance] = {}
        self._paused_until = 0.0
        self._strikes = 0
        self._graphql_spans: deque[tuple[float, float]] = deque(maxlen=1000)

    def wait(self, quota: Quota) -> float:
        """Seconds until scheduled work may go on."""
        rest = self._graphql_rest() if quota is Quota.GRAPHQL else 0
        scarce = quota is Quota.CORE and not self._has_token
        reserve = ANONYMOUS_SCHEDULED_RESERVE if scarce else SCHEDULED_RESERVE
        return max(rest, self._until(self._paused_until), self._until_above(quota, reserve))

    def require(self, quota: Quota) -> None:
        if self._until(self._paused_until) or self._until_above(quota, RESERVE):
            raise self.error(quota)

    def error(self, quota: Quota) -> QuotaError:
        paused, spent = self._until(self._paused_until), self._until_above(quota, RESERVE)
        again = f"Try again in {max(1, math.ceil(max(paused, spent) / 60))} min."
        if paused > spent:
            return QuotaError(f"GitHub asked Starwatch to slow down. {again}")
        advice = "" if self._has_token else " With GITHUB_TOKEN set, the quota is far larger."
        return QuotaError(f"GitHub's quota is used up for now. {again}{advice}")

    def note_reply(self, quota: Quota, headers: Mapping[str, str]) -> None:
        try:
            limit, remaining, reset = (
                int(headers[f"x-ratelimit-{x}"]) for x in ("limit", "remaining", "reset")
            )
        except (KeyError, ValueError):
            return
        # Measured on GitHub's clock, so that a wrong clock here does no harm.
        try:
            left = reset - parsedate_to_datetime(headers["date"]).timestamp()
        except (KeyError, ValueError):
            left = reset - self._now()
        resets_at = self._clock.now() + timedelta(seconds=max(0, min(left + 1, LONGEST_WAIT)))
        self.allowances[quota] = Allowance(limit, remaining, resets_at)

    def note_graphql_time(self, seconds: float) -> None:
        self._graphql_spans.append((self._now(), seconds))

    def note_success(self) -> None:
        self._strikes = 0

    def note_refusal(self, quota: Quota, headers: Mapping[str, str]) -> None:
        """GitHub said that a limit was passed. Pressing on risks a ban."""
        asked = headers.get("retry-after", "")
        if asked.isdecimal():
            seconds = max(int(asked), 1)
        elif headers.get("x-ratelimit-remaining") == "0" and self._until_above(quota, RESERVE):
            return
        else:
            seconds = FIRST_BACK_OFF * 2**self._strikes
            self._strikes += 1
        self._paused_until = self._now() + min(seconds, LONGEST_WAIT)

    def _until_above(self, quota: Quota, share: float) -> float:
        allowance = self.allowances.get(quota)
        if allowance is None or allowance.remaining > allowance.limit * share:
            return 0
        return self._until(allowance.resets_at.timestamp())

    def _graphql_rest(self) -> float:
        busy = 0.0
        for ended, seconds in reversed(self._graphql_spans):
            age = self._now() - ended
            if not 0 <= age < 60:
                break
            busy += seconds
            if busy >= GRAPHQL_SECONDS_A_MINUTE:
                return 60 - age
        return 0

    def _until(self, moment: float) -> float:
        left = moment - self._now()
        # No wait is set longer than this, so a longer one means that the clock jumped back.
        return left if 0 < left <= LONGEST_WAIT + 1 else 0

    def _now(self) -> float:
        return self._clock.now().timestamp()
