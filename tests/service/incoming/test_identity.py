import pytest

from tests.table import BOT, LIST, REFEREE, Table, address


def setting(name, value):
    return lambda text: text.replace("[proof]\n", f"[proof]\n{name} = {value}\n")


@pytest.fixture
def france(dip):
    return dip.player("France")


def orders(table, name):
    return sorted(
        slot.item.order.to for slot in table.state.file.get(name, {}).values() if slot.item
    )


def test_a_reply_to_the_prompt_counts_with_no_password(dip, france):
    prompt = dip.sent.one(france, "Turn 1")
    dip.do(france, f"A Par - Bur\n\n{prompt.quoted()}", trusted=False, reply_to=prompt)
    assert orders(dip, france) == ["bur"]


def test_the_key_on_a_line_counts(dip, france):
    dip.do(france, f"{dip.key(france)}\nA Par - Bur", trusted=False)
    assert orders(dip, france) == ["bur"]


def test_a_forged_from_changes_nothing_and_learns_nothing(dip, france):
    dip.order(France="A Par - Bur")
    view, forger = dip.view, [("Reply-To", "forger@example.org")]
    other = dip.player("Italy")
    for text, thread in [
        ("A Par - Pic\nstatus", None),
        (f"{dip.key(other)}\nA Par - Pic", dip.sent.one(other, "Turn 1")),
        ("confirm", None),
    ]:
        (mail,) = dip.mail(france, text, trusted=False, headers=forger, reply_to=thread)
        assert mail.to == address(france) and "A Par - Bur" not in mail
    assert orders(dip, france) == ["bur"] and dip.view == view


def test_confirmed_mail_counts_from_its_arrival_item_by_item(dip, france):
    notice = dip.mail(france, "A Par - Pic\nA Mar - Spa", trusted=False).receipt(france)
    dip.order(France="A Par - Bur")
    sent = dip.mail(france, "confirm", trusted=False, reply_to=notice)
    assert "something newer" in sent.receipt(france) and sent.one(REFEREE)
    assert orders(dip, france) == ["bur", "spa"]
    assert "confirms nothing" in dip.mail(
        france, "confirm", trusted=False, reply_to=notice
    ).receipt(france)


def test_the_code_confirms_where_a_reply_loses_its_thread(dip, france):
    notice = dip.mail(france, "A Par - Pic", trusted=False).receipt(france)
    dip.do(france, notice.text.split("send: ")[1].splitlines()[0], trusted=False)
    assert orders(dip, france) == ["pic"]


def test_mail_held_in_the_last_hour_gets_one_more(dip, france):
    dip.now = dip.view.deadline
    dip.wait(minutes=-10)
    notice = dip.mail(france, "A Par - Pic", trusted=False).receipt(france)
    dip.wait(minutes=40)
    assert dip.shown["turn"] == 1
    dip.mail(france, "confirm", trusted=False, reply_to=notice)
    dip.wait(seconds=1)
    assert (dip.shown["turn"], dip.unit("pic")) == (2, "France")


def test_mail_confirmed_too_late_goes_to_the_referee(dip, france):
    notice = dip.mail(france, "A Par - Pic", trusted=False).receipt(france)
    assert "A Par - Pic" in dip.deadline().one(REFEREE, "sheet")
    assert dip.mail(france, "confirm", trusted=False, reply_to=notice).one(REFEREE, "ruling")
    assert orders(dip, france) == []


def test_a_token_is_good_for_one_turn(dip, france):
    prompt = dip.sent.one(france, "Turn 1")
    dip.deadline()
    assert "HELD" in dip.mail(
        france, "Turn 2\nA Par - Pic", trusted=False, reply_to=prompt
    ).receipt(france)


def test_a_token_never_proves_the_referee(dip):
    receipt = dip.rule("todo").receipt(REFEREE)
    notice = dip.mail(REFEREE, "Pause.", trusted=False, reply_to=receipt).receipt(REFEREE)
    dip.mail(REFEREE, "confirm", trusted=False, reply_to=receipt)
    assert not dip.view.paused
    dip.mail(REFEREE, "confirm", trusted=False, reply_to=notice)
    assert dip.view.paused
    dip.do(REFEREE, f"{dip.key(REFEREE)}\nResume.", trusted=False)
    assert not dip.view.paused


