"""How a game of Dipnomicy begins, and which decider answers each action."""

from dataclasses import dataclass
from datetime import datetime

from bot.game import actions
from bot.game.actions import waiting as waiting_actions
from bot.game.actions.last_word import AfterMoves, ChooseCopies, RuleOnOrder
from bot.game.actions.press import Press
from bot.game.actions.working import CancelActions, Intend, Perform
from bot.game.board.centres import starting_position
from bot.game.board.map import Board
from bot.game.board.mechanics import CLASSIC, conflict
from bot.game.board.pieces import Position
from bot.game.decision import Decision, GameRules
from bot.game.dipnomicy import board_changes, fog, proposing, schedule, view
from bot.game.dipnomicy.hidden_players import by_country, disguised
from bot.game.dipnomicy.players import away, endings, preferences, roster
from bot.game.dipnomicy.resolving import reviewing, rollback, turns
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submitting import ahead, copies, filed_actions, press, submissions
from bot.game.execution.intents import intend
from bot.game.notes import Refusal
from bot.game.records import Law
from bot.game.rulebook.rules import Rulebook
from bot.game.shared.attributes import transfer
from bot.game.shared.enacting.enactment import initial_law
from bot.game.state import Event, Game


@dataclass(frozen=True)
class DipnomicyFounded(Event, stored_as="DipnomicyFounded"):
    name: str
    at: datetime
    secret: str
    law: Law
    board: Board
    position: Position

    def apply(self, state: None) -> Game:
        return Dipnomicy(
            name=self.name,
            founded_at=self.at,
            secret=self.secret,
            law=self.law,
            boards=(self.board,),
            position=self.position,
        )


def found(name: str, at: datetime, secret: str, rulebook: Rulebook, board: Board) -> list[Event]:
    law = initial_law("dipnomicy", rulebook)
    return [DipnomicyFounded(name, at, secret, law, board, starting_position(board))]


def _presets(state: Dipnomicy) -> dict[str, dict[str, str]]:
    ending = {
        "elimination": True,
        "victory_centres": state.board.victory_centres,
        "agreed_draws": True,
    }
    return {"classic": {name: str(value) for name, value in (CLASSIC.switches() | ending).items()}}


def _check_settings(decision: Decision[Dipnomicy]) -> None:
    state = decision.state
    if why := conflict(state.mechanics):
        raise Refusal(why.code, **why.facts)
    centres = len(state.board.centres)
    if state.number("victory_centres") > centres:
        raise Refusal("dipnomicy.victory_out_of_reach", centres=centres)


DIPNOMICY: GameRules[Dipnomicy] = GameRules(
    deciders={
        actions.Join: roster.join,
        actions.Forfeit: roster.forfeit,
        actions.WrittenOrder: submissions.order,
        actions.UnknownOrder: submissions.unknown_order,
        actions.Custom: submissions.custom,
        Perform: by_country(filed_actions.file_action),
        Intend: by_country(intend),
        actions.Transfer: by_country(transfer),
        CancelActions: filed_actions.cancel_actions,
        actions.Vote: submissions.vote,
        actions.Ready: submissions.ready,
        actions.AgreeToDraw: submissions.agree_to_draw,
        waiting_actions.OrderAhead: ahead.order_ahead,
        waiting_actions.CancelOrdersAhead: ahead.cancel_orders_ahead,
        waiting_actions.Away: away.away,
        waiting_actions.Back: away.back,
        waiting_actions.Concede: endings.concede,
        waiting_actions.WithdrawConcession: endings.withdraw_concession,
        waiting_actions.PreferCountries: preferences.prefer,
        actions.Propose: proposing.propose,
        actions.Repropose: proposing.repropose,
        actions.Revise: proposing.revise,
        actions.Withdraw: proposing.withdraw,
        Press: press.send,
        actions.Veto: proposing.veto,
        actions.StartGame: roster.start_game,
        actions.ChooseMap: roster.choose_map,
        actions.ReplacePlayer: roster.replace_player,
        actions.MoveDeadline: schedule.move_deadline,
        actions.StopClock: schedule.pause,
        actions.StartClock: away.resume,
        actions.ResolveTurn: turns.resolve_now,
        actions.PublishReport: turns.publish_report,
        actions.Decree: reviewing.decree,
        RuleOnOrder: reviewing.rule_on_order,
        AfterMoves: reviewing.after_moves,
        ChooseCopies: copies.choose,
        actions.RollBack: rollback.roll_back,
        actions.UndoRollBack: rollback.undo_roll_back,
    },
    carry_out=board_changes.carry_out,
    check_settings=_check_settings,
    presets=_presets,
    read_prose=proposing.read_prose,
    player_named=roster.holder_named,
    public_view=view.public_view,
    next_due=schedule.next_due,
    next_deadline=schedule.next_deadline,
    on_due=turns.on_due,
    known_to=fog.known_to,
    disguised=disguised,
    destroy_units=board_changes.destroy_units,
)
