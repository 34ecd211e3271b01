"""Which game a letter is for, and whether it came by that game's list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bot.game.actions import Join
from bot.game.correspondence import Question
from bot.game.names import same_name
from bot.game.notes import Refusal
from bot.game.state import Game
from bot.language.reading import Reading, Unclear
from bot.mail.letter import Letter
from bot.service import credentials
from bot.service.incoming.authentication import keys_in
from bot.service.incoming.leftovers import has_leftovers
from bot.service.kinds import kind_of
from bot.service.unit_of_work import OpenGame, UnitOfWork
from bot.service.verified_letter import Forum


@dataclass
class Directory:
    """Look-ups that keep the cost of a letter the same however many games there are."""

    names: list[str] = field(default_factory=list)
    by_list: dict[str, list[str]] = field(default_factory=dict)
    by_tag: dict[str, str] = field(default_factory=dict)
    by_referee: dict[str, list[str]] = field(default_factory=dict)
    by_player: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    rosters: dict[str, set[str]] = field(default_factory=dict)


def directory(work: UnitOfWork) -> Directory:
    found: Directory | None = work.memo.get(Directory)
    if found is None:
        found = work.memo[Directory] = Directory(list(work.config.games))
        for name, game in work.config.games.items():
            list_id = game.list_id or game.list_address.replace("@", ".")
            for identity in {game.list_address, list_id.lower()}:
                found.by_list.setdefault(identity, []).append(name)
            found.by_tag[credentials.tag_of(name)] = name
            found.by_referee.setdefault(game.referee, []).append(name)
    return found


def games_of(work: UnitOfWork, address: str | None) -> list[str]:
    """Those that this address plays in or referees."""
    index = directory(work)
    for name in work.changed():
        old, new = index.rosters.get(name, set()), _addresses_in(work.game(name).state)
        for known in old - new:
            index.by_player[known].discard(name)
        for known in new - old:
            index.by_player[known].add(name)
        index.rosters[name] = new
    address = address or ""
    return sorted({*index.by_player.get(address, ()), *index.by_referee.get(address, ())})


def _addresses_in(state: Game) -> set[str]:
    helpers = {each.address for each in state.agencies if each.address}
    helpers |= {each.address for each in state.deputies}
    return helpers.union(*(person.addresses for person in state.people.values()))


def games_on(work: UnitOfWork, identities: tuple[str, ...]) -> list[str]:
    by_list = directory(work).by_list
    return list(
        dict.fromkeys(name for each in identities for name in by_list.get(each.lower(), ()))
    )


def forum_of(work: UnitOfWork, letter: Letter, by_hand: bool) -> tuple[Forum, list[str]]:
    """Where it was said, and the games it can be for. A direct copy of a post is public too."""
    addressed = letter.addressed if by_hand or not letter.lists else ()
    if games := games_on(work, letter.lists + addressed):
        return "list", games
    return "elsewhere" if letter.lists else "private", directory(work).names


def read(
    letter: Letter,
    game: OpenGame,
    forum: Forum,
    address: str | None,
    questions: Sequence[Question] = (),
) -> Reading:
    """As from `address`. Raises Refusal past a limit."""
    state, private = game.state, forum == "private"
    party = game.party_at(address) if address else None
    return kind_of(state.kind).read(letter, state, party, private=private, questions=questions)


def narrow(work: UnitOfWork, letter: Letter, forum: Forum, games: list[str]) -> list[str]:
    """The games that the letter may be for: one if it can be told, none if it asks for nothing."""
    if len(games) == 1:
        return games
    for clue in _clues(work, letter, forum, games):
        if len(clue) == 1 and clue[0] in games:
            return clue
    mine = [name for name in games_of(work, letter.author) if name in games]
    kinds = {work.config.games[name].kind: name for name in (*games, *mine)}
    readings = {kind: trial_reading(work, letter, forum, name) for kind, name in kinds.items()}
    if any(isinstance(each.action, Join) for r in readings.values() for each in r.understood):
        games = [name for name in games if name not in mine] or games
    else:
        games = mine or games
    read_as = {name: readings[work.config.games[name].kind] for name in games}
    has_more = has_leftovers if forum == "private" else lambda reading: bool(reading.noted)
    return (
        [name for name in games if read_as[name].understood]
        or [name for name in games if read_as[name].unclear]
        or [name for name in games if name in mine and has_more(read_as[name])]
    )


def trial_reading(work: UnitOfWork, letter: Letter, forum: Forum, name: str) -> Reading:
    """As it would be read for that game. Past a limit, the refusal is its one question."""
    try:
        return read(letter, work.game(name), forum, letter.author)
    except Refusal as refusal:
        return Reading(unclear=(Unclear(0, "", refusal.note),))


def _clues(work: UnitOfWork, letter: Letter, forum: Forum, games: list[str]) -> Iterator[list[str]]:
    """The strongest first."""
    if any(line.role == "own" and "game" in line.text.lower() for line in letter.lines):
        named = trial_reading(work, letter, forum, games[0]).game
        if named and (name := same_name(named, games)):
            yield [name]
    by_tag = directory(work).by_tag
    for mark in credentials.marks_in((*letter.references, *letter.recipients)):
        yield [by_tag.get(mark.tag, "")]
    if "[" in letter.raw_subject:
        subject = letter.raw_subject.casefold()
        yield [name for name in games if f"[{name.casefold()}]" in subject]
    if letter.author and (keys := keys_in(letter, own=True)):
        for game in map(work.game, games_of(work, letter.author)):
            party = game.party_at(letter.author)
            if credentials.has_key(game.state, party, keys):
                yield [game.name]
