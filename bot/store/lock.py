"""One running bot for each database. Other commands may use the database meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.errors import StarwatchError
from bot.store.sql import unwritable


@contextmanager
def only_bot(database: Path) -> Iterator[None]:
    """The operating system frees the lock when the process ends, however it ends."""
    lock = FileLock(f"{database.resolve()}.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise StarwatchError(
            f"Starwatch is already running on {database}, and a second one would post everything twice. "
            "Stop it first, or set STARWATCH_DATABASE to another file."
        ) from None
    except OSError as error:
        raise unwritable(database, error.strerror or "its folder cannot be written") from None
    try:
        yield
    finally:
        lock.release()
