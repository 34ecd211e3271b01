"""Orders that the phase completes: "Retreat to Kiel", "A Mos", "All units hold"."""

from functools import lru_cache

from bot.game.actions import WrittenOrder
from bot.game.notes import Note, note
from bot.language.background import Background
from bot.language.context import Context, Meaning
from bot.language.grammar_files import tree_of
from bot.language.orders.forms import parse
from bot.language.orders.words import Word, cut, parser
from bot.language.text.passage import Passage
from bot.language.text.tokens import Gap, Token

_LONGEST = 24
_SOME = frozenset({"rest", "other", "others", "else", "remaining"})


def read(passage: Passage, at: int, context: Context) -> Meaning | None:
    background, token = context.background, passage.tokens[at]
    stop = passage.next_gap(at, Gap.WRAP, most=token.stop - at)
    if not (background.knows_place and token.opens) or stop - at > _LONGEST:
        return None
    words = cut(passage.phrase(at, stop), background.knows_place)
    if words and words[-1][0] == "SEPARATOR":
        words.pop()
    shape = _shape(tuple(kind for kind, _ in words))
    said = {text.lower() for _, text in words}
    units, phase = background.units, background.phase
    if shape == "all_hold" and phase == "movement" and units:
        # "The rest" may mean those with no order on file, which hold anyway.
        if said & _SOME or context.has_ordered:
            return None
        return Meaning(stop, [WrittenOrder("hold", unit) for unit in units])
    if phase == "adjustment" and shape == "pieces" and background.builds:
        verb = ("BUILD", "build") if background.builds > 0 else ("DISBAND", "disband")
        orders = parse([verb, *_without_opener(words)])
        return Meaning(stop, orders) if orders else None
    retreats = said & {"retreat", "retreats"}
    if shape not in ("destination", "pieces", "disbanding") or not (phase == "retreat" or retreats):
        return None
    if shape == "pieces" and (len(_without_opener(words)) > 2 or words[0][0] == "UNIT"):
        return None
    if phase != "retreat" or len(units) != 1:
        return Meaning(stop, problem=note("orders.which_unit", yours=list(units)))
    if shape == "disbanding":
        return Meaning(stop, [WrittenOrder("disband", units[0])])
    place = [word for word in words if word[0] in ("PLACE", "COAST")]
    orders = parse([("PLACE", units[0]), ("TO", "-"), *place])
    return Meaning(stop, orders) if orders else None


def fitted(why: Note, said: list[Token], background: Background) -> Note:
    """A hint about orders, in the syntax of the line's own verb or else of the phase."""
    if why.code != "orders.unreadable":
        return why
    words = {token.word.removesuffix("s") for token in said}
    if words & {"build", "disband", "waive"} or background.phase == "adjustment":
        return note("orders.unreadable_adjustment")
    if "retreat" in words or background.phase == "retreat":
        return note("orders.unreadable_retreat")
    return why


def _without_opener(words: list[Word]) -> list[Word]:
    if words[0][0] != "OPENER":
        return words
    return words[2:] if words[1][0] == "SEPARATOR" else words[1:]


@lru_cache(maxsize=1024)
def _shape(kinds: tuple[str, ...]) -> str | None:
    tree = tree_of(parser(), kinds, "short")
    return str(tree.children[-1].data) if tree else None
