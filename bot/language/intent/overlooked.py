"""Finds actions that the sender seems to mean, but has put where they do not count.

Each is only asked about. An ordinary reply, which quotes an action and talks about it, is not.
"""

import re
from collections.abc import Sequence

from bot.game.actions import Action, Command, Propose, Query, Stand, Vote, WrittenOrder
from bot.game.notes import Note, Refusal, note
from bot.language.actions.voting.vote_tables import is_boxed_vote
from bot.language.context import Context
from bot.language.form import FIRST
from bot.language.intent.walker import Walker
from bot.language.parser.quotes import ballot_line
from bot.language.reading import Unclear, Understood
from bot.language.text.passage import Passage
from bot.language.text.source import Source
from bot.language.text.vocabulary import cues
from bot.mail.letter import Line
from bot.mail.quoting.wraps import is_fenced

_MOST_LINES = 400
# Most replies quote the form untouched, which is quicker to see than to read.
_AS_PROMPTED = re.compile(r"(?:Turn \d+|[AFN] [\w/]+ H|P\d+: ABSTAIN|Proposal: \{ \})?")


def overlooked(
    lines: Sequence[Line], passage: Passage, understood: list[Understood], blank: Context
) -> list[Unclear]:
    """`blank` is the context of a letter with no headers."""
    if all(line.role == "own" for line in lines):
        return []
    done = [item.action for item in understood]

    def ask(found: list[Understood], why: Note) -> list[Unclear]:
        moves = [item for item in found if not isinstance(item.action, Query)]
        new = [item for item in moves if item.action not in done]
        return [Unclear(item.line, item.text, why) for item in new[:1]]

    quoted = [line for line in lines if line.role == "quoted"]
    signed = [item for item in _read(_signature(lines), blank) if not _is_slogan(item)]
    in_quote = _read(_past_the_quoted_mail(lines), blank)
    if not in_quote and not done and _points_at_quote(lines, passage):
        in_quote = _read(_from_a_person(quoted), blank)
    edits = _edits(_read(_form(quoted), blank), done) if blank.dialect.by_submission else []
    boxed = [] if done else [line for line in _from_a_person(quoted) if is_boxed_vote(line.text)]
    if boxed:
        return [Unclear(boxed[0].number, " ".join(boxed[0].text.split()), note("reading.boxed"))]
    return ask(signed, note("reading.in_signature")) + (
        ask(edits, note("reading.edited_quote")) or ask(in_quote, note("reading.quoted_action"))
    )


def _read(lines: list[Line], blank: Context) -> list[Understood]:
    """As if the sender had written them."""
    own = [Line(line.number, line.text) for line in lines[:_MOST_LINES] if not is_fenced(line.text)]
    if not any(line.text for line in own):
        return []
    try:
        return Walker(Passage(Source(own)), blank).walk().understood
    except Refusal:
        return []


def _signature(lines: Sequence[Line]) -> list[Line]:
    """What stands under the sender's "-- "."""
    found: list[Line] = []
    for line in lines:
        if line.role == "tail" and not line.depth and (found or line.text.strip() == "--"):
            found.append(line)
        elif found and line.text:
            break
    return found


def _is_slogan(item: Understood) -> bool:
    """ "Vote FOR 61!" and "I stand for Truth" may well be part of a signature."""
    return isinstance(item.action, Command | Stand) or item.text.lower().startswith("vote ")


def _past_the_quoted_mail(lines: Sequence[Line]) -> list[Line]:
    """A quote with no ">" runs to the foot of the letter, over whatever was typed below it."""
    found: list[Line] = []
    ended = False
    for line in lines:
        if line.role == "attribution" or "[spoonbot]" in line.text:
            found, ended = [], False
        elif "[end of spoonbot" in line.text or (line.role == "tail" and line.text):
            if not found or line.role != "tail":
                found, ended = [], True
        elif ended and line.role == "quoted" and line.depth == 1:
            found += [line] if found or line.text else []
        elif line.text and not found:
            ended = False
    return found


def _points_at_quote(lines: Sequence[Line], passage: Passage) -> bool:
    """Whether the sender says little but "wrong list" or "see below", or only forwards a mail."""
    words = {token.word for token in passage.tokens if token.kind != "quote"}
    if len(passage.tokens) >= 40 or words & {"you", "your"}:
        return False
    to_the_list = words & {"list", "forum"} and words & cues("REDIRECTING")
    to_business = words & {"business", "s-b", "bus"} and "to" in words
    if not words:
        # Under a quote that has no marks, what the sender typed looks like more of it.
        return any(line.role == "attribution" or _is_answered_in_place(line) for line in lines)
    below = words & {"below", "inline"} and passage.tokens[-1].kind == "quote"
    # "TTttPF" is "this time to the public forum", with any number of t's.
    resent = words & cues("RESENDING") or any(re.fullmatch("t{2,}pf", word) for word in words)
    return bool(resent or to_the_list or to_business or below)


def _is_answered_in_place(line: Line) -> bool:
    """A vote typed at the end of a quoted ballot line."""
    return line.text.endswith((") FOR", ") AGAINST", ") ABSTAIN")) and bool(ballot_line(line.text))


def _from_a_person(quoted: list[Line]) -> list[Line]:
    """The bot's own mail is full of wordings that work."""
    if any("[spoonbot]" in line.text for line in quoted):
        return []
    return [line for line in quoted if line.depth <= 1]


def _form(quoted: list[Line]) -> list[Line]:
    """A prompt's form that could not be compared with the one that was sent."""
    marks = [i for i, line in enumerate(quoted) if line.text.strip().lower() == FIRST]
    if not marks or quoted[marks[0]].depth != 1:
        return []
    form: list[Line] = []
    for line in quoted[marks[0] + 1 :]:
        if line.depth != 1 or line.text.lstrip().startswith("---"):
            break
        form.append(line)
    return [] if all(_AS_PROMPTED.fullmatch(line.text.strip()) for line in form) else form


def _edits(form: list[Understood], done: list[Action]) -> list[Understood]:
    sent = {type(action) for action in done if _is_an_edit(action)}
    return [item for item in form if _is_an_edit(item.action) and type(item.action) not in sent]


def _is_an_edit(action: Action) -> bool:
    if isinstance(action, WrittenOrder):
        return action.order in ("move", "convoy", "support", "build")
    return isinstance(action, Propose) or (isinstance(action, Vote) and action.vote != "abstain")
