"""Who is told what a sentence did. Secret numbers and fog both keep things from the list."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from bot.game.decision import Decision
from bot.game.evaluator import holders
from bot.game.evaluator.holders import Holder, as_sort, place_of
from bot.game.evaluator.sight import sight_by_player
from bot.game.execution.effects import Performance
from bot.game.notes import Note, note
from bot.game.shared.players.telling import tell_privately
from bot.game.state import Game


def publish(
    decision: Decision[Any],
    before: Game,
    done: Performance,
    heading: Note,
    parties: Sequence[Holder | None],
) -> None:
    """`parties` are an action's actor and target. An event is told only if it changed something."""
    sights = sight_by_player(before)
    if sights is None:
        _announce(decision, before, done, heading, lambda holder: True, always=bool(parties))
    else:
        _publish_in_fog(decision, before, done, heading, parties, sights)
    for player, changes in _secret_changes(before, done).items():
        told = note("working.secrets_changed", rule=done.linked.rule)
        tell_privately(decision, player, told, changes)


def _announce(
    decision: Decision[Any],
    before: Game,
    done: Performance,
    heading: Note,
    is_public: Callable[[Holder], bool],
    *,
    always: bool,
) -> None:
    details = _changes(before, done, is_public)
    if done.linked.rule and (details or always):
        decision.announce(heading, details=details, urgent=False)


def _publish_in_fog(
    decision: Decision[Any],
    before: Game,
    done: Performance,
    heading: Note,
    parties: Sequence[Holder | None],
    sights: dict[str, frozenset[str]],
) -> None:
    """The list hears of nothing that has a place. A player hears of what is in sight."""
    places = {place for party in parties if (place := place_of(party))}
    unplaced = note("fog.something_done", rule=done.linked.rule) if places else heading
    always = bool(parties) and not places
    _announce(decision, before, done, unplaced, lambda each: not place_of(each), always=always)
    actors = as_sort(before, parties[0], "player") if parties and parties[0] else []
    for player, sight in sights.items():
        # Whoever is given a unit sees where it stands from now on.
        gifts = (unit for unit, to in done.handed_over.items() if to in before.countries(player))
        seen = sight | {place_of(unit) for unit in gifts}
        details = _changes(before, done, lambda each: place_of(each) in seen)  # noqa: B023
        if places and (places <= seen or Holder("player", player) in actors):
            tell_privately(decision, player, heading, details)
        elif details:
            tell_privately(decision, player, unplaced, details)


def _changes(before: Game, done: Performance, wanted: Callable[[Holder], bool]) -> list[Note]:
    """What happened to these holders, but for their secret numbers."""
    notes = []
    for name in done.balances:
        changed = _balance_rows(before, done, name)
        rows = [row for holder, row in changed if wanted(holder) and holder not in done.unnamed]
        if rows and name not in done.program.glossary.secret:
            notes.append(note("working.changed", noun=name, changes=rows))
    became: dict[str, list[str]] = {}
    for holder, new in changed_states(before, done):
        if wanted(holder) and holder not in done.unnamed:
            became.setdefault(new, []).append(holders.shown(before, holder))
    notes += [note("working.became", names=names, state=new) for new, names in became.items()]
    if gone := [holders.shown(before, u) for u in dict.fromkeys(done.destroyed) if wanted(u)]:
        notes.append(note("working.destroyed", names=gone))
    notes += done.post_notes
    return [*notes, *_unit_changes(before, done, wanted)]


def _unit_changes(
    before: Game, done: Performance, wanted: Callable[[Holder], bool]
) -> Iterator[Note]:
    if halted := [holders.shown(before, u) for u in dict.fromkeys(done.halted) if wanted(u)]:
        yield note("inventions.halted", names=halted)
    for added, values in ((False, done.strengths), (True, done.added_strength)):
        for unit in filter(wanted, values):
            name = holders.shown(before, unit)
            yield note("inventions.strengthened", name=name, value=values[unit], added=added)
    given: dict[str, list[str]] = {}
    for unit in filter(wanted, done.handed_over):
        given.setdefault(done.handed_over[unit], []).append(holders.shown(before, unit))
    yield from (note("inventions.handed_over", names=names, to=to) for to, names in given.items())


def changed_states(before: Game, done: Performance) -> list[tuple[Holder, str]]:
    return [
        (holder, new)
        for (holder, _), (defined, new) in done.states.items()
        if holders.state_of(before, holder, defined) != new
    ]


def _balance_rows(before: Game, done: Performance, name: str) -> list[tuple[Holder, list[object]]]:
    rows: list[tuple[Holder, list[object]]] = []
    for purse, now in done.balances[name].items():
        holder = done.purses[name, purse]
        if change := now - holders.in_purse(before, done.program.glossary.numbers[name], purse):
            rows.append((holder, [holders.shown(before, holder), change, now]))
    return rows


def _secret_changes(before: Game, done: Performance) -> dict[str, list[Note]]:
    private: dict[str, list[Note]] = {}
    for name in filter(done.program.glossary.secret.__contains__, done.balances):
        for holder, row in _balance_rows(before, done, name):
            for player in as_sort(before, holder, "player"):
                told = note("working.changed", noun=name, changes=[row])
                private.setdefault(player.name, []).append(told)
    return private
