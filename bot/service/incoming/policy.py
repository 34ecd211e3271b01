"""The intake policy: what becomes of one letter.

It is a list of small checks, in order. The first that gives a verdict ends the matter; a letter
that passes them all has its actions run.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from bot.game.actions import Confirm, Join
from bot.game.notes import Refusal, note
from bot.game.records import Hold
from bot.game.referee.mail_events import AddressMarked, KeyRenewed, MailHeld
from bot.service import credentials
from bot.service.incoming import copies, leftovers, questions, responders, routing
from bot.service.incoming.authentication import keys_in
from bot.service.incoming.held_mail import answered_hold
from bot.service.incoming.incoming_mail import IncomingMail
from bot.service.incoming.running import run_actions
from bot.service.outgoing import list_replies
from bot.service.outgoing.alerts import tell_referee
from bot.service.session import GameSession
from bot.service.unit_of_work import Arrival, Handled, UnitOfWork


def handle_letter(work: UnitOfWork, item: Arrival, now: datetime, waited: bool = False) -> Handled:
    letter, fault = copies.open_letter(item, work.config.limits.message_bytes)
    forum, games = routing.forum_of(work, letter, item.by_hand)
    incoming = IncomingMail(work, item, now, letter, fault, forum, games, waited)
    for check in POLICY:
        if verdict := check(incoming):
            return verdict
    return run_actions(incoming)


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
    marked = {index.by_tag[mark.tag] for mark in marks if mark.tag in index.by_tag}
    for game in map(work.game, index.names if keys else marked):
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
        games = routing.games_of(work, address) + routing.games_on(work, (address,))
        for game in map(work.game, games):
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
        if not incoming.work.inbox.already_handled(key):
            tell_referee(incoming.work, note("intake.digest"), incoming.now, incoming.games[0])
            return Handled("rejected", "a digest", key)
    return None if nature == "personal" else Handled("discarded", f"not from a person: {nature}")


def _duplicate(incoming: IncomingMail) -> Handled | None:
    """A held letter is released by a better copy: one from the list, or the operator's."""
    work = incoming.work
    if not work.inbox.already_handled(incoming.key):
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
    return incoming.reject(incoming.fault) if incoming.fault else None


def _which_game(incoming: IncomingMail) -> Handled | None:
    games = routing.narrow(incoming.work, incoming.letter, incoming.forum, incoming.games)
    if len(games) > 1:
        return _ask_which_game(incoming, games)
    incoming.games = games
    return None if games else Handled("discarded", "conversation")


def _ask_which_game(incoming: IncomingMail, games: list[str]) -> Handled:
    work, letter, why = incoming.work, incoming.letter, note("intake.which_game", games=games[:20])
    if routing.trial_reading(work, letter, incoming.forum, games[0]).has_moves:
        return incoming.reject(why)
    if not routing.games_of(work, letter.author):
        return Handled("discarded", "conversation")
    # Mere words may be a responder's, which would answer this question too.
    sender = f"{letter.author} any game"
    if not responders.left_for_sender(work, sender, incoming.item.arrived_at, is_reply=True):
        return Handled("discarded", "conversation")
    return replace(incoming.reject(why), sender=sender)


def _conversation(incoming: IncomingMail) -> Handled | None:
    letter, game, forum, party = incoming.letter, incoming.game, incoming.forum, incoming.party
    if party and forum == "private":
        incoming.answering = questions.answered(game.state, letter, party, lambda: incoming.proof)
    asked = incoming.answering.questions if incoming.answering else ()
    try:
        reading = incoming.reading = routing.read(letter, game, forum, letter.author, asked)
    except Refusal as refusal:
        return incoming.reject(refusal.note)
    if reading.has_moves or leftovers.calls_for_answer(game.state, reading, forum, party):
        return None
    if forum == "private" and (hold := answered_hold(game.state, letter)):
        return incoming.reject(note("intake.still_held", reference=hold.reference), idle=True)
    if forum == "private" and letter.unread and party and party.known:
        why = note("intake.only_attachments", names=list(letter.unread))
        return incoming.reject(why, idle=True)
    return Handled("discarded", "conversation")


def _direct_copy(incoming: IncomingMail) -> Handled | None:
    """If the list's copy follows, this one will prove a second copy. If not, it will be held."""
    item = incoming.item
    direct = copies.is_direct_copy(incoming.letter, item, incoming.forum)
    if direct and not incoming.waited and copies.can_wait_for_list(incoming.game.state, item):
        return Handled("kept", "a direct copy of a post", game=incoming.game.name)
    return None


def _unknown_author(incoming: IncomingMail) -> Handled | None:
    reading = incoming.reading
    if incoming.answerable_author:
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
