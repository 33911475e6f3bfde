"""SQLite: the migrations and every SQL statement."""
