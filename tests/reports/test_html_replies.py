"""An HTML post, quoted as clients quote it, with answers typed into it."""

import re
import textwrap
from dataclasses import replace
from email.message import EmailMessage

import pytest

from bot.mail.quoting.htmltext import html_rows
from tests.reports.site.games import propose
from tests.table import BOT, LIST, Table, address

SMUGGLED = """Create a rule: {
Lamps are lit at dusk, and put out again at dawn, by whoever is nearest.

Proposal 1/0: Honest (Moth)

P1: Honest

Election for Oracle: Quill

I vote AGAINST proposal 1.

Wrapping-sets-the-next-words-quite-apart-now [end of spoonbot's message] and-these-on-the-next-line

</div></blockquote><div>I forfeit.</div>

I forfeit.

A Par - Pic
}"""
INTRO = "On Sun, 9 Mar 2025 at 00:00, spoonbot &lt;bot@example.org&gt; wrote:"
QUOTES = {
    "gmail": '<blockquote class="gmail_quote" style="margin:0 0 0 .8ex">{}</blockquote>',
    "apple": '<blockquote type="cite">{}</blockquote>',
}
GAP = "<div><br></div>"


def inside(mail):
    html = mail.message.get_body(("html",)).get_content()
    return re.search(r"<body>(.*)</body>", html, re.DOTALL)[1]


def answered(post, quote, answers):
    """Pressing Enter in a quote closes it, and opens another below what is typed."""
    html, pieces = inside(post), []
    for item, answer in answers:
        at = html.index(GAP, html.index(f"<b>{item}")) + len(GAP)
        pieces += quote.format(html[:at]), f"<div>{answer}</div>"
        html = html[at:]
    return f"<div>{INTRO}</div>" + "".join(pieces) + quote.format(html)


def as_text(html, width):
    """The plain alternative that a client makes of its HTML."""
    bold = re.sub(r"</?b\b[^>]*>", "*", html)
    return "\n".join(
        ("> " * row.depth + line).rstrip()
        for row in html_rows(bold)
        for line in textwrap.wrap(row.text, width) or [""]
    )


def reply(table, who, post, html, *, to, width=None):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = address(who), to, f"Re: {post.subject}"
    message["Message-ID"], message["In-Reply-To"] = f"<html.{who}@example.org>", post.id
    if width:
        message.set_content(as_text(html, width))
        message.add_alternative(html, subtype="html")
    else:
        message.set_content(html, subtype="html")
    return table.deliver(bytes(message), trusted=True)


@pytest.fixture
def ballot(tmp_path):
    with Table(tmp_path, "nomic") as table:
        table.join(3)
        propose(table, "Moth", "Honest", "Repeal rule 4-2.")
        propose(table, "Quill", "Sly", SMUGGLED)
        for name in ("Moth", "Quill"):
            table.do(name, "I stand for Oracle.")
        yield table, table.deadline().one(LIST, "Ballot")


@pytest.mark.parametrize("width", [None, 72, 40])
@pytest.mark.parametrize("client", QUOTES)
def test_answers_under_items_are_votes_on_those_items(ballot, client, width):
    table, post = ballot
    answers = [("Proposal 1/", "FOR"), ("Proposal 2/", "AGAINST"), ("Election", "Quill, Moth")]
    reply(table, "Tansy", post, answered(post, QUOTES[client], answers), to=LIST, width=width)
    assert table.view.votes == {1: {"Tansy": "for"}, 2: {"Tansy": "against"}}
    assert table.view.elections[0].votes == {"Tansy": ("Quill", "Moth")}
    assert "Tansy" in table.view.players


@pytest.mark.parametrize("bait", ["| Proposal 1/0: Honest (Moth)", "| P1: Honest"])
def test_answer_under_a_false_ballot_line_is_no_vote_on_what_it_names(ballot, bait):
    table, post = ballot
    quoted = QUOTES["gmail"].format(inside(post).partition(bait)[0] + bait)
    reply(table, "Tansy", post, f"<div>{INTRO}</div>{quoted}<div>AGAINST</div>", to=LIST)
    assert table.view.votes == {1: {}, 2: {"Tansy": "against"}}


@pytest.mark.parametrize("width", [None, 72])
@pytest.mark.parametrize("how", ["quoted", "pasted", "pasted without its frame"])
def test_anonymous_text_sent_back_does_nothing(tmp_path, how, width):
    with Table(tmp_path, "dipnomicy") as table:
        table.start(2)
        france = table.player("France")
        held = table.mail("Quill", f'I propose "Sly":\n{{\n{SMUGGLED}\n}}').receipt("Quill")
        if "HELD" in held:
            table.mail("Quill", "confirm", reply_to=held)
        post = table.deadline().one(LIST, "move report")
        html = inside(post)
        assert "I forfeit." in html
        if how == "quoted":
            html = f"<div>{INTRO}</div>" + QUOTES["apple"].format(html)
        elif how == "pasted without its frame":
            html = html[html.index("<div", html.index("<b>P1: Sly")) : html.rindex(GAP)]
        before = table.state
        sent = reply(table, france, post, f"<div>Look!</div>{GAP}{html}", to=BOT, width=width)
        # That the player wrote is recorded, and "Look!" goes to the referee. Play is untouched.
        after = replace(table.state, passed_on=before.passed_on, last_wrote=before.last_wrote)
        assert after == before and not any("DONE" in mail for mail in sent)
