"""Going through one letter's actions in order, and answering it.

Each action is decided by itself, so one bad line does not spoil the others.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.game import actions
from bot.game.games import decide, new_decision
from bot.game.notes import Note, Refusal, note
from bot.game.records import Hold, HoldReason
from bot.game.referee.mail_events import HoldsEnded, KeyRenewed, MailHeld
from bot.language.reading import Understood
from bot.reports.receipts import Answer, ReceiptLine
from bot.service import credentials
from bot.service.credentials import KEY
from bot.service.incoming import held_mail
from bot.service.incoming.authorisation import as_meant, reasons_to_hold
from bot.service.incoming.queries import answer
from bot.service.kinds import kind_of
from bot.service.session import GameSession
from bot.service.verified_letter import VerifiedLetter


class ActionRunner:
    def __init__(self, session: GameSession, verified: VerifiedLetter) -> None:
        self.session, self.verified = session, verified
        self.kind = kind_of(session.state.kind)
        self.lines: list[ReceiptLine] = []
        self.held: dict[int, list[HoldReason]] = {}
        self.secrets: list[ReceiptLine] = []
        self.changed = False
        self.released: list[tuple[VerifiedLetter, Sequence[int]]] = []

    def run(self, items: Sequence[int] | None = None) -> None:
        """`items` picks among the letter's actions, when only those were held."""
        reading, session = self.verified.reading, self.session
        for index in range(len(reading.understood)) if items is None else items:
            self._take(index, reading.understood[index])
        if items is None:
            self.lines += [
                ReceiptLine(u.line, u.text, "unclear", (u.why,)) for u in reading.unclear
            ]
            self.lines.sort(key=lambda line: line.number)
        hold = self._hold() if self.held else None
        if self.lines:
            self._send_receipt(hold)
        if self.secrets:
            self.kind.copy_to_referee(session.mailer, session.state, self.verified, self.secrets)
        for verified, held_items in self.released:
            ActionRunner(session, verified).run(held_items)
        if self.secrets:
            decision = new_decision(session.state, session.request(self.verified.at))
            self.kind.after_submission(decision)
            session.commit(decision)

    def _take(self, index: int, statement: Understood) -> None:
        state, action = self.session.state, as_meant(self.verified, statement.action)
        line = ReceiptLine(statement.line, KEY.sub("...", statement.text), "done")
        try:
            if reasons := reasons_to_hold(state, self.verified, action):
                self.held[index] = reasons
                draft = (
                    action.draft if isinstance(action, actions.Propose | actions.Revise) else None
                )
                notes = tuple(note("intake.held", reason=reason) for reason in reasons)
                self.lines.append(replace(line, verdict="held", notes=notes, draft=draft))
                return
            done = self._carry_out(action, line)
        except Refusal as refusal:
            self.lines.append(replace(line, verdict="refused", notes=(refusal.note,)))
            return
        if done:
            self.lines.append(done)
            if self.kind.is_secret(action):
                self.secrets.append(done)

    def _carry_out(self, action: actions.Action, line: ReceiptLine) -> ReceiptLine | None:
        session, verified = self.session, self.verified
        match action:
            case actions.Query():
                return replace(line, verdict="answered", answer=answer(session, verified, action))
            case actions.Confirm():
                hold = held_mail.confirmed(session.state, verified, action.code)
                self.released.append((held_mail.reopen(session, hold, "sender"), hold.items))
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
            case actions.VoidMessage():
                action = actions.VoidMessage(held_mail.reference_named(session, action.message))
            case actions.SetAddress():
                self._check_address(action)
        referee, at = verified.party.referee, verified.at
        if verified.released and isinstance(action, actions.ResolveTurn):
            # The turn closes now, so that mail already on its way is asked about.
            at = max(at, session.now)
        request = session.request(
            at, verified.address, verified.letter.author_name, referee=referee
        )
        request = replace(
            request, sequence=verified.sequence, accepted=verified.released == "referee"
        )
        decision = decide(session.state, action, request)
        session.commit(decision, verified.reference)
        self.changed = True
        if isinstance(action, actions.Join):
            party = credentials.party_at(session.game.config, session.state, verified.address)
            self.verified = replace(verified, party=party)
        draft = action.draft if isinstance(action, actions.Propose | actions.Revise) else None
        return replace(line, notes=tuple(decision.notes), amendments=decision.preview, draft=draft)

    def _check_address(self, action: actions.SetAddress) -> None:
        """The bot's or a list's address would make a loop, or publish the player's secrets."""
        config, address = self.session.work.config, action.address.lower()
        lists = {game.list_address for game in config.games.values()}
        if action.how != "remove" and address in {
            config.address,
            self.session.game.config.referee,
            *lists,
        }:
            raise Refusal("game.address_taken", address=address)
        if not held_mail.is_mailable(address):
            raise Refusal("intake.not_an_address", address=address)

    def _rule_on(self, action: actions.RuleOnMessage) -> tuple[Note, ...]:
        session = self.session
        hold = held_mail.named(session.state, action.message)
        decision = new_decision(session.state, session.request(self.verified.at))
        if action.accept:
            self.released.append(
                (held_mail.reopen(session, hold, "referee", action.author), hold.items)
            )
        elif hold.address:
            party = credentials.party_at(session.game.config, session.state, hold.address)
            session.mailer.tell(party, "discarded", hold=hold)
        decision.record(HoldsEnded((hold.reference,)))
        decision.announce(note("referee.ruled_on_message", accepted=action.accept), urgent=False)
        session.commit(decision)
        return tuple(decision.notes)

    def _disown(self, action: actions.Disown) -> tuple[Note, ...]:
        """A forger may hold a token, so the key is renewed even if it is too late to void."""
        session, verified = self.session, self.verified
        reference = held_mail.disowned(session, verified, action.message)
        if reference in session.state.holds:
            session.record([HoldsEnded((reference,))])
            return (note("intake.hold_dropped", reference=reference),)
        try:
            decision = decide(
                session.state,
                actions.Disown(reference),
                session.request(verified.at, verified.address),
            )
        except Refusal as refusal:
            notes = [refusal.note]
        else:
            session.commit(decision, verified.reference)
            notes = decision.notes
        session.record([KeyRenewed(verified.party.holder)])
        told = note("intake.was_disowned", name=verified.party.name, reference=reference)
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

    def _send_receipt(self, hold: Hold | None) -> None:
        state, verified, mailer = self.session.state, self.verified, self.session.mailer
        # After a change of address, the party of before the change is the one to tell.
        party = verified.party
        code = (
            credentials.confirmation_code(state, party, hold.reference)
            if hold and not hold.for_referee
            else None
        )
        answers: list[Answer] = [line.answer for line in self.lines if line.answer]
        message = mailer.write(
            "receipt",
            subject=verified.letter.subject,
            reference=verified.reference,
            at=verified.at,
            lines=self.lines,
            code=code,
            **self.kind.receipt_context(state, verified),
            turn_in_doubt=bool(hold and hold.reason == "which_turn"),
            held_for_next=bool(hold and hold.period > state.period),
            disownable=self.changed and not party.referee,
            released=verified.released,
            unread=verified.letter.unread,
        )
        mailer.send(
            party,
            message,
            "receipt",
            answering=verified.letter,
            labels=(verified.reference, code) if code else (verified.reference,),
            attachments=tuple(each for given in answers for each in given.attachments),
            split=bool(answers),
        )
