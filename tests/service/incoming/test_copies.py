"""One message by several routes, and several messages under one Message-ID."""

from datetime import timedelta

import pytest

from bot.mail.reader import marked_as_junk
from bot.service.admin.export_import import export_private
from bot.service.unit_of_work import Arrival
from tests.table import BOT, LIST, REFEREE

FROM_LIST = f"List-Post: <mailto:{LIST}>\n".encode()


def arrive(table, raw):
    """As the mailbox gives it, and not by hand."""
    table.now += timedelta(seconds=1)
    table.engine.receive([Arrival(raw, table.now)])
    return table.wait(seconds=0)


def copied_to_bot(table, who, text, **letter):
    return table.letter(who, text, to=LIST, headers=[("Cc", BOT)], **letter)


def proposal(table):
    return copied_to_bot(table, "Moth", 'I propose "Lamps": { Repeal rule 4-1. }')


def confirm(table, who, notice):
    return arrive(table, table.letter(who, "confirm", reply_to=notice))


@pytest.mark.parametrize("direct_first", [True, False])
def test_a_post_that_comes_both_ways_counts_once_and_asks_nothing(nomic, direct_first):
    direct = proposal(nomic)
    copies = [direct, FROM_LIST + direct][:: 1 if direct_first else -1]
    sent = [mail for raw in copies for mail in arrive(nomic, raw)] + nomic.wait(hours=1)
    assert ["DONE" in mail for mail in sent if mail.subject.startswith("Re:")] == [True]
    assert len(nomic.view.proposals) == 1


def test_with_no_copy_from_the_list_the_sender_may_confirm(nomic):
    direct = proposal(nomic)
    assert not arrive(nomic, direct) + nomic.wait(minutes=9)
    notice = nomic.wait(minutes=1).receipt("Moth")
    assert "HELD" in notice and "only the bot's own copy has come" in notice
    assert not nomic.view.proposals
    assert "DONE" in confirm(nomic, "Moth", notice).receipt("Moth")
    assert not arrive(nomic, FROM_LIST + direct)
    assert len(nomic.view.proposals) == 1


def test_a_late_copy_from_the_list_releases_the_hold(nomic):
    direct = proposal(nomic)
    arrive(nomic, direct)
    notice = nomic.wait(hours=1).receipt("Moth")
    assert not arrive(nomic, b"Received: by another route\n" + direct)
    assert "DONE" in arrive(nomic, FROM_LIST + direct).receipt("Moth")
    assert "confirms nothing" in confirm(nomic, "Moth", notice).receipt("Moth")
    assert len(nomic.view.proposals) == 1


def test_near_a_deadline_the_sender_is_asked_at_once(nomic):
    nomic.now = nomic.view.deadline - timedelta(minutes=20)
    assert "HELD" in arrive(nomic, proposal(nomic)).receipt("Moth")


def test_a_direct_copy_of_chat_is_not_answered(nomic):
    assert not arrive(nomic, copied_to_bot(nomic, "Moth", "Lovely weather.")) + nomic.wait(hours=1)


def test_a_kept_copy_travels_with_an_export(nomic):
    direct = proposal(nomic)
    arrive(nomic, direct)
    last = export_private(nomic.engine, "Lamp").received[-1]
    assert (last.status, last.raw) == ("waiting", direct)


def test_orders_copied_to_the_list_are_refused_and_their_token_revoked(dip):
    who = dip.player("France")
    prompt = dip.sent.to(who, "your submission")[-1]
    sent = arrive(dip, copied_to_bot(dip, who, "A Par - Bur", reply_to=prompt))
    assert sent.to(who, "key")
    assert "do not count on a list" in dip.wait(hours=1).receipt(who)


def test_junk_is_held_whatever_its_proof_until_confirmed_or_moved(dip):
    who = dip.player("France")
    raws = [dip.letter(who, f"{order}\n\n{dip.key(who)}") for order in ("A Par - Bur", "A Mar H")]
    notices = [arrive(dip, marked_as_junk(raw)).receipt(who) for raw in raws]
    assert all("HELD" in notice and "filed this as junk" in notice for notice in notices)
    answer = marked_as_junk(dip.letter(who, "confirm", reply_to=notices[0]))
    assert "DONE" in arrive(dip, answer).receipt(who)
    assert "DONE" in arrive(dip, raws[1]).receipt(who)
    assert not dip.state.holds


def test_a_strangers_junk_is_answered_only_if_it_asks_to_join(dip):
    assert not arrive(dip, marked_as_junk(dip.letter("Cress", "help")))
    notice = arrive(dip, marked_as_junk(dip.letter("Cress", "I join as Cress."))).receipt("Cress")
    answer = marked_as_junk(dip.letter("Cress", "confirm", reply_to=notice))
    assert "HELD" in notice and "DONE" in arrive(dip, answer).receipt("Cress")


def reusing_an_id(text, date="Wed, 12 Mar 2025 10:00:00 +0000"):
    head = f"From: moth@example.org\nSubject: votes\nMessage-ID: <same@example.org>\nDate: {date}\n"
    return FROM_LIST + f"{head}\n{text}\n".encode()


@pytest.fixture
def voting(nomic):
    for title in ("Kites", "Bells"):
        nomic.do("Quill", f'I propose "{title}": {{ Create a rule: {{ {title} are law. }} }}')
    nomic.next_vote()
    return nomic


def test_messages_that_differ_only_in_their_date_each_count_once(voting):
    raws = [
        reusing_an_id(f"I vote {choice} proposal 1.", f"Wed, 12 Mar 2025 10:0{minute}:00 +0000")
        for minute, choice in enumerate(["FOR", "AGAINST", "FOR"])
    ]
    receipts = [arrive(voting, raw).receipt("Moth") for raw in raws]
    assert all("DONE" in receipt for receipt in receipts)
    assert len({receipt.reference for receipt in receipts}) == 3
    for raw in raws:
        assert not arrive(voting, raw.replace(b"10:0", b"11:0").replace(b"+0000", b"+0100"))


def test_messages_that_differ_only_in_their_quotes_each_count_once(voting):
    items = ("1/1: Kites", "2/1: Bells")
    raws = [reusing_an_id(f"> Proposal {item} (Quill)\n\nFOR") for item in items]
    for raw, title in zip(raws, ("Kites", "Bells"), strict=True):
        assert title in arrive(voting, raw).receipt("Moth")
    for raw in raws:
        assert not arrive(voting, b"Received: by another route\n" + raw)


def test_a_message_keeps_the_reference_that_the_release_gave_it(voting):
    receipt = arrive(voting, reusing_an_id("I vote FOR proposal 1.")).receipt("Moth")
    assert receipt.reference == "MDD8505CE"


def test_an_international_domain_is_one_address_in_either_spelling(nomic):
    def post(domain, text):
        return arrive(nomic, FROM_LIST + f"From: ulla@{domain}\nSubject: a\n\n{text}\n".encode())

    ulla = "ulla@xn--bcher-kva.example.org"
    assert "DONE" in post("bücher.example.org", "I join as Ulla.").receipt(ulla)
    assert "DONE" in post("xn--bcher-kva.example.org", "I stand for Oracle.").receipt(ulla)


def test_a_bounce_in_prose_reaches_the_referee(nomic):
    bounce = (
        f"Return-Path: <>\nFrom: MAILER-DAEMON <>\nTo: {BOT}\nSubject: Mail delivery failed\n\n"
        "The server gave up on your mail to <moth@example.org>.\n\n550 5.1.1 no such user\n"
    )
    assert "moth@example.org (Moth) is bouncing" in arrive(nomic, bounce.encode()).one(REFEREE)
