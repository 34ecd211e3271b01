"""The intake policy: what becomes of one letter.

It is a list of small checks, in order. The first that gives a verdict ends the matter; a letter
that passes them all has its actions heard.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Literal

from bot.game.actions import Confirm
from bot.game.notes import Note, Refusal, note
from bot.game.records import Hold
from bot.game.referee.mail_events import AddressMarked, HoldsEnded, KeyRenewed, MailHeld
from bot.language.reading import Reading
from bot.mail.letter import Letter
from bot.mail.reader import read_headers, read_mail
from bot.service import credentials
from bot.service.incoming import routing
from bot.service.incoming.action_runner import Hearing
from bot.service.incoming.authentication import Proof, keys_in, weigh
from bot.service.incoming.authorisation import Case
from bot.service.incoming.held_mail import answered_hold, is_mailable
from bot.service.incoming.routing import Forum
from bot.service.outgoing.alerts import tell_referee, turn_away
from bot.service.session import Sitting
from bot.service.unit_of_work import Arrival, Handled, Office, OpenGame


@dataclass
class Intake:
    """`games` are those that it may be for. The checks narrow them, and fill in `reading`."""

    office: Office
    item: Arrival
    now: datetime
    letter: Letter
    fault: Note | None
    forum: Forum
    games: list[str]
    reading: Reading = field(default_factory=Reading)

    @property
    def game(self) -> OpenGame:
        return self.office.game(self.games[0])

    @property
    def key(self) -> str:
        """Two copies of a message share it, unless one is public and one is not."""
        return f"{self.letter.fingerprint}:{self.forum}"

    @property
    def reference(self) -> str:
        return credentials.reference_of(self.key)


def handle_letter(office: Office, item: Arrival, now: datetime) -> Handled:
    letter, fault = _open(item, office.config.limits.message_bytes)
    intake = Intake(
        office, item, now, letter, fault, *routing.forum_of(office, letter, item.by_hand)
    )
    for check in POLICY:
        if verdict := check(intake):
            return verdict
    return _hear(intake)


def _open(item: Arrival, largest: int) -> tuple[Letter, Note | None]:
    if item.oversized:
        return read_headers(item.raw), note("intake.oversized", limit_kb=largest // 1000)
    try:
        return read_mail(item.raw, largest), None
    except Refusal as refusal:
        return read_headers(item.raw), refusal.note


def _own_mail(intake: Intake) -> Handled | None:
    letter = intake.letter
    if letter.nature == "spoonbot" or letter.author == intake.office.config.address:
        return Handled("discarded", "the bot's own mail")
    return None


def _leaked_secrets(intake: Intake) -> Handled | None:
    """A key or token that a list has seen is revoked, whoever posted it."""
    office, letter = intake.office, intake.letter
    if intake.forum == "private":
        return None
    texts = (*letter.references, *letter.recipients, "\n".join(line.text for line in letter.lines))
    marks = [mark for mark in credentials.marks_in(texts) if mark.token != "public"]
    keys = keys_in(letter, own=False)
    index = routing.directory(office)
    for name in (
        index.names if keys else {index.by_tag[m.tag] for m in marks if m.tag in index.by_tag}
    ):
        game = office.game(name)
        for party in credentials.parties(game.config, game.state):
            state = game.state
            if credentials.has_key(state, party, keys) or any(
                credentials.is_live(state, party, m) for m in marks
            ):
                Sitting(office, game, intake.now).record([KeyRenewed(party.holder)])
    return None


def _bounce(intake: Intake) -> Handled | None:
    """The referee hears the address and no more: a bounce may quote a secret."""
    office, letter = intake.office, intake.letter
    if letter.nature != "bounce":
        return None
    for address in letter.bounced:
        for game in map(
            office.game, routing.games_of(office, address) + routing.games_on(office, (address,))
        ):
            if address not in game.state.failing:
                game.record(AddressMarked(address, True), intake.item.arrived_at)
                person = game.state.person_at(address)
                if address != game.config.referee:
                    failing = note(
                        "intake.address_failing",
                        address=address,
                        name=person.name if person else None,
                    )
                    tell_referee(office, failing, intake.now, game.name)
    return Handled("discarded", "a bounce")


def _automatic_mail(intake: Intake) -> Handled | None:
    nature = intake.letter.nature
    if nature == "digest" and intake.forum == "list":
        key = f"digest:{intake.games[0]}:{intake.now:%F}"
        if not intake.office.already_handled(key):
            tell_referee(intake.office, note("intake.digest"), intake.now, intake.games[0])
            return Handled("rejected", "a digest", key)
    return None if nature == "personal" else Handled("discarded", f"not from a person: {nature}")


def _direct_copy(intake: Intake) -> Handled | None:
    if intake.forum == "private" and routing.games_on(intake.office, intake.letter.addressed):
        return Handled("discarded", "a direct copy of a post: the list's copy counts")
    return None


def _duplicate(intake: Intake) -> Handled | None:
    """The operator may vouch for a letter that is held, by delivering it again."""
    office = intake.office
    if not office.already_handled(intake.key):
        return None
    games = routing.games_of(office, intake.letter.author) or intake.games
    if intake.item.trusted and any(
        intake.reference in office.game(name).state.holds for name in games
    ):
        return None
    return Handled("discarded", "a second copy")


def _unreadable(intake: Intake) -> Handled | None:
    return _reject(intake, intake.fault) if intake.fault else None


def _which_game(intake: Intake) -> Handled | None:
    games = routing.narrow(intake.office, intake.letter, intake.games)
    if len(games) > 1:
        return _reject(intake, note("intake.which_game", games=games[:20]))
    intake.games = games
    return None if games else Handled("discarded", "conversation")


def _conversation(intake: Intake) -> Handled | None:
    try:
        intake.reading = routing.read(intake.letter, intake.game.state)
    except Refusal as refusal:
        return _reject(intake, refusal.note)
    if intake.reading.understood or intake.reading.unclear:
        return None
    if intake.forum == "private" and (hold := answered_hold(intake.game.state, intake.letter)):
        return _reject(intake, note("intake.still_held", reference=hold.reference))
    if intake.forum == "private" and intake.letter.unread:
        return _reject(intake, note("intake.only_attachments", names=list(intake.letter.unread)))
    return Handled("discarded", "conversation")


def _unknown_author(intake: Intake) -> Handled | None:
    author, reading = intake.letter.author, intake.reading
    if author and is_mailable(author) and not routing.games_on(intake.office, (author,)):
        return None
    if intake.forum != "list" or not reading.understood:
        return Handled("discarded", "no author to answer")
    game, lines = intake.game, tuple(each.text for each in reading.understood)
    items = tuple(range(len(lines)))
    at, period = intake.item.arrived_at, game.state.period
    hold = Hold(intake.reference, None, "author", at, period, items, lines, game.length)
    sitting = Sitting(intake.office, game, intake.now)
    sitting.record([MailHeld(hold)])
    sitting.courier.tell_referee("held", hold=hold, author=None)
    return Handled(
        "held", "the author cannot be told", intake.key, intake.reference, game=game.name
    )


POLICY: tuple[Callable[[Intake], Handled | None], ...] = (
    _own_mail,
    _leaked_secrets,
    _bounce,
    _automatic_mail,
    _direct_copy,
    _duplicate,
    _unreadable,
    _which_game,
    _conversation,
    _unknown_author,
)


def _reject(intake: Intake, why: Note) -> Handled:
    """Tell the sender, at their registered address; or, if there is none to tell, the referee."""
    office, letter = intake.office, intake.letter
    if (
        letter.author
        and is_mailable(letter.author)
        and not routing.games_on(office, (letter.author,))
    ):
        mine = [office.game(name) for name in routing.games_of(office, letter.author)[:1]]
        to = (
            credentials.party_at(mine[0].config, mine[0].state, letter.author).address
            if mine
            else letter.author
        )
        turn_away(office, letter, to, why, intake.now, known=bool(mine))
    else:
        unanswerable = note("intake.unanswerable", code=why.code, facts=why.facts)
        tell_referee(
            office, unanswerable, intake.now, intake.games[0] if len(intake.games) == 1 else None
        )
    return Handled("rejected", why.code, intake.key, intake.reference, letter.author)


def _hear(intake: Intake) -> Handled:
    office, item, letter, game = intake.office, intake.item, intake.letter, intake.game
    assert letter.author is not None
    state = game.state
    party = credentials.party_at(game.config, state, letter.author)
    proof = weigh(
        office.config, game.config, state, item, letter, party, public=intake.forum != "private"
    )
    # Counted apart, so that a flood of forgeries cannot use up the real sender's allowance.
    confirms = any(isinstance(each.action, Confirm) for each in intake.reading.understood)
    sender = f"{letter.author} {'confirm' if confirms else proof.name.lower()}"
    allowed = office.config.limits.messages_per_sender_per_hour
    if office.letters_from(sender, item.arrived_at - timedelta(hours=1)) >= allowed:
        return replace(
            _reject(intake, note("intake.too_many_messages", limit=allowed)), sender=sender
        )
    sitting = Sitting(office, game, intake.now)
    if proof >= Proof.TOKEN and letter.author in state.failing:
        sitting.record([AddressMarked(letter.author, False)])
    case = Case(
        letter,
        intake.reading,
        intake.reference,
        letter.author,
        party,
        proof,
        intake.forum,
        item.arrived_at,
        game.length,
    )
    hearing = Hearing(sitting, case)
    if hold := state.holds.get(intake.reference):
        sitting.record([HoldsEnded((hold.reference,))])
        hearing.run(hold.items)
    else:
        hearing.run()
    sitting.close()
    outcome: Literal["held", "accepted"] = "held" if hearing.held else "accepted"
    return Handled(outcome, "heard", intake.key, intake.reference, sender, game.name)
