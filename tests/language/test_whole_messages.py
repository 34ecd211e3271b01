"""From bytes to actions: what a mail client does to a message must not change them."""

import html
import textwrap
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.service.admin.parsing import parse_message
from tests.mail.samples import mail

# Each piece is a paragraph or more, with lines as long as their writer left them.
NOMIC = [
    "Sorry for the silence. Work has been dreadful, and I have only just read the last ballot.",
    'Since nobody can afford anything, I submit the following proposal, titled "Cheaper Oil for '
    'All the Lamps":\n{{\nIn rule 4-2, replace "ten points a barrel" with "five points a '
    'barrel".\n}}',
    "I propose:\n{{\n__A Long Title That a Narrow Window Will Have to Cut in Two__\n\n"
    "[[ I vote FOR 9, and this comment is long enough to be wrapped at any width. ]]\n\n"
    'Create a rule named "Wicks" with the following text:\n{ A player who says “I forfeit” '
    "loses eir wick, and may not light another until the next nweek. }\n\nRepeal rule 5-2.\n}}",
    'Having read Quill’s objections twice, I revise my proposal "Cheaper Oil" to read as follows:'
    "\n{ Remove the last paragraph of the WICKS section of rule 5-2. }",
    "After a long talk with all three of them, in the election for Oracle I vote Quill > Old Tom "
    "> Zoë.",
    "For the post of Registrar my ranking is as follows:\n1. Old Tom\n2. Quill",
    "> Proposal 61/2: No More Lamps in Any of the Rooms That Have Windows (Quill)\n\n"
    "Yes. Grudgingly, and only because proposal 62 would be so much worse for us.\n\n"
    "> Proposal 62/0: For the Birds (Zoë)\n\nAGAINST",
    "63 FOR (a remark about the title of this one, long enough that it has to wrap)\n64 AGAINST",
]
DIPNOMICY = [
    "Hello again, and thank you for running this. Here is everything for the coming turn.",
    "A Par - Bur\nF Bre -- Mid\nA Mar H",
    "Army Edinburgh moves to Norway by convoy. Fleet Norwegian Sea convoys Edinburgh to Norway.",
    "A Vie-Gal, A Bud-Rum, F Tri-Alb, A Ser S A Bud-Rum, A Gre H, F Ion-Tun, A Ven-Tyr",
    "Having slept on it, I vote FOR P1 and P2, and I vote AGAINST P3 because it is too long.",
    "I propose: { Enact a new rule: “A unit may support the move of another unit into any "
    "territory that it could itself enter.” }",
    "Proposal: Whoever occupies a supply centre at the end of a turn shall own it from then on.",
]
TALK = (NOMIC[0], DIPNOMICY[0])
LETTERS = st.one_of(
    st.tuples(st.just(kind), st.lists(st.sampled_from(pieces), min_size=1, max_size=4, unique=True))
    for kind, pieces in [("nomic", NOMIC), ("dipnomicy", DIPNOMICY)]
)


def meaning(raw, kind):
    """The actions and the questions, less line numbers and the places where lines break."""

    def flat(value):
        if isinstance(value, dict):
            return {key: flat(item) for key, item in value.items() if key != "line"}
        if isinstance(value, list):
            return [flat(item) for item in value]
        return " ".join(value.split()) if isinstance(value, str) else value

    result = parse_message(raw, kind)
    return flat(result["actions"]), [item["code"] for item in result["unclear"]]


def wrapped(text, width, line_end=""):
    def wrap(line):
        indent = "> " if line.startswith(">") else ""
        options = {"break_long_words": False, "break_on_hyphens": False}
        return f"{line_end}\n".join(textwrap.wrap(line, width, subsequent_indent=indent, **options))

    return "\n".join(map(wrap, text.split("\n")))


def encoded(text, subtype="plain", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Moth <moth@example.org>", "Votes"
    message.set_content(text, subtype, **options)
    return message.as_bytes()


def as_html(text):
    def row(line):
        words = html.escape(line.removeprefix("> ")) or "<br>"
        tag = "blockquote type=cite" if line.startswith(">") else "div"
        return f"<{tag}>{words}</{tag.split()[0]}>"

    return "".join(map(row, text.split("\n")))


@pytest.mark.parametrize(("kind", "pieces"), [("nomic", NOMIC), ("dipnomicy", DIPNOMICY)])
def test_each_piece_is_understood(kind, pieces):
    for piece in pieces:
        actions, questions = meaning(mail(piece), kind)
        assert (bool(actions), questions) == (piece not in TALK, []), piece


@settings(max_examples=120)
@given(LETTERS, st.integers(40, 90))
def test_rewrapping_changes_nothing(letter, width):
    kind, pieces = letter
    text = "\n\n".join(pieces)
    assert meaning(mail(wrapped(text, width)), kind) == meaning(mail(text), kind)


@settings(max_examples=30)
@given(LETTERS, st.integers(20, 78))
def test_re_encoding_changes_nothing(letter, width):
    kind, pieces = letter
    text = "\n\n".join(pieces)
    expected = meaning(mail(text), kind)
    for raw in (
        encoded(text, cte="quoted-printable", charset="windows-1252"),
        encoded(text, cte="base64"),
        encoded(wrapped(text, width, " "), params={"format": "flowed"}),
        encoded(as_html(text), "html", cte="quoted-printable"),
    ):
        assert meaning(raw, kind) == expected


OUTLOOK = """\
-----Original Message-----
From: Quill [mailto:quill@example.org]
Sent: Monday, June 02, 2025 4:11 PM
To: game@example.org
Subject: Lamps

"""
FOOTER = "_" * 47 + "\ngame mailing list\ngame@example.org\nhttp://example.org/listinfo/game\n"
BOT = "[spoonbot] The ballot\nProposal 61: Lamps\nWrite:\n61 FOR\n[end of spoonbot's message]\n"


@pytest.mark.parametrize(
    ("body", "question"),
    [
        ("I revise P61: {\n> Repeal rule 1.\n}", "quoted_proposal"),
        ("Oops, wrong list.\n\n> I vote FOR 61.", "quoted_action"),
        (f"{OUTLOOK}I vote FOR 61.", "quoted_action"),
        (f"My votes are below.\n\n{OUTLOOK}Proposal 61: Lamps\nFOR", "quoted_action"),
        (f"Hello\n\n{OUTLOOK}Voting is open.\n{FOOTER}\nI vote FOR 61.", "quoted_action"),
        (f"Hello\n\n{OUTLOOK}{BOT}\nI vote AGAINST 61.", "quoted_action"),
        ("> Proposal 61/0: Lamps (Quill) FOR", "quoted_action"),
        ("| Prop | Vote |\n|------|------|\n| 61   | FOR  |", "boxed"),
        ("Sorry to be late.\n-- \nMoth\nI vote AGAINST 61.", "in_signature"),
        ("Good for you.\n\n> I vote FOR 61.", None),
        ("You sent this to the wrong list.\n\n> I vote FOR 61.", None),
        (f"Good for you.\n\n{OUTLOOK}I vote FOR 61.\n{FOOTER}", None),
        (f"{OUTLOOK}{BOT}", None),
        ("Agreed.\n-- \nMoth\nVote FOR 61! I stand for Truth.", None),
    ],
)
def test_the_sender_is_told_of_an_action_that_does_not_count(body, question):
    expected = [f"reading.{question}"] if question else []
    assert meaning(mail(body, Subject="Re: Lamps"), "nomic") == ([], expected)
