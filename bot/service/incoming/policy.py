"""The intake policy: what becomes of one letter.

It is a list of small checks, in order. The first that gives a verdict ends the matter; a letter
that passes them all has its actions run.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

from bot.game.actions import Confirm, Join
from bot.game.correspondence import QuestionedLetter
from bot.game.notes import Note, Refusal, note
from bot.game.records import Hold
from bot.game.referee.mail_events import AddressMarked, HoldsEnded, KeyRenewed, MailHeld
from bot.language.reading import Reading
from bot.mail.letter import Letter
from bot.mail.reader import read_headers, read_mail
from bot.service import credentials
from bot.service.credentials import REFERENCE, Party
from bot.service.incoming import copies, leftovers, questions, responders, routing
from bot.service.incoming.action_runner import ActionRunner
from bot.service.incoming.authentication import keys_in, weigh
from bot.service.incoming.held_mail import answered_hold, as_held, is_mailable
from bot.service.outgoing import list_replies
from bot.service.outgoing.alerts import tell_referee, turn_away
from bot.service.session import GameSession
from bot.service.unit_of_work import Arrival, Handled, OpenGame, UnitOfWork
from bot.service.verified_letter import Forum, Proof, VerifiedLetter

# Receipts in a day for one sender's private letters that hold no action.
REPLIES_TO_WORDS, REPLIES_TO_REPLIES = 20, 4
DAY = timedelta(days=1)


@dataclass
class IncomingMail:
    """`games` are those that it may be for. The checks narrow them, and fill in `reading`.

    `waited` says that it is a direct copy, which has been kept for the list's copy to follow.
    """

    work: UnitOfWork
    item: Arrival
    now: datetime
    letter: Letter
    fault: Note | None
    forum: Forum
    games: list[str]
    waited: bool = False
    reading: Reading = field(default_factory=Reading)
    answering: QuestionedLetter | None = None

    @property
    def game(self) -> OpenGame:
        return self.work.game(self.games[0])

    @property
    def party(self) -> Party | None:
        game, author = self.game, self.letter.author
        return credentials.party_at(game.config, game.state, author) if author else None

    @cached_property
    def doubt(self) -> Note | None:
        return copies.doubt_about(self.letter, self.item, self.forum)

    @cached_property
    def proof(self) -> Proof:
        if self.doubt:
            return Proof.NONE
        game, party, public = self.game, self.party, self.forum != "private"
        assert party is not None
        config = self.work.config
        return weigh(config, game.config, game.state, self.item, self.letter, party, public=public)

    @cached_property
    def key(self) -> str:
        return copies.key_of(self.work, self.letter, self.forum)

    @property
    def reference(self) -> str:
        return credentials.reference_of(self.key)


def handle_letter(work: UnitOfWork, item: Arrival, now: datetime, waited: bool = False) -> Handled:
    letter, fault = _open(item, work.config.limits.message_bytes)
    incoming = IncomingMail(
        work, item, now, letter, fault, *routing.forum_of(work, letter, item.by_hand), waited
    )
    for check in POLICY:
        if verdict := check(incoming):
            return verdict
    return _run_actions(incoming)


def _open(item: Arrival, largest: int) -> tuple[Letter, Note | None]:
    if item.oversized:
        return read_headers(item.raw), note("intake.oversized", limit_kb=largest // 1000)
    try:
        return read_mail(item.raw, largest), None
    except Refusal as refusal:
        return read_headers(item.raw), refusal.note


def _own_mail(incoming: IncomingMail) -> Handled | None:
    letter = incoming.letter
    if letter.nature == "spoonbot" or letter.author == incoming.work.config.address:
        return _where_replies_go(incoming) or Handled("discarded", "the bot's own mail")
    return None


def _where_replies_go(incoming: IncomingMail) -> Handled | None:
    """The bot's own post shows whether a reply to it would publish secret moves."""
    work, letter = incoming.work, incoming.letter
    if incoming.forum != "list" or not letter.lists or letter.author != work.config.address:
        return None
    for game in map(work.game, incoming.games):
        address = game.config.list_address
        reach = address in letter.replies_go_to
        # Where another game shares the list, its posts ask for replies to go there.
        marks = credentials.marks_in((letter.message_id or "", *letter.references))
        is_its_post = any(mark.tag == credentials.tag_of(game.name) for mark in marks)
        if not (is_its_post and game.state.secret_play):
            continue
        if reach != list_replies.replies_reach_list(work, address):
            if reach:
                why = note(
                    "service.replies_reach_list", list_address=address, bot=work.config.address
                )
                tell_referee(work, why, incoming.now, game.name)
            return list_replies.change_noted(address, reach)
    return None


