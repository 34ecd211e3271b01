"""A player's use of the actions that the game's own rules define, and of intents."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.game.actions import Action
from bot.game.actions.working import (
    AnswerIntent,
    Attempt,
    CancelActions,
    CarryOutRule,
    Intend,
    Perform,
)
from bot.game.board.names import find_power, knows
from bot.game.board.pieces import UNIT_WORDS
from bot.game.evaluator.program import Linked, program_of
from bot.game.names import same_name
from bot.game.notes import Refusal
from bot.game.state import Game
from bot.game.working import tree
from bot.game.working.nouns import ARTICLES, plural, same_noun
from bot.game.working.records import Intent
from bot.language.text.numerals import count_in, value_of
from bot.language.working.parsing import Builder, Parts, Unreadable, earley, plain, read
from bot.mail.letter import Letter

LONGEST_WORDING = 30
_LONGEST_NAME = 6
# Every wording has one of these or a rule's verb. Most sentences have neither, and need no parsing.
_FIXED_VERBS = {
    "object",
    "objection",
    "support",
    "withdraw",
    "retract",
    "cancel",
    "carry",
    "carrying",
}
_INDIRECT_VERBS = frozenset({"pay", "spend", "object", "support"})
_SECRETLY = frozenset({"secretly", "anonymously"})
_AROUND_A_UNIT = frozenset({"order", "my", "our", "to", "will", "shall", "-", ":"})
_SMALL_WORDS = (tree.FixedWord("in"), tree.FixedWord("on"), tree.FixedWord("at"))
_CITED_INTENT = re.compile(r"\bintent #?(\d{1,9})\b", re.IGNORECASE)


class RuleWordings:
    """Given one sentence of the letter, the actions that it takes. Raises Refusal to ask."""

    def __init__(self, state: Game, letter: Letter) -> None:
        self._builder = _WordingBuilder(state, letter)
        verbs = {key.partition(" ")[0] for key in program_of(state).actions}
        if state.game_board():
            verbs |= {plural(verb) for verb in verbs}
        self._cues = verbs | _FIXED_VERBS | ({"pay", "spend"} if "buy" in verbs else set())

    def __call__(self, sentence: str) -> Sequence[Action]:
        text = plain(sentence).rstrip(".!")
        words = re.findall(r"[\w-]+", text.lower())
        if len(words) > LONGEST_WORDING or self._cues.isdisjoint(words):
            return ()
        found = read(earley("working_wordings"), self._builder, text)
        if not (found or _INDIRECT_VERBS.isdisjoint(words)):
            found = read(earley("working_wordings", "working_indirect"), self._builder, text)
        return found or ()


@dataclass(frozen=True)
class _Price:
    amount: int
    noun: str


@dataclass(frozen=True)
class _ListedDeed:
    """`borrows` if it has no verb of its own, as the second in "I rob Quill and Tansy"."""

    attempt: Attempt
    borrows: bool = False


class _WordingBuilder(Builder):
    def __init__(self, state: Game, letter: Letter) -> None:
        super().__init__()
        self.state, self.letter, self.board = state, letter, state.game_board()

    # Actions

    def build_doing(self, parts: Parts) -> list[Action]:
        return [Perform(_with_country(each.attempt, parts)) for each in parts[-1]]

    def build_paying(self, parts: Parts) -> list[Action]:
        words, *extras = parts[-1]
        verb = ["buy"] if parts.token("PAID_FOR") else []
        return [Perform(self._deed(Parts([verb + words, parts[0], *extras])))]

    def build_unclaimed(self, parts: Parts) -> list[Action]:
        """Without "I", it is an action only in a list of secret orders."""
        if not self.state.secret_play:
            raise Refusal("working.say_it_plainly", texts=[each.attempt.text for each in parts[-1]])
        return self.build_doing(parts)

    def build_intending(self, parts: Parts) -> list[Action]:
        """A second verb may be done now, so it is left to be read by itself."""
        if not all(each.borrows for each in parts[-1][1:]):
            raise Unreadable
        return [Intend(_with_country(each.attempt, parts)) for each in parts[-1]]

    def build_deeds(self, parts: Parts) -> list[_ListedDeed]:
        deeds, joins = parts[::2], parts[1::2]
        found: list[_ListedDeed] = []
        for index, deed in enumerate(deeds):
            try:
                found.append(_ListedDeed(self._deed(deed)))
                whole = deed
            except Unreadable:
                # Without "and", the name in "I rob Quill, Tansy" may be whom it is said to.
                if not found or not any("and" in join.lower() for join in joins[index - 1 :]):
                    raise
                found.append(_ListedDeed(self._with_verb_of(whole, deed), borrows=True))
        return found

    def _with_verb_of(self, whole: Parts, rest: Parts) -> Attempt:
        """With "twice" on either, it is unsure whether that goes for both."""
        if not (whole.every(int) or rest.every(int)):
            for length in range(1, len(whole[0])):
                with suppress(Unreadable):
                    attempt = self._deed(Parts([whole[0][:length] + rest[0], *rest[1:]]))
                    if self._is_known(attempt.target) and self._is_known(attempt.recipient):
                        return attempt
        raise Unreadable

    def build_words(self, parts: Parts) -> list[str]:
        return [str(piece) for piece in parts]

    def build_repeats(self, parts: Parts) -> int:
        return value_of(parts[0])

    def build_price(self, parts: Parts) -> _Price:
        return _Price(value_of(parts[0]), " ".join(parts[1:]))

    def build_country(self, parts: Parts) -> dict[str, str]:
        """What is not a country belongs to the wording, as in "pray for rain"."""
        return {"written": str(parts[-1])}

    def build_deed(self, parts: Parts) -> Parts:
        return parts

    def _deed(self, parts: Parts) -> Attempt:
        words, last = parts[0], parts.first(dict, {}).get("written")
        quiet = len(words) > 1 and not _SECRETLY.isdisjoint(map(str.lower, words))
        words = [word for word in words if not (quiet and word.lower() in _SECRETLY)]
        country = last and self.board and find_power(self.board, last)
        endings = [[joint, last] for joint in ("for", "as")] if last else []
        readings: list[tuple[list[str], str | None]] = [
            (words + ending, None) for ending in endings
        ]
        readings += [(words, country or None)] if country or not last else []
        for said, acting in readings:
            if found := self._best_match(said):
                attempt, wordings = found
                if quiet and not all(each.provision.secret for each in wordings):
                    raise Refusal("inventions.not_secret", rule=wordings[0].rule, text=attempt.text)
                repeats = parts.first(int, 1)
                text = attempt.text + (f" {repeats} times" if repeats != 1 else "")
                attempt = replace(attempt, text=text, times=attempt.times * repeats, country=acting)
                for price in parts.every(_Price):
                    _check_price(price, attempt, wordings)
                return attempt
        raise Unreadable

    def _best_match(self, words: list[str]) -> tuple[Attempt, list[Linked[tree.Permission]]] | None:
        """A reading with a known target comes before one whose target may be a slip."""
        found = [
            (attempt, linked)
            for key, linked in program_of(self.state).actions.items()
            if words[0].lower() == (deed := linked[0].provision.deed).verb
            and not all(each.provision.instead_of_moving for each in linked)
            for said in self._as_worded(deed, words[1:])
            for attempt in self._matches(
                deed.pieces, said, Attempt(key, " ".join([deed.verb, *said]))
            )
        ]
        found += self._orders(words)
        known = (
            pair for pair in found if all(map(self._is_known, (pair[0].target, pair[0].recipient)))
        )
        return next(known, None) or next(iter(found), None)

    def _as_worded(self, deed: tree.Deed, words: list[str]) -> Iterator[list[str]]:
        """A gift may name its recipient first: "give Italy the army in Paris"."""
        yield words
        for at in range(1, len(words) if deed.recipient and "to" not in words else 0):
            if self._is_known(" ".join(words[:at])):
                yield [*words[at:], "to", *words[:at]]

    def _orders(self, words: list[str]) -> Iterator[tuple[Attempt, list[Linked[tree.Permission]]]]:
        """A unit and then the wording: "A Par digs in", "order my army in Paris to dig in"."""
        for key, linked in program_of(self.state).actions.items():
            if not any(each.provision.instead_of_moving for each in linked):
                continue
            deed = linked[0].provision.deed
            cuts = [(words[:at], words[at], words[at + 1 :]) for at in range(1, len(words))]
            cuts += [
                (words[at + 1 :], words[0], words[1:at])
                for at, w in enumerate(words)
                if w == "with"
            ]
            if deed.target is None:
                # The unit as the verb's object: "entrench my army in Paris".
                cuts += [(words[at:], words[0], words[1:at]) for at in range(1, len(words))]
            for subject, verb, rest in cuts:
                if not (unit := same_noun(deed.verb, verb) and self._unit_named(subject)):
                    continue
                # The reader of orders drops small words from a list: "A Par digs, A Mar H".
                if not rest and all(piece in _SMALL_WORDS for piece in deed.pieces):
                    rest = key.split()[1:]
                text = " ".join([plural(deed.verb), *rest])
                for attempt in self._matches(deed.pieces, rest, Attempt(key, text, unit=unit)):
                    yield attempt, linked

    def _unit_named(self, words: list[str]) -> str | None:
        """Its place. After a word for a unit, that may be a slip, which is then asked about."""
        words = [word.rstrip(":") for word in words if word.lower() not in _AROUND_A_UNIT]
        name = self._target_name("unit", words)
        slip = name != " ".join(words) and name.istitle()
        return name if self.board and (slip or knows(self.board, name)) else None

    def _target_name(self, sort: tree.Sort, words: list[str]) -> str:
        """A unit goes by its place: "the German army in Munich", or "A Mun"."""
        kinds = program_of(self.state).vocabulary.unit_kinds
        for index in range(1, len(words) if sort == "unit" else 0):
            said = " ".join(words[:index]).lower()
            found = kinds.described(said)
            if words[index].lower() in ("in", "at"):
                if found or said.split()[-1] in ("unit", *UNIT_WORDS):
                    return " ".join(words[index + 1 :])
            elif said in UNIT_WORDS or (found and not found[1]):
                rest = " ".join(words[index:])
                if self._is_known(rest) or index + 1 == len(words):
                    return rest
        return " ".join(words)

    def _matches(
        self, pieces: Sequence[tree.Piece], words: list[str], attempt: Attempt
    ) -> Iterator[Attempt]:
        if not pieces:
            yield from () if words else (attempt,)
            return
        for length, filled in self._openings(pieces[0], words, attempt):
            yield from self._matches(pieces[1:], words[length:], filled)

    def _openings(
        self, piece: tree.Piece, words: list[str], attempt: Attempt
    ) -> Iterator[tuple[int, Attempt]]:
        """How many of the first words could be this piece, and what they would say."""
        first = words[0].lower() if words else ""
        count = 1 if first in ("another", *ARTICLES) else count_in(first)
        if isinstance(piece, tree.Target):
            for length in range(1, min(len(words), _LONGEST_NAME) + 1):
                name = self._target_name(piece.group.sort, words[:length])
                if self._is_known(name) or all(word[0].isupper() for word in name.split()):
                    if attempt.target:
                        yield length, replace(attempt, recipient=name)
                    elif name:
                        yield length, replace(attempt, target=name)
        elif isinstance(piece, tree.FixedWord):
            if piece.text in ARTICLES:
                yield int(first in ARTICLES), attempt
            elif " ".join(words[: len(piece.text.split())]).lower() == piece.text.lower():
                yield len(piece.text.split()), attempt
        elif count is not None:
            start = 2 if words[1:2] == ["more"] else 1
            stop = start + len(piece.noun.split())
            if not same_noun(piece.noun, " ".join(words[start:stop])):
                return
            if isinstance(piece, tree.AnyNumber):
                yield stop, replace(attempt, number=count)
            elif count % piece.count == 0:
                yield stop, replace(attempt, times=attempt.times * count // piece.count)
            else:
                raise Refusal("working.only_in_lots", count=piece.count, noun=piece.noun)

    def _is_known(self, name: str | None) -> bool:
        if name is None or name.lower() == "myself" or same_name(name, self.state.people):
            return True
        return bool(self.board and (find_power(self.board, name) or knows(self.board, name)))

    # Intents

    def build_intent_number(self, parts: Parts) -> int:
        return int("".join(filter(str.isdigit, parts[0])))

    def build_owner(self, parts: Parts) -> dict[str, str]:
        return {"owner": " ".join(parts)[:-2]}

    def build_answering(self, parts: Parts) -> list[Action]:
        numbers = parts.every(int) or [self._intent_meant(parts)]
        if parts.token("WITHDRAW"):
            taken_back = parts.token("OBJECTION", "SUPPORT")
            return [AnswerIntent(n, "neither" if taken_back else "withdraw") for n in numbers]
        return [AnswerIntent(n, "support" if parts.token("SUPPORT") else "object") for n in numbers]

    def _intent_meant(self, parts: Parts) -> int:
        """The one that the sender names by its author or its deed, or that the letter answers."""
        opened = self.state.working.open_intents()
        owner, words = parts.first(dict, {}).get("owner"), parts.first(list)
        if owner or words:
            meant = {
                each.number
                for each in opened
                if (not owner or same_name(owner, [each.player]))
                and (not words or self._describes(words, each))
            }
        else:
            meant = set() if (parts.token("INTENT") or "").endswith("s") else self._in_view()
        if not (meant or parts.token("INTENT")):
            # "I support this" and "I object to your tone" may be about anything.
            supports = parts.token("SUPPORT")
            vague = words or (supports and parts.token("THIS"))
            if vague or not any(each.consent.support or not supports for each in opened):
                raise Unreadable
        if len(meant) != 1:
            raise Refusal("working.which_intent", numbers=[each.number for each in opened])
        return meant.pop()

    def _in_view(self) -> set[int]:
        """Those that the letter quotes, or else that its subject cites."""
        working = self.state.working

        def cited(text: str) -> set[int]:
            return {int(number) for number in _CITED_INTENT.findall(text)} & working.intents.keys()

        quoted = plain(" ".join(ln.text for ln in self.letter.lines if ln.role == "quoted"))
        worded = (
            each.number
            for each in working.open_intents()
            if re.search(rf"intend.* to {re.escape(each.attempt.text)}\b", quoted[:5000], re.I)
        )
        return cited(quoted) or set(worded) or (set() if quoted else cited(self.letter.subject))

    def _describes(self, words: list[str], intent: Intent) -> bool:
        """As "banish Quill" and "banishing Quill" do."""
        meant = intent.attempt
        verb = meant.deed.partition(" ")[0]
        stems = (verb, verb.removesuffix("e"), verb + verb[-1])
        if words[0].lower() not in (verb, *(f"{stem}ing" for stem in stems)):
            return False
        found = self._best_match([verb, *words[1:]])
        return found is not None and _gist(found[0]) == _gist(meant)

    # The rest

    def build_cancel(self, parts: Parts) -> list[Action]:
        if not self.state.secret_play:
            raise Unreadable
        return [CancelActions()]

    def build_carry_out(self, parts: Parts) -> list[Action]:
        return [CarryOutRule(str(part)) for part in parts if part.type == "RULE_NUMBER"]


def _gist(attempt: Attempt) -> tuple[object, ...]:
    names = (name and name.lower() for name in (attempt.target, attempt.recipient))
    return attempt.deed, attempt.times, attempt.number, *names


def _with_country(attempt: Attempt, parts: Parts) -> Attempt:
    return replace(attempt, country=parts.first(dict, {}).get("written", attempt.country))


def _check_price(price: _Price, attempt: Attempt, linked: list[Linked[tree.Permission]]) -> None:
    """A price that the player names must be the rule's, for one or for all."""
    for action in (each.provision for each in linked):
        gains = [p.lot for p in tree.predicates_of(action.effects) if isinstance(p, tree.Gain)]
        for lot in (*(cost.lot for cost in action.costs), *gains):
            each = lot.amount.value if isinstance(lot.amount, tree.Constant) else -1
            same_amount = price.amount in (each, each * attempt.times)
            if same_amount and same_noun(lot.noun or "", price.noun):
                return
    rule, sentence = linked[0].rule, linked[0].text
    raise Refusal("working.other_price", rule=rule, sentence=sentence, text=attempt.text)
