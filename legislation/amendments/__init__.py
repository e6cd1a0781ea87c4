"""Amending instructions: parsing them into operations, and applying those to an act.

There are three separate steps. `parser` converts the text of an amending act to operations.
`linking.citations.amendment_targets` resolves the act that each operation changes. `applier` applies operations to an
act, and reports each one that does not apply exactly. Each language's words are in `languages/CODE/amendments.toml`.
"""
