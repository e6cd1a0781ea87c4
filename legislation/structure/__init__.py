"""The structure parser, which converts the text of an act to provisions.

Every file format is first converted to `lines.Line` objects, whose `start_kind` is the kind of provision that starts on
the line. Markup provides this information. For plain text, `outline.parse_outline` infers it. That text has one line
for each line or block of the source and no empty lines, and a line that the source marks as a heading starts with
`HEADING_MARK`. `assembly.assemble_provisions` then builds the provisions from the lines.
"""

HEADING_MARK = "# "
