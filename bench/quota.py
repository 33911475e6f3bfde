"""What collection costs GitHub, in simulated time against the stand-in that the tests use.

    python -m bench.quota fill             # a first start: how soon /top cuda is right
    python -m bench.quota day [--repos N]  # a day after the first fill: quotas and server time, by the hour
    python -m bench.quota anonymous        # a first day without a token

Each prints its figures beside their bars, and exits with 1 where one is missed. The stand-in's server
times follow others' published measurements; our own CPU time is not part of them.
"""

import argparse
import asyncio
import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.app import open_context
from bot.clock import SteppedClock
from bot.jobs.collect import collect
from bot.jobs.collect.discover import OLDER_EVERY, YOUNG_EVERY, next_sweep
from bot.jobs.collect.recording import save_seen
from bot.jobs.context import Context
from bot.jobs.score import score_changed
from bot.observations import Observation
from bot.settings import Settings
from bot.sources.github import Depth, GitHub
from bot.store import polling, polling_searches, rankings, repos
from bot.store.rankings import Board, scope_from
from scoring.facts import Facts
from tests.fakes.github import TOKEN, Call, FakeGitHub
from tests.fakes.github.world import FakeRepo

START = datetime(2026, 9, 21, 12, tzinfo=UTC)
TICK = timedelta(seconds=30)
MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
HOURLY_QUOTAS = {"graphql": 5000, "core": 5000, "search": 30 * 60}


@dataclass
class World:
    ctx: Context
    clock: SteppedClock
    fake: FakeGitHub
    github: GitHub
    topic_of: dict[int, str]

    async def tick(self, *, score: bool = True) -> None:
        """One pass, and the wait for the running bot's next tick."""
        await collect(self.ctx, self.github)
        if score:
            await score_changed(self.ctx)
        self.clock.advance(seconds=(TICK - (self.clock.now() - START) % TICK).total_seconds())

    async def top_cuda(self) -> list[rankings.Standing]:
        board = Board(scope_from(self.ctx.taxonomy, "cuda"), self.clock.now().date())
        return await rankings.leaders(self.ctx.db, board, 10)


@asynccontextmanager
async def world(size: int, cap: int, token: str | None, cuda_share: float = 0) -> AsyncIterator[World]:
    """GitHub with `size` repos: long-tailed stars, a tenth of them young, a few of any age surging."""
    clock, chance = SteppedClock(START), random.Random(1)
    fake = FakeGitHub(clock, timed=True)
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(database=Path(folder) / "bench.db", max_repos=cap, topics=("all",))
        async with open_context(settings, clock) as ctx, fake.client(token) as github:
            topic_of = {}
            for number in range(size):
                key = "cuda" if chance.random() < cuda_share else chance.choice(ctx.topics)
                topic = ctx.taxonomy.topics[key]
                age = chance.randint(3, 60) if chance.random() < 0.1 else chance.randint(61, 2500)
                pace = chance.lognormvariate(-1.6, 1.7)
                surge = 10 if chance.random() < 0.02 else 1
                labels = chance.sample(topic.search_topics, min(2, len(topic.search_topics)))
                repo = fake.add(
                    f"example-{number % 997}/repo-{number}",
                    15 + int(pace * age),
                    per_day=pace * surge * chance.lognormvariate(-0.5, 0.6),
                    age_days=age,
                    idle_days=min(age, chance.choice((0, 0, 3, 30, 200))),
                    topics=(*labels, "machine-learning"),
                    description=chance.choice(topic.search_phrases or (topic.title,)),
                    readme=f"Example {number}",
                )
                repo.release("v1.0.0", published_at=repo.pushed, notes="Notes")
                topic_of[repo.id] = key
            yield World(ctx, clock, fake, github, topic_of)


def report(rows: Sequence[tuple[str, float, str, bool]]) -> bool:
    for name, value, bar, met in rows:
        print(f"{name:<58}{value:>9,.0f}  {bar}{'' if met else '  MISSED'}")
    return all(met for *_, met in rows)


