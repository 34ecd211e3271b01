"""Going through one letter's actions in order, and answering it.

Each action is decided by itself, so one bad line does not spoil the others, unless the sender has
put them in a transaction.
"""

from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from bot.game import actions
from bot.game.actions.people import OnBehalf
from bot.game.actions.press import Press
from bot.game.actions.working import CarryOutRule
from bot.game.decision import Decision
from bot.game.games import decide, new_decision
from bot.game.notes import Note, Refusal, note
from bot.game.records import Hold, HoldReason
from bot.game.referee.mail_events import HoldsEnded, KeyRenewed, MailHeld
from bot.game.shared.enacting.working_rules import would_start
from bot.language.reading import Understood
from bot.reports.receipts import Answer, ReceiptLine
from bot.service import credentials
from bot.service.credentials import KEY
from bot.service.incoming import held_mail, leftovers, questions, transactions
from bot.service.incoming.authorisation import reasons_to_hold
from bot.service.incoming.deciding import Asked, as_asked, decided
from bot.service.incoming.queries import answer
from bot.service.incoming.requests import Requests
from bot.service.kinds import kind_of
from bot.service.outgoing.private_html import with_links
from bot.service.session import GameSession
from bot.service.verified_letter import VerifiedLetter

_NOT_DONE = ("refused", "unclear")


def _in_order(lines: list[ReceiptLine]) -> list[ReceiptLine]:
    return sorted(lines, key=lambda line: (line.number, line.offset))


def _with(line: ReceiptLine, *told: Note) -> ReceiptLine:
    return replace(line, notes=(*line.notes, *told))


