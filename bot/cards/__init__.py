"""What a message says, as plain data."""
