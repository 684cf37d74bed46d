"""Agents: the protocol's messages, the client, strategies and the recorder."""