def _leaked_secrets(incoming: IncomingMail) -> Handled | None:
    """A key or token that a list has seen is revoked, whoever posted it."""
    work, letter = incoming.work, incoming.letter
    if incoming.forum == "private":
        return None
    body = "\n".join(line.text for line in letter.lines)
    texts = (*letter.references, *letter.recipients, *letter.linked_tokens, body)
    marks = [mark for mark in credentials.marks_in(texts) if mark.token != "public"]
    keys = keys_in(letter, own=False)
    index = routing.directory(work)
    for name in (
        index.names if keys else {index.by_tag[m.tag] for m in marks if m.tag in index.by_tag}
    ):
        game = work.game(name)
        for party in credentials.parties(game.config, game.state):
            state = game.state
            if credentials.has_key(state, party, keys) or any(
                credentials.is_live(state, party, m) for m in marks
            ):
                GameSession(work, game, incoming.now).record([KeyRenewed(party.holder)])
    return None


def _bounce(incoming: IncomingMail) -> Handled | None:
    """The referee hears the address and no more: a bounce may quote a secret."""
    work, letter = incoming.work, incoming.letter
    if letter.nature != "bounce":
        return None
    for address in letter.bounced:
        for game in map(
            work.game, routing.games_of(work, address) + routing.games_on(work, (address,))
        ):
            if address not in game.state.failing:
                game.record(AddressMarked(address, True), incoming.item.arrived_at)
                person = game.state.person_at(address)
                if address != game.config.referee:
                    failing = note(
                        "intake.address_failing",
                        address=address,
                        name=person.name if person else None,
                    )
                    tell_referee(work, failing, incoming.now, game.name)
    return Handled("discarded", "a bounce")


def _automatic_mail(incoming: IncomingMail) -> Handled | None:
    nature = incoming.letter.nature
    if nature == "digest" and incoming.forum == "list":
        key = f"digest:{incoming.games[0]}:{incoming.now:%F}"
        if not incoming.work.already_handled(key):
            tell_referee(incoming.work, note("intake.digest"), incoming.now, incoming.games[0])
            return Handled("rejected", "a digest", key)
    return None if nature == "personal" else Handled("discarded", f"not from a person: {nature}")


def _duplicate(incoming: IncomingMail) -> Handled | None:
    """A held letter is released by a better copy: one from the list, or the operator's."""
    work = incoming.work
    if not work.already_handled(incoming.key):
        return None
    games = routing.games_of(work, incoming.letter.author) or incoming.games
    if any(incoming.reference in work.game(name).state.holds for name in games) and (
        incoming.item.trusted
        or (not incoming.doubt and copies.was_doubted(work, incoming.reference, incoming.forum))
    ):
        return None
    return Handled("discarded", "a second copy")


def _strangers_junk(incoming: IncomingMail) -> Handled | None:
    """To answer spam would get the bot's own mail junked. A newcomer can still join."""
    work, letter, forum = incoming.work, incoming.letter, incoming.forum
    if not letter.from_junk or forum == "list" or routing.games_of(work, letter.author):
        return None
    one_of_each_kind = {work.config.games[name].kind: name for name in incoming.games}.values()
    readings = (routing.trial_reading(work, letter, forum, name) for name in one_of_each_kind)
    joins = any(isinstance(each.action, Join | Confirm) for r in readings for each in r.understood)
    return None if joins else Handled("discarded", "junk")


