"""Whether an anonymous proposal, or anonymous press, would give its author away."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from bot.game.actions import Draft, Propose, Revise, Vote, WrittenOrder
from bot.game.board.orders import interpret
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.notes import Refusal
from bot.language.reading import Reading
from bot.mail.letter import Letter, Line
from bot.service.verified_letter import VerifiedLetter

Read = Callable[[Letter, Dipnomicy], Reading]

# For all of a letter's proposals. Each line is read as a letter of its own.
MOST_LINES = 400

_SIGNATURE = re.compile(
    r"^[^\S\n]*(?:--\s*$|--? ?\w+\s*$|sent from my )", re.IGNORECASE | re.MULTILINE
)
_BRACES = str.maketrans("{}", "\n\n")


def reveals_author(state: Dipnomicy, verified: VerifiedLetter, draft: Draft, read: Read) -> bool:
    """Raises Refusal if the letter's proposals are too long to look through."""
    letter, party = verified.letter, verified.party
    if party.name is None or not state.setting("anonymous_proposals"):
        return False
    _check_length(verified.reading)
    return (
        names_writer(state, letter, party.name, draft.text, state.countries(party.name))
        or names_writer(state, letter, party.name, draft.title or "", ())
        or bool(_SIGNATURE.search(draft.text))
        or _holds_submission(state, party.name, draft.text, read)
    )


def _check_length(reading: Reading) -> None:
    deeds = (getattr(each.action, "action", each.action) for each in reading.understood)
    texts = (deed.draft.text for deed in deeds if isinstance(deed, Propose | Revise))
    rows = (row for text in texts for row in _rows(text))
    if next(islice(rows, MOST_LINES, None), None):
        raise Refusal("receipts.too_long_to_check", most=MOST_LINES)


def _rows(text: str) -> Iterator[str]:
    return filter(str.strip, text.translate(_BRACES).splitlines())


def names_writer(
    state: Dipnomicy, letter: Letter, player: str, text: str, countries: Sequence[str]
) -> bool:
    """By name or address anywhere, or by a first name or one of `countries` as a signature."""
    names = {player, letter.author_name, *state.people[player].addresses} - {""}
    for agency in (each for each in state.agencies if each.player == player and each.address):
        names |= {agency.agent, agency.address or ""}
    first_names = {name.split()[0] for name in names if name.strip()}
    return any(_mentions(text, name) for name in names) or any(
        _is_signed(text, name) for name in (*first_names, *countries)
    )


def _mentions(text: str, name: str) -> bool:
    word = r"\s+".join(map(re.escape, name.split()))
    # A name as short as "A" is a word of any sentence, and counts only on a line of its own.
    pattern = rf"(?<!\w){word}(?!\w)" if len(name) > 2 else rf"^[^\w\n]*{word}[^\w\n]*$"
    return bool(re.search(pattern, text, re.IGNORECASE | re.MULTILINE))


def _is_signed(text: str, name: str) -> bool:
    """Alone on a line, or closing one such as "Regards, France"."""
    pattern = rf"^(?:[\w ]{{1,20}},)?[^\w\n]*{re.escape(name)}[^\w\n]*$"
    return bool(re.search(pattern, text, re.IGNORECASE | re.MULTILINE))


def _holds_submission(state: Dipnomicy, player: str, text: str, read: Read) -> bool:
    """Votes, or orders for the sender's own units. An example about other units is no secret."""
    for row in _rows(text):
        # Line by line: read whole, prose would be taken for one proposal, and not looked into.
        try:
            understood = read(Letter((Line(1, row),)), state).understood
        except Refusal:
            continue
        for each in understood:
            if isinstance(each.action, Vote):
                return True
            if isinstance(each.action, WrittenOrder) and _is_own(state, player, each.action):
                return True
    return False


def _is_own(state: Dipnomicy, player: str, written: WrittenOrder) -> bool:
    try:
        interpret(
            state.board,
            state.position,
            state.mechanics,
            state.phase,
            state.countries(player),
            written,
        )
    except Refusal:
        return False
    return True
