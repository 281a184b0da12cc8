"""Sizes past which a file is refused. Each is far above a real game's: 36 players, 200 ballots, 200 kB."""

FILE_BYTES = 30_000_000
UNPACKED_BYTES = 200_000_000  # leaves room for a sheet formatted down to its last row
PARTS = 5_000  # files inside the zip
CONTENT_BYTES = 20_000_000  # XML to parse: the input sheets' filled rows, the shared strings and the styles
TAGS = 900_000  # in that XML; an attribute counts half
ROWS = 20_000  # filled rows on one input sheet
CELLS = 120_000  # filled cells on all input sheets together
CHARACTERS = 5_000_000  # in those cells
TEXT_LENGTH = 32_767  # in one cell; Excel's own limit
PLAYERS = 500
ROUNDS = 60
SOURCE_BYTES = 5_000_000  # one file to import
MESSAGE_LENGTH = TEXT_LENGTH // 4  # a private message must fit one cell of 存档, escaped as JSON
