"""Facts and a date in, scores with their reasons out. No I/O and no clock."""
