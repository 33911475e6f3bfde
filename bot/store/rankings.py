"""Leaderboards: which repos are on one, and in what order."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

from bot.store.codec import day_number, maybe_moment, to_date
from bot.store.repos import IN_INDEX
from bot.store.sql import Reader, Row
from scoring.topics import Taxonomy

STALE_DAYS = 14
"""A repo that has not been seen for this long is on no leaderboard."""

Order = Literal["momentum", "durability", "stars", "day", "week", "month", "newest"]
_COLUMNS: dict[Order, str] = {
    "momentum": "momentum",
    "durability": "durability",
    "stars": "stars",
    "day": "gained_day",
    "week": "gained_week",
    "month": "gained_month",
    "newest": "created",
}

# The first condition is that of the index `repos_maybe_hidden`, so that only these few rows are read.
HIDDEN = f"""(SELECT id FROM repos WHERE (gone_at IS NOT NULL OR NOT (discovered OR imported))
              AND (gone_at IS NOT NULL OR NOT {IN_INDEX}))"""
_LISTED = f"NOT scores.archived AND +scores.day > :day - {STALE_DAYS} AND +scores.repo_id NOT IN {HIDDEN}"
_UNLISTED = f"""(SELECT * FROM {HIDDEN} UNION SELECT repo_id FROM scores WHERE archived
                 UNION SELECT repo_id FROM scores WHERE day <= :day - {STALE_DAYS})"""
# From this size, going down all repos by momentum finds a topic's leaders sooner than sorting its own.
_LARGE = 1000


@dataclass(frozen=True, slots=True)
class Scope:
    """A set of repos that can be ranked or followed."""

    kind: Literal["all", "watchlist", "topic", "tag", "github"]
    key: str
    title: str

    @property
    def text(self) -> str:
        """The form kept in subscriptions and buttons. `scope_from` reads it."""
        return f"{self.kind}:{self.key}" if self.kind in ("tag", "github") else self.key


ALL = Scope("all", "all", "all topics")
WATCHLIST = Scope("watchlist", "watchlist", "the watchlist")


def scope_from(taxonomy: Taxonomy, text: str) -> Scope:
    """A topic that the operator has since removed stays valid, and is empty."""
    kind, _, key = text.partition(":")
    if kind == "tag":
        return Scope("tag", key, key)
    if kind == "github":
        return Scope("github", key, f"#{key}")
    if text in taxonomy.topics:
        return Scope("topic", text, taxonomy.topics[text].title)
    return {"all": ALL, "watchlist": WATCHLIST}.get(text) or Scope("topic", text, text)


@dataclass(frozen=True, slots=True)
class Filters:
    """A repo whose value is unknown passes no filter on it."""

    language: str | None = None
    tag: str | None = None
    license: str | None = None
    """A `LicenseClass`."""
    min_durability: int | None = None
    max_age: int | None = None
    """In days."""


@dataclass(frozen=True, slots=True)
class Board:
    scope: Scope
    day: date
    """Ages and staleness count from here. Usually `latest_day`."""
    guild_id: int | None = None
    """Whose watchlist."""
    by: Order = "momentum"
    filters: Filters = Filters()


@dataclass(frozen=True, slots=True)
class Standing:
    """A repo's stored scores: all that a row shows."""

    repo_id: int
    name: str
    description: str
    day: date
    polled_at: datetime | None
    stars: int | None
    gained_day: int | None
    gained_week: int | None
    gained_month: int | None
    momentum: float | None
    durability: float | None
    sure: bool
    unusual_burst: bool
    archived: bool
    created: date | None
    recent_gains: tuple[float | None, ...]


def _standing(row: Row) -> Standing:
    return Standing(
        repo_id=row["repo_id"],
        name=row["name"],
        description=row["description"] or "",
        day=to_date(row["day"]),
        polled_at=maybe_moment(row["polled_at"]),
        stars=row["stars"],
        gained_day=row["gained_day"],
        gained_week=row["gained_week"],
        gained_month=row["gained_month"],
        momentum=row["momentum"],
        durability=row["durability"],
        sure=bool(row["sure"]),
        unusual_burst=bool(row["unusual_burst"]),
        archived=bool(row["archived"]),
        created=None if row["created"] is None else to_date(row["created"]),
        recent_gains=tuple(json.loads(row["recent_gains"])),
    )


async def standings(db: Reader, ids: Sequence[int]) -> list[Standing]:
    """In the order given, whether or not they are on a leaderboard. Unscored repos are left out."""
    rows = await db.all(
        """SELECT scores.*, repos.name, repos.polled_at, texts.description FROM json_each(?) AS wanted
           CROSS JOIN scores ON scores.repo_id = wanted.value CROSS JOIN repos ON repos.id = wanted.value
           LEFT JOIN texts ON texts.repo_id = wanted.value ORDER BY wanted.key""",
        (json.dumps(list(ids)),),
    )
    return [_standing(row) for row in rows]


