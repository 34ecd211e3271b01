"""Whether lines that read as actions are only on show: as a lesson, a forecast or a record.

Under a subject or a lead-in that does not look like the sender's own business, the burden is
reversed, and an action is asked about.
"""

from bot.game.actions import Decree, Propose, Query, Rank, WrittenOrder
from bot.game.actions.ballots import AnyVote
from bot.language.finder import Form
from bot.language.intent.framing import FURTHEST, ExampleScope, example_scope
from bot.language.intent.utterance import Utterance
from bot.language.text.passage import Passage
from bot.language.text.tokens import FIRST_PERSON, Gap
from bot.language.text.vocabulary import cues

_PROSE = 12


def is_on_show(utterance: Utterance) -> bool:
    passage, tokens = utterance.passage, utterance.passage.tokens
    context, framing, actions = utterance.context, utterance.framing, utterance.actions
    statement = utterance.statement
    if statement.form is Form.PROMISED or all(isinstance(action, Query) for action in actions):
        return False
    loose = statement.form in (Form.BURIED_ORDERS, Form.ANNOUNCED)
    first = statement.clause if loose else statement.first
    start, line = passage.sentence_start(first, FURTHEST), _line_start(passage, first)
    # An "I" on an earlier line is not the subject of an order.
    since = max(start, line) if isinstance(actions[0], WrittenOrder) else start
    spoken = any(token.word in FIRST_PERSON for token in tokens[since : first + 4])
    listed = all(isinstance(action, AnyVote | Rank | WrittenOrder) for action in actions)
    set_off, announced = _is_set_off(passage, line), tokens[line - 1].word == ":"
    scope = framing.example if first < framing.example_stop else ExampleScope.NONE
    if start < line and (not spoken or (line == first and (listed or set_off or announced))):
        scope = max(scope, example_scope(passage, start, line))
    if scope is ExampleScope.UNFINISHED or _is_labelled(passage, line, first):
        return True
    if scope is ExampleScope.FOREIGN:
        return set_off or context.showing or not spoken
    if context.showing:
        bare = Decree | Propose if context.dialect.by_submission else Decree
        return set_off or (not spoken and (listed or isinstance(actions[0], bare)))
    if spoken or not listed or context.submitting or context.quote.pasted:
        return False
    answers = tokens[first - 1].word == "?" and tokens[first].gap < Gap.LINE
    # A wrap may have put the end of a long sentence on a line of its own.
    trails = line == first > start + _PROSE and tokens[first - 1].text.islower()
    return scope is ExampleScope.STRANGE or answers or trails


def _line_start(passage: Passage, at: int) -> int:
    start = at
    while not passage.starts_line(start) and at - start < FURTHEST:
        start -= 1
    return start


def _is_set_off(passage: Passage, line: int) -> bool:
    tokens, text = passage.tokens, passage.source.text
    indented = text[max(0, tokens[line].start - 2) : tokens[line].start] in ("  ", "\n\t")
    after = tokens[line + 1].word if line + 1 < len(tokens) else ""
    return indented or (len(tokens[line].word) == 1 and after in (".", ")"))


def _is_labelled(passage: Passage, line: int, first: int) -> bool:
    """ "To vote: I vote FOR 5" is a lesson, and "CHORUS: I resign!" a part in a play."""
    tokens = passage.tokens
    if tokens[line].word in cues("ALTERNATIVE"):
        label = [token.word for token in tokens[line + 1 : line + 3]]
        if len(label) == 2 and len(label[0]) == 1 and label[1] == ":":
            return True
    head = tokens[line : min(first, line + 8)]
    words = [token.word for token in head]
    if ":" not in words or not head[0].opens or words[0] in cues("HEADING"):
        return False
    if words[0] in cues("VOTE_WORD") or not words[0].isalpha():
        return False
    lesson = words[0] == "to" and words[1] in cues("VERB") and words[2:3] == [":"]
    speaks = tokens[first].word == "i" and len(words[0]) > 2 and head[0].text.isupper()
    return lesson or speaks
