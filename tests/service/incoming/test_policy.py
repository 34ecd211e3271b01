from datetime import timedelta

import pytest

from bot.service.unit_of_work import Arrival
from tests.table import BOT, LIST, REFEREE, Table

VIA_LIST = [("List-Id", "<game.lists.example.org>"), ("List-Post", f"<mailto:{LIST}>")]
SECOND_GAME = """
[games.Wick]
kind = "dipnomicy"
list_address = "wick@lists.example.org"
referee = "other@example.org"
"""


def by_mailbox(table, raw):
    table.now += timedelta(seconds=1)
    table.engine.receive([Arrival(raw, table.now, False, False, False)])
    return table.wait(seconds=0)


def limit(name, value):
    return lambda text: text.replace("[limits]\n", f"[limits]\n{name} = {value}\n")


def test_the_receipt_is_threaded_and_marked_automatic(nomic):
    raw = nomic.letter("Moth", "I stand for Oracle.", to=LIST, subject="Me!")
    (receipt,) = nomic.deliver(raw)
    assert receipt.message["In-Reply-To"].encode() in raw
    assert (receipt.subject, receipt.message["Auto-Submitted"]) == (
        "Re: [Lamp] Me!",
        "auto-replied",
    )


def test_conversation_automatic_mail_and_the_bots_own_get_no_reply(nomic):
    assert nomic.post("Moth", "What a fine nweek this is.") == []
    assert (
        nomic.post("Moth", "I stand for Oracle.", headers=[("Auto-Submitted", "auto-replied")])
        == []
    )
    assert [nomic.deliver(mail.raw) for mail in list(nomic.sent)] == [[]] * len(nomic.sent)


def test_only_the_lists_copy_of_a_post_counts_and_only_once(nomic):
    direct = nomic.letter("Moth", 'I propose "Out": { Repeal rule 3-2. }', to=f"{LIST}, {BOT}")
    listed = b"List-Id: <game.lists.example.org>\n" + direct
    assert by_mailbox(nomic, direct) == []
    assert by_mailbox(nomic, listed).receipt("Moth")
    assert by_mailbox(nomic, b"Received: again\n" + listed) == []
    assert nomic.deliver(direct, trusted=True) == []
    assert len(nomic.shown["proposals"]) == 1


def test_a_post_to_another_list_is_pointed_to_the_right_one(nomic):
    headers = [("List-Id", "<chat.lists.example.org>")]
    sent = nomic.mail("Moth", "I stand for Oracle.", to="chat@lists.example.org", headers=headers)
    assert "not the game's" in sent.receipt("Moth")
    assert nomic.view.candidates["Oracle"] == ()


def test_a_post_with_no_author_waits_for_the_referee(nomic):
    (held,) = nomic.post(LIST, "I stand for Oracle.", headers=VIA_LIST)
    assert held.to == REFEREE
    nomic.rule(f"Accept message {held.reference} as Quill.")
    assert nomic.view.candidates["Oracle"] == ("Quill",)


def test_two_authors_are_refused_and_the_referee_told(nomic):
    sent = nomic.deliver(
        b"From: quill@example.org\n" + nomic.letter("Moth", "I stand for Oracle.", to=LIST)
    )
    assert [mail.to for mail in sent] == [REFEREE]
    assert nomic.view.candidates["Oracle"] == ()


def test_a_digest_tells_the_referee_that_the_bot_needs_regular_delivery(nomic):
    text = "Today's Topics:\n\n   1. Hi (Moth)\n\nMessage: 1\n\nI stand for Oracle."
    sent = nomic.post(
        "game-request@lists.example.org",
        text,
        subject="Game Digest, Vol 1, Issue 1",
        headers=VIA_LIST,
    )
    assert "needs regular delivery" in sent.one(REFEREE) and len(sent) == 1


def test_a_bounce_marks_the_address_and_passes_on_no_secret(dip):
    name = dip.player("France")
    receipt = dip.order(France="A Par - Gascony").receipt(name)
    bounce = (
        f"From: MAILER-DAEMON@example.org\nTo: {BOT}\nSubject: Undelivered Mail\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\n\n'
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.org\n\n"
        f"Final-Recipient: rfc822; {receipt.to}\nAction: failed\nStatus: 5.1.1\n\n"
        f"--b\nContent-Type: message/rfc822\n\n{receipt.raw.decode()}\n--b--\n"
    ).encode()
    (alert,) = dip.deliver(bounce)
    assert alert.to == REFEREE and "is bouncing" in alert and "Gas" not in alert
    assert dip.deliver(b"X-Again: yes\n" + bounce) == []
    assert "whose mail bounces" in dip.rule("Who is missing?").receipt(REFEREE)


