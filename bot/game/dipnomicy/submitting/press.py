"""Press: who may write to whom, and as whom."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.game.actions.press import Press, PressRecord
from bot.game.board.names import find_power
from bot.game.decision import Decision
from bot.game.dipnomicy.schedule import under_way
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.names import same_name
from bot.game.notes import Refusal, note
from bot.game.shared.draws import keyed
from bot.game.state import Bookkeeping, Event, Game

LONGEST = 20_000
# From one player. The lower limit is for press to all, which every subscriber gets.
MOST_IN_A_DAY, MOST_TO_ALL_IN_A_DAY = 100, 10

Recipients = dict[int, tuple[str, ...]]


@dataclass(frozen=True)
class PressSent(Event, stored_as="PressSent"):
    """`label` names it in mail, and tells nothing of who sent it or of how much has been sent."""

    label: str
    record: PressRecord
    text: str
    answers: str | None = None

    def apply(self, state: Dipnomicy) -> Game:
        return replace(state, press=state.press | {self.label: self.record})

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        return [PressDisowned(self.label)]


@dataclass(frozen=True)
class PressDisowned(Bookkeeping, stored_as="PressDisowned"):
    """Mail cannot be taken back, but those who got it can be told."""

    label: str

    def apply(self, state: Dipnomicy) -> Game:
        record = replace(state.press[self.label], disowned=True)
        return replace(state, press=state.press | {self.label: record})


def send(decision: Decision[Dipnomicy], press: Press) -> None:
    state = decision.state
    if decision.request.referee:
        raise Refusal("press.from_referee")
    player = decision.player()
    under_way(state)
    seat, day = state.people[player].seat, decision.request.at.toordinal()
    countries = _speaking_for(state, player, press.source)
    if press.answers:
        record = _answer(state, press, PressRecord(seat, countries, press.anonymous, {}, day))
    else:
        recipients = _recipients(state, press.to)
        if seat in recipients:
            raise Refusal("press.to_yourself", countries=list(recipients[seat]))
        record = PressRecord(seat, countries, press.anonymous, recipients, day)
    _check_allowed(state, record)
    _check_limits(state, record, press.text)
    label = keyed(state.secret, f"press {len(state.press)} {decision.request.at}")[:10]
    decision.record(PressSent(label, record, press.text, press.answers))
    decision.say(
        note(
            "press.sent",
            to=[] if record.to_anonymous else addressed(record),
            to_anonymous=record.to_anonymous,
            source=None if record.anonymous else list(record.countries),
        )
    )


def addressed(record: PressRecord) -> list[str]:
    return sorted(power for countries in record.recipients.values() for power in countries)


def is_unsigned(state: Dipnomicy, press: Press) -> bool:
    """Whether it would go without the sender's country."""
    earlier = state.press.get(press.answers or "")
    return press.anonymous or bool(earlier and earlier.to_anonymous)


def _speaking_for(state: Dipnomicy, player: str, written: str | None) -> tuple[str, ...]:
    countries = state.countries(player)
    if written is None:
        return tuple(countries)
    power = _country(state, written)
    if power not in countries:
        raise Refusal("press.not_yours", name=written, countries=countries)
    return (power,)


def _answer(state: Dipnomicy, press: Press, record: PressRecord) -> PressRecord:
    earlier = state.press.get(press.answers or "")
    if earlier is None or (earlier.recipients and record.seat not in earlier.recipients):
        raise Refusal("press.no_thread")
    if earlier.seat == record.seat:
        raise Refusal("press.your_own")
    playing = {state.people[name].seat for name in state.players()}
    # To say that an anonymous sender has left would be to say who it was.
    if earlier.seat not in playing and not earlier.anonymous:
        raise Refusal("press.sender_gone", countries=list(earlier.countries))
    addressed_as = None if press.source else earlier.recipients.get(record.seat)
    return replace(
        record,
        countries=addressed_as or record.countries,
        anonymous=is_unsigned(state, press),
        recipients={earlier.seat: earlier.countries},
        to_anonymous=earlier.anonymous,
    )


def _country(state: Dipnomicy, written: str) -> str | None:
    """By name or adjective, or by an initial or first letters that only one country has."""
    letters = written.casefold().removeprefix("the ")
    stems = (letters, letters.removesuffix("s")) if len(letters) > 4 else (letters,)
    starting = [power for power in state.board.powers if power.casefold().startswith(stems)]
    short = starting[0] if len(starting) == 1 and len(written) != 2 else None
    return find_power(state.board, written) or short


def _recipients(state: Dipnomicy, names: Iterable[str]) -> Recipients:
    found: Recipients = {}
    # Where players are hidden, press to a name would show which country answers.
    by_name = () if state.setting("anonymous_players") else state.players()
    for written in names:
        player = same_name(written, by_name)
        power = find_power(state.board, written) if player else _country(state, written)
        if power:
            player = None if power in state.eliminated else state.holders_of.get(power)
            if player is None:
                raise Refusal("press.unplayed", country=power)
        if player is None:
            raise Refusal("press.unknown_country", name=written, countries=state.holders("country"))
        seat, countries = state.people[player].seat, [power] if power else state.countries(player)
        found[seat] = tuple(dict.fromkeys((*found.get(seat, ()), *countries)))
    return found


def _check_allowed(state: Dipnomicy, record: PressRecord) -> None:
    allowed = state.setting("press")
    if (
        allowed == "off"
        or (allowed == "public" and record.recipients)
        or (allowed != "anonymous" and record.anonymous)
    ):
        raise Refusal("press.not_allowed", allowed=allowed)


def _check_limits(state: Dipnomicy, record: PressRecord, text: str) -> None:
    if not text.strip():
        raise Refusal("press.empty")
    if len(text) > LONGEST:
        raise Refusal("press.too_long", limit=LONGEST)
    today = [p for p in state.press.values() if (p.seat, p.day) == (record.seat, record.day)]
    if len(today) >= MOST_IN_A_DAY:
        raise Refusal("press.enough_today", limit=MOST_IN_A_DAY, to_all=False)
    if not record.recipients and sum(not p.recipients for p in today) >= MOST_TO_ALL_IN_A_DAY:
        raise Refusal("press.enough_today", limit=MOST_TO_ALL_IN_A_DAY, to_all=True)
