"""Deputies, and a change of referee, played by mail."""

import pytest

from bot.config import parse_config
from bot.service.loop.engine import Engine
from tests.table import LIST, REFEREE

FINCH = "finch@example.org"
APPOINT = f"Appoint Finch <{FINCH}> as deputy."


def with_key(game, who, text):
    return game.mail(who, f"{game.key(who)}\n{text}", trusted=False)


def name_referee(game, address):
    game.engine.close()
    text = game.config_path.read_text().replace(REFEREE, address)
    game.config = parse_config(text, game.config_path.parent)
    game.engine = Engine(game.config)
    return game.wait(seconds=1)


def test_a_deputy_has_a_key_and_is_named(nomic):
    assert "appointed Finch" in nomic.rule(APPOINT).one(LIST)
    assert nomic.key(FINCH) != nomic.key(REFEREE)
    borrowed = nomic.mail(FINCH, f"{nomic.key(REFEREE)}\nStop the clock.", trusted=False)
    assert "HELD" in borrowed.receipt(FINCH)
    notice = with_key(nomic, FINCH, "Stop the clock.\nSet the holder of Oracle to Moth.").one(LIST)
    assert "Deputy Finch has stopped the clock" in notice and "The referee" not in notice
    assert nomic.state.posts["Oracle"].holder == "Moth"
    assert "The Administrator has started" in nomic.rule("Start the clock.").one(LIST)


def test_a_dismissed_deputys_key_never_works_again(nomic):
    nomic.rule(APPOINT)
    key = nomic.key(FINCH)
    held = nomic.mail(FINCH, "Stop the clock.", trusted=False).receipt(FINCH)
    assert "no longer a deputy" in nomic.rule("Dismiss deputy Finch.").one(FINCH)
    nomic.mail(FINCH, "confirm", trusted=False, reply_to=held)
    assert "REFUSED" in with_key(nomic, FINCH, "Stop the clock.").receipt(FINCH)
    nomic.rule(APPOINT)
    assert "HELD" in nomic.mail(FINCH, f"{key}\nStop the clock.", trusted=False).receipt(FINCH)
    assert not nomic.shown["paused"]


def test_only_the_referee_chooses_deputies(nomic):
    nomic.rule(APPOINT)
    assert "REFUSED" in nomic.post("Moth", "Appoint Moth as deputy.").receipt("Moth")
    for text in ("Appoint Moth as deputy.", "Dismiss Finch as deputy."):
        assert "Only the Administrator appoints" in with_key(nomic, FINCH, text).receipt(FINCH)
    assert "Finch has resigned" in with_key(nomic, FINCH, "I resign as deputy.").one(LIST)
    assert nomic.state.deputies == ()


def test_a_nomic_player_may_be_a_deputy_and_plays_on_as_before(nomic):
    nomic.rule("Appoint Moth as a deputy.")
    nomic.do("Moth", "I change my name to Hawthorn.")
    assert "Deputy" not in nomic.do("Moth", 'I call for judgment: "I win."').one(LIST)
    nomic.mail("Moth", "Change my address to haw@example.org")
    sent = nomic.mail("haw", f"{nomic.key('Moth')}\nStop the clock.", trusted=False)
    assert "Deputy Hawthorn has stopped" in sent.one(LIST)


def test_status_shows_deputies_and_agents(nomic):
    nomic.rule(APPOINT)
    nomic.do("Moth", "I authorise Quill to act for me.")
    status = nomic.mail("Tansy", "status").receipt("Tansy")
    assert "Deputy: Finch." in status and "Quill may act for Moth." in status
    assert (nomic.shown["deputies"], nomic.shown["agents"]) == (["Finch"], {"Moth": ["Quill"]})


def test_deputies_can_be_voted_out(nomic):
    nomic.rule(APPOINT)
    nomic.adopt("Change the setting deputies to off.")
    assert "REFUSED" in with_key(nomic, FINCH, "Stop the clock.").receipt(FINCH)


def test_a_deputy_runs_dipnomicy_and_gets_the_referees_mail(dip):
    dip.rule(APPOINT)
    assert "A Par - Bur" in dip.order(France="A Par - Bur").one(FINCH)
    report = with_key(dip, FINCH, "Act for Italy: { A Rom - Tus }\nResolve turn 1.").one(LIST)
    assert "Deputy Finch has acted for" in report and "Deputy Finch closed turn 1" in report
    assert (dip.unit("bur"), dip.unit("tus")) == ("France", "Italy")


def test_in_dipnomicy_a_deputy_is_no_player_and_no_teammate(dip):
    france = dip.player("France")
    dip.do(france, "I authorise Robin <robin@example.org> to act for me.")
    for who in (france, f"Other <{france.lower()}@example.org>", "Other <robin@example.org>"):
        assert "secret move" in dip.mail(REFEREE, f"Appoint {who} as deputy.").receipt(REFEREE)
    dip.rule(APPOINT)
    for who, text in (
        (FINCH, "I join as Finch."),
        (REFEREE, f"Enrol Lark <{FINCH}>."),
        (france, f"Add my address {FINCH}"),
        (france, f"I authorise Lark <{FINCH}> to act for me."),
    ):
        assert "REFUSED" in dip.mail(who, text).receipt(who)
    assert dip.state.person_at(FINCH) is None


@pytest.mark.parametrize("who", [REFEREE, FINCH])
def test_a_reply_to_the_to_do_mail_needs_one_confirm(nomic, who):
    nomic.rule(APPOINT)
    todo = nomic.adopt("Create a rule: { Lamps are lit at dusk. }").one(who, "to-do")
    text = (
        f"Attach to P1: {{ Set quorum to 2. }}\nClarification: dusk is at six.\n\n{todo.quoted()}"
    )
    held = nomic.mail(who, text, trusted=False, reply_to=todo).receipt(who)
    assert nomic.state.tasks
    done = nomic.mail(who, f"confirm\n\n{held.quoted()}", trusted=False, reply_to=held)
    assert "HELD" not in done.receipt(who)
    assert (nomic.state.tasks, nomic.state.setting("quorum")) == ({}, 2)


def test_a_new_referee_in_the_config_gets_a_key_once(nomic):
    old = nomic.key(REFEREE)
    nomic.adopt("Create a rule: { Lamps are lit at dusk. }")
    assert not name_referee(nomic, REFEREE)
    sent = name_referee(nomic, FINCH)
    assert sent.one(FINCH, "key") and sent.one(FINCH, "to-do")
    assert not name_referee(nomic, FINCH)
    assert "DONE" in with_key(nomic, FINCH, "Stop the clock.").receipt(FINCH)
    assert "REFUSED" in with_key(nomic, REFEREE, "Start the clock.").receipt(REFEREE)
    name_referee(nomic, REFEREE)
    assert nomic.key(REFEREE) != old
