"""Stands in for the four ecosyste.ms services and OpenSSF Scorecard, behind httpx."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from urllib.parse import quote

import httpx

HOURLY_LIMIT = 300
EMAIL = "author@example.com"


@dataclass
class Project:
    name: str
    github_id: int
    synced_at: datetime
    previous_names: list[str] = field(default_factory=list)
    lists: list[str] = field(default_factory=list)
    scorecard: float | None = None
    commits: int = 200
    pending: set[str] = field(default_factory=set)
    """Services that answer 202 until a look-up has had them fetch it."""


class FakeEcosystems:
    def __init__(self, clock):
        self.clock = clock
        self.projects = {}
        self.requests = []
        self.broken = {}
        """By host: a response to give, or an exception to raise."""
        self.transport = httpx.MockTransport(self.handle)

    def add(self, name, github_id, **details):
        project = Project(name, github_id, **{"synced_at": self.clock.now()} | details)
        self.projects[name.lower()] = project
        return project

    def in_the_last_hour(self):
        since = self.clock.now() - timedelta(hours=1)
        return sum(at >= since and r.url.host.endswith("ecosyste.ms") for at, r in self.requests)

    def handle(self, request):
        self.requests.append((self.clock.now(), request))
        host, path = request.url.host, request.url.path.removeprefix("/api/v1")
        if isinstance(fault := self.broken.get(host), Exception):
            raise fault
        if fault:
            return httpx.Response(fault.status_code, headers=fault.headers, content=fault.content)
        if self.in_the_last_hour() > HOURLY_LIMIT:
            return httpx.Response(429)
        service = "scorecard" if host == "api.scorecard.dev" else host.removesuffix(".ecosyste.ms")
        if path == "/repositories/lookup" and service in ("repos", "commits", "issues"):
            return self._look_up(service, request.url.params["url"].removeprefix("https://github.com/"))
        for services, before, after in [
            (("repos", "commits", "issues"), "/hosts/GitHub/repositories/", ""),
            (("awesome",), "/projects/github.com/", "/lists"),
            (("scorecard",), "/projects/github.com/", ""),
        ]:
            if service in services and path.startswith(before) and path.endswith(after):
                return self._record(service, path.removeprefix(before).removesuffix(after))
        raise AssertionError(f"no such route: {request.url}")

    def _look_up(self, service, name):
        project = self.projects.get(name.lower())
        if service == "repos" or project is None:
            return self._record(service, name)
        if service in project.pending:
            project.pending.remove(service)
            return httpx.Response(202, json={"status": "pending"}, headers={"Retry-After": "60"})
        record = f"https://{service}.ecosyste.ms/api/v1/hosts/GitHub/repositories/{quote(name, safe='')}"
        return httpx.Response(302, headers={"Location": record})

    def _record(self, service, name):
        project = self.projects.get(name.lower())
        if project is None or (service == "scorecard" and project.scorecard is None):
            return httpx.Response(404)
        return httpx.Response(200, json=body(service, project))


def body(service, project):
    synced = {"full_name": project.name, "last_synced_at": f"{project.synced_at:%Y-%m-%dT%H:%M:%S}.000Z"}
    files = {
        "readme": "README.md",
        "contributing": "CONTRIBUTING.md",
        "security": "SECURITY.md",
        "funding": None,
    }
    people = [{"name": "Author", "email": EMAIL, "count": project.commits}]
    return {
        "repos": synced
        | {
            "uuid": str(project.github_id),
            "stargazers_count": 1,
            "previous_names": project.previous_names,
            "metadata": {"files": files},
        },
        "commits": synced
        | {
            "committers": people,
            "past_year_committers": people,
            "past_year_total_commits": project.commits,
            "past_year_total_committers": 6 if project.commits else 0,
            "past_year_total_bot_committers": 1 if project.commits else 0,
            "past_year_dds": 0.25 if project.commits else 0.0,
        },
        "issues": synced
        | {
            "past_year_avg_time_to_close_issue": 302400.0,
            "past_year_avg_time_to_close_pull_request": 43200.0,
        },
        "awesome": [{"url": f"https://github.com/{name}", "readme": "# Awesome"} for name in project.lists],
        "scorecard": {
            "date": f"{project.synced_at:%Y-%m-%dT%H:%M:%S}Z",
            "repo": {"name": f"github.com/{project.name}"},
            "score": project.scorecard,
            "checks": [{"name": "Packaging", "score": -1, "reason": "no result"}],
        },
    }[service]
