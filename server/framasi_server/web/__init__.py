"""The asyncio shell: sockets, timers, the commit loop and the pages."""
