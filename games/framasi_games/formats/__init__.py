"""Other tools' formats, and pictures: PNML, Gambit's files, YAML and SVG."""
