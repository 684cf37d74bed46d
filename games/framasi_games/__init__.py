"""The rules: the table, questions, game kinds and the driver. No sockets, clock or asyncio."""
