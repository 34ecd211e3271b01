"""The referee's digest of noted deeds, and of private words that did not go at once."""

from datetime import datetime, timedelta

from bot.game.correspondence import Excerpt
from bot.game.referee.correspondence_events import AddedToDigest, DigestSent, LeftOutOfDigest
from bot.game.state import Event, Game
from bot.service.outgoing.mailer import Mailer

# From the arrival of its first entry. Half a day, so that a late run still sends it within one.
WAIT = timedelta(hours=12)
LETTERS_PER_PLAYER = 30
# Addresses cost nothing, so strangers share one allowance.
LETTERS_FROM_STRANGERS = 5


def digest_due(state: Game) -> datetime | None:
    excerpts = state.digest.excerpts
    return excerpts[0].arrived_at + WAIT if excerpts else None


def has_room_for_stranger(state: Game) -> bool:
    return sum(each.stranger for each in state.digest.excerpts) < LETTERS_FROM_STRANGERS


def entry_for(state: Game, excerpt: Excerpt) -> Event | None:
    """The event that adds it, or that counts it as left out. A stranger's is not even counted."""
    if excerpt.stranger:
        return AddedToDigest(excerpt) if has_room_for_stranger(state) else None
    if count_like(excerpt, state.digest.excerpts) < LETTERS_PER_PLAYER:
        return AddedToDigest(excerpt)
    return LeftOutOfDigest(excerpt.sender)


def count_like(excerpt: Excerpt, others: tuple[Excerpt, ...]) -> int:
    """Unproved letters are counted apart, so that forgeries cannot use up a player's allowance."""
    source = (excerpt.sender, excerpt.proved, excerpt.on_list)
    return sum((each.sender, each.proved, each.on_list) == source for each in others)


def send_digest(mailer: Mailer) -> Event:
    """Returns the event that empties it."""
    state = mailer.game.state
    mailer.tell_referee(
        "digest",
        excerpts=state.digest.excerpts,
        left_out=state.digest.left_out,
        voided=state.voided,
    )
    return DigestSent()
