"""A Letter's text to typed actions."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.game.actions import Forfeit, Join, Kind, Query
from bot.game.notes import note
from bot.language.background import Background
from bot.language.context import Context
from bot.language.intent.overlooked import overlooked
from bot.language.intent.walker import Walker
from bot.language.parser.phrases import Phrase
from bot.language.parser.quotes import passage_of
from bot.language.parser.subjects import CASE, read_subject
from bot.language.proposals.proposals import reference
from bot.language.reading import Reading, Unclear, Understood
from bot.language.text.passage import Passage
from bot.language.text.source import Source
from bot.mail.letter import Letter

_DONE_ONCE = {"reading.join": Join, "reading.forfeit": Forfeit}


def read_letter(
    letter: Letter,
    kind: Kind,
    knows: Callable[[str], bool] | None = None,
    phrases: Sequence[Phrase] = (),
    *,
    background: Background | None = None,
) -> Reading:
    """`knows` says whether a name is a place on the board. Raises Refusal past a limit."""
    if background:
        knows, phrases = background.knows_place, background.phrases
    if letter.nature != "personal":
        return Reading()
    passage = Passage(Source(letter.lines))
    own_subject = not letter.inherited_subject
    heading = passage_of(letter.subject[:300].replace("{", "("))
    subject = read_subject(letter, heading)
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
        showing=own_subject and subject.shows,
        submitting=own_subject and subject.submits,
        fresh=own_subject and bool(letter.subject or letter.raw_subject),
        reporting=own_subject and subject.report,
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
    understood = _said_once(_joining_once(_without_idle_queries(understood, passage)))
    if own_subject and not understood and not unclear and subject.withdrawing:
        unclear.append(Unclear(0, context.subject, note("reading.withdraw")))
    unclear = _without_needless_hints(unclear, understood)
    unclear += overlooked(letter.lines, passage, understood, kind, knows)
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


def _joining_once(understood: list[Understood]) -> list[Understood]:
    """ "I'd like to join. Register me as Moth." is one request."""
    if not any(isinstance(item.action, Join) and item.action.name for item in understood):
        return understood
    return [item for item in understood if item.action != Join()]


def _said_once(understood: list[Understood]) -> list[Understood]:
    """ "Remove me as a player; I forfeit." is one action."""
    return [
        item
        for index, item in enumerate(understood)
        if not (index and item.action == understood[index - 1].action == Forfeit())
    ]


def _without_needless_hints(unclear: list[Unclear], understood: list[Understood]) -> list[Unclear]:
    """ "Count me in!" needs no answer beside "I join."."""
    done = {type(item.action) for item in understood}
    needless = {code for code, action in _DONE_ONCE.items() if action in done}
    return [item for item in unclear if item.why.code not in needless]
