"""Rulesets as games publish them. Each sample is one kind of layout."""

import json
import textwrap

import pytest

from bot.language.rulesets import read_ruleset, read_ruleset_file
from bot.reports.wording import wording
from tests.shared import shared

LAMPS = "Each player has a lamp.\n\nTo light it:\n\n1. Fill it.\n2. Strike a match."
MOTHS = "Moths are not players."
OIL = "Oil costs 3 coins."
RULER, DOUBLE = "-" * 72, "=" * 72


def read(text):
    rulebook, warnings = read_ruleset(text.encode())
    return rulebook.rules, [wording().say(warning) for warning in warnings]


def set_in(text):
    return textwrap.indent(text, " " * 6, lambda _: True)


def agoran(number, title, text, below=""):
    return f"{RULER}\nRule {number}/3 (Power=1.5)\n{title}\n\n{set_in(text)}\n\n{below}"


HISTORY = """\
History:

Enacted by P301 (Moth), 3 May 2004
Amended(1) by P305 'Wicks' (Quill; disi.), 9 Jun 2004

Annotations:

CFJ 24 (called 1 Jul 2004):
   A candle is no lamp, whatever is said in
   Rule 102.

"""
OLD_HISTORY = "[CFJ 24: A candle is no lamp.]\n\nHistory:\nInitial Mutable Rule 101, Jun. 30 1993\n"

# Each gives the rules 101 Lamps, 102 Moths and 103 Oil.
HEADS = [
    "### Rule {n}: {title}\n\n{text}",
    "## Rule {n} - {title} ##\n{text}",
    "\x1b[32m### Rule {n}: {title}\x1b[0m\n\n{text}",
    "### Rule {n} {title}\n\n{text}",
    "### Rule {n}\n\n**{title}**\n\n{text}",
    "### Rule {n}\n#### {title}\n{text}",
    "### [Rule {n}](#r{n}): {title}\n\n{text}",
    "### **Rule {n}: {title}**\n\n{text}",
    "### Rule {n}/2: {title} (Power=2)\n\n{text}",
    "### Rule {n}: {title}\n\nPower: 2\n\n{text}",
    "### Rule {n}: {title}\n\n**Power:** 2\n\n{text}",
    "### Rule {n}: {title}\n\n{text}\n\n---",
    "### Rule {n}: {title}\n\n{text}\n\n#### History\n\n- Created by proposal 3\n- Amended in 2004",
    "### Rule {n}: {title}\n\n{text}\n\n*Amended by proposal 305.*",
    "### Rule {n}: {title}\n\n{text}\n\nHistory: enacted 3 May 2004",
    "## {n}. {title}\n\n{text}",
    "### R{n}: {title}\n\n{text}",
    "### §{n} {title}\n\n{text}",
    "### Rule {n}/0\n\n{title}\n\n{text}",
    "### Rule {n}: {title} (Power 2) [mutable]\n{text}",
    "Rule {n} (mutable) - {title}\n{text}",
    "Rule {n} (Power=2) (mutable): {title}\n{text}",
    "**Rule {n}:** {title}\n\n{text}",
    "## {n} - {title}\n\n{text}",
    "# {n}: {title}\n\n{text}",
    "== Rule {n}: {title} ==\n{text}",
    "==={n}. {title}===\n{text}",
    "h2. Rule {n}: {title}\n\n{text}",
    "'''Rule {n}: {title}'''\n\n{text}",
    "**Rule {n}: {title}**\n\n{text}",
    "**Rule {n}: {title}** {text}",
    "**{n}. {title}.** {text}",
    "**{n}. {title}**\n{text}",
    "Rule {n}: {title}\n===============\n\n{text}",
    "{n}. {title}\n----------\n\n{text}",
    "Rule {n}/2\n{title}\n\n{text}",
    "Rule {n}/2\n__{title}__\n\n{text}",
    "Rule {n}/2 (Mutable, MI=1)\n{title}\n\n{indented}",
    "Rule {n}/2 (Power=3)\n{title}\n{indented}",
    "Rule {n}: {title}\n\n{indented}",
    f"{RULER}\nRule {{n}}: {{title}}\n{RULER}\n{{text}}",
    "Rule {n}/2 (Power=3)\n{title}\n\n{indented}\n\n" + HISTORY + RULER,
    "Rule {n}/2 (Power=3)\n{title}\n\n{indented}\n\n" + OLD_HISTORY + RULER,
    "Rule {n}/2 (Power=3)\n{title}\n\n{text}\n\n" + HISTORY + RULER,
    "Rule {n}/2 (Power=3)\n{title}\n\n{text}\n\n" + OLD_HISTORY + RULER,
]
UNTITLED = [
    "**{n}** {text}",
    "**{n}.** {text}",
    "**{n}**. {text}",
    "**Rule {n}.** {text}",
    "* **{n}** {text}",
    "'''{n}.''' {text}",
    "## {n}\n\n{text}",
    "## Rule {n}\n{text}",
    "{n}. {text}",
    "Rule {n}. {text}",
    "# {n}\n*Mutable*\n\n{text}",
    "{n}\\. {text}",
    "*{n}. {text}",
    "{n} {text}",
    "{n} - {text}",
]
RULES = [(101, "Lamps", LAMPS), (102, "Moths", MOTHS), (103, "Oil", OIL)]


