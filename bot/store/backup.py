"""A consistent copy of a database that is in use."""

import asyncio
import os
from pathlib import Path

from bot.errors import StarwatchError
from bot.store.sql import Reader


async def write_copy(db: Reader, target: Path) -> None:
    """The target appears whole or not at all."""
    partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        await asyncio.to_thread(partial.write_bytes, b"")
        await db.all("VACUUM INTO ?", (str(partial),))
        await asyncio.to_thread(_settle, partial, target)
    except OSError as error:
        raise StarwatchError(
            f"Cannot write {target}: {error.strerror}. Choose a folder that exists and has room."
        ) from None
    finally:
        await asyncio.to_thread(_discard, partial)


def _settle(partial: Path, target: Path) -> None:
    # SQLite does not flush what VACUUM INTO writes.
    with partial.open("r+b") as file:
        os.fsync(file.fileno())
    partial.replace(target)


def _discard(partial: Path) -> None:
    if partial.is_file():
        partial.unlink()
