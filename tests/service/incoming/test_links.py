"""Each link in the bot's HTML, followed as a mail client would follow it."""

import re

import pytest

from tests.clients import CLIENTS, html_of, links, opened, reply, tap
from tests.table import BOT, LIST, REFEREE, Table

TOKEN = re.compile(r"sb-\w{8}-\d+-\w{20}")
CHOICES = ("FOR", "AGAINST", "ABSTAIN")


@pytest.fixture
def turn_two(tmp_path):
    """With P1 open. Gives the table, France's player, and the mail of the deadline."""
    with Table(tmp_path, "dipnomicy") as table:
        table.start(2)
        table.order(France='I propose "Oil & <gas": { Create a rule: { Lamps <a href=x> burn. } }')
        yield table, table.player("France"), table.deadline()


def ballot_in(folder, proposals=2, **options):
    table = Table(folder, "nomic", **options)
    table.join(3)
    for number in range(proposals):
        table.do("Moth", f'I propose "Lamp {number}": {{ Create a rule: {{ Lamps burn. }} }}')
    for name in ("Moth", "Quill"):
        table.do(name, "I stand for Oracle.")
    return table


@pytest.fixture
def ballot(tmp_path):
    with ballot_in(tmp_path) as table:
        yield table, table.deadline().one(LIST, "Ballot")


def test_ballot_links_vote_on_the_list(ballot):
    table, post = ballot
    assert not TOKEN.search(html_of(post))
    assert {opened(href)[0] for href in links(post)} == {LIST}
    for choice in CHOICES:
        tap(table, "Tansy", links(post, choice)[1])
        assert table.view.votes == {1: {}, 2: {"Tansy": choice.lower()}}
    for name in ("Moth", "Quill"):
        receipt = tap(table, "Tansy", links(post, f"Vote for {name}")[0]).receipt("Tansy")
        assert table.view.elections[0].votes == {"Tansy": (name,)}
        assert "UNCLEAR" not in receipt


@pytest.mark.parametrize("parts", ["both", "html", "plain"])
@pytest.mark.parametrize("client", CLIENTS)
def test_quoted_ballot_links_cast_no_vote(ballot, client, parts):
    table, post = ballot
    sent = reply(table, "Tansy", post, client, top="I vote AGAINST 2.", parts=parts, to=LIST)
    assert table.view.votes == {1: {}, 2: {"Tansy": "against"}}
    assert not table.view.elections[0].votes and "UNCLEAR" not in sent.receipt("Tansy")


def test_vote_word_that_a_wrap_sets_free_goes_with_its_link(ballot):
    table, post = ballot
    first, second, third = (links(post, choice)[0] for choice in CHOICES)
    text = f"> Proposal 1/0: Lamp 0 (Moth)\n> | FOR\n<{first}>\nAGAINST\n<{second}>\nABSTAIN\n"
    assert not table.post("Tansy", f"{text}<{third[:70]}\n{third[70:]}>", reply_to=post)
    assert table.view.votes == {1: {}, 2: {}}


def test_post_loses_its_links_before_its_html(tmp_path):
    with ballot_in(tmp_path / "whole", 8) as table:
        limit = len(table.deadline().one(LIST, "Ballot").raw) - 100

    def limited(text):
        return re.sub(r"#?post_bytes = .*", f"post_bytes = {limit}", text)

    with ballot_in(tmp_path / "small", 8, more=limited) as table:
        post = table.deadline().one(LIST, "Ballot")
    assert len(post.raw) < limit and "Lamp 7" in html_of(post) and not links(post)


def test_report_links_go_to_the_bot_and_are_confirmed_by_a_link(turn_two):
    table, france, sent = turn_two
    report = sent.one(LIST, "move report")
    assert {opened(href)[0] for href in links(report)} == {BOT}
    assert not TOKEN.search(html_of(report))
    held = tap(table, france, links(report, "AGAINST")[0]).receipt(france)
    assert "HELD" in held and not links(held, "Yes")
    done = tap(table, france, links(held, "Confirm")[0]).receipt(france)
    assert "Votes: P1 AGAINST" in done and not html_of(done)


def test_prompt_links_prove_their_sender_and_are_not_echoed(turn_two):
    table, france, sent = turn_two
    prompt, before = sent.one(france, "submission"), len(table.sent)
    for choice in reversed(CHOICES):
        assert f"Votes: P1 {choice}" in tap(table, france, links(prompt, choice)[0]).receipt(france)

    def filled(text):
        return text.replace("A Par H", "A Par - Bur") + "\nIs Sunday a holiday?\n"

    receipt = tap(table, france, links(prompt, "Fill in")[0], filled).receipt(france)
    assert "A Par - Bur" in receipt and "Votes: P1 FOR" in receipt
    assert not re.search("UNCLEAR|REFUSED|HELD", receipt.text)
    press = tap(table, france, links(prompt, "FOR")[0], lambda _: "Press to all: Peace?")
    assert "Peace?" in press.one(LIST)
    token = TOKEN.search(prompt.id)[0]
    for mail in table.sent[before:]:
        assert token not in mail.subject + mail.text + html_of(mail)
        assert mail.to == f"{france.lower()}@example.org" or token.encode() not in mail.raw
    assert table.sent[before:] and table.sent.to(REFEREE)[-1] in table.sent[before:]


