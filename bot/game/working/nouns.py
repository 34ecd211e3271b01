"""Singular and plural, so that "1 spy" and "3 spies" are one thing. Verbs take -s the same way."""

from functools import lru_cache

from bot.game.working.tree import AnyNumber, Deed, FixedWord, Goods, Target

ARTICLES = frozenset({"a", "an", "the", "their", "eir", "its", "his", "her", "my", "our"})
# What the games themselves let a player do, and a unit. Rules can forbid these but not define them.
PLAYER_VERBS = frozenset({"vote", "propose", "stand", "forfeit", "resign", "win"})
# Those of them that rules can charge for, and that can set a sentence off.
CHARGEABLE_VERBS = frozenset({"propose", "stand"})
BOARD_VERBS = frozenset(
    {"move", "enter", "leave", "support", "convoy", "retreat", "build", "disband"}
)
UNIT_VERBS = BOARD_VERBS | {"capture"}
GIVING = frozenset({"give", "transfer", "cede", "donate", "gift", "hand", "surrender"})

# Endings of a singular and of its plural. The first that fits gives the usual plural.
_ENDINGS = (
    *((vowel + "y", vowel + "ys") for vowel in "aeou"),
    ("y", "ies"),
    *((hiss, hiss + "es") for hiss in ("s", "x", "z", "ch", "sh")),
    ("ife", "ives"),
    ("lf", "lves"),
    ("eaf", "eaves"),
    ("oaf", "oaves"),
    ("ief", "ieves"),
    ("mouse", "mice"),
    ("goose", "geese"),
    ("tooth", "teeth"),
    ("child", "children"),
    ("", "s"),
    ("o", "oes"),
    ("f", "ves"),
    ("man", "men"),
    ("foot", "feet"),
    ("person", "people"),
    ("ox", "oxen"),
    ("die", "dice"),
    ("penny", "pence"),
    ("us", "i"),
    ("um", "a"),
)

# Endings of a plural and of its singular. The first that fits is taken.
_SINGULARS = (
    *((same, same) for same in ("ss", "us", "is", "ics", "news", "series", "species")),
    *((word + "s", word) for word in ("cookie", "zombie", "brownie", "movie", "pixie", "axe")),
    *((word + "es", word) for word in ("bonus", "hero", "potato", "tomato", "torpedo")),
    *((hiss + "es", hiss) for hiss in ("ss", "x", "ch", "sh")),
    ("spies", "spy"),
    ("ppies", "ppy"),
    ("copies", "copy"),
    ("pies", "pie"),
    ("ies", "y"),
    ("knives", "knife"),
    ("olives", "olive"),
    ("lives", "life"),
    ("lves", "lf"),
    ("eaves", "eaf"),
    ("oaves", "oaf"),
    ("mice", "mouse"),
    ("geese", "goose"),
    ("teeth", "tooth"),
    ("dice", "die"),
    ("s", ""),
)


def plural(noun: str) -> str:
    return _plurals(noun.lower())[0]


def singular(noun: str) -> str:
    """The likeliest. A noun that does not look plural, such as "gold", stays as it is."""
    head, of, rest = noun.partition(" of ")
    for many, one in _SINGULARS:
        if head.endswith(many):
            return head.removesuffix(many) + one + of + rest
    return noun


def _plurals(noun: str) -> list[str]:
    return [noun.removesuffix(one) + many for one, many in _ENDINGS if noun.endswith(one)]


@lru_cache(maxsize=4096)
def forms(noun: str) -> frozenset[str]:
    """The noun, and whatever could be its singular or its plural."""
    head, of, rest = noun.lower().partition(" of ")
    singulars = [head.removesuffix(many) + one for one, many in _ENDINGS if head.endswith(many)]
    return frozenset(form + of + rest for form in (head, *singulars, *_plurals(head)))


def same_noun(one: str, other: str) -> bool:
    return other.lower() in forms(one)


def deed_words(deed: Deed) -> list[str]:
    """What follows the verb, without articles, numbers or the target."""
    words: list[str] = []
    for piece in deed.pieces:
        if not isinstance(piece, Target):
            words += (piece.text if isinstance(piece, FixedWord) else piece.noun).lower().split()
    return [word for word in words if word not in ARTICLES]


def is_built_in(deed: Deed) -> bool:
    return deed.verb in PLAYER_VERBS and not deed.pieces


def covers(general: Deed, deed: Deed) -> bool:
    """Whether "buy" or "buys lamps" speaks of "buy a lamp"."""
    words = deed_words(deed)
    return same_noun(general.verb, deed.verb) and all(
        any(same_noun(word, other) for other in words) for word in deed_words(general)
    )


def deed_key(deed: Deed) -> str:
    """The wording, as in "throw a pie at <player>". Limits and filed actions go by it."""
    words = [deed.verb]
    for piece in deed.pieces:
        match piece:
            case FixedWord():
                words.append(piece.text)
            case Goods(count=1):
                words.append(f"{'an' if piece.noun[0] in 'aeiouAEIOU' else 'a'} {piece.noun}")
            case Goods():
                words.append(f"{piece.count} {piece.noun}")
            case AnyNumber():
                words.append(f"<number> {piece.noun}")
            case Target():
                words.append(f"<{piece.group.sort}>")
    return " ".join(words).lower()
