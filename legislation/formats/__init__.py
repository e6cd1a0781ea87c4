"""One reader per file format. Each converts a file to a `document.Document`."""
