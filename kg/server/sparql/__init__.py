"""The SPARQL 1.1 protocol: request parsing, query evaluation and the service description."""
