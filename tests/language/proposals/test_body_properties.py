"""Random proposals, in which every word is unique and tells by its first letters what it is."""

import itertools
import random
import re
import textwrap

import pytest

from bot.game.rulebook.amend import amend
from bot.game.rulebook.changes import Freeform, RuleChange
from bot.game.rulebook.rules import Origin, Rule, Rulebook
from bot.language.proposals.body import read_body
from bot.language.proposals.layout import UnclearProposal
from tests.language.notation import read

RULES = Rulebook().revised(
    Rule(str(number), "Lamps", f"Lamps burn oil.\n\nOld{number} words go.")
    for number in range(1, 7)
)
INSTRUCTIONS = (
    "Amend rule {n} by appending the following paragraph:",
    'Amend Rule {n} ("Lamps") to read, in full:',
    "Amend R{n}, Lamps, by replacing its first paragraph with:",
    'Append the following to rule {n} "Lamps":',
    "Amend rule {n} (Lamps) by inserting this text before the last paragraph:",
    'Enact a new power-1 rule titled "Wicks" with the following text:',
    "Amend rule {n} by replacing:\n\n    Old{n} words go.\n\nwith:",
)
# Rule text that looks like something else.
DECOYS = (
    "Repeal rule 6 {}.",
    "If a wick burns out, then all players SHOULD note {}.",
    'The word "{}" is [sic] sacred.',
    "- {}; and",
    "Thanks are due to {}.",
)
MARKINGS = {
    "braces": lambda text: f"\n{{\n{text}\n}}",
    "double braces": lambda text: f" {{{{\n{text}\n}}}}",
    "angles": lambda text: f"\n<<\n{text}\n>>",
    "fence": lambda text: f"\n\n---\n{text}\n---",
    "indented": lambda text: "\n\n" + textwrap.indent(text, "    "),
    "indented at once": lambda text: "\n" + textwrap.indent(text, "\t"),
    "quoted": lambda text: f'\n\n"{text}"',
}


class Author:
    def __init__(self, seed):
        self.random, self.count = random.Random(seed), itertools.count()
        self.written = {"law": [], "aside": [], "deed": []}

    def word(self, role):
        self.written[role].append(f"{role}{next(self.count)}x")
        return self.written[role][-1]

    def sentence(self, role):
        return f"The {' '.join(self.word(role) for _ in range(self.random.randint(1, 14)))}."

    def text(self, decoys):
        paragraphs = [self.sentence("law")]
        for _ in range(self.random.randint(0, 3)):
            decoy = decoys and self.random.random() < 0.5
            paragraphs.append(
                self.random.choice(DECOYS).format(self.word("law"))
                if decoy
                else self.sentence("law")
            )
        width = self.random.randint(40, 70)
        return "\n\n".join(
            textwrap.fill(each, width, break_on_hyphens=False) for each in paragraphs
        )

    def between(self):
        return self.random.choice(
            [
                lambda: f"[{self.sentence('aside')}]",
                lambda: f"[{self.sentence('aside')}\n\nRepeal rule 6, {self.word('aside')}.]",
                lambda: f"Every {self.word('deed')} is hereby destroyed.",
                lambda: "",
            ]
        )()

    def proposal(self, markings):
        parts = [self.between()]
        for number in self.random.sample(range(1, 6), self.random.randint(1, 4)):
            marking = self.random.choice(markings)
            mark = MARKINGS.get(marking, lambda text: f"\n\n{text}")
            instruction = self.random.choice(INSTRUCTIONS).format(n=number)
            parts += [instruction + mark(self.text(marking in MARKINGS)), self.between()]
        return "\n\n".join(filter(None, parts))


def check(author, draft):
    texts = [change for change in draft.changes if isinstance(change, RuleChange)]
    rules = RULES.revised(amend(RULES, texts, Origin())).rules
    law = " ".join(rule.text for rule in rules.values())
    assert sorted(re.findall(r"\b(?:law|aside|deed)\d+x", law)) == sorted(author.written["law"])
    assert not re.search(r"Amend|Append|Enact|following|with:|in full|[{}<>]|---|Wicks", law)
    assert "6" in rules
    prose = " ".join(change.text for change in draft.changes if isinstance(change, Freeform))
    assert all(word in prose for word in author.written["deed"])
    for role, shown_as in (("law", "text"), ("aside", "note"), ("deed", "prose")):
        shown = " ".join(draft.text[p.start : p.end] for p in draft.pieces if p.role == shown_as)
        assert all(word in shown for word in author.written[role])


@pytest.mark.parametrize("seed", range(8))
def test_all_of_a_marked_text_enters_the_rule_and_nothing_else_does(seed):
    for author in (Author(f"{seed}-{n}") for n in range(40)):
        proposal = author.proposal(list(MARKINGS))
        (understood,) = read(f"I propose:\n{{{{{{\n{proposal}\n}}}}}}").understood
        check(author, understood.action.draft)


@pytest.mark.parametrize("seed", range(4))
def test_an_unmarked_text_is_read_as_well_or_is_asked_about(seed):
    answered = 0
    for author in (Author(f"{seed}-{n}") for n in range(40)):
        proposal = author.proposal(["none", "none", "braces"])
        try:
            check(author, read_body(proposal, enclosed=True).draft(proposal))
            answered += 1
        except UnclearProposal as question:
            assert question.why.code == "rulebook.text_end" and "hereby" in proposal
    assert answered > 10


@pytest.mark.parametrize("seed", range(4))
def test_every_word_of_a_mangled_proposal_is_in_exactly_one_piece(seed):
    for author in (Author(f"{seed}-{n}") for n in range(60)):
        bits = re.findall(r"\w+|\s+|.", author.proposal([*MARKINGS, "none"]))
        for _ in range(4):
            noise = author.random.choice(["", "", '"', ":", "\n", "(", " if ", "\n\n  ", "'", "."])
            bits[author.random.randrange(len(bits))] = noise
        proposal = "\n".join(line.rstrip() for line in "".join(bits).strip().split("\n"))
        try:
            pieces = read_body(proposal, enclosed=True).pieces
        except UnclearProposal:
            continue
        assert all(one.end <= two.start for one, two in itertools.pairwise(pieces)), proposal
        covered = "".join(proposal[piece.start : piece.end] for piece in pieces)
        assert re.sub(r"\W", "", covered) == re.sub(r"\W", "", proposal)
