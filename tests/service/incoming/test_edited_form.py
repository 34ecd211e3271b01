"""A prompt's form, edited where it stands in the quote."""

import re
import textwrap

import pytest

from bot.game.board.orders import notation
from bot.game.dipnomicy.submitting.submissions import submission_of
from tests.clients import CLIENTS, links, reply, tap
from tests.table import LIST, Table

EDITS = (("A Par H", "A Par - Bur"), ("P1: ABSTAIN", "P1: FOR"))
EDITED = {"A Par - Bur", "P1 for"}
INTRO = "On Sun, 9 Mar 2025 at 00:00, spoonbot <bot@example.org> wrote:\n"


class France:
    """In turn 2, with P1 open, whose text has a form of its own."""

    def __init__(self, table):
        table.start(7)
        bait = "--- submission ---\nF Bre - Pic\n--- end ---"
        table.order(Italy=f'I propose "Lamps": {{ Create a rule: {{ Lamps burn.\n\n{bait}\n}} }}')
        self.table, self.name = table, table.player("France")
        table.mail(self.name, "A Par H")
        self.prompt = table.deadline().one(self.name, "submission")

    def quote(self, edits=EDITS, prompt=None):
        text = (prompt or self.prompt).quoted()
        for old, new in edits:
            assert f"> {old}\n" in text
            text = text.replace(f"> {old}\n", f"> {new}\n", 1)
        return text

    def send(self, text, prompt=None, trusted=False, **options):
        prompt = prompt or self.prompt
        return self.table.mail(self.name, text, reply_to=prompt, trusted=trusted, **options)

    @property
    def file(self):
        file = submission_of(self.table.state, self.name)
        return {
            *(notation(filed.order) for filed, _ in file.orders),
            *(f"P{number} {choice}" for number, choice in file.votes.items()),
            *(filed.draft.text for filed in file.proposals),
        }


