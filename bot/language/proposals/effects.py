"""Turns the shapes of grammar/effects.lark into effects."""

from collections.abc import Callable
from typing import Literal

from bot.game import effects
from bot.game.board.pieces import UNIT_WORDS
from bot.game.effects import Effect
from bot.language.parser.grammar import Match
from bot.language.parser.values import number, owner, rule_number
from bot.language.text.vocabulary import cues

_NO_SETTING = frozenset({"rule", "rules", "clock", "deadline", "map", "title", "text"})


def is_sure(match: Match) -> bool:
    """Whether this is an effect even in conversation, as "Set phasers to stun" is not."""
    if match.shape in ("set_setting", "switch"):
        words = _name(match).replace("_", " ").split()
        named = match.has("NAMED_SETTING") or "_" in match["SETTING"]
        if named or any(word in cues("SETTING_WORD") for word in words):
            return True
        return match.shape == "set_setting" and match["VALUE"].lower() in ("on", "off")
    if match.shape in ("give", "take"):
        named = match.has("EVERYONE") or not match["PERSON"].islower()
        return named and match.labels[0].first > match.first
    return True


def _name(match: Match) -> str:
    return (match.get("SETTING", "NAMES_SETTING") or "").lower()


def _setting(match: Match) -> Effect | None:
    value = match.get("VALUE", "STATE", "REST") or ""
    if match.has("TOGGLE"):
        value = "on" if match["TOGGLE"].lower() == "enable" else "off"
    words = _name(match).split()
    if words[0] in _NO_SETTING or words[:2] == ["state", "of"]:
        return None
    if not match.has("NAMED_SETTING") and any(t.kind != "word" for t in match.tokens("SETTING")):
        return None
    if not is_sure(match) and (len(words) > 2 or len(value.split()) > 1 or match.shape == "switch"):
        return None
    return effects.SetSetting(
        "_".join(words).replace("-", "_"), value.rstrip("."), rule_number(match["RULE_NO"]) or None
    )


def settings(match: Match) -> list[Effect]:
    """Several at once, where each is known by its name."""
    names = [name.lower().replace("_", " ").split() for name in match.all("SETTING")]
    if not all(cues("SETTING_WORD").intersection(name) for name in names):
        return []
    pairs = zip(names, match.all("VALUE"), strict=True)
    return [effects.SetSetting("_".join(name), value) for name, value in pairs]


def _attribute(match: Match) -> Effect:
    low, _, high = match["SPAN"].partition("-")
    minimum, maximum = match.get("MINIMUM") or low, match.get("MAXIMUM") or high
    least = None if match.has("UNBOUNDED") else _signed(match, "MINIMUM", minimum or "0")
    return effects.DefineAttribute(
        match["THING"],
        "player" if match["HELD_BY"].lower() in ("", "player", "players") else "country",
        least,
        int(maximum) if maximum else None,
        _signed(match, "DEFAULT", match["DEFAULT"] or str(max(least or 0, 0))),
        _signed(match, "INCOME", match["INCOME"] or "0"),
        int(match["REWARD"] or 0),
        not match.has("FIXED"),
    )


def _signed(match: Match, name: str, digits: str) -> int:
    plain = match.passage.source.plain
    minus = any(plain[token.start - 2 : token.start] == " -" for token in match.tokens(name))
    return -number(digits) if minus else number(digits)


def _amount(match: Match) -> Effect | None:
    holder = match.get("PERSON") or owner(match) or None
    amount = _signed(match, "AMOUNT", match["AMOUNT"])
    if match.shape == "set_attribute":
        # "Set points for voting to 2" is about a setting.
        is_setting = holder and holder.lower() in cues("SETTING_WORD")
        return None if is_setting else effects.SetAttribute(match["THING"], holder, amount)
    return effects.SetAttribute(
        match["THING"], holder, -amount if match.shape == "take" else amount, True
    )


def _post(match: Match) -> str:
    return match.get("POST", "ANY_POST") or ""


def _term(match: Match) -> int | None:
    return number(match["AMOUNT"]) if match.has("AMOUNT") else None


def _territory(match: Match) -> Effect | None:
    terrain = match["TERRAIN"].lower()
    if not terrain:
        return None
    return effects.AddTerritory(
        match["NAME"],
        "sea" if terrain == "sea" else "land" if "land" in terrain else "coast",
        tuple(match.all("PLACE")),
        match.get("ABBREVIATION"),
        match.has("CENTRE"),
    )


def _unit_type(word: str) -> Literal["army", "navy"]:
    return "army" if word.lower() in ("army", "armies", "land") else "navy"


def _invented_unit(match: Match) -> Effect | None:
    """Its capitals tell "Add a French tank in Paris" from "Add a basic check in rule 5"."""
    kind, place = match["THING"].lower().removesuffix(" unit"), match["PLACE"]
    owner = match["NATIONAL"] or match["PERSON"]
    if owner.islower() or not place.removeprefix("the ")[:1].isupper() or place[-1].isdigit():
        return None
    return effects.AddUnit(owner, UNIT_WORDS.get(kind, kind), place)


def _border(match: Match) -> Effect:
    one, other = match.all("PLACE")
    crossing = _unit_type(match["CROSSING"]) if match.has("CROSSING") else None
    return effects.SetBorder(one, other, match.shape == "add_border", crossing)


BUILDERS: dict[str, Callable[[Match], Effect | None]] = {
    "set_setting": _setting,
    "switch": _setting,
    "preset": lambda match: effects.SetSetting("preset", match["VALUE"]),
    "define_attribute": _attribute,
    "remove_attribute": lambda match: effects.RemoveAttribute(match["THING"]),
    "set_attribute": _amount,
    "give": _amount,
    "take": _amount,
    "set_state": lambda match: effects.SetState(match["PLACE"], match["VALUE"].rstrip(".")),
    "declare_winners": lambda match: effects.DeclareWinners(tuple(match.names("PERSON"))),
    "create_post": lambda match: effects.CreatePost(_post(match), _term(match)),
    "abolish_post": lambda match: effects.AbolishPost(_post(match)),
    "set_term": lambda match: effects.SetTerm(_post(match), _term(match)),
    "set_holder": lambda match: effects.SetHolder(_post(match), match.get("PERSON")),
    "add_territory": _territory,
    "remove_territory": lambda match: effects.RemoveTerritory(match["PLACE"]),
    "add_border": _border,
    "remove_border": _border,
    "add_centre": lambda match: effects.SetCentre(
        match["PLACE"], True, match.get("PERSON", "HOME")
    ),
    "remove_centre": lambda match: effects.SetCentre(match["PLACE"], False),
    "add_unit": lambda match: effects.AddUnit(
        match["PERSON"], _unit_type(match["UNIT_TYPE"]), match["PLACE"]
    ),
    "add_invented_unit": _invented_unit,
    "move_unit": lambda match: effects.MoveUnit(match.all("PLACE")[0], match.all("PLACE")[1]),
    "remove_unit": lambda match: effects.RemoveUnit(match["PLACE"]),
    "set_owner": lambda match: effects.SetOwner(match["PLACE"], match.get("PERSON")),
}
