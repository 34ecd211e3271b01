"""How much one message may ask of the reader. Each is far above what people send."""

MAX_BRACE_DEPTH = 40
# A range of votes counts one for each number, and a proposal one for each of its changes.
MAX_ACTIONS = 500
# Characters of the sender's own text, which must leave room for the longest proposal.
MAX_OWN_TEXT = 400_000
# Sentences and lines that are judged one by one. A proposal is one, however long.
MAX_SENTENCES = 1_000
# Places inside those where another statement could start, as at each "I".
MAX_CLAUSES = 3_000
