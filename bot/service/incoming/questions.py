"""Questions that show a best reading, and the reply that files it.

What is filed is the wording that was shown, so the questioned letter is not read again.
"""

from collections.abc import Callable, Collection
from dataclasses import replace

from bot.game.correspondence import Question, QuestionedLetter
from bot.game.notes import Note, Refusal, note
from bot.game.referee.correspondence_events import QuestionsOpen
from bot.game.state import Game
from bot.language.reading import Unclear
from bot.mail.letter import Letter
from bot.reports.receipts import ReceiptLine
from bot.service import credentials
from bot.service.credentials import Party, without_secrets
from bot.service.incoming.authorisation import as_meant, reasons_to_hold
from bot.service.session import GameSession
from bot.service.verified_letter import Proof, VerifiedLetter

# Open at one time. The oldest lapse first, and strangers share one allowance.
LETTERS_PER_PLAYER, LETTERS_FROM_STRANGERS = 20, 50
# An answer proves its sender as `confirm` does, and settles nothing else.
_SETTLED_BY_AN_ANSWER = {"proof", "grave"}
_SAY_YES = note("receipts.say_yes")


def ask(session: GameSession, verified: VerifiedLetter) -> list[ReceiptLine]:
    """The receipt's lines for what was unclear. Those that "yes" would settle are kept open."""
    state = session.state
    lines, questions = [], []
    for unclear in verified.reading.unclear:
        text = without_secrets(unclear.text)
        notes = [unclear.why]
        if unclear.suggestion:
            wording = without_secrets(unclear.suggestion)
            obstacle = _obstacle(state, verified, unclear)
            notes += [note("receipts.best_reading", wording=wording), obstacle or _SAY_YES]
            if obstacle is None:
                questions.append(Question(unclear.line, text, unclear.why, wording))
        lines.append(
            ReceiptLine(unclear.line, text, "unclear", tuple(notes), offset=unclear.offset)
        )
    if questions:
        _keep_open(session, verified, tuple(questions))
    return lines


def _obstacle(state: Game, verified: VerifiedLetter, unclear: Unclear) -> Note | None:
    """Why "yes" would not be enough."""
    for action in unclear.best:
        try:
            reasons = reasons_to_hold(state, verified, as_meant(verified, action))
        except Refusal as refusal:
            return refusal.note
        if set(reasons) - _SETTLED_BY_AN_ANSWER:
            return note("receipts.send_afresh")
    return None


def _keep_open(
    session: GameSession, verified: VerifiedLetter, questions: tuple[Question, ...]
) -> None:
    state, party = session.state, verified.party
    earlier = state.questioned.values()
    if party.known:
        rivals = [each for each in earlier if each.address == party.address][::-1]
        surplus = rivals[LETTERS_PER_PLAYER - 1 :]
    else:
        known = {each.address for each in credentials.parties(session.game.config, state)}
        rivals = [each for each in earlier if each.address not in known][::-1]
        surplus = rivals[LETTERS_FROM_STRANGERS - 1 :]
    old = [each for each in earlier if _has_lapsed(state, each)]
    letter = QuestionedLetter(
        verified.reference,
        party.address,
        verified.at,
        verified.sequence,
        state.period,
        verified.forum == "list",
        questions,
    )
    session.record([QuestionsOpen(letter, tuple(each.reference for each in old + surplus))])


def _has_lapsed(state: Game, questioned: QuestionedLetter) -> bool:
    return questioned.period < state.period - 1


def answered(
    state: Game, letter: Letter, party: Party, proof: Callable[[], Proof]
) -> QuestionedLetter | None:
    """The letter whose receipt this private one answers, proved as a `confirm` is."""
    mine = [
        each
        for each in state.questioned.values()
        if each.address == party.address and not _has_lapsed(state, each)
    ]
    labels = credentials.answered_id(letter.references).lower().split(".")
    for each in mine:
        if credentials.has_code(state, party, each.reference, labels):
            return each
    if letter.references:
        meant = [each for each in mine if each.reference.lower() in labels]
    else:
        # With no thread, only a bare answer is sure to be about the question.
        rows = (without_secrets(line.text) for line in letter.lines if line.role == "own")
        is_bare = sum(any(map(str.isalpha, row)) for row in rows) == 1
        meant = [each for each in mine if is_bare and each.period == state.period]
    return meant[0] if len(meant) == 1 and proof() >= Proof.STRONG else None


def as_first_sent(verified: VerifiedLetter) -> VerifiedLetter:
    """The answer, as if it had been in the letter that was asked about."""
    first = verified.answering
    assert first is not None
    return replace(
        verified,
        proof=Proof.VOUCHED,
        forum="list" if first.on_list else "private",
        at=first.arrived_at,
        sequence=first.sequence,
        released="sender",
        period=first.period,
    )


def settle(session: GameSession, first: QuestionedLetter, indexes: Collection[int]) -> None:
    """A question is answered once: a second "yes" must not repeat a transfer."""
    rest = tuple(each for index, each in enumerate(first.questions) if index not in indexes)
    session.record([QuestionsOpen(replace(first, questions=rest))])