def test_an_oversized_message_is_refused_and_the_next_handled(tmp_path):
    with Table(tmp_path, "nomic", more=limit("message_bytes", 5000)) as table:
        assert "too large" in table.post("Moth", "I join as Moth.\n" + "la " * 3000).receipt("Moth")
        table.do("Moth", "I join as Moth.")


def test_a_flood_of_forgeries_does_not_use_up_the_players_allowance(tmp_path):
    with Table(tmp_path, "dipnomicy", more=limit("messages_per_sender_per_hour", 3)) as table:
        prompt = table.start().one(name := table.player("France"))
        flood = [table.mail(name, "A Par - Pic", trusted=False).receipt(name) for _ in range(4)]
        assert ["3 messages an hour" in mail for mail in flood] == [False, False, False, True]
        table.do(name, "A Par - Bur", trusted=False, reply_to=prompt)


def test_one_bot_runs_several_games_and_asks_when_it_cannot_tell(tmp_path):
    with Table(tmp_path, "dipnomicy", more=lambda text: text + SECOND_GAME) as table:
        assert "Lamp or Wick" in table.mail("Moth", "I join as Moth.").receipt("Moth")
        assert table.mail("Moth", "Good morning.") == []
        table.do("Moth", "Game: Wick\nI join as Moth.")
        table.do("Quill", "I join as Quill.", to="wick@lists.example.org")
        assert "[Wick]" in table.do("Moth", "status").receipt("Moth").subject
        receipt = table.do("Moth", "I join as Moth.").receipt("Moth")
        assert "Lamp or Wick" in table.mail("Moth", "status").receipt("Moth")
        assert "[Lamp]" in table.do("Moth", "status", reply_to=receipt).receipt("Moth").subject
        assert (list(table.state.people), list(table.engine.state("Wick").people)) == (
            ["Moth"],
            ["Moth", "Quill"],
        )


@pytest.mark.parametrize("game", ["nomic", "dip"])
def test_every_wording_that_help_teaches_is_understood(game, request):
    table = request.getfixturevalue(game)
    taught = table.rule("help").receipt(REFEREE).text.splitlines()
    taught = [line[2:] for line in taught if line.startswith("| ")]
    assert len(taught) > 25
    for line in taught:
        receipt = table.mail(REFEREE, line).to(REFEREE, "Re: ")
        assert receipt and "UNCLEAR (" not in receipt[0], line


@pytest.mark.parametrize(
    "query, answer",
    [
        ("status", "Today is Breakday, nday 1 of nweek 1."),
        ("rules", "Rule 4-2/0: Points and Winning"),
        ("rule 3-4", "It governs candidatures_close"),
        ("settings", "unlisted_rank_below: on (rule 3-4)"),
        ("rule 9-9", "REFUSED"),
    ],
)
def test_anyone_may_ask(nomic, query, answer):
    assert answer in nomic.mail("Wren", query, trusted=False).receipt("Wren")


def test_a_player_gets_a_picture_of_their_own_orders(dip):
    name = dip.player("France")
    pictures = []
    for orders in ({"France": "A Par - Bur"}, {"Italy": "A Rom - Tus"}, {"France": "A Par - Pic"}):
        dip.order(**orders)
        (picture,) = dip.do(name, "picture").receipt(name).message.iter_attachments()
        pictures.append(picture.get_content())
    assert pictures[0].startswith(b"\x89PNG") and pictures[0] == pictures[1] != pictures[2]


def test_mail_fits_72_columns(dip):
    dip.order(France="A Par - Bur\nF Bre - Mun", Germany="A Mun - Bur")
    dip.adopt("Create a rule: { " + "Herons may fly. " * 30 + "}\nSet support to on.")
    dip.rule("help\nstatus\nsettings\nrules\nPreview.\nWho is missing?")
    assert [line for mail in dip.sent for line in mail.text.splitlines() if len(line) > 72] == []
