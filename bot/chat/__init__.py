"""Discord: the client, slash commands, buttons and the sender."""
