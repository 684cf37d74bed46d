"""The place for offline work on games and strategies. It never imports the server."""
