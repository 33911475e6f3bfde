"""What ecosyste.ms and OpenSSF Scorecard add to a repo's card. No score reads it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from bot.store.codec import day_number, seconds, to_date
from bot.store.repos import Repo, repo_from
from bot.store.sql import Reader, Transaction


@dataclass(frozen=True, slots=True)
class Extras:
    """All of it is from ecosyste.ms, which must be named where it is shown, except for `scorecard`."""

    as_of: date | None = None
    """The oldest day on which ecosyste.ms looked; `None` if nothing here is from it."""
    committers: int | None = None
    """In the past year, without bots."""
    top_committer_share: float | None = None
    """Of the past year's commits, 0 to 1. The top committer may be a bot."""
    days_to_close_issue: float | None = None
    """The mean over the past year."""
    days_to_close_pull_request: float | None = None
    community_files: tuple[str, ...] = ()
    """In words, such as "code of conduct"."""
    previous_names: tuple[str, ...] = ()
    awesome_lists: tuple[str, ...] = ()
    """As `owner/name`: some of the lists that include it, not always all."""
    scorecard: float | None = None
    """OpenSSF Scorecard's result, 0 to 10."""
    scorecard_day: date | None = None


async def extras_for(db: Reader, repo_id: int) -> Extras | None:
    values: dict[str, Any] = {}
    looked = []
    for day, text in await db.all(
        "SELECT day, found FROM extras WHERE repo_id = ? AND found != '{}'", (repo_id,)
    ):
        found = json.loads(text)
        values |= {key: tuple(value) if isinstance(value, list) else value for key, value in found.items()}
        if "scorecard" in found:
            values["scorecard_day"] = to_date(day)
        else:
            looked.append(to_date(day))
    return Extras(as_of=min(looked, default=None), **values) if values else None


async def due(
    db: Reader, leading: Sequence[int], parts: Sequence[str], now: datetime, limit: int
) -> list[tuple[Repo, str]]:
    """What to ask about watched and `leading` repos: the longest overdue first, then the watched.

    Only repos that GitHub has shown to be public: no other name may leave this machine.
    """
    rows = await db.all(
        """WITH wanted AS MATERIALIZED (
               SELECT id, min(place) AS place FROM (
                   SELECT repo_id AS id, -1 AS place FROM watched
                   UNION ALL SELECT value, key FROM json_each(:leading))
               GROUP BY id)
           SELECT repos.*, parts.value AS part FROM wanted
           CROSS JOIN repos ON repos.id = wanted.id AND github_id IS NOT NULL AND gone_at IS NULL
           CROSS JOIN json_each(:parts) AS parts
           LEFT JOIN extras ON repo_id = repos.id AND extras.part = parts.value
           WHERE due_at IS NULL OR due_at NOT BETWEEN :now + 1 AND :now + 31 * 86400
           ORDER BY coalesce(due_at, :now - 86400), place, repos.id, parts.key LIMIT :limit""",
        {"leading": json.dumps(leading), "parts": json.dumps(parts), "now": seconds(now), "limit": limit},
    )
    return [(repo_from(row), row["part"]) for row in rows]


async def ask_again(tx: Transaction, repo_id: int, part: str, at: datetime) -> bool:
    """Keeps what is known. Returns false if the repo has been removed meanwhile."""
    return bool(
        await tx.run(
            """INSERT INTO extras (repo_id, part, due_at) SELECT id, ?, ? FROM repos WHERE id = ?
               ON CONFLICT DO UPDATE SET due_at = excluded.due_at""",
            (part, seconds(at), repo_id),
        )
    )


async def save(tx: Transaction, repo_id: int, part: str, day: date, found: Mapping[str, Any]) -> None:
    """After `ask_again`. The keys of `found` are fields of `Extras`."""
    await tx.run(
        "UPDATE extras SET day = ?, found = ? WHERE repo_id = ? AND part = ?",
        (day_number(day), json.dumps(dict(found)), repo_id, part),
    )
