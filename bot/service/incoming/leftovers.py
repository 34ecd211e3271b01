"""What a letter says beyond its actions, and how that reaches the referee.

On the list, a deed that the bot has no action for is noted for the digest. In a player's private
mail, all that is not acted on is passed on. The referee is told which lines were no command.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from datetime import timedelta
from itertools import groupby

from bot.game.actions import Command
from bot.game.correspondence import Excerpt
from bot.game.execution.options import close_to
from bot.game.notes import Note, note
from bot.game.referee.correspondence_events import AddedToDigest, PassedOn, PlayerWrote
from bot.game.state import Game
from bot.language.reading import Reading, Sentence
from bot.reports.receipts import ReceiptLine
from bot.service.credentials import Party, without_secrets
from bot.service.outgoing import digest
from bot.service.session import GameSession
from bot.service.verified_letter import Forum, Proof, VerifiedLetter

# Of one player's letters in a day, by whether they are proved. Later ones wait for the digest.
PASSED_AT_ONCE = {True: 20, False: 3}
# Characters of one letter that the digest and the sheet keep.
KEPT, KEPT_OF_A_STRANGER = 10_000, 500
# A receipt shortens a longer passage: its sender has the whole.
ECHOED = 600


def calls_for_answer(state: Game, reading: Reading, forum: Forum, party: Party | None) -> bool:
    """Whether a letter with no action and no question is still more than conversation."""
    known = party is not None and party.known
    if forum == "list":
        return bool(reading.noted) and (known or digest.has_room_for_stranger(state))
    return forum == "private" and known and has_leftovers(reading)


def has_leftovers(reading: Reading) -> bool:
    return any(map(_is_left_over, reading.sentences))


def record_presence(session: GameSession, party: Party) -> None:
    """Where play is secret, only the letter can show that its sender was not absent."""
    state = session.state
    if state.secret_play and party.name and state.last_wrote.get(party.name) != state.period:
        session.record([PlayerWrote(party.name)])


def leftover_lines(verified: VerifiedLetter) -> list[ReceiptLine]:
    """The receipt's lines for what was neither acted on nor asked about."""
    reading, party, private = verified.reading, verified.party, verified.forum == "private"
    commands = any(isinstance(each.action, Command) for each in reading.understood)
    if party.referee and (private or commands):
        why = (note("receipts.no_command"),)
        return [replace(line, notes=why) for line in _passages(reading.sentences)]
    if private and party.known:
        return [replace(line, mark="passed_on") for line in _passages(reading.sentences)]
    if verified.forum == "list":
        deeds = (_line(each.line, each.text, each.offset) for each in reading.noted)
        return [replace(line, mark="noted") for line in deeds]
    return []


def _is_left_over(sentence: Sentence) -> bool:
    return sentence.outcome in ("noted", "chat") and not sentence.idle


def _passages(sentences: Sequence[Sentence]) -> Iterator[ReceiptLine]:
    """Sentences that follow one another are shown together, on their own lines."""
    for left_over, run in groupby(sentences, _is_left_over):
        if left_over:
            passage = list(run)
            rows = groupby(passage, lambda sentence: sentence.line)
            text = "\n".join(" ".join(each.text for each in row) for _, row in rows)
            yield _line(passage[0].line, text, passage[0].offset)


def _line(number: int, text: str, offset: int) -> ReceiptLine:
    text = without_secrets(text)
    return ReceiptLine(number, text, "unclear", offset=offset, in_full=len(text) <= ECHOED)


def word_for_word(reading: Reading, lines: Sequence[ReceiptLine]) -> list[ReceiptLine]:
    """For the referee. A receipt shows an unclear statement without its blocks."""
    asked = {(s.line, s.offset): s.text for s in reading.sentences if s.outcome == "asked"}
    copied = []
    for line in lines:
        sentence = asked.get((line.number, line.offset), "") if line.verdict == "unclear" else ""
        text = without_secrets(max(line.text, sentence, key=len))
        copied.append(replace(line, text=text, in_full=True))
    return copied


def note_deeds(session: GameSession, verified: VerifiedLetter, deeds: Sequence[str]) -> Note:
    """Returns what to tell the sender."""
    if _add_to_digest(session, _excerpt(session.state, verified, deeds)):
        return note("receipts.noted", referee=session.state.referee_title)
    return note("receipts.digest_full", referee=session.state.referee_title)


def wordings_close_to(state: Game, deed: str) -> list[Note]:
    """For a noted deed that may have been meant as one of the rules' own actions."""
    return [
        note("guidance.close_to", rule=each.rule, provision=asdict(each.provision), text=each.text)
        for each in close_to(state, deed)
    ]


def pass_on(
    session: GameSession,
    verified: VerifiedLetter,
    lines: Sequence[ReceiptLine],
    *,
    copied: bool,
    at_once: bool,
) -> Note:
    """`copied` says that the referee gets these lines in the copy of a submission.

    Returns what to tell the sender.
    """
    state, referee = session.state, session.state.referee_title
    texts = list(dict.fromkeys(filter(None, map(_with_draft, lines))))
    excerpt = _excerpt(state, verified, texts)
    since = verified.at - timedelta(days=1)
    recent = tuple(each for each in state.passed_on if each.arrived_at > since)
    at_once = at_once and digest.count_like(excerpt, recent) < PASSED_AT_ONCE[excerpt.proved]
    if not (copied or at_once or _add_to_digest(session, excerpt)):
        return note("receipts.digest_full", referee=referee)
    session.record([PassedOn(excerpt)])
    if at_once and not copied:
        session.mailer.tell_referee(
            "passed_on",
            purpose="receipt",
            excerpt=replace(excerpt, lines=tuple(texts), shortened=False),
            subject=without_secrets(verified.letter.subject),
            address=verified.party.address,
            unread=verified.letter.unread,
        )
    return note("receipts.passed_on", referee=referee, at_once=copied or at_once)


def _with_draft(line: ReceiptLine) -> str:
    return f"{line.text}\n{without_secrets(line.draft.text)}" if line.draft else line.text


def _add_to_digest(session: GameSession, excerpt: Excerpt) -> bool:
    event = digest.entry_for(session.state, excerpt)
    if event:
        session.record([event])
    return isinstance(event, AddedToDigest)


def _excerpt(state: Game, verified: VerifiedLetter, texts: Sequence[str]) -> Excerpt:
    party = verified.party
    room = KEPT if party.known else KEPT_OF_A_STRANGER
    kept = []
    for text in texts:
        if room > 0:
            kept.append(text[:room])
        room -= len(text)
    return Excerpt(
        verified.reference,
        f"{party.agent}, for {party.name}" if party.agent else party.name or party.address,
        verified.at,
        state.period,
        tuple(kept),
        on_list=verified.forum == "list",
        proved=verified.proof > Proof.NONE,
        stranger=not party.known,
        shortened=room < 0,
    )
