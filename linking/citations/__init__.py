"""Resolves the citations that the grammar finds to links, and extracts the relations between acts."""
