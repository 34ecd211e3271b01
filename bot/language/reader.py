"""A Letter's text to typed actions."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.game.actions import Action, Kind, Propose, Query, Vote, WrittenOrder
from bot.game.notes import Refusal, note
from bot.language.ballots import is_fenced, passage_of
from bot.language.context import Context
from bot.language.order_lines import Knows
from bot.language.phrases import Phrase
from bot.language.proposals import reference
from bot.language.reading import Reading, Unclear, Understood
from bot.language.source import Source
from bot.language.subjects import CASE, read_subject
from bot.language.tokens import Passage
from bot.language.walker import Walker
from bot.mail.letter import Letter, Line

SUBMISSION_MARK = "--- submission ---"


def read_letter(
    letter: Letter,
    kind: Kind,
    knows: Callable[[str], bool] | None = None,
    phrases: Sequence[Phrase] = (),
) -> Reading:
    """`knows` says whether a name is a place on the board. Raises Refusal past a limit."""
    if letter.nature != "personal":
        return Reading()
    passage = Passage(Source(letter.lines))
    subject = read_subject(letter)
    own_subject = not letter.inherited_subject
    heading = passage_of(letter.subject[:300].replace("{", "("))
    case = CASE.search(letter.subject)
    context = Context(
        kind,
        author=letter.author_name,
        subject=heading.summary(0, len(heading.tokens)),
        subject_title=subject.name if own_subject and subject.verb == "proposing" else None,
        thread_title=reference(subject.name) if subject.name else None,
        thread_number=subject.number,
        case=int(case[1]) if case else None,
        voting=subject.voting,
        drafting=subject.draft,
    )
    body = Walker(passage, replace(context), knows, phrases).walk()
    if own_subject and subject.verb and not subject.draft and not body.met_opener:
        body = Walker(passage, replace(context), knows, phrases, subject).walk()
        if not body.met_opener and not body.unclear and (subject.name or not body.understood):
            body.unclear.append(Unclear(0, context.subject, note("reading.no_text")))
    understood, unclear = body.understood, body.unclear
    turn, phase = body.interpreter.turn, body.interpreter.phase
    silent = not any(token.kind not in ("key", "ruler") for token in passage.tokens)
    if own_subject and not subject.verb and (silent or (kind == "dipnomicy" and turn is None)):
        top = Walker(heading, replace(context), knows, phrases).walk()
        turn, phase = top.interpreter.turn, top.interpreter.phase
        if silent:
            understood, unclear = top.understood, top.unclear
    understood = _without_idle_queries(understood, passage)
    unclear += _left_in_quotes(passage, understood, kind, knows)
    return Reading(tuple(understood), tuple(unclear), turn, phase, body.interpreter.game)


def _without_idle_queries(understood: list[Understood], passage: Passage) -> list[Understood]:
    """In a long letter, a line that says only "Rule 3-4" or "Status" is a heading."""
    if sum(token.kind == "word" for token in passage.tokens) <= 30 + 8 * len(understood):
        return understood
    return [
        item
        for item in understood
        if not (isinstance(item.action, Query) and len(item.text.split()) <= 2)
    ]


def _left_in_quotes(
    passage: Passage, understood: list[Understood], kind: Kind, knows: Knows
) -> list[Unclear]:
    """Actions that the sender seems to mean, but has left inside a quote."""
    quotes = passage.source.quotes.values()
    if not quotes:
        return []
    lines = [line for quote in quotes for line in quote if line.role == "quoted"]
    if kind == "dipnomicy":
        return _edited_submission(lines, understood, knows)
    words = {token.word for token in passage.tokens}
    resent = len(passage.tokens) < 40 and (
        words & {"ttttpf", "ttpf", "tttpf", "resend", "resending", "resent", "reposting"}
        or (words & {"list", "forum"} and words & {"right", "wrong", "correct", "proper", "public"})
        or (words & {"business", "s-b"} and words & {"to"})
    )
    if understood or not resent:
        return []
    found = _read_quoted([line for line in lines if line.depth <= 1], kind, knows)
    return [Unclear(item.line, item.text, note("reading.quoted_action")) for item in found[:1]]


def _read_quoted(lines: list[Line], kind: Kind, knows: Knows) -> list[Understood]:
    own = [Line(line.number, line.text) for line in lines[:400] if not is_fenced(line.text)]
    try:
        return Walker(Passage(Source(own)), Context(kind), knows, ()).walk().understood
    except Refusal:
        return []


def _edited_submission(
    lines: list[Line], understood: list[Understood], knows: Knows
) -> list[Unclear]:
    marks = [i for i, line in enumerate(lines) if line.text.strip().lower() == SUBMISSION_MARK]
    if not marks or lines[marks[0]].depth != 1:
        return []
    form: list[Line] = []
    for line in lines[marks[0] + 1 :]:
        if line.depth != 1 or line.text.lstrip().startswith("---"):
            break
        form.append(line)
    sent = {type(item.action) for item in understood if _is_an_edit(item.action)}
    edits = [item for item in _read_quoted(form, "dipnomicy", knows) if _is_an_edit(item.action)]
    lost = [item for item in edits if type(item.action) not in sent]
    return [Unclear(item.line, item.text, note("reading.edited_quote")) for item in lost[:1]]


def _is_an_edit(action: Action) -> bool:
    if isinstance(action, WrittenOrder):
        return action.order in ("move", "convoy", "support", "build")
    return isinstance(action, Propose) or (isinstance(action, Vote) and action.vote != "abstain")
