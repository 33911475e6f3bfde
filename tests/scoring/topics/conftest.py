import pytest

from scoring.facts import Facts
from scoring.topics import classify, load_taxonomy


@pytest.fixture(scope="session")
def taxonomy():
    return load_taxonomy()


@pytest.fixture(scope="session")
def label(taxonomy):
    """Classifies one invented repo."""

    def label(description=None, *, name="example/x", topics="", language=None, readme=None, by=taxonomy):
        facts = Facts(description=description, github_topics=tuple(topics.split()), language=language)
        return classify(by, name, facts, readme)

    return label


@pytest.fixture(scope="session")
def topics_of(label):
    """Its evidence by topic, best first."""
    return lambda *args, **known: {match.topic: match.evidence for match in label(*args, **known).topics}
