"""Ending a game by consent: a concession, or a draw.

Neither waits for a player who has missed `draw_absentee_turns` turns in a row, and such a player
has no share in the result. But it always takes two: nobody ends a game alone.
"""

from bot.game.actions.waiting import Concede, WithdrawConcession
from bot.game.board.names import find_power
from bot.game.decision import Decision
from bot.game.dipnomicy.players.absentees import turns_missed
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submitting.submissions import submitter
from bot.game.names import same_name
from bot.game.notes import Note, Refusal, note
from bot.game.records import Concession, Flag
from bot.game.shared.attributes import declare_win
from bot.game.shared.filing import file


def concede(decision: Decision[Dipnomicy], action: Concede) -> None:
    player, state = submitter(decision), decision.state
    state.require("concessions")
    country = _country_named(state, action.to) if action.to else None
    if country in state.countries(player):
        raise Refusal("waiting.concedes_to_self")
    file(decision, player, "concession", Concession(country))
    decision.say(note("waiting.conceded", to=action.to))


def _country_named(state: Dipnomicy, written: str) -> str:
    """A country outlasts a change of player. A player's name would give theirs away, if secret."""
    name = None if state.hides_players else same_name(written, state.players())
    country = state.countries(name)[0] if name else find_power(state.board, written)
    played = [power for power in state.holders("country") if power in state.holders_of]
    if country is None or country not in played:
        raise Refusal("waiting.concedes_to_nobody", countries=played)
    return country


def withdraw_concession(decision: Decision[Dipnomicy], action: WithdrawConcession) -> None:
    player = submitter(decision)
    if not decision.state.filed(player, Concession):
        raise Refusal("waiting.no_concession")
    file(decision, player, "concession", None)
    decision.say(note("waiting.concession_withdrawn"))


def end_if_conceded(decision: Decision[Dipnomicy]) -> None:
    """Between reports, so the list is told by a notice."""
    state = decision.state
    if not (state.over or state.in_review) and (why := _settle_concessions(decision, state)):
        winner = decision.state.wins[-1].winners[0]
        decision.announce(note("waiting.game_conceded", name=winner), details=[why])


def end_by_consent(decision: Decision[Dipnomicy], before: Dipnomicy) -> None:
    """As a turn ends. `before` has the rules and the files that it was played with."""
    if decision.state.over or _settle_concessions(decision, before):
        return
    present, passed_over = _attendance(decision.state, before)
    sharing = [name for name in present if Flag("draw") in before.filed(name, Flag)]
    others = [name for name in present if name not in sharing]
    unopposed = all(Concession(None) in before.filed(name, Concession) for name in others)
    enough = len(sharing) > 1 or (sharing and not others and not passed_over)
    if enough and unopposed and before.setting("agreed_draws"):
        whole = not (others or passed_over)
        why = note("waiting.drawn_without", absent=passed_over, conceded=others)
        declare_win(decision, sharing, note("dipnomicy.drawn") if whole else why)


def _settle_concessions(decision: Decision[Dipnomicy], played_under: Dipnomicy) -> Note | None:
    state = decision.state
    given = {name: each.to for name, each in state.filed_by_all(Concession)}
    if not (given and played_under.setting("concessions")):
        return None
    present, passed_over = _attendance(state, played_under)
    left = [name for name in present if name not in given]
    if len(left) != 1:
        return None
    if any(to not in (None, *state.countries(left[0])) for to in given.values()):
        return None
    why = note("waiting.won_by_concession", absent=passed_over)
    declare_win(decision, left, why)
    return why


def _attendance(state: Dipnomicy, played_under: Dipnomicy) -> tuple[list[str], list[str]]:
    """The survivors whose consent is needed, and those who are passed over."""
    most = played_under.number("draw_absentee_turns")
    passed_over = [
        name
        for name in state.players()
        if 0 < most <= turns_missed(state, name)
        and state.last_wrote.get(name) != state.period
        and not any(state.filed(name, object))
    ]
    return [name for name in state.players() if name not in passed_over], passed_over