async def fill(size: int) -> bool:
    async with world(size, 5000, TOKEN, cuda_share=0.1) as w:
        boards: list[tuple[float, set[str]]] = []
        provisional = filled = None
        while w.clock.now() < START + 3 * HOUR:
            await w.tick()
            elapsed, top = (w.clock.now() - START).total_seconds(), await w.top_cuda()
            boards.append((elapsed, {row.name for row in top}))
            if not provisional and len(top) == 10 and all(row.gained_week is not None for row in top):
                provisional = elapsed
            if not filled and not await polling.is_filling(w.ctx.db, "cuda"):
                filled = elapsed
            if elapsed > 600 and not await polling.is_filling(w.ctx.db, None):
                break
        final = boards[-1][1]
        at_two, at_ten = ([top for when, top in boards if when <= limit][-1] for limit in (120, 600))
        everything = not await polling.is_filling(w.ctx.db, None)
        return report(
            [
                (
                    "Seconds to a top ten with history",
                    provisional or -1,
                    "≤ 120",
                    (provisional or 121) <= 120,
                ),
                (
                    "Seconds until /top cuda stops saying that it is filling",
                    filled or -1,
                    "≤ 600",
                    (filled or 601) <= 600,
                ),
                ("Of the final top ten, there after 2 minutes", len(at_two & final), "", True),
                (
                    "Of the final top ten, there after 10 minutes",
                    len(at_ten & final),
                    "≥ 9",
                    len(at_ten & final) >= 9,
                ),
                ("Minutes until every topic is filled", boards[-1][0] / 60, "", everything),
                ("Repos in the index", await rankings.index_size(w.ctx.db), "", True),
                ("Secondary limits met", w.fake.secondary_hits, "0", not w.fake.secondary_hits),
            ]
        )


def seen(repo: FakeRepo, now: datetime) -> Observation:
    facts = Facts(repo.description, repo.topics, created=repo.created.date(), last_push=repo.pushed.date())
    return Observation(repo.id, repo.node_id, repo.name, now, repo.stars, repo.forks, facts)


