"""The parts of GitHub's replies that are read. Anything else in them, e-mail addresses too, is dropped."""

from typing import Annotated, Any, Generic, TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, NonNegativeInt, RootModel
from pydantic.alias_generators import to_camel

Item = TypeVar("Item")
# Names go into request paths and links.
FullName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*/[A-Za-z0-9_.-]+$")]


class RestLicense(BaseModel):
    spdx_id: str | None = None


class RestRepo(BaseModel):
    id: int
    node_id: str
    full_name: FullName
    private: bool
    fork: bool
    stargazers_count: NonNegativeInt
    forks_count: NonNegativeInt
    description: str | None
    topics: tuple[str, ...] | None = None
    language: str | None = None
    license: RestLicense | None = None
    archived: bool | None = None
    created_at: AwareDatetime | None = None
    pushed_at: AwareDatetime | None = None


class RestRepos(RootModel[list[Any]]):
    """Each is read by itself, as are a search's items."""


class RestSearch(BaseModel):
    total_count: int
    incomplete_results: bool = False
    items: list[Any]


class RestRelease(BaseModel):
    id: int
    tag_name: str
    name: str | None
    draft: bool
    prerelease: bool
    published_at: AwareDatetime | None
    body: str | None = None


class RestReleases(RootModel[list[RestRelease]]):
    pass


class Account(BaseModel):
    login: str = ""
    type: str = "User"


class RestContributor(Account):
    contributions: NonNegativeInt


class RestContributors(RootModel[list[RestContributor]]):
    pass


class Signature(BaseModel):
    name: str | None = None
    date: AwareDatetime | None = None


class RestGitCommit(BaseModel):
    author: Signature | None
    committer: Signature | None


class RestCommit(BaseModel):
    commit: RestGitCommit
    author: Account | None

    @property
    def author_names(self) -> list[str | None]:
        signature = self.commit.author
        return [self.author.login if self.author else None, signature.name if signature else None]


class RestCommits(RootModel[list[RestCommit]]):
    pass


class Participation(BaseModel):
    all: tuple[NonNegativeInt, ...] = ()


class StarWeek(BaseModel):
    week: Annotated[int, Field(ge=0, lt=2**33)]
    days: Annotated[tuple[NonNegativeInt, ...], Field(min_length=7, max_length=7)]


class StarWeeks(RootModel[list[StarWeek]]):
    pass


class QuotaState(BaseModel):
    limit: int
    remaining: int


class QuotaStates(BaseModel):
    resources: dict[str, QuotaState]


class Graph(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class GraphError(Graph):
    type: str | None = None
    message: str = ""
    path: tuple[str | int, ...] | None = None


class GraphReply(Graph):
    data: dict[str, Any] | None = None
    errors: tuple[GraphError, ...] | None = None


class Named(Graph):
    name: str


class Count(Graph):
    total_count: NonNegativeInt


class Nodes(Graph, Generic[Item]):
    nodes: list[Item]
    total_count: NonNegativeInt | None = None


class GraphTopic(Graph):
    topic: Named


class GraphLicense(Graph):
    spdx_id: str | None


class GraphRelease(Graph):
    id: str
    database_id: int
    tag_name: str
    name: str | None
    is_draft: bool
    is_prerelease: bool
    published_at: AwareDatetime | None
    updated_at: AwareDatetime


class GraphAuthor(Graph):
    name: str | None
    user: Account | None


class GraphCommit(Graph):
    committed_date: AwareDatetime
    author: GraphAuthor | None

    @property
    def author_names(self) -> list[str | None]:
        author = self.author
        return [author.user.login if author.user else None, author.name] if author else []


class GraphHead(Graph):
    committed_date: AwareDatetime | None = None
    history: Nodes[GraphCommit] | None = None


class GraphBranch(Graph):
    target: GraphHead | None


class GraphRepo(Graph):
    """A field that was not asked for, or came with an error, is not in `model_fields_set`."""

    id: str
    full_database_id: int
    name_with_owner: FullName
    is_private: bool
    stargazer_count: NonNegativeInt
    fork_count: NonNegativeInt
    releases: Nodes[GraphRelease] | None = None
    description: str | None = None
    repository_topics: Nodes[GraphTopic] | None = None
    primary_language: Named | None = None
    license_info: GraphLicense | None = None
    is_archived: bool | None = None
    created_at: AwareDatetime | None = None
    pushed_at: AwareDatetime | None = None
    default_branch_ref: GraphBranch | None = None
    open_issues: Count | None = None
    closed_issues: Count | None = None
    pull_requests: Count | None = None