async def latest_day(db: Reader) -> date | None:
    """The day of the index's newest snapshot. A look-up does not count, or it could make all others stale."""
    day = await db.value(f"SELECT day FROM scores WHERE +repo_id NOT IN {HIDDEN} ORDER BY day DESC LIMIT 1")
    return None if day is None else to_date(day)


def _rows_of(board: Board, *, scores_first: bool = False) -> tuple[str, dict[str, Any]]:
    """The FROM and WHERE clauses, and their values.

    A topic is read through its labels, and `all` is one pass over `scores`. Only the usual order has an
    index, which scoring must keep up. CROSS JOIN and `+` keep SQLite to this plan.
    """
    scope, filters = board.scope, board.filters
    if scope.kind == "all":
        source = "scores WHERE"
    elif scope.kind == "watchlist":
        source = "watchlist CROSS JOIN scores USING (repo_id) WHERE guild_id = :guild AND"
    else:
        join = "scores CROSS JOIN labels" if scores_first else "labels CROSS JOIN scores"
        source = f"{join} USING (repo_id) WHERE kind = :kind AND label = :key AND"
    conditions = {
        "language": "+language = :language",
        "tag": "+scores.repo_id IN (SELECT repo_id FROM labels WHERE kind = 'tag' AND label = :tag)",
        "license": "license_class = :license",
        "min_durability": "durability >= :min_durability",
        "max_age": "created >= :day - :max_age",
    }
    given = {name: value for name in conditions if (value := getattr(filters, name)) is not None}
    values = {"day": day_number(board.day), "guild": board.guild_id, "kind": scope.kind, "key": scope.key}
    return f"FROM {source} {' AND '.join([*(conditions[name] for name in given), _LISTED])}", values | given


def _is_whole_label(board: Board) -> bool:
    return board.scope.kind not in ("all", "watchlist") and board.filters == Filters()


async def leader_ids(db: Reader, board: Board, limit: int, offset: int = 0) -> list[int]:
    large = board.by == "momentum" and _is_whole_label(board) and await count(db, board) >= _LARGE
    rows, values = _rows_of(board, scores_first=large)
    # With a filter that few repos pass, going down the index is far slower than one sort.
    order = ("" if board.filters == Filters() else "+") + _COLUMNS[board.by]
    # In descending order SQLite puts nulls last, where unknowns belong.
    return await db.column(
        f"""SELECT scores.repo_id {rows} ORDER BY {order} DESC, stars DESC, scores.repo_id
            LIMIT :limit OFFSET :offset""",
        values | {"limit": limit, "offset": offset},
    )


async def leaders(db: Reader, board: Board, limit: int, offset: int = 0) -> list[Standing]:
    return await standings(db, await leader_ids(db, board, limit, offset))


async def count(db: Reader, board: Board) -> int:
    rows, values = _rows_of(board)
    query = f"SELECT count(*) {rows}"
    if _is_whole_label(board):
        # Few repos are unlisted, so taking those away spares reading every score.
        query = f"""SELECT (SELECT count(*) FROM labels WHERE kind = :kind AND label = :key) - count(*)
                    FROM {_UNLISTED} CROSS JOIN labels ON kind = :kind AND label = :key AND repo_id = id"""
    return int(await db.value(query, values))


async def rank(db: Reader, board: Board, repo_id: int) -> int | None:
    """From 1. None where the repo is not on the board, or its value for the order is unknown."""
    rows, values = _rows_of(board)
    column, values = _COLUMNS[board.by], values | {"id": repo_id}
    own = await db.one(f"SELECT {column}, coalesce(stars, -1) {rows} AND scores.repo_id = :id", values)
    if own is None or own[0] is None:
        return None
    ahead = await db.value(
        f"SELECT count(*) {rows} AND ({column}, coalesce(stars, -1), -scores.repo_id) > (:own, :stars, -:id)",
        values | {"own": own[0], "stars": own[1]},
    )
    return int(ahead) + 1


async def topic_leaders(db: Reader, day: date) -> dict[str, tuple[int, str]]:
    """The size and leader of each topic that has a repo on its leaderboard."""
    # With max(), SQLite takes `repo_id` from the winning row. Stars break ties, as on the leaderboard.
    rows = await db.all(
        f"""SELECT label, size, name FROM (
                SELECT label, count(*) AS size, scores.repo_id,
                       max(coalesce(momentum, -1) + coalesce(stars, -1) * 1e-13)
                FROM labels CROSS JOIN scores USING (repo_id)
                WHERE kind = 'topic' AND {_LISTED} GROUP BY label
            ) CROSS JOIN repos ON id = repo_id""",
        {"day": day_number(day)},
    )
    return {row[0]: (row[1], row[2]) for row in rows}


async def index_size(db: Reader) -> int:
    """Archived, stale and not yet polled repos count too."""
    return int(await db.value(f"SELECT (SELECT count(*) FROM repos) - (SELECT count(*) FROM {HIDDEN})"))


async def stored_model(db: Reader) -> str | None:
    """The version that the stored scores were made by, going by one of them."""
    model: str | None = await db.value("SELECT model FROM scores LIMIT 1")
    return model
