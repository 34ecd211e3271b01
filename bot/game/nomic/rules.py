"""How a game of Nomic begins, and which decider answers each action."""

from dataclasses import dataclass
from datetime import datetime

from bot.game import actions
from bot.game.actions import ballots as ballot_actions
from bot.game.actions import people as people_actions
from bot.game.decision import Decision, GameRules, Request
from bot.game.effects import DefineAttribute
from bot.game.nomic import appeals, clock, elections, judgments, posts, submitting, view, votes
from bot.game.nomic.state import Clock, Nomic, Post
from bot.game.notes import Refusal, note
from bot.game.records import Law
from bot.game.rulebook.rules import Rulebook
from bot.game.shared.attributes import AttributeDefined
from bot.game.shared.enacting.enactment import initial_law
from bot.game.shared.players.people import Left, admit, find_player
from bot.game.state import Event, Game

FIRST_POSTS = ("Rulekeeper", "Registrar", "Oracle")


@dataclass(frozen=True)
class NomicFounded(Event, stored_as="NomicFounded"):
    name: str
    at: datetime
    secret: str
    law: Law
    posts: tuple[str, ...]

    def apply(self, state: None) -> Game:
        return Nomic(
            name=self.name,
            founded_at=self.at,
            secret=self.secret,
            law=self.law,
            clock=Clock(0, 0, None),
            posts={name: Post(name) for name in self.posts},
        )


def found(name: str, at: datetime, secret: str, rulebook: Rulebook) -> list[Event]:
    founded = NomicFounded(name, at, secret, initial_law("nomic", rulebook), FIRST_POSTS)
    state = founded.apply(None)
    assert isinstance(state, Nomic)
    decision = Decision(state, Request(at, at), NOMIC)
    clock.open_nweek(decision, Clock(1, 1, clock.end_of_nday(state, at)))
    return [founded, *decision.events]


def _join(decision: Decision[Nomic], action: actions.Join) -> None:
    decision.state.require("open_to_newcomers")
    name = admit(decision, action, roles=decision.state.posts)
    decision.announce(note("game.joined", name=name), urgent=False)


def _forfeit(decision: Decision[Nomic], action: actions.Forfeit) -> None:
    player = decision.player()
    for post in decision.state.posts.values():
        if post.holder == player:
            posts.install(decision, post, None)
    decision.record(Left(player))
    decision.announce(note("game.forfeited", name=player))


def _check_settings(decision: Decision[Nomic]) -> None:
    state = decision.state
    if state.number("voting_starts") > state.last_voting_day:
        raise Refusal("nomic.no_voting_days")
    if state.number("candidatures_open") > state.last_candidature_day:
        raise Refusal("nomic.no_candidature_days")
    # The setting defines the attribute, and evaluator/built_in.py pays it.
    if state.setting("points") and "points" not in state.law.attributes:
        decision.record(AttributeDefined(DefineAttribute("points", minimum=None), None))


NOMIC: GameRules[Nomic] = GameRules(
    deciders={
        actions.Join: _join,
        actions.Forfeit: _forfeit,
        actions.Propose: submitting.propose,
        actions.Repropose: submitting.repropose,
        actions.Revise: submitting.revise,
        actions.Withdraw: submitting.withdraw,
        actions.Vote: votes.vote,
        ballot_actions.Endorse: votes.endorse,
        ballot_actions.ConditionalVote: votes.vote_on_condition,
        ballot_actions.RetractVote: votes.retract,
        ballot_actions.Nominate: elections.nominate,
        ballot_actions.Approve: elections.approve,
        ballot_actions.TakePost: posts.take,
        actions.Stand: elections.stand,
        actions.StandDown: elections.stand_down,
        actions.Rank: elections.rank,
        actions.Resign: posts.resign,
        actions.CallJudgment: judgments.call,
        actions.Judge: judgments.judge,
        people_actions.Appeal: appeals.appeal,
        people_actions.Recuse: appeals.recuse,
        people_actions.Reassign: appeals.reassign,
        actions.StopClock: clock.stop,
        actions.StartClock: clock.start,
        actions.SetClock: clock.set_clock,
    },
    carry_out=posts.carry_out,
    check_settings=_check_settings,
    presets=lambda state: {},
    read_prose=submitting.read_prose,
    player_named=lambda state, written: find_player(written, state.players()),
    public_view=view.public_view,
    next_due=clock.next_due,
    next_deadline=clock.next_deadline,
    on_due=clock.on_due,
)
