"""The one place where the parts are built, joined, scheduled and closed.

Heavy libraries are imported where they are used, so that `starwatch top` does not wait for them.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from difflib import get_close_matches
from typing import TYPE_CHECKING

from bot.clock import Clock, SystemClock
from bot.errors import ConfigError
from bot.jobs.context import Context
from bot.settings import Settings
from bot.store.database import open_database
from scoring.topics import Taxonomy, load_taxonomy

if TYPE_CHECKING:
    from bot.sources.github.client import GitHubClient


@asynccontextmanager
async def open_context(
    settings: Settings, clock: Clock | None = None, *, verify: bool = False
) -> AsyncIterator[Context]:
    taxonomy = _taxonomy(settings)
    topics = _topics_to_discover(settings, taxonomy)
    async with open_database(settings.database, verify=verify) as db:
        yield Context(db, clock or SystemClock(), settings, taxonomy, topics)


def open_github(ctx: Context) -> "GitHubClient":
    from bot.sources.github.client import GitHubClient

    token = ctx.settings.github_token
    return GitHubClient(ctx.settings.github_api_url, token.get_secret_value() if token else None, ctx.clock)


def _taxonomy(settings: Settings) -> Taxonomy:
    if settings.topics_file is None:
        return load_taxonomy()
    name = f"STARWATCH_TOPICS_FILE ({settings.topics_file})"
    try:
        return load_taxonomy(settings.topics_file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ConfigError(f"Cannot read {name}: {error.strerror}. Correct the path, or unset it.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{name} is not UTF-8. Open it in an editor and save it as UTF-8.") from None
    except ValueError as error:
        raise ConfigError(f"{name}: {error}") from None


def _topics_to_discover(settings: Settings, taxonomy: Taxonomy) -> tuple[str, ...]:
    if settings.topics == ("none",):
        return ()
    keys: dict[str, None] = {}
    for word in settings.topics:
        if word == "all":
            keys |= dict.fromkeys(taxonomy.topics)
        elif key := taxonomy.resolve(word):
            keys[key] = None
        else:
            # The word is not repeated, in case a token was pasted on the wrong line.
            close = get_close_matches(word, taxonomy.topics, n=1)
            raise ConfigError(
                f"Entry {settings.topics.index(word) + 1} of STARWATCH_TOPICS is not a topic. "
                + (
                    f"Did you mean {close[0]}?"
                    if close
                    else f"Use all, none, or any of {', '.join(taxonomy.topics)}."
                )
            )
    return tuple(keys)
