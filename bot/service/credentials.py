"""Keys, reply tokens and confirmation codes.

All are derived from the game's secret, so none is stored, and all depend on their holder's key
generation, so renewing a key revokes the lot. A token is good for one holder and one period.
"""

import hashlib
import hmac
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.config import GameConfig
from bot.game.records import Agency, Deputy, Person
from bot.game.shared.draws import keyed
from bot.game.state import Game

KEY = re.compile(r"spoon(?:-[a-z2-9]{4}){4}", re.IGNORECASE)
REFERENCE = re.compile(r"\bM[0-9A-F]{8}\b", re.IGNORECASE)
# Public mail has a mark too, with no token, so that a reply shows its game and its turn.
_MARK = re.compile(r"sb-([0-9a-f]{8})-(\d{1,9})-([0-9a-f]{20}|public)", re.IGNORECASE)
_CODE = re.compile(r"\bc7[a-z2-9]{12}\b", re.IGNORECASE)
_PRESS = re.compile(r"\bpress[- ]([0-9a-f]{10})\b", re.IGNORECASE)
_KEY_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass(frozen=True)
class Party:
    """Someone whom the bot writes to. `address` is the registered one, whatever a From says.

    `name` is the player as whom they act. If that is someone else, `agent` is their own name.
    A `deputy` is a `referee` too.
    """

    address: str
    holder: str
    name: str | None = None
    referee: bool = False
    deputy: str | None = None
    agent: str | None = None

    @property
    def known(self) -> bool:
        return self.referee or self.name is not None


@dataclass(frozen=True)
class Mark:
    tag: str
    period: int
    token: str


def referee_holder(address: str) -> str:
    return f"referee {address}"


def referee_of(config: GameConfig, state: Game) -> Party:
    person = state.person_at(config.referee)
    name = person.name if person else None
    return Party(config.referee, referee_holder(config.referee), name, True)


def _deputy_party(state: Game, deputy: Deputy) -> Party:
    person = state.person_at(deputy.address)
    name = person.name if person else None
    return Party(deputy.address, f"deputy {deputy.number}", name, True, deputy.name)


def referees(config: GameConfig, state: Game) -> list[Party]:
    """The referee, and then the deputies."""
    serving = (each for each in state.serving_deputies() if each.address != config.referee)
    return [referee_of(config, state), *(_deputy_party(state, each) for each in serving)]


def acting_by(party: Party, agency: Agency) -> Party:
    return replace(party, name=agency.player, agent=agency.agent, referee=False, deputy=None)


def agents_of(config: GameConfig, state: Game, player: str) -> list[Party]:
    """Each as they act for this player."""
    given = [each for each in state.agencies if each.player == player and state.setting("agents")]
    return [acting_by(party_at(config, state, address_of(state, each)), each) for each in given]


def address_of(state: Game, agency: Agency) -> str:
    return agency.address or state.people[agency.agent].addresses[0]


def party_of(config: GameConfig, state: Game, person: Person) -> Party:
    if person.addresses[0] == config.referee:
        return referee_of(config, state)
    if (deputy := state.deputy_at(person.addresses[0])) and deputy in state.serving_deputies():
        return _deputy_party(state, deputy)
    return Party(person.addresses[0], f"seat {person.seat}", person.name)


def party_at(config: GameConfig, state: Game, address: str) -> Party:
    if address == config.referee:
        return referee_of(config, state)
    if person := state.person_at(address):
        return party_of(config, state, person)
    if (deputy := state.deputy_at(address)) and deputy in state.serving_deputies():
        return _deputy_party(state, deputy)
    if (agencies := state.agencies_at(address)) and state.setting("agents"):
        return acting_by(Party(address, f"teammate {agencies[0].number}"), agencies[0])
    return Party(address, f"stranger {address}")


def parties(config: GameConfig, state: Game) -> list[Party]:
    people = [party_of(config, state, person) for person in state.people.values()]
    people += [party_at(config, state, each.address) for each in state.agencies if each.address]
    return list(dict.fromkeys([*referees(config, state), *people]))


def _derived(state: Game, party: Party, purpose: str) -> str:
    generation = state.key_generations.get(party.holder, 0)
    return keyed(state.secret, f"{purpose}\n{party.holder}\n{generation}")


def _spelt(digest: str, length: int) -> str:
    number, base = int(digest, 16), len(_KEY_LETTERS)
    return "".join(_KEY_LETTERS[number // base**place % base] for place in range(length))


def key_of(state: Game, party: Party) -> str:
    letters = _spelt(_derived(state, party, "key"), 16)
    return "spoon-" + "-".join(letters[start : start + 4] for start in range(0, 16, 4))


def confirmation_code(state: Game, party: Party, reference: str) -> str:
    """It begins with a letter and a digit, so that no word is ever mistaken for one."""
    return "c7" + _spelt(_derived(state, party, f"confirm {reference}"), 12)


def has_code(state: Game, party: Party, reference: str, offered: Iterable[str]) -> bool:
    code = confirmation_code(state, party, reference).encode()
    return any(hmac.compare_digest(each.encode(), code) for each in offered)


@lru_cache(maxsize=1024)
def tag_of(game_name: str) -> str:
    return hashlib.sha256(game_name.encode()).hexdigest()[:8]


def mark_for(state: Game, party: Party | None) -> str:
    token = _token(state, party, state.period) if party else "public"
    return f"sb-{tag_of(state.name)}-{state.period}-{token}"


def _token(state: Game, party: Party, period: int) -> str:
    return _derived(state, party, f"token {period}")[:20]


def marks_in(texts: Iterable[str]) -> Iterator[Mark]:
    for text in texts:
        for tag, period, token in _MARK.findall(text):
            yield Mark(tag.lower(), int(period), token.lower())


def answered_id(references: Iterable[str]) -> str:
    """The id that the bot gave its newest message among these, or "".

    It is not the first where the bot's provider has put its own Message-ID in that one's place.
    """
    return next(filter(_MARK.search, references), "")


def press_label(label: str) -> str:
    return f"press-{label}"


def press_in(references: Sequence[str], subject: str) -> tuple[str | None, bool]:
    """The newest press in a thread, and whether the letter answers that and not a later receipt.

    The subject is for press to all, and for a client that keeps no references.
    """
    answered = answered_id(references)
    ours = [each for each in references if _MARK.search(each)]
    found = next(filter(None, map(_PRESS.search, [*ours, subject])), None)
    if found is None:
        return None, False
    is_post = any(mark.token == "public" for mark in marks_in([answered]))
    return found[1].lower(), is_post or not answered or bool(_PRESS.search(answered))


def is_live(state: Game, party: Party, mark: Mark) -> bool:
    current = mark.period == state.period
    return current and hmac.compare_digest(mark.token, _token(state, party, mark.period))


def has_key(state: Game, party: Party, keys: Iterable[str]) -> bool:
    return any(
        hmac.compare_digest(key.lower().encode(), key_of(state, party).encode()) for key in keys
    )


def without_secrets(text: str) -> str:
    """For words that go to someone else: whoever had a key, code or token could act with it."""
    for secret in (KEY, _CODE, _MARK):
        text = secret.sub("...", text)
    return text


def reference_of(key: str) -> str:
    """The short name by which receipts, the referee and the journal know a message."""
    return "M" + hashlib.sha256(key.encode()).hexdigest()[:8].upper()
