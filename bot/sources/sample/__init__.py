"""A small bundled sample that stands in for GitHub in the demo."""

import tomllib
from collections.abc import Sequence
from datetime import date
from importlib.resources import files

from bot.clock import Clock
from bot.sources.github import Answer, Depth, Missing, Page, Quota, Ref, Seen, last_whole_day
from bot.sources.sample.lives import InventedRepo, RealRepo


class Sample:
    has_token = True

    def __init__(self, clock: Clock) -> None:
        table = tomllib.loads(files(__name__).joinpath("repos.toml").read_text(encoding="utf-8"))
        self._clock = clock
        self.last_day: date = table["last_day"]
        self._repos: list[InventedRepo | RealRepo] = []
        for entry in table["invented"]:
            self._repos.append(InventedRepo(len(self._repos) + 1, self.last_day, **entry))
        for entry in table["real"]:
            self._repos.append(RealRepo(len(self._repos) + 1, **entry))

    def wait(self, quota: Quota) -> float:
        return 0

    def batch_size(self, depth: Depth) -> int:
        return len(self._repos)

    async def look(self, refs: Sequence[Ref], depth: Depth) -> list[Answer]:
        return [self._answer(ref.name) for ref in refs]

    def _answer(self, name: str) -> Answer:
        for repo in self._repos:
            if repo.name.lower() == name.lower():
                seen = repo.seen_at(self._clock.now())
                return Seen(seen) if seen else None
        return Missing("not in the sample")

    async def star_history(self, github_id: int, since: date) -> dict[date, int] | None:
        until = last_whole_day(self._clock.now())
        return {day: gain for day, gain in self._repos[github_id - 1].given.items() if since <= day <= until}

    async def search(self, query: str, page: int) -> Page:
        """Everything, whatever is asked: discovery keeps only what matches a topic."""
        return self._page(self._repos)

    async def owned_by(self, owner: str, page: int) -> Page | None:
        owned = [repo for repo in self._repos if repo.name.lower().startswith(f"{owner.lower()}/")]
        return self._page(owned) if owned else None

    async def starred_by(self, user: str, page: int) -> Page | None:
        return None

    async def readme(self, name: str) -> str | None:
        answer = self._answer(name)
        return answer.observation.readme if isinstance(answer, Seen) else None

    def _page(self, repos: Sequence[InventedRepo | RealRepo]) -> Page:
        found = (repo.seen_at(self._clock.now()) for repo in repos)
        return Page(tuple(seen for seen in found if seen), more=False)
