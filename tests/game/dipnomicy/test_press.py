"""Press, played by mail."""

import re
from email import message_from_bytes, policy

import pytest

from bot.game.dipnomicy.submitting import press
from tests.table import LIST, REFEREE, Table, address


@pytest.fixture
def table(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.start()
        yield table


def who(table, power):
    return table.state.holders_of[power]


def send(table, power, text, **letter):
    return table.mail(who(table, power), text, **letter)


def got(table, sent, power):
    return sent.one(who(table, power), "(press ")


def reply(table, power, mail, text, **letter):
    """As a client writes it, and with no proof but the thread."""
    body = f"{text}\n\nOn Monday, 3 March 2025, spoonbot <bot@example.org> wrote:\n{mail.quoted()}"
    return send(table, power, body, reply_to=mail, trusted=False, **letter)


def words(mail):
    return "\n".join(re.findall(r"(?m)^\| ?(.*)", mail.text))


def orders_on_file(table):
    return sorted(slot for slots in table.state.file.values() for slot in slots)


@pytest.mark.parametrize(
    "text",
    [
        "A Mar H\nPress to Turkey:\nHello.\nA Par - Bur\nI forfeit.\nEndpress\nF Bre H",
        "A Mar H\npress to turkey\nHello.\nA Par - Bur\nI forfeit.\nendpress\nF Bre H",
        "A Mar H. Press to the Turks: Hello.\nA Par - Bur\nI forfeit. Endpress. F Bre H",
        "A Mar H\nF Bre H\n\n*Press to Tur:*\n\n  Hello.\n  A Par - Bur\n  I forfeit.\n",
        "A Mar H\nPress Turkey:\nHello.\nA Par - Bur\nI forfeit.\nEndpress\nF Bre H",
        "A Mar H\nPRESS TO T - Hello.\nA Par - Bur\nI forfeit.\nEnd of press.\nF Bre H",
        "A Mar H\nPress to Turkey: { Hello.\nA Par - Bur\nI forfeit. }\nF Bre H",
        "A Mar H\nF Bre H\nPress from France to Turkey:\nHello.\nA Par - Bur\nI forfeit.\n-- \nMe",
    ],
)
def test_it_goes_to_one_country_and_nothing_inside_is_an_action(table, text):
    sent = send(table, "France", text)
    mail = got(table, sent, "Turkey")
    assert "Press from France" in mail.subject
    assert words(mail) == "Hello.\nA Par - Bur\nI forfeit."
    assert orders_on_file(table) == ["order bre", "order mar"]
    assert "Sent as from France to Turkey" in sent.receipt(who(table, "France"))
    assert not table.state.holds
    assert len(sent) == 3
    assert "Hello" not in sent.one(REFEREE)


def test_a_forgotten_endpress_does_not_send_one_country_the_press_of_the_next(table):
    sent = send(table, "France", "Press to Turkey:\nPeace.\nPress to Italy and Russia:\nStab him.")
    assert words(got(table, sent, "Turkey")) == "Peace."
    for power in ("Italy", "Russia"):
        assert "to Italy and Russia: Stab him." in got(table, sent, power)


def test_press_to_all_goes_to_the_list_and_a_reply_to_its_sender_alone(table):
    post = send(table, "France", "Press to all:\n<b>Peace</b> in our time.").one(LIST)
    assert "Press from France to all" in post.subject
    assert "&lt;b&gt;Peace" in post.message.get_body(("html",)).get_content()
    sent = send(table, "Italy", "Do you mean it?", reply_to=post)
    assert words(got(table, sent, "France")) == "Do you mean it?"
    assert not sent.to(LIST)


def test_an_anonymous_exchange_shows_nothing_of_its_sender(table):
    france = who(table, "France")
    prompt, key = table.sent.one(france, "your submission"), table.key(france)
    text = f"Anonymous press to Turkey:\nBeware of Russia.\n{key}\nSee {prompt.id}\n-- \n{france}"
    first = got(table, reply(table, "France", prompt, text), "Turkey")
    sent = reply(table, "Turkey", first, "Who are you?")
    answer = got(table, sent, "France")
    assert "Press from Turkey, in answer to your anonymous press: Who are you?" in answer
    second = got(table, reply(table, "France", answer, "A friend."), "Turkey")
    assert words(second) == "A friend."
    token = re.search(r"-([0-9a-f]{20})@", prompt.id)[1]
    receipt = sent.receipt(who(table, "Turkey"))
    for mail in (first, second):
        assert mail.message["In-Reply-To"] is None
        assert mail.message["References"].strip() == mail.id
    for seen in (first.raw.decode(), second.raw.decode(), receipt.text.split("On file")[0]):
        for secret in (france, address(france), "France", key, token, "your submission"):
            assert secret.lower() not in seen.lower()


def test_the_same_anonymous_press_is_the_same_mail_whoever_sends_it(tmp_path):
    def as_from(power):
        with Table(tmp_path / power, "dipnomicy") as table:
            table.start()
            sent = send(table, power, "Anonymous press to Turkey:\nBeware.", subject=power)
            return got(table, sent, "Turkey").raw

    assert as_from("France") == as_from("Italy")


def test_an_answer_does_not_show_that_an_anonymous_sender_has_left(table):
    mail = got(table, send(table, "France", "Grey press to Turkey: Beware."), "Turkey")
    send(table, "France", "I forfeit.")
    sent = reply(table, "Turkey", mail, "Of whom?")
    assert "to the anonymous sender, if they still play" in sent.receipt(who(table, "Turkey"))


@pytest.mark.parametrize("signature", ["Cheers, {name}", "France", "Write to {address}."])
def test_anonymous_press_that_is_signed_waits_for_confirm(table, signature):
    name = who(table, "France")
    signature = signature.format(name=name, address=address(name))
    sent = send(table, "France", f"Anonymous press to Turkey:\nBeware.\n{signature}")
    assert len(sent) == 1
    assert "would tell its readers who you are" in sent.receipt(name)
    assert signature in got(table, reply(table, "France", sent.receipt(name), "confirm"), "Turkey")


def test_it_needs_the_proof_that_orders_do(table):
    sent = send(table, "France", "Press to Turkey: War.", trusted=False)
    assert [mail.to for mail in sent] == [address(who(table, "France"))]
    assert "HELD" in sent[0]
    assert "War." in got(table, reply(table, "France", sent[0], "confirm"), "Turkey")


def test_a_reply_in_a_later_turn_is_held_and_then_answers(table):
    mail = got(table, send(table, "France", "Press to Turkey: Peace?"), "Turkey")
    table.deadline()
    held = reply(table, "Turkey", mail, "Gladly.").receipt(who(table, "Turkey"))
    assert "Gladly." in got(table, reply(table, "Turkey", held, "confirm"), "France")


def test_a_reply_is_press_as_far_as_endpress(table):
    mail = got(table, send(table, "France", "Press to Turkey: Peace?"), "Turkey")
    sent = reply(table, "Turkey", mail, "Agreed, and I will play\nA Con - Bul\nEndpress\nA Smy H")
    assert words(got(table, sent, "France")) == "Agreed, and I will play\nA Con - Bul"
    assert orders_on_file(table) == ["order smy"]


def test_a_reply_that_has_lost_its_references_is_known_by_its_subject(table):
    mail = got(table, send(table, "France", "Press to Turkey: Peace?"), "Turkey")
    sent = send(table, "Turkey", "Perhaps.\nA Con - Bul", subject=f"Re: {mail.subject}")
    assert "A Con - Bul" in got(table, sent, "France")
    assert not orders_on_file(table)


def test_bare_orders_in_reply_to_press_do_not_go_to_a_rival(table):
    turkey = who(table, "Turkey")
    mail = got(table, send(table, "France", "Press to Turkey: Peace?"), "Turkey")
    sent = reply(table, "Turkey", mail, "Turn 1\nA Con - Bul\nA Smy H")
    assert not sent.to(who(table, "France"))
    assert not orders_on_file(table)
    receipt = sent.receipt(turkey)
    assert "holds only orders" in receipt
    assert "A Smy H" in got(
        table, reply(table, "Turkey", receipt, "Press reply:\nA Smy H"), "France"
    )
    assert not reply(table, "Turkey", receipt, "A Con - Bul").to(who(table, "France"))
    assert orders_on_file(table) == ["order con"]


def test_a_reply_from_outlook_takes_none_of_its_unmarked_quote_along(table):
    mail = got(table, send(table, "France", "Anonymous press to Turkey: Peace?"), "Turkey")
    headers = f"From: spoonbot <bot@example.org>\nSent: Monday\nTo: {mail.to}\nSubject: Press"
    text = f"Gladly.\n\nSent from my iPhone\n\n{'_' * 32}\n{headers}\n\n{mail.text}"
    sent = send(table, "Turkey", text, reply_to=mail, trusted=False)
    assert words(got(table, sent, "France")) == "Gladly."


def test_a_teammate_gets_it_and_can_answer(table):
    table.do(who(table, "Turkey"), "I authorise Finch <finch@example.org> to act for me.")
    mail = send(table, "France", "Press to Turkey: Peace?").one("Finch", "(press ")
    sent = table.mail("Finch", "Gladly.", reply_to=mail, trusted=False)
    assert "Press from Turkey, in answer to yours: Gladly." in got(table, sent, "France")


def test_only_its_recipient_can_answer(table):
    mail = got(table, send(table, "France", "Anonymous press to Turkey: Peace?"), "Turkey")
    sent = send(table, "Italy", "Who is this?", reply_to=mail)
    assert "does not answer any press that you were sent" in sent.receipt(who(table, "Italy"))
    assert len(sent) == 1


def test_the_subject_can_open_it(table):
    sent = send(table, "France", "Shall we talk?", subject="Press to Turkey")
    assert words(got(table, sent, "Turkey")) == "Shall we talk?"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Press to Turky:\nA Par - Bur", '"Turky" is no country'),
        ("Press to Turkey, my old friend\nA Par - Bur", '"my old friend" is no country'),
        ("Press to France:\nA Par - Bur", "you play France yourself"),
        ("Press from Italy to Turkey:\nA Par - Bur", 'cannot write as "Italy"'),
        ("Press to Turkey:\n> A Par - Bur", "no text of your own"),
        ("Dear Turkey,\nA Par - Bur\nEndpress", "no heading that the bot knows"),
        ("Press:\nA Par - Bur", "does not say whom it is for"),
        ("Press reply:\nA Par - Bur", "does not answer any press"),
        ("Press to Turkey:\n" + "word\n" * 5000, "20000 characters"),
        ("Press to Turkey: Hi.\n" * 21, "may hold 20 pieces"),
    ],
    ids=range(10),
)
def test_what_cannot_be_sent_is_neither_sent_nor_done(table, text, why):
    sent = send(table, "France", text)
    assert why in sent.receipt(who(table, "France"))
    assert {mail.to for mail in sent} <= {address(who(table, "France")), REFEREE}
    assert not orders_on_file(table)


