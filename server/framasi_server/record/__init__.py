"""The record in SQLite, and the tables that are derived from it."""
