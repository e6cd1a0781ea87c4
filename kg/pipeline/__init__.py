"""The build pipeline: reads source files, plans the parts of a graph, and builds the missing ones."""