def _unreadable(incoming: IncomingMail) -> Handled | None:
    return _reject(incoming, incoming.fault) if incoming.fault else None


def _has_moves(reading: Reading) -> bool:
    return bool(reading.understood or reading.unclear)


def _which_game(incoming: IncomingMail) -> Handled | None:
    games = routing.narrow(incoming.work, incoming.letter, incoming.forum, incoming.games)
    if len(games) > 1:
        return _ask_which_game(incoming, games)
    incoming.games = games
    return None if games else Handled("discarded", "conversation")


def _ask_which_game(incoming: IncomingMail, games: list[str]) -> Handled:
    work, letter, why = incoming.work, incoming.letter, note("intake.which_game", games=games[:20])
    if _has_moves(routing.trial_reading(work, letter, incoming.forum, games[0])):
        return _reject(incoming, why)
    if not routing.games_of(work, letter.author):
        return Handled("discarded", "conversation")
    # Mere words may be a responder's, which would answer this question too.
    sender = f"{letter.author} any game"
    if work.letters_from(sender, incoming.item.arrived_at - DAY) >= REPLIES_TO_REPLIES:
        return Handled("discarded", "conversation")
    return replace(_reject(incoming, why), sender=sender)


def _conversation(incoming: IncomingMail) -> Handled | None:
    letter, game, forum, party = incoming.letter, incoming.game, incoming.forum, incoming.party
    if party and forum == "private":
        incoming.answering = questions.answered(game.state, letter, party, lambda: incoming.proof)
    asked = incoming.answering.questions if incoming.answering else ()
    try:
        reading = incoming.reading = routing.read(letter, game, forum, letter.author, asked)
    except Refusal as refusal:
        return _reject(incoming, refusal.note)
    if _has_moves(reading) or leftovers.calls_for_answer(game.state, reading, forum, party):
        return None
    if incoming.forum == "private" and (
        hold := answered_hold(incoming.game.state, incoming.letter)
    ):
        return _reject(incoming, note("intake.still_held", reference=hold.reference), idle=True)
    if forum == "private" and letter.unread and party and party.known:
        why = note("intake.only_attachments", names=list(letter.unread))
        return _reject(incoming, why, idle=True)
    return Handled("discarded", "conversation")


def _direct_copy(incoming: IncomingMail) -> Handled | None:
    """If the list's copy follows, this one will prove a second copy. If not, it will be held."""
    item = incoming.item
    direct = copies.is_direct_copy(incoming.letter, item, incoming.forum)
    if direct and not incoming.waited and copies.can_wait_for_list(incoming.game.state, item):
        return Handled("kept", "a direct copy of a post", game=incoming.game.name)
    return None


def _unknown_author(incoming: IncomingMail) -> Handled | None:
    author, reading = incoming.letter.author, incoming.reading
    if author and is_mailable(author) and not routing.games_on(incoming.work, (author,)):
        return None
    if incoming.forum != "list" or not reading.understood:
        return Handled("discarded", "no author to answer")
    game, lines = incoming.game, tuple(each.text for each in reading.understood)
    items = tuple(range(len(lines)))
    at, period = incoming.item.arrived_at, game.state.period
    hold = Hold(incoming.reference, None, "author", at, period, items, lines, game.length)
    session = GameSession(incoming.work, game, incoming.now)
    session.record([MailHeld(hold)])
    session.mailer.tell_referee("held", hold=hold, author=None)
    return Handled(
        "held", "the author cannot be told", incoming.key, incoming.reference, game=game.name
    )


POLICY: tuple[Callable[[IncomingMail], Handled | None], ...] = (
    _own_mail,
    _leaked_secrets,
    _bounce,
    _automatic_mail,
    _duplicate,
    _strangers_junk,
    _unreadable,
    _which_game,
    _conversation,
    _direct_copy,
    _unknown_author,
)


