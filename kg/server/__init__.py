"""The SPARQL endpoint and the explorer, as a Starlette application. See docs/reference/server.md."""
