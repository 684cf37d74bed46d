"""What decides for a bot: the Strategy API, the bundled strategies, and how one is named."""