def _reject(incoming: IncomingMail, why: Note, *, idle: bool = False) -> Handled:
    """Tell the sender, at their registered address; or, if there is none to tell, the referee.

    An `idle` letter holds no action, and may be a responder's.
    """
    work, letter = incoming.work, incoming.letter
    if (
        letter.author
        and is_mailable(letter.author)
        and not routing.games_on(work, (letter.author,))
    ):
        theirs = routing.games_of(work, letter.author)
        mine = [work.game(name) for name in theirs[:1]]
        to = (
            credentials.party_at(mine[0].config, mine[0].state, letter.author).address
            if mine
            else letter.author
        )
        known = bool(mine)
        label = responders.label_of(letter, known=known) if idle else ""
        if not label or responders.replies_left(work, label, incoming.now, known=known):
            turn_away(work, letter, to, why, incoming.now, known=known, label=label)
        for name in set(theirs).intersection(incoming.games):
            game = work.game(name)
            party = credentials.party_at(game.config, game.state, letter.author)
            leftovers.record_presence(GameSession(work, game, incoming.now), party)
    else:
        unanswerable = note("intake.unanswerable", code=why.code, facts=why.facts)
        tell_referee(
            work,
            unanswerable,
            incoming.now,
            incoming.games[0] if len(incoming.games) == 1 else None,
        )
    return Handled("rejected", why.code, incoming.key, incoming.reference, letter.author)


def _replies_left(incoming: IncomingMail, sender: str) -> tuple[str, int]:
    """For a private letter with no action: the name that it is counted under, and its allowance.

    A responder that does not say what it is would otherwise answer each receipt for ever.
    """
    answers_receipt = bool(REFERENCE.search(credentials.answered_id(incoming.letter.references)))
    sender += " reply" if answers_receipt else " words"
    allowed = REPLIES_TO_REPLIES if answers_receipt else REPLIES_TO_WORDS
    so_far = incoming.work.letters_from(sender, incoming.item.arrived_at - DAY)
    return sender, max(0, allowed - so_far)


def _run_actions(incoming: IncomingMail) -> Handled:
    work, item, letter, game = incoming.work, incoming.item, incoming.letter, incoming.game
    assert letter.author is not None
    state, party, proof = game.state, incoming.party, incoming.proof
    assert party is not None
    # Counted apart, so that a flood of forgeries cannot use up the real sender's allowance.
    confirms = any(isinstance(each.action, Confirm) for each in incoming.reading.understood)
    sender = f"{letter.author} {'confirm' if confirms else proof.name.lower()}"
    replies_left = None
    if incoming.forum == "private" and not _has_moves(incoming.reading):
        sender, replies_left = _replies_left(incoming, sender)
    allowed = work.config.limits.messages_per_sender_per_hour
    if (
        replies_left is None
        and work.letters_from(sender, item.arrived_at - timedelta(hours=1)) >= allowed
    ):
        return replace(
            _reject(incoming, note("intake.too_many_messages", limit=allowed)), sender=sender
        )
    session = GameSession(work, game, incoming.now)
    if proof >= Proof.TOKEN and letter.author in state.failing:
        session.record([AddressMarked(letter.author, False)])
    verified = VerifiedLetter(
        letter,
        incoming.reading,
        incoming.reference,
        letter.author,
        party,
        proof,
        incoming.forum,
        item.arrived_at,
        game.length,
        answering=incoming.answering,
        doubt=incoming.doubt,
    )
    if hold := state.holds.get(incoming.reference):
        try:
            verified = replace(verified, reading=as_held(incoming.reading, hold))
        except Refusal as refusal:
            return _reject(incoming, refusal.note)
        session.record([HoldsEnded((hold.reference,))])
    label = None
    if incoming.forum == "private" and responders.could_be_automatic(incoming.reading):
        label = responders.label_of(letter, known=party.known)
        left = responders.replies_left(work, label, incoming.now, known=party.known)
        replies_left = left if replies_left is None else min(left, replies_left)
    runner = ActionRunner(session, verified, replies_left, label)
    runner.run(again=hold is not None)
    session.close()
    outcome: Literal["held", "accepted"] = "held" if runner.held else "accepted"
    return Handled(outcome, "heard", incoming.key, incoming.reference, sender, game.name)
