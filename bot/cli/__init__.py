"""The `starwatch` command: parse, call, print."""