def test_disowning_restores_the_order_and_revokes_the_token(dip, france):
    prompt = dip.sent.one(france, "Turn 1")
    dip.order(France="A Par - Bur")
    forged = [
        dip.do(france, f"A Par - {to}", trusted=False, reply_to=prompt).receipt(france)
        for to in ("Pic", "Gas")
    ]
    sent = dip.mail(france, "disown", trusted=False, reply_to=forged[1])
    assert orders(dip, france) == ["pic"] and not sent.to(LIST)
    dip.mail(france, f"{dip.key(france)}\ndisown", trusted=False, reply_to=forged[0])
    assert orders(dip, france) == ["bur"]
    assert "HELD" in dip.mail(france, "A Par - Pic", trusted=False, reply_to=prompt).receipt(france)


def test_a_forged_list_post_is_disowned_in_public(nomic):
    receipt = nomic.post(
        "Moth", 'I propose "Out": { Repeal rule 3-2. }\nI stand for Oracle.'
    ).receipt("Moth")
    assert "no such message" in nomic.mail("Quill", f"disown {receipt.reference}").receipt("Quill")
    assert "Moth has disowned" in nomic.mail("Moth", "disown", trusted=False, reply_to=receipt).one(
        LIST
    )
    assert nomic.status(1) == "withdrawn" and nomic.view.candidates["Oracle"] == ()


@pytest.mark.parametrize("how", ["asked", "key on the list", "token on the list"])
def test_a_key_is_revoked(dip, france, how):
    key, prompt = dip.key(france), dip.sent.one(france, "Turn 1")
    if how == "asked":
        dip.mail(france, "new key", trusted=False, reply_to=prompt)
    elif how == "key on the list":
        dip.post("Wren", f"Look what I found:\n> {key}")
    else:
        dip.post(france, "Nice weather.", reply_to=prompt)
    assert dip.key(france) != key
    assert "HELD" in dip.mail(
        france, f"{key}\nA Par - Pic", trusted=False, reply_to=prompt
    ).receipt(france)


def test_a_forfeit_on_the_list_is_held(nomic):
    notice = nomic.post("Moth", "I stand for Oracle.\nI forfeit.").receipt("Moth")
    assert nomic.view.candidates["Oracle"] == ("Moth",)
    nomic.mail("Moth", "confirm", trusted=False, reply_to=notice)
    assert "Moth" not in nomic.view.players


def test_extra_and_changed_addresses(nomic):
    notice = nomic.post("Moth", "Add my address moth@work.example.org").receipt("Moth")
    nomic.mail("Moth", "confirm", trusted=False, reply_to=notice)
    assert "Candidate for Oracle" in nomic.post(
        "moth@work.example.org", "I stand for Oracle."
    ).receipt("Moth")
    assert nomic.do("Moth", "Change my address to new@example.org").one("new@example.org")
    assert "not a player" in nomic.post("Moth", "I stand for Registrar.").receipt("Moth")
    for taken in (LIST, BOT, REFEREE, "new@example.org"):
        assert "already in use" in nomic.mail("Quill", f"Change my address to {taken}").receipt(
            "Quill"
        )


@pytest.mark.parametrize(
    "result, threaded, counts",
    [
        ("mx.example.org; dmarc=pass header.from=example.org", False, True),
        ("other.example.org; dmarc=pass header.from=example.org", False, False),
        ("mx.example.org; dmarc=fail header.from=example.org", True, False),
    ],
)
def test_the_trusted_header(tmp_path, result, threaded, counts):
    with Table(tmp_path, "dipnomicy", more=setting("authserv_id", '"mx.example.org"')) as table:
        prompt = table.start().one(name := table.player("France"))
        headers = [("Authentication-Results", result)]
        table.mail(
            name,
            "A Par - Bur",
            trusted=False,
            headers=headers,
            reply_to=prompt if threaded else None,
        )
        assert orders(table, name) == ["bur"] * counts


def test_strict_takes_no_token(tmp_path):
    with Table(tmp_path, "dipnomicy", more=setting("strict", "true")) as table:
        prompt = table.start().one(name := table.player("France"))
        assert "HELD" in table.mail(name, "A Par - Bur", trusted=False, reply_to=prompt).receipt(
            name
        )


def test_a_plus_address_carries_the_token(tmp_path):
    with Table(tmp_path, "dipnomicy", more=lambda text: f"plus_addressing = true\n{text}") as table:
        prompt = table.start().one(name := table.player("France"))
        table.do(name, "A Par - Bur", trusted=False, to=prompt.message["Reply-To"])
        assert orders(table, name) == ["bur"]
