"""What people ask for, shared by Discord and the terminal."""
