"""Joining, the draw for countries, leaving and replacement."""

from dataclasses import dataclass, replace

from bot.game import actions
from bot.game.board.centres import starting_position
from bot.game.board.map import Board
from bot.game.board.names import find_power
from bot.game.decision import Decision
from bot.game.dipnomicy.board_changes import BoardChanged, PositionChanged
from bot.game.dipnomicy.players import away, preferences
from bot.game.dipnomicy.schedule import open_phase, under_way
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.effects import SetSetting
from bot.game.execution.moments import Boundary, Moment
from bot.game.names import same_name
from bot.game.notes import Note, Refusal, note
from bot.game.rulebook.rules import Origin
from bot.game.shared.draws import dealt, standing_draw
from bot.game.shared.enacting.enactment import enact
from bot.game.shared.players.people import Left, PersonUpdated, admit, find_player
from bot.game.state import Event, Game, without


@dataclass(frozen=True)
class CountriesAssigned(Event, stored_as="CountriesAssigned"):
    """No `player` leaves them waiting for a replacement."""

    public = True
    countries: tuple[str, ...]
    player: str | None

    def apply(self, state: Dipnomicy) -> Game:
        holders = without(state.holders_of, *self.countries)
        abandoned = tuple(group for group in state.abandoned if group != self.countries)
        if self.player is None:
            return replace(state, holders_of=holders, abandoned=(*abandoned, self.countries))
        holders |= dict.fromkeys(self.countries, self.player)
        return replace(state, holders_of=dict(sorted(holders.items())), abandoned=abandoned)


def join(decision: Decision[Dipnomicy], action: actions.Join) -> None:
    if decision.request.referee:
        raise Refusal("dipnomicy.referee_cannot_play")
    started = decision.state.turn > 0
    name = admit(decision, action, waiting=started)
    joined = note("dipnomicy.waits", name=name) if started else note("game.joined", name=name)
    decision.announce(joined, urgent=False)


def forfeit(decision: Decision[Dipnomicy], action: actions.Forfeit) -> None:
    name = decision.sender().name
    countries = decision.state.countries(name)
    dismiss(decision, name)
    left = note("dipnomicy.abandoned", countries=countries)
    decision.announce(note("game.forfeited", name=name), details=[left] if countries else [])


def dismiss(decision: Decision[Dipnomicy], name: str) -> tuple[str, ...]:
    countries = tuple(
        power for power, holder in decision.state.holders_of.items() if holder == name
    )
    if countries:
        decision.record(CountriesAssigned(countries, None))
    decision.record(Left(name))
    return countries


def _waiting(state: Dipnomicy) -> list[str]:
    return [name for name, person in state.people.items() if person.waiting]


def _seat(decision: Decision[Dipnomicy], name: str, countries: tuple[str, ...]) -> Note:
    decision.record(PersonUpdated(replace(decision.state.people[name], waiting=False)))
    decision.record(CountriesAssigned(countries, name))
    return note("dipnomicy.seated", name=name, countries=list(countries))


def replace_absentee(decision: Decision[Dipnomicy], name: str) -> list[Note]:
    countries = dismiss(decision, name)
    waiting = _waiting(decision.state)
    return [
        note("dipnomicy.removed", name=name),
        _seat(decision, waiting[0], countries)
        if waiting
        else note("dipnomicy.abandoned", countries=list(countries)),
    ]


def _power_named(state: Dipnomicy, written: str) -> str | None:
    """A name that is both a person's and a country's means the person."""
    return None if same_name(written, state.people) else find_power(state.board, written)


def holder_named(state: Dipnomicy, written: str) -> str:
    """A player, by their own name or their country's."""
    power = _power_named(state, written)
    return state.holders_of.get(power or "") or find_player(written, state.players())


def replace_player(decision: Decision[Dipnomicy], action: actions.ReplacePlayer) -> None:
    state = decision.state
    under_way(state)
    waiting = _waiting(state)
    joining = same_name(action.joining, waiting) if action.joining else next(iter(waiting), None)
    if joining is None and (person := state.person_at((action.joining or "").lower())):
        joining = person.name if person.waiting else None
    if joining is None:
        raise Refusal("dipnomicy.no_replacement", name=action.joining, waiting=waiting)
    power = _power_named(state, action.leaving)
    countries = next((group for group in state.abandoned if power in group), None)
    if countries is None and power and power not in state.holders_of:
        countries = (power,)
    leaving = None
    if countries is None:
        try:
            leaving = holder_named(state, action.leaving)
        except Refusal:
            if state.abandoned:
                raise Refusal("dipnomicy.name_the_country", country=state.abandoned[0][0]) from None
            raise
        countries = dismiss(decision, leaving)
    if all(power in state.eliminated for power in countries):
        raise Refusal("dipnomicy.nothing_to_play", countries=list(countries))
    decision.announce(
        note("referee.replaced", leaving=leaving), details=[_seat(decision, joining, countries)]
    )


def choose_map(decision: Decision[Dipnomicy], action: actions.ChooseMap) -> None:
    maps = decision.request.maps
    if decision.state.turn:
        raise Refusal("dipnomicy.already_started")
    name = same_name(action.name, maps)
    if name is None:
        raise Refusal("dipnomicy.unknown_map", name=action.name, maps=sorted(maps))
    board, old = maps[name](), decision.state.board
    decision.record(BoardChanged(board), PositionChanged(starting_position(board)))
    chosen = note("referee.map_chosen", name=board.name, players=sorted(board.setups))
    decision.announce(chosen, details=(*_follow_victory(decision, old), *_follow_year(decision)))
    if board.not_honoured:
        decision.say(note("referee.map_not_honoured", lines=list(board.not_honoured)))


def _follow_victory(decision: Decision[Dipnomicy], old: Board) -> tuple[Note, ...]:
    """A number that was the old map's, or is out of reach on this one, becomes this one's."""
    board, needed = decision.state.board, decision.state.number("victory_centres")
    centres = len(board.centres)
    if needed == board.victory_centres or (needed != old.victory_centres and needed <= centres):
        return ()
    change = SetSetting("victory_centres", str(board.victory_centres))
    return enact(decision, [change], Origin(era=decision.state.era + 1, by_referee=True)).remarks


def _follow_year(decision: Decision[Dipnomicy]) -> tuple[Note, ...]:
    """Numbered turns stay numbered."""
    state = decision.state
    if not state.first_year() or state.board.first_year in (None, state.first_year()):
        return ()
    change = SetSetting("first_year", str(state.board.first_year))
    return enact(decision, [change], Origin(era=state.era + 1, by_referee=True)).remarks


def start_game(decision: Decision[Dipnomicy], action: actions.StartGame) -> None:
    state = decision.state
    if state.turn:
        raise Refusal("dipnomicy.already_started")
    roster = sorted(state.players())
    groups = state.board.setups.get(len(roster))
    if groups is None:
        raise Refusal(
            "dipnomicy.wrong_player_count",
            count=len(roster),
            name=state.board.name,
            players=sorted(state.board.setups),
            maps=sorted(decision.request.maps),
        )
    made = standing_draw(decision, ", ".join(roster), range(len(roster), 0, -1))
    seats = preferences.deal(decision, dealt(roster, made), groups)
    decision.record(*(CountriesAssigned(countries, name) for name, countries in seats))
    details = [note("dipnomicy.seated", name=name, countries=list(group)) for name, group in seats]
    decision.announce(note("referee.started"), details=details, draw=made, urgent=False)
    Moment(decision).happen(Boundary("start", "turn", 1))
    open_phase(decision, 1, "movement")
    away.wait_for_absent(decision)
