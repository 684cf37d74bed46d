"""The browser pages. The server reads the files in this folder; there is no Python here."""