def written(layout):
    return [
        layout.format(n=n, title=title, text=text, indented=set_in(text)) + "\n\n"
        for n, title, text in RULES
    ]


@pytest.mark.parametrize("wrapping", ["{}", "The Lamp Game\n\nPlayed since 2004.\n\n{}"])
@pytest.mark.parametrize("layout", HEADS + UNTITLED)
def test_each_layout_gives_the_same_rules(layout, wrapping):
    rules, warnings = read(wrapping.format("".join(written(layout))))
    titled = "{title}" in layout
    assert [(r.number, r.title, r.text) for r in rules.values()] == [
        (str(n), title if titled else "", text) for n, title, text in RULES
    ]
    annotated = "History" in layout or "Amended" in layout
    assert [w.startswith("Histories") for w in warnings] == [True] * annotated


@pytest.mark.parametrize(
    ("layout", "category"),
    [
        (HEADS[0], "## {}"),
        (HEADS[0], "### {}"),
        ("== Rule {n}: {title} ==\n{text}", "= {} ="),
        ("**{n}** {text}", "{}\n-------"),
        ("**{n}** {text}", "## {}"),
        ("{n}. {text}", "## {}"),
        ("## {n}. {title}\n\n{text}", "# 1. {}"),
        ("Rule {n}: {title}\n{text}", "{}"),
        ("Rule {n}: {title}\n{text}", "**{}**"),
        ("Rule {n}: {title}\n{text}", "Part II: {}"),
        ("Rule {n}: {title}\n{text}", f"{DOUBLE}\n{{}}\n{DOUBLE}"),
        ("Rule {n}/2\n{title}\n\n{indented}", f"{DOUBLE}\n{{}}\n   All about it.\n{RULER}"),
    ],
)
def test_a_category_is_no_part_of_the_rule_above(layout, category):
    first, second, third = written(layout)
    text = f"{category.format('Light')}\n\n{first}{category.format('Insects')}\n\n{second}{third}"
    rules, warnings = read(text)
    assert [rule.text for rule in rules.values()] == [LAMPS, MOTHS, OIL]
    assert warnings == []


def test_a_full_ruleset_with_contents_histories_and_an_end():
    contents = "Light\n   * Rule  101: Lamps\nRule 102: Moths!\n"
    title = "A Title So Long That The Rulekeeper\nHad To Wrap It"
    found = read_ruleset_file(
        f"THE FULL RULESET\n\n{contents}\n{DOUBLE}\nLight\n   On lamps.\n"
        f"{agoran(101, title, LAMPS, HISTORY)}{RULER}\n{DOUBLE}\nInsects\n"
        f"{agoran(102, 'Moths!', MOTHS, HISTORY)}{RULER}\n\nEND OF THE FULL RULESET\n".encode()
    )
    assert [(r.title, r.text, r.power, r.revision) for r in found.rulebook.history] == [
        (title.replace("\n", " "), LAMPS, "1.5", 3),
        ("Moths!", MOTHS, "1.5", 3),
    ]
    assert "Found 2 rules" in (said := wording().say(found.found)) and "Light; Insects" in said


@pytest.mark.parametrize(
    "text",
    [
        "      /\\\n     /  \\\n    ------\n   A lamp.",
        "   _\n  |_|\nA lamp.\n    ____",
        "A line ends in a space. \nTwo blank lines follow.\n\n\nThe end.",
        "LAMP      COST\n--------------\nBrass     10\nTin       5",
        "It yields to all that is said here.\nRule 102. That too.\n\nRule 103.",
        "It is quoted thus:\n\n    Rule 7/0: Wax\n\n    Wax melts.",
        "Lamps are old.\n\nHistory\n\nNobody knows who made the first.",
        "It is signed below.\n\nThe Lamplighter",
    ],
)
def test_a_text_comes_in_exactly_as_written(text):
    for layout in ("Rule {}/0: {}\n\n{}\n\n".format, agoran):
        rules, _ = read(layout(101, "Lamps", text) + layout(102, "Moths", MOTHS))
        assert [rule.text for rule in rules.values()] == [text, MOTHS]