def test_talk_of_press_opens_none(table):
    text = (
        "I have already sent a long and rather tiresome piece of\npress to Turkey about this.\n\n"
        "Press on! Press to be banned soon? Press for Munich in the autumn.\n"
        'A Par - Bur\nI propose "Talk": {\nCreate a rule: {\nPress to all: is encouraged.\n}\n}'
    )
    send(table, "France", text)
    assert len(orders_on_file(table)) == 2
    assert not table.state.press


def test_on_the_list_it_is_not_sent_on_or_acted_on(table):
    sent = table.post(who(table, "France"), "Press to Turkey:\nI forfeit.", trusted=True)
    assert "Send press to the bot alone" in sent.receipt(who(table, "France"))
    assert not table.post(who(table, "France"), "Press to all:\nI forfeit.", trusted=True)


@pytest.mark.parametrize(
    ("setting", "allowed"), [("none", 0), ("public", 1), ("named", 2), ("anonymous", 4)]
)
def test_the_setting(table, setting, allowed):
    table.rule(f"Decree: {{ Set press to {setting}. }}")
    headings = ["Press to all", "Press to Italy", "Anonymous press to all", "Anon press to Italy"]
    went = [len(send(table, "France", f"{each}:\nA Par - Bur")) - 1 for each in headings]
    assert went == [1] * allowed + [0] * (4 - allowed)
    assert not orders_on_file(table)


