import logging

from bot.logs import log_handler
from bot.settings import load_settings


def test_no_token_or_terminal_code_reaches_the_log(monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "gh-secret")
    monkeypatch.setenv("DISCORD_TOKEN", "discord-secret")
    error = ValueError("header Bearer gh-secret")
    record = logging.LogRecord("x", 40, "", 0, "%s \x1b[2J", ("discord-secret",), (ValueError, error, None))

    text = log_handler(load_settings()).format(record)

    assert text.endswith("ERROR [token] [2J\n  ValueError: header Bearer [token]")
