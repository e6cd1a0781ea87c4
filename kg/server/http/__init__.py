"""HTTP concerns: request parsing, content negotiation, access control and connection limits."""
