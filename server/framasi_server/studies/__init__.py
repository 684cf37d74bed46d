"""Study files: what is played, by whom, under which timer and for what money."""
