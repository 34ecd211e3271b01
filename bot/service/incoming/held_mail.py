"""Finding the earlier letter that `confirm`, `disown` or the referee means, and reopening it."""

import re
from dataclasses import replace
from typing import Literal

from bot.game.notes import Refusal
from bot.game.records import Hold, HoldReason
from bot.game.shared.players.people import find_player
from bot.game.state import Game
from bot.language.reading import Reading
from bot.mail.letter import Letter
from bot.mail.reader import read_headers, read_mail
from bot.service import credentials
from bot.service.credentials import REFERENCE
from bot.service.incoming import routing
from bot.service.session import GameSession
from bot.service.verified_letter import Proof, VerifiedLetter

# Of a letter's several reasons, the first here is the one that its hold goes by.
BY_WEIGHT: tuple[HoldReason, ...] = ("which_turn", "proof", "revealing", "stale", "grave")

_ADDRESS = re.compile(r"[a-z0-9!#$%&'*+/=?^_`{|}~.-]{1,64}@[a-z0-9.-]{1,250}")


def is_mailable(address: str) -> bool:
    return bool(_ADDRESS.fullmatch(address))


def confirmed(state: Game, verified: VerifiedLetter, code: str | None) -> Hold:
    """By the single-use code, typed or in the thread; or, with other proof, the only one held."""
    addresses = state.addresses_of(verified.address)
    mine = [
        hold for hold in state.holds.values() if hold.address in addresses and not hold.for_referee
    ]
    answered = credentials.answered_id(verified.letter.references).lower()
    offered = [code.lower()] if code else answered.split(".")
    found = [h for h in mine if credentials.has_code(state, verified.party, h.reference, offered)]
    # An answer to an old notice must not confirm whatever else happens to be held now.
    if not found and verified.proof >= Proof.STRONG:
        meant = REFERENCE.findall(f"{code or ''} {answered}".upper())
        found = [hold for hold in mine if hold.reference in meant] if meant or code else mine
    if len(found) != 1:
        raise Refusal("intake.nothing_to_confirm", several=len(mine) > 1)
    if found[0].period > state.period:
        raise Refusal("intake.confirm_after_report")
    return found[0]


def answered_hold(state: Game, letter: Letter) -> Hold | None:
    """The sender's held letter whose notice this answers, if it still waits for them."""
    for reference in REFERENCE.findall(credentials.answered_id(letter.references)):
        hold = state.holds.get(reference.upper())
        if hold and hold.address == letter.author and not hold.for_referee:
            return hold
    return None


def named(state: Game, reference: str) -> Hold:
    hold = state.holds.get(reference.upper())
    if hold is None:
        raise Refusal("intake.not_held", reference=reference)
    return hold


def _stored(session: GameSession, reference: str) -> tuple[Letter, bool]:
    item = session.work.inbox.stored(reference)
    if item is None:
        raise Refusal("intake.unknown_message", reference=reference)
    return read_mail(item.raw, len(item.raw)), item.by_hand


def reopen(
    session: GameSession, hold: Hold, by: Literal["sender", "referee"], author: str | None = None
) -> VerifiedLetter:
    """The held letter, with only its held actions, counted from its own arrival."""
    state, address = session.state, hold.address
    if address is None:
        if author is None:
            raise Refusal("intake.whose_message", reference=hold.reference)
        address = author.lower()
        if not is_mailable(address):
            address = state.people[find_player(author, state.people)].addresses[0]
    letter, by_hand = _stored(session, hold.reference)
    forum, _ = routing.forum_of(session.work, letter, by_hand)
    reading = as_held(routing.read(letter, session.game, forum, address), hold)
    party = session.game.party_at(address)
    return VerifiedLetter(
        letter,
        reading,
        hold.reference,
        address,
        party,
        Proof.VOUCHED,
        forum,
        hold.arrived_at,
        hold.sequence,
        by,
        hold.period,
    )


def as_held(reading: Reading, hold: Hold) -> Reading:
    """The reading with only the held actions, for what was shown is what is confirmed.

    The grammar or the game may have changed since, so that the letter gives more actions or fewer.
    """
    statements = reading.understood
    wanted = [_words(text) for text in hold.lines]
    found = [_words(credentials.KEY.sub("...", each.text)) for each in statements]
    indexes = [index for index in hold.items if index < len(found)]
    if [found[index] for index in indexes] != wanted:
        indexes = [index for index, words in enumerate(found) if words in wanted]
    if [found[index] for index in indexes] != wanted:
        raise Refusal("intake.reads_differently")
    return replace(reading, understood=tuple(statements[index] for index in indexes))


def _words(text: str) -> str:
    return " ".join(text.split()).strip(" .,;!")


def disowned(session: GameSession, verified: VerifiedLetter, written: str | None) -> str:
    """The reference of a letter that claimed to be from this sender."""
    found = REFERENCE.findall(written or credentials.answered_id(verified.letter.references))
    if not found:
        raise Refusal("intake.disown_what")
    reference: str = found[0].upper()
    author = _stored(session, reference)[0].author
    if author is None or session.game.party_at(author).holder != verified.party.holder:
        raise Refusal("intake.unknown_message", reference=reference)
    return reference


def reference_named(session: GameSession, written: str) -> str:
    """A reference, from itself or from the Message-ID of a letter that changed this game."""
    if REFERENCE.fullmatch(written):
        return written.upper()
    for reference in reversed(dict.fromkeys(step.letter for step in session.game.past())):
        item = session.work.inbox.stored(reference) if reference else None
        if item and (read_headers(item.raw).message_id or "").strip("<>") == written.strip("<>"):
            return str(reference)
    raise Refusal("intake.unknown_message", reference=written)
