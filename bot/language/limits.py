"""How much one message may ask of the reader. Each is far above what people send."""

MAX_BRACE_DEPTH = 40
# A range of votes counts one for each number, and a proposal one for each of its changes.
MAX_ACTIONS = 500
