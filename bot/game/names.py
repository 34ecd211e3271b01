"""Telling names apart, and finding the one that a player meant."""

import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches

from bot.game.notes import Refusal

MAX_NAME_LENGTH = 40

_LOOK_ALIKES = str.maketrans(
    "авеёкмнорстухіјѕԁһԛԝӏαβεζηικμνορτυχ01ıłøđ",
    "abeekmhopctyxijsdhqwlabezhikmvoptyxolilod",
)
_GREEK_CAPITALS = str.maketrans("ΝΥ", "NY")
_ROLES = (
    "administrator, admin, secretary general, referee, spoonbot, bot, all, everyone, everybody, "
    "nobody, none, no one, vacant, for, against, abstain, yes, no, and, me, myself, player, "
    "proposal, rule, anonymous"
)


def skeleton(name: str) -> str:
    """What is left without case, spacing, punctuation, accents and look-alike letters."""
    plain = unicodedata.normalize("NFKD", name).translate(_GREEK_CAPITALS).casefold()
    letters = "".join(
        c for c in plain.translate(_LOOK_ALIKES) if unicodedata.category(c)[0] in "LNS"
    )
    return letters.replace("rn", "m")


def _skeletons(name: str) -> set[str]:
    bare = name[4:] if name.lower().startswith("the ") else name
    return {skeleton(bare), skeleton(bare.replace("I", "l")), skeleton(name)}


def checked_name(written: str, taken: Iterable[str], roles: Iterable[str] = ()) -> str:
    name = " ".join("".join(c for c in written if c.isprintable() or c.isspace()).split())
    # These characters separate names in votes and reports, or would publish an address.
    if not skeleton(name) or len(name) > MAX_NAME_LENGTH or set(name) & set("@<>{}[]|,;"):
        raise Refusal("game.unusable_name", name=name[:80], longest=MAX_NAME_LENGTH)
    forms = _skeletons(name)
    if any(forms & _skeletons(role) for role in (*_ROLES.split(", "), *roles)):
        raise Refusal("game.reserved_name", name=name)
    for other in taken:
        if forms & _skeletons(other):
            raise Refusal("game.name_taken", name=name, other=other)
    return name


def same_name(written: str, names: Iterable[str]) -> str | None:
    names = list(names)
    if written in names:
        return written
    forms = _skeletons(written)
    return next((name for name in names if forms & _skeletons(name)), None)


def near_names(written: str, names: Iterable[str]) -> list[str]:
    by_skeleton = {skeleton(name): name for name in names}
    return [by_skeleton[key] for key in get_close_matches(skeleton(written), by_skeleton, 2)]


def is_slip(written: str, title: str) -> bool:
    """Whether a slip of the keys explains the difference. Other digits make another title."""
    one, other = skeleton(written), skeleton(title)
    if [c for c in written if c.isdigit()] != [c for c in title if c.isdigit()]:
        return False
    if min(len(one), len(other)) < 5 or abs(len(one) - len(other)) > 2:
        return False
    if len(set(one) - set(other)) > 2:
        return False
    matched = sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())
    return max(len(one), len(other)) - matched <= (1 if len(other) < 12 else 2)
