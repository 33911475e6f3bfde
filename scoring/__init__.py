"""Facts and a date in, scores with their reasons out. No network, no database and no clock."""

from scoring.assessment import assess
from scoring.facts import CommitWeeks, Facts, Stars
from scoring.topics import classify, load_taxonomy

__all__ = ["CommitWeeks", "Facts", "Stars", "assess", "classify", "load_taxonomy"]
