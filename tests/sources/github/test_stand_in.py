"""The stand-in refuses what GitHub refuses, or the other tests would prove little."""

import httpx
import pytest

from tests.fakes.github import TOKEN, URL, FakeGitHub


@pytest.fixture
def fake(clock):
    fake = FakeGitHub(clock, timed=True)
    fake.add("example/a", 50, topics=("cuda",))
    return fake


@pytest.fixture
def http(fake):
    with httpx.Client(
        base_url=URL, transport=fake.transport, headers={"authorization": f"Bearer {TOKEN}"}
    ) as http:
        yield http


def nodes(http, fields, count=1):
    query = f"query($ids: [ID!]!) {{ nodes(ids: $ids) {{ ... on Repository {{ {fields} }} }} }}"
    return http.post("/graphql", json={"query": query, "variables": {"ids": ["R_1001"] * count}})


def test_graphql_rules(http):
    assert nodes(http, "id", 101).json()["errors"][0]["type"] == "ARGUMENT_LIMIT"
    assert "data" not in nodes(http, "noSuchField").json()
    assert nodes(http, "releases(first: 101) { nodes { id } }").json()["data"] == {"nodes": [None]}
    closed = nodes(http, "stargazerCount stargazers { totalCount }").json()
    assert closed == {"data": {"nodes": [{"stargazerCount": 50, "stargazers": {"totalCount": 0}}]}}
    assert http.get("/repos/example/a/stargazers").status_code == 404


def test_heavy_batches_time_out_and_a_full_minute_meets_the_secondary_limit(http, fake):
    heavy = "pullRequests { totalCount } issues { totalCount }"
    assert [nodes(http, heavy, 100).status_code for _ in range(7)] == [502] * 6 + [403]
    assert fake.secondary_hits == 1


def test_search_rules(http, fake):
    def status(query, page=1):
        return http.get(
            "/search/repositories", params={"q": query, "per_page": 100, "page": page}
        ).status_code

    assert (status("topic:cuda", 10), status("topic:cuda", 11), status("topic:a OR topic:b")) == (
        200,
        422,
        422,
    )
    assert [status("topic:cuda") for _ in range(28)] == [200] * 27 + [403]