def test_link_proves_nobody_else_and_no_later_turn(turn_two):
    table, france, sent = turn_two
    href = links(sent.one(france, "submission"), "FOR")[0]
    other = next(name for name in table.view.players if name != france)
    receipt = tap(table, other, href).receipt(other)
    assert "HELD" in receipt and TOKEN.search(href)[0].encode() not in receipt.raw
    table.order(**{table.state.countries(other)[0]: "P1: AGAINST"}, France="A Par H")
    table.deadline()
    assert "REFUSED" in tap(table, france, href).receipt(france)


@pytest.mark.parametrize("how", ["subject", "html", "plain"])
def test_link_that_a_list_sees_is_revoked(turn_two, how):
    table, france, sent = turn_two
    prompt = sent.one(france, "submission")
    href = links(prompt, "FOR")[0]
    if how == "subject":
        leaked = tap(table, france, href, to=LIST)
    else:
        prompt.id = "<no.thread@example.org>"
        leaked = reply(table, france, prompt, "apple", top="Look.", parts=how, to=LIST)
    assert leaked.to(france, "new key")
    assert "HELD" in tap(table, france, href).receipt(france)


def test_yes_link_files_the_best_reading_and_confirms_nothing(turn_two):
    table, france, _ = turn_two
    asked = table.mail(france, "A Par - Picardi\nF Bre - Eng", trusted=False).receipt(france)
    done = tap(table, france, links(asked, "Yes")[0]).receipt(france)
    assert "DONE" in done and "A Par - Pic" in done and table.state.holds
    assert "F Bre - Eng" in tap(table, france, links(asked, "Confirm")[0]).receipt(france)
    assert not table.state.holds


@pytest.mark.parametrize("parts", ["both", "html", "plain"])
@pytest.mark.parametrize("client", CLIENTS)
def test_quoted_receipt_confirms_only_when_the_sender_says_so(turn_two, client, parts):
    table, france, _ = turn_two
    held = table.mail(france, "A Par - Picardi\nP1: FOR", trusted=False).receipt(france)
    sent = reply(table, france, held, client, top="What is this?", parts=parts)
    assert table.state.holds and not any("DONE" in mail for mail in sent)
    done = reply(table, france, held, client, top="confirm", parts=parts).receipt(france)
    assert "Votes: P1 FOR" in done and "A Par - Pic" not in done


def test_players_text_stays_text(turn_two):
    _, france, sent = turn_two
    html = html_of(sent.one(france, "submission"))
    assert "Oil &amp; &lt;gas" in html and "&lt;a href=x&gt;" in html and "href=x>" not in html


def test_html_says_what_the_operators_text_says(tmp_path):
    (tmp_path / "mine/mail").mkdir(parents=True)
    (tmp_path / "mine/mail/prompt.txt").write_text(
        "[{{ game }}] Orders, please\nTo arms & <away>!\n\n--- submission ---\nready\n--- end ---\n"
    )
    with Table(tmp_path, "dipnomicy", more=lambda text: f'templates = "mine"\n{text}') as table:
        prompt = table.start(2).one("Moth", "Orders, please")
    assert "To arms &amp; &lt;away&gt;!" in html_of(prompt) and "Deadline" not in html_of(prompt)
    assert [opened(href)[2] for href in links(prompt)] == ["ready\n"]


def test_operators_prompt_that_lists_no_proposals_still_has_their_links(tmp_path):
    (tmp_path / "mine/mail").mkdir(parents=True)
    (tmp_path / "mine/mail/prompt.txt").write_text("[{{ game }}] Orders, please\nTo arms!\n")
    with Table(tmp_path, "dipnomicy", more=lambda text: f'templates = "mine"\n{text}') as table:
        table.start(2)
        table.do("Moth", "Proposal: { Repeal rule 23. }")
        prompt = table.deadline().one("Quill", "Orders, please")
        assert "Votes: P1 FOR" in tap(table, "Quill", links(prompt, "FOR")[0]).receipt("Quill")


def test_question_about_a_list_post_is_answered_by_its_link(ballot):
    table, _ = ballot
    asked = table.post("Tansy", "I'm against proposal 2.").receipt("Tansy")
    tap(table, "Tansy", links(asked, "Yes")[0])
    assert table.view.votes == {1: {}, 2: {"Tansy": "against"}}
