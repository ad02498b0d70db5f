"""The sizes past which input is refused."""

CASES = 5_000_000
FILE_BYTES = 1024**3
UTTERANCE_CHARACTERS = 20_000
ENTITY_DEPTH = 32
LABEL_PARENT_PAIRS = 10_000_000
"""In a LUIS app: each label, times the entities that declare its entity as a child."""
TURNS = 1_000
"""In one conversation. Each turn is sent with those before it."""
COLUMNS = 1_000
CELLS = 100_000_000
RUN_BYTES = 8 * 1024**3
"""A saved run, unpacked. It may be `FILE_BYTES` and `RUN_BYTES_A_BYTE` times its file's size, up to this."""
RUN_BYTES_A_BYTE = 1_000

# What the parser of a workbook, a Word file or a PDF may take: an allowance, and more for a larger file.
PARSER_BYTES = 1024**3
PARSER_BYTES_A_BYTE = 40
PARSER_SECONDS = 20
PARSER_SECONDS_A_MEGABYTE = 200