async def start_filled(w: World) -> None:
    """The state after a first fill, at its costliest: 1,000 repos watched closely, every topic followed,
    and a backlog of the work that can wait."""
    await collect(w.ctx, w.github, seconds=0)
    now, everything = w.clock.now(), list(w.fake.by_id.values())
    async with w.ctx.db.transaction() as tx:
        ids = await save_seen(tx, [seen(repo, now) for repo in everything], Depth.COSTLY)
        await repos.set_reason(tx, ids, "discovered")
        await repos.set_reason(tx, ids[:: max(10, len(ids) // 500)], "tracked")
        await polling_searches.assign(tx, zip(ids, (w.topic_of[x.id] for x in everything), strict=True))
        for search in await polling_searches.searches(tx, now, due=True):
            period = YOUNG_EVERY if search.young else OLDER_EVERY
            await polling_searches.save_search(tx, search, next_sweep(search, now - period / 2))
        await tx.run("UPDATE discovery SET filled = 1")
        await tx.run("UPDATE polling SET costly_at = costly_at - 8 * 86400, history_due = costly_at")
        await tx.run("UPDATE polling SET stars_at = stars_at - repo_id / 100 % 60 * 60")
        await tx.run("UPDATE polling SET history_from = stars_at / 86400 - 2")
        await tx.run("DROP VIEW followed_topics")
        await tx.run("CREATE VIEW followed_topics AS SELECT topic FROM discovery")
    await score_changed(w.ctx)


async def day(size: int, hours: int) -> bool:
    async with world(size, size, TOKEN) as w:
        await start_filled(w)
        chance, everything = random.Random(2), list(w.fake.by_id.values())
        longest_unseen = told = 0
        while w.clock.now() < START + hours * HOUR:
            # About 3% of repos publish a release each day.
            if chance.random() < size * 0.03 / 2880:
                chance.choice(everything).release(f"v2.{len(w.fake.calls)}.0", notes="Notes")
            # Scores decide only who is watched closely, and cost no requests.
            await w.tick(score=False)
            if w.clock.now() >= START + (told + 1) * HOUR:
                told += 1
                so_far = {name: round(value) for name, value in worst_hour(w.fake.calls).items()}
                print(f"After {told} h, the worst hour: {so_far}", file=sys.stderr)
            oldest = await w.ctx.db.value("SELECT min(stars_at) FROM polling")
            longest_unseen = max(longest_unseen, w.clock.now().timestamp() - oldest)
        worst = worst_hour(w.fake.calls)
        rows = [
            (
                f"Worst hour: {name} points, of {quota:,}",
                worst[name],
                f"≤ {quota // 4:,}",
                worst[name] <= quota / 4,
            )
            for name, quota in HOURLY_QUOTAS.items()
        ]
        return report(
            [
                ("Repos in the index", await rankings.index_size(w.ctx.db), "", True),
                *rows,
                ("Worst hour: seconds of requests", worst["seconds"], "≤ 2,400", worst["seconds"] <= 2400),
                ("Mean hour: seconds of requests", sum(x.seconds for x in w.fake.calls) / hours, "", True),
                ("Longest that any repo's stars went unread, in minutes", longest_unseen / 60, "", True),
                ("Secondary limits met", w.fake.secondary_hits, "0", not w.fake.secondary_hits),
                ("Timeouts", (timeouts := sum(x.status == 502 for x in w.fake.calls)), "0", not timeouts),
            ]
        )


def worst_hour(calls: Sequence[Call]) -> dict[str, float]:
    """The most of each kind in any 60 minutes, wherever they start."""
    worst: dict[str, float] = defaultdict(float)
    window: dict[str, float] = defaultdict(float)
    first = 0
    for call in calls:
        window[call.resource] += call.points
        window["seconds"] += call.seconds
        while calls[first].at <= call.at - HOUR:
            window[calls[first].resource] -= calls[first].points
            window["seconds"] -= calls[first].seconds
            first += 1
        for name, value in window.items():
            worst[name] = max(worst[name], value)
    return worst


async def anonymous(size: int, hours: int) -> bool:
    async with world(size, 5000, None, cuda_share=0.1) as w:
        ranked = None
        while w.clock.now() < START + hours * HOUR:
            await w.tick(score=ranked is None)
            top = await w.top_cuda() if ranked is None else []
            if len(top) == 10 and all(row.gained_week is not None for row in top):
                ranked = (w.clock.now() - START) / MINUTE
        worst, refused = worst_hour(w.fake.calls), Counter(call.status for call in w.fake.calls)[403]
        oldest = await w.ctx.db.value("SELECT min(polled_at) FROM repos")
        size = await rankings.index_size(w.ctx.db)
        return report(
            [
                ("Minutes to a CUDA top ten with history", ranked or -1, "", ranked is not None),
                ("Repos in the index", size, "about 1,000", 900 <= size <= 1000),
                (
                    "Of those, still without star history",
                    (await polling.collection_status(w.ctx.db)).awaiting_history,
                    "",
                    True,
                ),
                (
                    "Oldest star count at the end, in minutes",
                    (w.clock.now().timestamp() - oldest) / 60,
                    "",
                    True,
                ),
                ("Worst hour: searches, of 600", worst["search"], "", True),
                (
                    "Other requests an hour, of 60",
                    sum(x.resource == "core" for x in w.fake.calls) / hours,
                    "",
                    True,
                ),
                ("Requests refused for a limit", refused, "0", not refused),
            ]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenario", choices=("fill", "day", "anonymous"))
    parser.add_argument("--repos", type=int, help="how many the stand-in holds (day: 30,000; others: 15,000)")
    parser.add_argument("--hours", type=int, default=24)
    given = parser.parse_args()
    match given.scenario:
        case "fill":
            work = fill(given.repos or 15_000)
        case "day":
            work = day(given.repos or 30_000, given.hours)
        case _:
            work = anonymous(given.repos or 15_000, given.hours)
    sys.exit(0 if asyncio.run(work) else 1)


if __name__ == "__main__":
    main()
