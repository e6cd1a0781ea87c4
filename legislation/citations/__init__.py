"""The citation parser. It finds the citations in a text; the `linking` package resolves them.

`grammar.find_citations` is the entry point, and `provision_parser` parses references to articles and paragraphs alone.
The keywords come from the language and jurisdiction files. The patterns match folded text, and all of their repetitions
are bounded, so the running time is linear in the length of the text.
"""