def test_one_player_cannot_flood_the_list(table):
    sent = send(table, "France", "".join(f"Press to all: Number {n}.\n" for n in range(15)))
    assert len(sent.to(LIST)) == press.MOST_TO_ALL_IN_A_DAY
    table.wait(days=1)
    assert send(table, "France", "Press to all: Again.").to(LIST)


def test_those_who_got_forged_press_are_told_when_it_is_disowned(table):
    receipt = send(table, "France", "Press to Turkey: War.").receipt(who(table, "France"))
    sent = reply(table, "France", receipt, "disown")
    assert "may have been forged" in sent.one(who(table, "Turkey"))
    assert not sent.to(LIST)


def test_the_public_view_has_no_trace_of_it(table):
    before = table.view
    raw = got(table, send(table, "France", "Press to Turkey: Grüße."), "Turkey").raw
    assert "Grüße" in message_from_bytes(raw, policy=policy.default).get_content()
    assert table.view == before


@pytest.mark.parametrize(
    "text",
    [
        "BEGIN TRANSACTION\nA Par - Bur\nPress to Turkey:\nDone.\nEndpress\n{}\nEND TRANSACTION",
        "BEGIN TRANSACTION. Press to Turkey: {{ Done. }}\nA Par - Bur\n{}\nEND TRANSACTION",
        "BEGIN TRANSACTION\n{}\nA Par - Bur. Press to Turkey: {{ Done. }} END TRANSACTION",
    ],
)
def test_in_a_transaction_it_goes_with_the_rest_or_not_at_all(table, text):
    for spoiler in ("A Mar - Mos", "A Mar - Xyzzy", "Press to Turky: { Hello. }"):
        sent = send(table, "France", text.format(spoiler))
        assert not sent.to(who(table, "Turkey")) and not orders_on_file(table)
    sent = send(table, "France", text.format("A Mar H"))
    assert words(got(table, sent, "Turkey")) == "Done."
    assert orders_on_file(table) == ["order mar", "order par"]


def test_outside_a_transaction_it_goes_by_itself(table):
    text = "BEGIN TRANSACTION\nA Mar - Mos\nEND TRANSACTION. Press to Turkey: Hello."
    assert words(got(table, send(table, "France", text), "Turkey")) == "Hello."