class ActionRunner:
    """With `replies_left` at 0 the letter gets no receipt, and at 1 the receipt says so.

    A `label` goes into the receipt's Message-ID.
    """

    def __init__(
        self,
        session: GameSession,
        verified: VerifiedLetter,
        replies_left: int | None = None,
        label: str | None = None,
    ) -> None:
        self.session, self.verified, self.replies_left = session, verified, replies_left
        self.label, self.requests = label, Requests()
        self.kind = kind_of(session.state.kind)
        self.lines: list[ReceiptLine] = []
        self.held: dict[int, list[HoldReason]] = {}
        # By the seat of the player whose they are.
        self.secrets: dict[int, list[ReceiptLine]] = {}
        # Moves and words that came to nothing, which a player's private letter passes on.
        self.not_done: list[ReceiptLine] = []
        self.changed = False
        self.released: list[VerifiedLetter] = []

    def run(self, *, again: bool = False) -> None:
        """`again` is for the actions of a held letter, the rest of which has had its answer."""
        session, reading = self.session, self.verified.reading
        was_stranger = not self.verified.party.known
        leftovers.record_presence(session, self.verified.party)
        numbered = enumerate(reading.understood)
        for transaction, group in groupby(numbered, lambda pair: pair[1].transaction):
            if transaction is None:
                for index, statement in group:
                    self._take(index, statement)
            else:
                self._take_together(dict(group))
        self._follow_people()
        if answers := {each.answers for each in reading.understood if each.answers is not None}:
            assert self.verified.answering
            questions.settle(session, self.verified.answering, answers)
        rest = [] if again else questions.ask(session, self.verified)
        if not again or (was_stranger and self.verified.forum == "private"):
            rest += leftovers.leftover_lines(self.verified)
        self.not_done += rest
        self.lines = _in_order(self.lines + rest)
        self._relay()
        hold = self._hold() if self.held else None
        if self.lines and self.replies_left != 0:
            self._remind()
            self._send_receipt(hold)
        if self.secrets:
            self._copy_to_referee()
        for verified in self.released:
            ActionRunner(session, verified).run(again=True)
        if self.secrets:
            decision = new_decision(session.state, session.request(self.verified.at))
            self.kind.after_submission(decision)
            session.commit(decision)

    def _take(self, index: int, statement: Understood) -> None:
        first = None if statement.answers is None else self.verified.answering
        verified = questions.as_first_sent(self.verified) if first else self.verified
        if (place := self.requests.earlier(statement.action, len(self.lines))) is not None:
            if (again := note("receipts.asked_again")) not in self.lines[place].notes:
                self.lines[place] = _with(self.lines[place], again)
            return
        try:
            asked = as_asked(self.session, self.session.state, verified, statement.action)
            if reasons := reasons_to_hold(self.session.state, asked.verified, asked.action):
                if first:
                    raise Refusal("receipts.answered_late", reference=first.reference)
                self._mark_held(index, statement, reasons)
                return
            done = self._carry_out(asked, _line_for(statement))
        except Refusal as refusal:
            self._mark_refused(statement, (refusal.note,))
            return
        if done and first:
            done = _with(done, note("receipts.answered", reference=first.reference))
        if done:
            self._mark_done(asked, done)

    def _take_together(self, numbered: dict[int, Understood]) -> None:
        statements = list(numbered.values())
        match transactions.try_transaction(self.session, self.verified, statements):
            case transactions.Decided(decisions):
                for statement, (asked, decision) in zip(statements, decisions, strict=True):
                    self._mark_done(asked, self._commit(decision, _line_for(statement)))
            case transactions.Held(reasons):
                for (index, statement), own in zip(numbered.items(), reasons, strict=True):
                    self._mark_held(index, statement, own)
            case transactions.Stopped(notes):
                for statement, told in zip(statements, notes, strict=True):
                    self._mark_refused(statement, told)

    def _mark_held(self, index: int, statement: Understood, reasons: list[HoldReason]) -> None:
        self.held[index] = reasons
        notes = tuple(_why_held(self.verified, _deed(statement), reason) for reason in reasons)
        notes = notes or (note("transactions.held_together"),)
        if isinstance(statement.action, CarryOutRule):
            decision = new_decision(self.session.state, self.session.request(self.verified.at))
            notes += tuple(would_start(decision, statement.action))
        self.lines.append(replace(_line_for(statement), verdict="held", notes=notes))

    def _mark_refused(self, statement: Understood, notes: tuple[Note, ...]) -> None:
        refused = replace(_line_for(statement), verdict="refused", notes=notes)
        self.lines.append(replace(refused, draft=None))
        if not isinstance(_deed(statement), actions.Query | actions.AboutIdentity | Press):
            self.not_done.append(refused)

    def _mark_done(self, asked: Asked, done: ReceiptLine) -> None:
        self.lines.append(done)
        person = self.session.state.people.get(asked.verified.party.name or "")
        if person and self.kind.is_secret(asked.action):
            self.secrets.setdefault(person.seat, []).append(done)

    def _follow_people(self) -> None:
        """The sender may have joined or taken a new name. One who has left is told as before."""
        state, was = self.session.state, self.verified.party
        party = self.session.game.party_at(self.verified.address)
        if party.known and (party.address == was.address or not was.known):
            self.verified = replace(self.verified, party=party)
        seats = {person.seat for person in state.people.values()}
        self.secrets = {seat: lines for seat, lines in self.secrets.items() if seat in seats}

    def _relay(self) -> None:
        """Get to the referee what the bot has left undone, and say so in the receipt."""
        session, verified, party = self.session, self.verified, self.verified.party
        if deeds := [line.text for line in self.lines if line.mark == "noted"]:
            told = leftovers.note_deeds(session, verified, deeds)
            close = partial(leftovers.wordings_close_to, session.state)
            self.lines = [
                _with(line, told, *close(line.text)) if line.mark else line for line in self.lines
            ]
        elif self.not_done and verified.forum == "private" and party.name and not party.referee:
            told = leftovers.pass_on(
                session,
                verified,
                leftovers.word_for_word(verified.reading, _in_order(self.not_done)),
                copied=bool(self.secrets) and self.kind.copies_at_once(session.state),
                at_once=self.replies_left != 0,
            )
            undone = (i for i, line in enumerate(self.lines) if line.verdict in _NOT_DONE)
            last = max(undone)
            self.lines[last] = _with(self.lines[last], told)

    def _remind(self) -> None:
        """A reply to the notice of a hold may have been meant to confirm it."""
        hold = held_mail.answered_hold(self.session.state, self.verified.letter)
        if hold:
            told = note("intake.still_held", reference=hold.reference)
            self.lines[-1] = _with(self.lines[-1], told)
        if self.replies_left == 1:
            self.lines[-1] = _with(self.lines[-1], note("receipts.last_reply"))

    def _copy_to_referee(self) -> None:
        session, verified = self.session, self.verified
        held = [line for line in self.lines if line.verdict == "held"]
        # Hints are for the player. The referee needs only to know why an action was refused.
        undone = [
            line if line.verdict == "refused" else replace(line, notes=())
            for line in held + self.not_done
        ]
        undone = leftovers.word_for_word(verified.reading, undone)
        for person in session.state.people.values():
            if person.seat in self.secrets:
                theirs = replace(verified, party=replace(verified.party, name=person.name))
                lines = _in_order(self.secrets[person.seat] + undone)
                self.kind.copy_to_referee(session.mailer, session.state, theirs, lines)

    def _carry_out(self, asked: Asked, line: ReceiptLine) -> ReceiptLine | None:
        session, verified, action = self.session, asked.verified, asked.action
        match action:
            case actions.Query():
                self.requests.check(action, verified.party)
                given = answer(session, verified, action)
                self.requests.answered += len(given.text)
                return replace(line, verdict="answered", answer=given)
            case actions.Confirm():
                hold = held_mail.confirmed(session.state, verified, action.code)
                self.released.append(held_mail.reopen(session, hold, "sender"))
                session.record([HoldsEnded((hold.reference,))])
                # The held letter's own receipt is the answer.
                return None
            case actions.RuleOnMessage():
                return replace(line, notes=self._rule_on(action))
            case actions.NewKey():
                session.record([KeyRenewed(verified.party.holder)])
                return replace(line, notes=(note("intake.key_renewed"),))
            case actions.Disown():
                return replace(line, notes=self._disown(action))
        return self._commit(decided(session, session.state, asked), line)

    def _commit(self, decision: Decision[Any], line: ReceiptLine) -> ReceiptLine:
        self.session.commit(decision, self.verified.reference)
        self.changed = True
        return replace(line, notes=tuple(decision.notes), amendments=decision.preview)

    def _rule_on(self, action: actions.RuleOnMessage) -> tuple[Note, ...]:
        session = self.session
        hold = held_mail.named(session.state, action.message)
        request = replace(session.request(self.verified.at), deputy=self.verified.party.deputy)
        decision = new_decision(session.state, request)
        if action.accept:
            self.released.append(held_mail.reopen(session, hold, "referee", action.author))
        elif hold.address:
            party = session.game.party_at(hold.address)
            session.mailer.tell(party, "discarded", hold=hold)
        decision.record(HoldsEnded((hold.reference,)))
        decision.announce(note("referee.ruled_on_message", accepted=action.accept), urgent=False)
        session.commit(decision)
        return tuple(decision.notes)

    def _disown(self, action: actions.Disown) -> tuple[Note, ...]:
        """A forger may hold a token, so the key is renewed even if it is too late to void."""
        session, verified = self.session, self.verified
        reference = held_mail.disowned(session, verified, action.message)
        hold = session.state.holds.get(reference)
        if hold:
            session.record([HoldsEnded((reference,))])
        try:
            decision = decide(
                session.state,
                actions.Disown(reference),
                session.request(verified.at, verified.address),
            )
        except Refusal as refusal:
            notes = [refusal.note]
            if hold and refusal.note.code in ("game.nothing_to_void", "game.not_a_player"):
                notes = [note("intake.hold_dropped", reference=reference)]
                # Its sender had no proof, so nothing has leaked.
                if hold.reason == "proof":
                    return tuple(notes)
        else:
            session.commit(decision, verified.reference)
            notes = decision.notes
        if hold and notes[0].code != "intake.hold_dropped":
            notes.append(note("intake.rest_dropped"))
        session.record([KeyRenewed(verified.party.holder)])
        name = verified.party.agent or verified.party.name or verified.party.deputy
        told = note("intake.was_disowned", name=name, reference=reference)
        session.mailer.tell_referee("alert", what=told, details=notes)
        return (*notes, note("intake.key_renewed"))

    def _hold(self) -> Hold:
        state, verified = self.session.state, self.verified
        reasons = {reason for each in self.held.values() for reason in each}
        reason = next(r for r in held_mail.BY_WEIGHT if r in reasons)
        for_next = reason == "which_turn" and self.kind.is_between_periods(state, verified.at)
        shown = tuple(line.text for line in self.lines if line.verdict == "held")
        hold = Hold(
            verified.reference,
            verified.address,
            reason,
            verified.at,
            state.period + for_next,
            tuple(self.held),
            shown,
            verified.sequence,
        )
        self.session.record([MailHeld(hold)])
        if hold.for_referee:
            self.session.mailer.tell_referee("held", hold=hold, author=verified.party.name)
        return hold

    def _for_player(self, line: ReceiptLine) -> ReceiptLine:
        notes = self.kind.for_players(self.session.state, line.notes)
        return line if notes is line.notes else replace(line, notes=notes)

    def _send_receipt(self, hold: Hold | None) -> None:
        state, verified, mailer = self.session.state, self.verified, self.session.mailer
        # After a change of address, the party of before the change is the one to tell.
        party = verified.party
        to_confirm = hold is not None and not hold.for_referee
        labels = [verified.reference]
        asked = verified.reference in state.questioned
        if to_confirm or asked:
            labels.append(credentials.confirmation_code(state, party, verified.reference))
        answers: list[Answer] = [line.answer for line in self.lines if line.answer]
        message = mailer.write(
            "receipt",
            subject=verified.letter.subject,
            reference=verified.reference,
            at=verified.at,
            lines=self.lines if party.referee else [self._for_player(x) for x in self.lines],
            code=labels[-1] if to_confirm else None,
            **self.kind.receipt_context(state, verified),
            turn_in_doubt=bool(hold and hold.reason == "which_turn"),
            held_for_next=bool(hold and hold.period > state.period),
            disownable=self.changed and not party.referee,
            released=verified.released,
            unread=verified.letter.unread,
        )
        if to_confirm or asked:
            message = with_links(
                mailer, party, message, "receipt", tuple(labels), held=to_confirm, asked=asked
            )
        mailer.send(
            party,
            message,
            "receipt",
            answering=verified.letter,
            labels=(*labels, self.label) if self.label else tuple(labels),
            attachments=tuple(each for given in answers for each in given.attachments),
            split=bool(answers),
        )


def _deed(statement: Understood) -> actions.Action:
    action = statement.action
    return action.action if isinstance(action, OnBehalf) else action


def _line_for(statement: Understood) -> ReceiptLine:
    action, text = _deed(statement), KEY.sub("...", statement.text)
    draft = action.draft if isinstance(action, actions.Propose | actions.Revise) else None
    line = ReceiptLine(statement.line, text, "done", draft=draft, offset=statement.offset)
    if isinstance(action, Press):
        line = replace(line, press=credentials.without_secrets(action.text))
    return line


def _why_held(verified: VerifiedLetter, action: actions.Action, reason: HoldReason) -> Note:
    if reason == "revealing" and isinstance(action, Press):
        return note("press.revealing")
    if reason == "proof" and verified.doubt:
        return verified.doubt
    return note("intake.held", reason=reason)
