"""What every job and action is handed."""

from dataclasses import dataclass

from bot.clock import Clock
from bot.settings import Settings
from bot.store.database import Database
from scoring.topics import Taxonomy


@dataclass(frozen=True, slots=True)
class Context:
    db: Database
    clock: Clock
    settings: Settings
    taxonomy: Taxonomy
    topics: tuple[str, ...]
    """The keys of the topics to discover."""
