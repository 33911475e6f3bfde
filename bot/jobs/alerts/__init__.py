"""From fresh scores to events, and from events to the outbox."""

from bot.jobs.alerts.live import score_and_alert

__all__ = ["score_and_alert"]
