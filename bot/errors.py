"""Failures that a person can act on. Each message names the cause and the fix, and holds no secret."""


class StarwatchError(Exception):
    """Something failed. Shown as it is, with no traceback."""

    exit_code = 1


class InputError(StarwatchError):
    """What someone typed cannot be used."""

    exit_code = 2


class NotFoundError(StarwatchError):
    """A well-formed request matched nothing."""


class ConfigError(StarwatchError):
    """A setting, a token or the database's place is wrong, so trying again will not help."""

    exit_code = 78