def test_subheadings_and_code_stay_in_their_rule():
    text = "#### Lighting\n\nStrike.\n\n#### 2. Dousing\n\n```\n# Rule 9: Wax\n```\n\nBlow."
    rules, _ = read(f"### Rule 4E9: Lamps\n\n{text}\n\n### Rule 4e10: Moths\n\n{MOTHS}\n")
    assert [(r.number, r.text) for r in rules.values()] == [("4E9", text), ("4E10", MOTHS)]


@pytest.mark.parametrize("marks", [("## ", "### "), ("", "")])
def test_an_outline(marks):
    section, rule = marks
    rules = [f"{rule}{n} Lamp\n{OIL}\n\n" for n in ("1.1", "1.2", "2.1")]
    text = f"{section}1. Light\n\n{rules[0]}{rules[1]}{section}2. Insects\n\n{rules[2]}"
    rulebook, _ = read_ruleset(text.encode())
    assert list(rulebook.rules) == ["1.1", "1.2", "2.1"]
    assert rulebook.sections == {"1": "Light", "2": "Insects"}


def test_a_wiki_page_with_no_numbers():
    rules, (warning,) = read(
        f"= Core =\n== Lamps ==\n{LAMPS}\n=== Wicks ===\nTrim them.\n== Moths ==\n{MOTHS}\n"
        f"= Appendix =\n== Oil ==\n{OIL}\n"
    )
    assert [(r.number, r.title) for r in rules.values()] == [
        ("1", "Lamps"),
        ("2", "Moths"),
        ("3", "Oil"),
    ]
    assert rules["1"].text.endswith("Trim them.") and "numbered from 1" in warning


@pytest.mark.parametrize("layout", ["{n}. {text}", "**{n}** {text}"])
def test_a_list_of_players_is_not_law(layout):
    players = "## Players\n\n1. Moth\n2. Quill\n\n"
    body = "## Mutable rules\n\n" + "".join(written(layout))
    for text in (players + body, body + players):
        assert [rule.text for rule in read(text)[0].values()] == [LAMPS, MOTHS, OIL]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1. Lamps burn.\n" + "\n(ii) Moths are drawn to any lamp.\n" * 30, "most of the file"),
        ("## Old Rule 1: A\nBurn.\n## Rule 2: B\nMelt.", 'Line 1 ("## Old Rule 1: A")'),
        ("Lamps must be lit at dusk. " * 20 + "\n\n1. Burn.\n2. Melt.", "120 words"),
        ("## Rule 1: A\nBurn.\n\n## Notes\nOn wax.\n\n## Rule 2: B\nMelt.", "line 5 is part of no"),
        ("## Rule 1: A\n- Burn.\nRule 3: C\n\nFly.\n## Rule 2: B\nMelt.", 'Line 3 ("Rule 3: C")'),
    ],
)
def test_nothing_sizeable_or_doubtful_passes_in_silence(text, said):
    assert any(said in warning for warning in read(text)[1])


@pytest.mark.parametrize(
    ("name", "count", "immutable"),
    [
        ("agora-short.txt", 149, 0),
        ("b-nomic-2007-07-19.md", 53, 0),
        ("b-nomic-2008-08-27.md", 56, 0),
        ("markdown-nomic.md", 30, 16),
    ],
)
def test_published_rulesets(name, count, immutable):
    data = shared(f"rulesets/{name}").read_bytes()
    rules = read_ruleset(data)[0].history
    assert (len(rules), sum(not rule.mutable for rule in rules)) == (count, immutable)
    source = data.decode().replace("\n      ", "\n") if "agora" in name else data.decode()
    for rule in rules:
        assert rule.text in source
        assert not any(line.startswith(("## ", "====")) for line in rule.text.splitlines())


def test_agoras_texts_in_either_layout():
    lines = shared("agora/proposals.jsonl").read_text(encoding="utf-8").splitlines()
    found = {r["text"]: r["title"] for line in lines for r in json.loads(line)["before"].values()}
    for layout in ("Rule {}/0: {}\n\n{}\n\n".format, agoran):
        rules, _ = read("".join(layout(n, found[text], text) for n, text in enumerate(found)))
        assert {rule.text: rule.title for rule in rules.values()} == found