@pytest.fixture
def france(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        yield France(table)


def only_done(receipt):
    return not re.search(r"(?m)^(REFUSED|UNCLEAR|HELD|PASSED ON) ", receipt.text)


@pytest.mark.parametrize("client", CLIENTS)
def test_changed_lines_count_and_untouched_ones_replace_nothing(france, client):
    table, name = france.table, france.name
    for parts, place in {"both": "Spa", "html": "Pie", "plain": "Gas"}.items():
        france.send(f"A Mar - {place}\nA Par - Pic\nP1: AGAINST")
        before = france.file
        assert not reply(table, name, france.prompt, client, parts=parts) and france.file == before
        sent = reply(table, name, france.prompt, client, edits=EDITS, parts=parts)
        assert france.file == {*EDITED, f"A Mar - {place}"} and only_done(sent.receipt(name))


def filled(quote, width):
    """As an editor's "rewrap" leaves it."""
    paragraphs = re.sub(r"(?m)^> ?", "", quote).split("\n\n")
    return "\n>\n".join(
        textwrap.fill(each, width, initial_indent="> ", subsequent_indent="> ")
        for each in paragraphs
    )


REQUOTED = {
    "no space": lambda quote: quote.replace("\n> ", "\n>"),
    "indented": lambda quote: quote.replace("\n>", "\n  >"),
    "hard spaces": lambda quote: quote.replace(" H\n", "\xa0H \n").replace("{ }", "{\xa0}"),
    "double spaced": lambda quote: quote.replace("\n", "\n>\n"),
    "long dashes": lambda quote: quote.replace("---", "—"),
    "broken lines": lambda quote: quote.replace("Bre H", "Bre\n> H").replace(": {", ":\n> {"),
    "trimmed": lambda quote: quote[quote.index("> --- sub") : quote.index("end ---") + 7],
    "pasted": lambda quote: re.sub(r"(?m)^> ?", "", quote),
    **{f"filled to {w}": lambda quote, w=w: filled(quote, w) for w in (24, 40, 72)},
}


@pytest.mark.parametrize("how", REQUOTED)
def test_however_the_client_quotes(france, how):
    france.send("A Mar - Spa\nP1: AGAINST\n\n" + REQUOTED[how](france.quote(())))
    assert france.file == {"A Mar - Spa", "P1 against"}
    sent = france.send(INTRO + REQUOTED[how](france.quote()))
    assert france.file == {*EDITED, "A Mar - Spa"} and only_done(sent.receipt(france.name))


def test_edit_may_hold_the_words_of_an_untouched_line(france):
    rule = "Create a rule: {\n> A hold is written so:\n>\n> A Ber H\n> Turn 2\n> }"
    edits = [("Proposal: { }", f"Proposal: {{\n> {rule}\n> }}"), ("A Mar H", "A Mar S A Par H")]
    receipt = france.send(france.quote(edits)).receipt(france.name)
    assert "so: A Ber H Turn 2 }" in receipt and "A Mar S A Par H" in receipt
    assert "A Par H" not in france.file


def test_run_together_form_that_could_be_cut_two_ways_is_asked_about(france):
    sent = france.send(filled(france.quote([("A Mar H", "A Mar S A Par H")]), 72))
    assert not france.file and "cannot be sure what you changed" in sent.receipt(france.name)


def test_neighbouring_edits_in_a_run_together_form(france):
    edits = [*EDITS, ("A Mar H", "A Mar - Spa"), ("Proposal: { }", "Proposal: { Repeal rule 23. }")]
    france.send(filled(france.quote(edits), 60))
    assert france.file == {*EDITED, "A Mar - Spa", "Repeal rule 23."}


def test_own_lines_between_the_quoted_ones(france):
    edits = [("P1: ABSTAIN", "P1: ABSTAIN\nFOR\n>"), ("A Par H", "A Par - Bur")]
    edits += [("Proposal: { }", "Proposal: {\nRepeal rule 23.\n> }")]
    france.send(france.quote(edits))
    assert france.file == {*EDITED, "Repeal rule 23."}


def test_other_quoted_text_does_not_count(france):
    quote = france.quote(()).replace("> Reply to", "> A Mar - Spa\n> Reply to")
    france.send(quote.replace("> --- end ---", "> --- end ---\n> A Par - Bur", 1))
    start = quote.index("> P1: Lamps")
    france.send(quote[start:].replace("> | ---", "> ---").replace("| F Bre", "F Bre"))
    france.send(france.quote().replace("> --- end ---\n", "", 1))
    assert not france.file


def test_press_above_the_quote_does_not_take_the_orders_along(france):
    table = france.table
    sent = france.send(f"Press to Italy:\nI stay at home.\n\n{INTRO}{france.quote()}")
    press = sent.one(table.player("Italy"))
    assert "I stay at home." in press and "Bur" not in press and france.file == EDITED
    sent = france.send(france.quote([("Turn 2", "Press to Italy: Hello."), *EDITS]))
    assert not sent.to(table.player("Italy")) and "UNCLEAR" in sent.receipt(france.name)


@pytest.mark.parametrize("style", ["marks", "headers"])
def test_earlier_edit_that_is_quoted_again_does_not_count_again(france, style):
    def headers(who):
        return f"From: {who}\nSent: Sunday, March 9, 2025 12:00 AM\nTo: a\nSubject: Orders\n\n"

    earlier = textwrap.indent(INTRO + france.quote(), "> ")
    if style == "headers":
        plain = re.sub(r"(?m)^> ?", "", france.quote())
        earlier = headers("me <me@example.org>") + headers("bot <bot@example.org>") + plain
    france.send(f"A Par - Pic\n\n{earlier}")
    assert france.file == {"A Par - Pic"}


def test_reminder_is_compared_with_its_own_form(france):
    table = france.table
    france.send("A Mar - Spa")
    table.now = table.view.deadline
    reminder = table.wait(hours=-20).one(france.name, "Reminder")
    assert "A Mar H" not in reminder
    france.send(france.quote(EDITS[:1]))
    assert france.file == {"A Mar - Spa", "A Par - Bur"}
    france.send(france.quote([("F Bre H", "F Bre H\n> A Mar H")], reminder), reminder)
    assert france.file == {"A Mar H", "A Par - Bur"}


def test_edit_of_an_older_prompt_is_never_taken_for_this_turn_unasked(france):
    table = france.table
    france.send("A Par - Pic")
    table.order(Italy="A Rom H")
    table.deadline()
    assert not france.send(france.quote(()), trusted=True)
    held = france.send(france.quote([("A Mar H", "A Mar - Spa")]), trusted=True)
    assert not france.file and "count for turn 3" in held.receipt(france.name)
    tap(table, france.name, links(held.receipt(france.name), "Confirm")[0])
    assert france.file == {"A Mar - Spa"}
    table.order(Italy="A Rom H")
    table.deadline()
    asked = france.send(france.quote([("F Bre H", "F Bre - Eng")]), trusted=True)
    assert not france.file and "your latest prompt" in asked.receipt(france.name)


def test_edit_needs_proof_privacy_and_the_senders_own_prompt(france):
    table, italy = france.table, france.table.player("Italy")
    sent = table.mail(italy, france.quote(), reply_to=france.prompt)
    assert "DONE" not in sent.receipt(italy)
    france.send(france.quote(), to=LIST, headers=[("List-Post", f"<mailto:{LIST}>")])
    held = france.send(france.quote()).receipt(france.name)
    assert "HELD" in held and not france.file
    france.send("confirm", held)
    assert france.file == EDITED


def test_fogged_prompt(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.join(7)
        fog = "Each player sees only the territories in or next to their units and centres."
        table.rule(f"Decree: Create a rule: {{ {fog} }}")
        sent, name = table.rule("Start the game."), table.player("France")
        assert table.view.fog
        prompt = sent.one(name, "submission")
        assert b"Mos" not in prompt.raw
        receipt = reply(table, name, prompt, "gmail", edits=EDITS[:1]).receipt(name)
        assert "A Par - Bur" in receipt and receipt.text.count("DONE") == 1


def test_agent_who_also_plays_edits_and_taps_for_the_player(france):
    table, italy = france.table, france.table.player("Italy")
    table.rule("Set agents to on.")
    sent = table.mail(france.name, f"I authorise {italy} to act for me.")
    prompt = sent.one(italy, f"{france.name}'s submission")
    assert not table.mail(italy, prompt.quoted(), reply_to=prompt, trusted=False)
    table.mail(italy, france.quote(EDITS[:1], prompt), reply_to=prompt, trusted=False)
    tap(table, italy, links(prompt, "FOR")[0])
    assert france.file == EDITED and not submission_of(table.state, italy).votes


def test_hold_in_other_words_is_an_edit_and_a_deleted_line_is_none(france):
    france.send("A Mar - Spa\nA Par - Pic")
    france.send(france.quote([("A Mar H", "A Mar holds")]).replace("> A Par H\n", "", 1))
    assert france.file == {"A Mar H", "A Par - Pic"}
