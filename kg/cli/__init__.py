"""The command line: a thin layer over the functions in `kg`."""
