"""Shapes of letter that grow by repeating a piece. No two pieces are alike, so no cache helps."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

BOTH = ("nomic", "dipnomicy")
NOMIC, DIPNOMICY = BOTH[:1], BOTH[1:]
ANYONE = ("player", "stranger", "referee")
PLAYER, REFEREE = ANYONE[:1], ANYONE[2:]

_SYLLABLES = [first + vowel for first in "bdfgklmnprtvz" for vowel in "aeiou"]
_WORDS = ["".join(each) + "k" for each in product(_SYLLABLES, repeat=2)]
_PLACES = ("Par", "Bur", "Mar", "Gas", "Pic", "Bre", "Spa", "Mun", "Bel", "Ruh", "Pie")
# In force in both games, and mutable.
AMENDED = {"nomic": "3-3", "dipnomicy": "22"}


def word(number):
    return _WORDS[7 * number % len(_WORDS)]


@dataclass(frozen=True)
class Shape:
    """In `piece`, $n is its number, $w a made-up word, $p and $q places, $v an open proposal and
    $r a rule. `frame` has the pieces in place of $$. With `most`, that many just pass a limit.

    `before` gives the referee's earlier letters, from the number of pieces.
    """

    name: str
    piece: str
    frame: str = "$$"
    kinds: tuple[str, ...] = BOTH
    senders: tuple[str, ...] = PLAYER
    most: int | None = None
    html: bool = False
    before: Callable[[int], list[str]] = lambda count: []

    def pieces(self, size):
        """How many fit in this many bytes."""
        if not self.piece:
            return min(self.most, size // 100)
        used = len(self.frame)
        for count in range(self.most or size):
            used += len(self._piece(count).encode()) + self.piece.count("\n")
            if used > size:
                return count
        return self.most

    def text(self, count):
        return self.frame.replace("$$", "".join(map(self._piece, range(count))))

    def _piece(self, number):
        places = _PLACES[number % 11], _PLACES[number // 11 % 11]
        piece = self.piece.replace("$n", str(number + 1)).replace("$w", word(number))
        return piece.replace("$p", places[0]).replace("$q", places[1])


_PROPOSAL = 'I propose "Lamps":\n{\n$$\n}'
_RULE = _PROPOSAL.replace("$$", "Create a rule that reads:\n{\n$$\n}")
_DECREE = "Decree: {\nCreate a rule that reads:\n{\n$$\n}\n}"
_TRY = "Try: {\n$$\n}"
_WORKING = "At the end of each turn, each player with more than $n coins gains 1 $w.\n"
_NEAR_MISS = "Every week, each player who has over $n coins shall recieve 5 $ws, if possible.\n"
# Each "and" can be read in several ways.
_AMBIGUOUS = f"If a player has $n $ws{' and has 2 red hats or 3 old coins' * 8}, they win.\n"
_NAMES = f"Big $w {' '.join(['Red Hat, Old Lamp and'] * 14)} Moth gain $n coins.\n"
_LAW = "The keeper of a $w shall report on every $n lamps in their care.\n"
_DOUBLING = 'In rule $r, replace every "the" with "the the the".\n'


def _appended(count):
    """One rule, with a revision for every piece."""
    return [
        f"Decree: {{ Append to rule $r: {{ {_LAW.replace('$w', word(n))} }} }}".replace("$n", "9")
        for n in range(count)
    ]


def _long_rule(count):
    text = Shape("", f"{_LAW}\n" * 5).text(count)
    return [f"Decree: {{ Append to rule $r: {{\n{text}\n}} }}"]


SHAPES = (
    Shape(
        "vote prose", "I vote with my heart when the $w is at stake, as you know. ", senders=ANYONE
    ),
    Shape("I vote, unended", "I vote ", senders=ANYONE),
    Shape("clauses up to the limit", "I vote ", most=2999),
    Shape("chat", "The $w seems a poor bargain to me, and nobody used it.\n", senders=ANYONE),
    Shape("deeds", "I buy a $w.\n", senders=ANYONE),
    Shape("one endless line", "$w ", senders=ANYONE),
    Shape("one endless word", "$w"),
    Shape("short lines", "$w\n", senders=ANYONE),
    Shape("short sentences", "No. "),
    Shape("lines up to the limit", "$w\n", most=999),
    Shape("sentences up to the limit", "I support the $w of $p. ", most=999),
    Shape("short paragraphs", "a\n\n"),
    Shape("numbers", "$n, "),
    Shape("punctuation", '("[*-:;'),
    Shape("blank lines", "\n", "I vote FOR $v.$$Thanks."),
    Shape("one long quote", "> I vote FOR $n, said the $w.\n", "$$\nI vote FOR $v."),
    Shape("answered quotes", "> Proposal $n: The $w\nNo, $w.\n"),
    Shape("deep quotes", f"{'> ' * 30}$w\n"),
    Shape("HTML", "<div><b>The $w</b> is <i>here</i>.</div>", html=True, senders=ANYONE),
    Shape("nested HTML", "<blockquote><table><tr><td>$w", html=True),
    Shape("nested braces", f"{'{ ' * 39}$w{' }' * 39}\n"),
    Shape("open proposals", 'I propose "$w":\n'),
    Shape("votes", "I vote FOR $v.\n", most=499, senders=ANYONE),
    Shape("votes past the limit", "$n: FOR\n"),
    Shape("conditional votes", "I vote FOR $v if $n is adopted, otherwise AGAINST.\n", most=499),
    Shape("a transaction", "I vote FOR $v.\n", "Begin transaction.\n$$End transaction.", most=495),
    Shape("one ranking", "$w > ", "I vote for Oracle: $$Moth", NOMIC),
    Shape("rankings", "I vote Quill > Moth > $w for Oracle.\n", kinds=NOMIC, most=499),
    Shape("judgments", 'I call for judgment on "A $w is a player."\n', kinds=NOMIC, most=499),
    Shape("joins", "I join as $w.\n", senders=("stranger",), most=499),
    Shape("questions", "rule $n\n", most=499, senders=ANYONE),
    Shape("orders", "A $p - $q\n", kinds=DIPNOMICY, most=499, senders=ANYONE),
    Shape("misspelt orders", "A $px$w - $qy\n", kinds=DIPNOMICY),
    Shape("orders on one line", "A $p S A $q - Bur, ", kinds=DIPNOMICY),
    Shape("orders ahead", "If dislodged, A $p retreats to $q.\n", kinds=DIPNOMICY, most=499),
    Shape("press", f"Press to Turkey:\n{'I will not play A $p - $q. ' * 170}\n", kinds=DIPNOMICY),
    Shape("short press", "Press to Turkey: $w\n", kinds=DIPNOMICY),
    Shape("many proposals", f'I propose "$w": {{ Create a rule: {{ {_LAW} }} }}\n', most=249),
    Shape(
        "many near misses", f'I propose "$w": {{ Create a rule: {{ {_NEAR_MISS} }} }}\n', most=249
    ),
    Shape("many tries", f"Try: {{ {_NEAR_MISS * 3} }}\n", most=30),
    Shape(
        "many decrees",
        f"Decree: {{ Create a rule: {{ {_WORKING} }} }}\n",
        senders=REFEREE,
        most=249,
    ),
    Shape("a proposal of prose", _LAW, _PROPOSAL),
    Shape("a proposal of blank lines", "\n", _PROPOSAL.replace("$$", "Lamps are red.$$So be it.")),
    Shape("a proposal of many rules", f"Create a rule: {{ {_LAW} }}\n", _PROPOSAL, most=499),
    Shape("a proposal of edits", 'In rule $r, replace "the" with "the $w".\n', _PROPOSAL, most=499),
    Shape(
        "replace every", 'In rule $r, replace every "the" with "the the the".\n', _PROPOSAL, most=11
    ),
    Shape(
        "replace every, in turn",
        'In rule $r, replace every "the" with "$w the".\n',
        _PROPOSAL,
        most=499,
    ),
    Shape(
        "many doublings",
        _PROPOSAL.replace("Lamps", "$w").replace("$$", _DOUBLING * 5) + "\n",
        kinds=NOMIC,
        most=99,
    ),
    Shape("changes past the limit", _PROPOSAL.replace("$$", _DOUBLING * 5) + "\n"),
    Shape("a rule of prose", _LAW, _RULE),
    Shape("a rule of blank lines", "\n", _RULE.replace("$$", "Lamps are red.$$So be it.")),
    Shape("a rule of working sentences", _WORKING, _RULE),
    Shape("working sentences up to the limit", _WORKING, _RULE, most=110),
    Shape("prose up to the limit", _LAW, _RULE, most=330),
    Shape("short sentences up to the limit", "$w wins. ", _RULE, most=7000),
    Shape("a rule of near misses", _NEAR_MISS, _RULE),
    Shape("a rule of ambiguous sentences", _AMBIGUOUS, _RULE),
    Shape("a rule of names", _NAMES, _RULE),
    Shape("a rule of short sentences", "$w wins. ", _RULE),
    Shape("a decree of working sentences", _WORKING, _DECREE, senders=REFEREE),
    Shape("a decree of near misses", _NEAR_MISS, _DECREE, senders=REFEREE),
    Shape("trying working sentences", _WORKING, _TRY, senders=ANYONE),
    Shape("trying near misses", _NEAR_MISS, _TRY, senders=ANYONE),
    Shape("the history of a rule", "", "history of rule $r", most=200, before=_appended),
    Shape(
        "many edits to a long rule",
        "",
        most=30,
        before=_long_rule,
        frame=_PROPOSAL.replace("$$", 'In rule $r, replace every "keeper" with "keeper".\n' * 11),
    ),
    Shape(
        "amending a long rule",
        "",
        _PROPOSAL.replace("$$", "Append to rule $r: { So be it. }"),
        most=200,
        before=_long_rule,
    ),
)
