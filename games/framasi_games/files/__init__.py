"""Reading what users write: YAML with line numbers, definitions of games and blocks, and code."""
