"""Starwatch: the bot and its command line."""
