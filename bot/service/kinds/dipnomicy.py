"""Dipnomicy, as the service sees it: moves, votes and proposals are secret."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from bot.game import actions
from bot.game.actions import Action, Query
from bot.game.actions import waiting as waiting_actions
from bot.game.actions.press import Press
from bot.game.actions.working import CancelActions, Perform
from bot.game.board.map import Board
from bot.game.board.pieces import USUAL_KINDS, Outcome, territory_of
from bot.game.correspondence import Question
from bot.game.decision import Decision, Request
from bot.game.dipnomicy.hidden_players import nameless
from bot.game.dipnomicy.last_word import as_published
from bot.game.dipnomicy.players import endings
from bot.game.dipnomicy.resolving import turns
from bot.game.dipnomicy.rules import found
from bot.game.dipnomicy.schedule import under_way
from bot.game.dipnomicy.state import GRACE, Dipnomicy, Uncopied
from bot.game.dipnomicy.submitting import copies
from bot.game.dipnomicy.submitting.submissions import on_call, submission_of
from bot.game.dipnomicy.view import DipnomicyView, public_view
from bot.game.notes import Refusal
from bot.game.records import HoldReason, SecretProposal
from bot.game.rulebook.rules import Rulebook
from bot.game.state import Event
from bot.language.background import Background
from bot.language.form import with_form
from bot.language.orders.words import GameNames
from bot.language.reading import Reading
from bot.mail.compose import Attachment
from bot.mail.letter import Letter
from bot.reports.receipts import Answer, ReceiptLine
from bot.reports.scenes import standing_scene
from bot.service import credentials
from bot.service.credentials import Party
from bot.service.kinds import press_mail
from bot.service.kinds.anonymity import reveals_author
from bot.service.kinds.base import GameKind, T
from bot.service.kinds.dipnomicy_mail import DipnomicyNotifier
from bot.service.kinds.fog_mail import attached_map, view_for
from bot.service.kinds.prompt_mail import form_answered
from bot.service.kinds.review_mail import preview, send_copies
from bot.service.maps import first_map
from bot.service.outgoing.mailer import Mailer
from bot.service.outgoing.notifier import Notifier
from bot.service.verified_letter import Proof, VerifiedLetter

_SUBMISSIONS = (
    actions.WrittenOrder,
    actions.UnknownOrder,
    actions.Propose,
    actions.Repropose,
    actions.Revise,
    actions.Withdraw,
    actions.Vote,
    actions.Ready,
    actions.AgreeToDraw,
    waiting_actions.OrderAhead,
    waiting_actions.CancelOrdersAhead,
    waiting_actions.Concede,
    waiting_actions.WithdrawConcession,
    Perform,
    CancelActions,
)


class DipnomicyKind(GameKind[Dipnomicy]):
    name = "dipnomicy"

    def first_events(self, name: str, at: datetime, secret: str, rulebook: Rulebook) -> list[Event]:
        board = first_map(self.name)
        assert board
        return found(name, at, secret, rulebook, board)

    def notifier(self, mailer: Mailer) -> Notifier[Dipnomicy]:
        return DipnomicyNotifier(mailer)

    def invite_players(self, mailer: Mailer, state: Dipnomicy) -> None:
        mailer.post("invitation", public_view(state))

    def board(self, state: Dipnomicy) -> Board:
        return state.board

    def background(self, state: Dipnomicy, player: str | None) -> Background:
        background = replace(
            super().background(state, player),
            undealt=() if state.turn else state.board.powers,
            first_year=state.first_year(),
        )
        kinds = frozenset(kind.name for kind in state.mechanics.kinds).difference(USUAL_KINDS)
        if kinds and background.knows_place:
            background = replace(background, knows_place=GameNames(background.knows_place, kinds))
        if player is None or not state.turn:
            return background
        position, countries = state.position, state.countries(player)
        retreating = (each.unit for each in position.dislodged)
        units = retreating if state.phase == "retreat" else position.units
        due = state.adjustments_due() if state.phase == "adjustment" else {}
        proposals = state.filed(player, SecretProposal)
        return replace(
            background,
            titles=(*background.titles, *filter(None, (each.draft.title for each in proposals))),
            phase=state.phase,
            units=tuple(territory_of(unit.at) for unit in units if unit.power in countries),
            builds=sum(due.get(power, 0) for power in countries),
        )

    def read(
        self,
        letter: Letter,
        state: Dipnomicy,
        party: Party | None = None,
        *,
        private: bool = False,
        questions: Sequence[Question] = (),
    ) -> Reading:
        read = partial(super().read, state=state, party=party, private=private, questions=questions)
        form = form_answered(state, letter, party) if party and private else ()
        return with_form(letter, form, read) if form else read(letter)

    def is_secret(self, action: Action) -> bool:
        return isinstance(action, _SUBMISSIONS) or super().is_secret(action)

    def reasons_to_hold_secret(
        self, state: Dipnomicy, verified: VerifiedLetter, action: Action, reasons: list[HoldReason]
    ) -> list[HoldReason]:
        if _turn_in_doubt(state, verified):
            reasons = ["which_turn", *reasons]
        if isinstance(action, actions.Propose | actions.Revise) and reveals_author(
            state, verified, action.draft, self.read
        ):
            reasons = [*reasons, "revealing"]
        return reasons

    def reasons_to_hold_press(
        self, state: Dipnomicy, verified: VerifiedLetter, press: Press
    ) -> list[HoldReason]:
        return press_mail.reasons_to_hold(state, verified, press)

    def as_published(self, state: Dipnomicy) -> Dipnomicy:
        return as_published(state)

    def for_players(self, state: Dipnomicy, value: T) -> T:
        return nameless(as_published(state), value)

    def missed_review(self, state: Dipnomicy, verified: VerifiedLetter) -> bool:
        in_time = state.deadline is not None and verified.at < state.deadline
        return state.in_review and in_time and verified.reading.turn in (None, state.turn)

    def is_between_periods(self, state: Dipnomicy, at: datetime) -> bool:
        return state.is_closed(at)

    def view_for(self, state: Dipnomicy, party: Party) -> DipnomicyView:
        return view_for(state, party)

    def receipt_context(self, state: Dipnomicy, verified: VerifiedLetter) -> dict[str, Any]:
        name, file = verified.party.name, None
        playing = state.turn and not state.over and name in state.players()
        if name and playing and verified.proof >= Proof.TOKEN:
            known = replace(as_published(state), file=state.file) if state.in_review else state
            file = submission_of(known, name)
        return {"file": file, "turn": state.turn}

    def copy_to_referee(
        self,
        mailer: Mailer,
        state: Dipnomicy,
        verified: VerifiedLetter,
        lines: Sequence[ReceiptLine],
    ) -> None:
        assert verified.party.name
        if not self.copies_at_once(state):
            waiting = Uncopied(verified.party.name, verified.reference, verified.at, state.period)
            mailer.game.record(copies.CopyDeferred(waiting), verified.at)
            return
        mailer.tell_referee(
            "submission",
            purpose="receipt",
            reference=verified.reference,
            at=verified.at,
            turn=state.turn,
            lines=lines,
            file=submission_of(state, verified.party.name),
        )

    def copies_at_once(self, state: Dipnomicy) -> bool:
        return state.in_review or not state.daily_copies

    def copies_due(self, state: Dipnomicy) -> datetime | None:
        return copies.due(state)

    def send_copies(self, mailer: Mailer, state: Dipnomicy) -> list[Event]:
        return [send_copies(mailer, state)]

    def after_submission(self, decision: Decision[Dipnomicy]) -> None:
        endings.end_if_conceded(decision)
        turns.close_if_all_ready(decision)

    def answer_about_turn(
        self,
        mailer: Mailer,
        state: Dipnomicy,
        verified: VerifiedLetter,
        query: Query,
        request: Request,
    ) -> Answer:
        if state.over:
            raise Refusal("game.over")
        under_way(state)
        if query.topic == "picture":
            return Answer(mailer.answer("picture"), (_picture(mailer, state, verified.party),))
        if query.topic == "preview":
            draft, maps = preview(mailer, state, request)
            return Answer(mailer.answer("preview", draft=draft), maps)
        files = [submission_of(state, player) for player in on_call(state)]
        failing = [p.name for p in state.people.values() if p.addresses[0] in state.failing]
        holds = list(state.holds.values())
        return Answer(mailer.answer("missing", files=files, failing=failing, holds=holds))


def _turn_in_doubt(state: Dipnomicy, verified: VerifiedLetter) -> bool:
    """Raises Refusal if the sender's own text names a turn that is not being played."""
    turn, phase = verified.reading.turn, verified.reading.phase
    if not state.turn or state.over or verified.party.name not in state.players():
        return False
    if turn is not None:
        if turn < state.turn:
            raise Refusal("dipnomicy.late", turn=turn)
        if turn > state.turn or phase not in (None, state.phase):
            raise Refusal("dipnomicy.not_this_turn", turn=state.turn, phase=state.phase)
        if phase or state.phase == "movement":
            return False
    if state.is_closed(verified.at):
        return True
    tag = credentials.tag_of(state.name)
    marks = credentials.marks_in((*verified.letter.references, *verified.letter.recipients))
    thread = max((mark.period for mark in marks if mark.tag == tag), default=0)
    if thread:
        return thread < state.period
    if state.closed_at is None or state.opened_at is None:
        return False
    return verified.at < max(state.closed_at + GRACE, state.opened_at)


def _picture(mailer: Mailer, state: Dipnomicy, party: Party) -> Attachment:
    """The board with the asker's own orders, and nobody else's."""
    orders = submission_of(as_published(state), party.name).orders if party.name else ()
    outcomes = [Outcome(filed.order, why is None, why) for filed, why in orders]
    view = view_for(state, party)
    scene = standing_scene(state.name, view, tuple(outcomes))
    return attached_map(mailer, scene, f"{state.turn}-orders")
