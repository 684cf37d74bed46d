"""The server: studies, the directory, worlds, the record, the export and the web app."""
