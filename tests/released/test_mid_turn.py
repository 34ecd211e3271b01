"""Games that the release stored in mid-turn play on, from its database and from its game files."""

import json

import pytest

from tests.bots import DIPNOMICY, KINDS, NOMIC, Bot, a_move, day, letter, post
from tests.released.samples import RELEASE, released, stored_bot

SAMPLE = released("mid-turn")


@pytest.fixture(params=["database", "game files"])
def stored(request, tmp_path):
    if request.param == "database":
        return stored_bot(tmp_path)
    bot = Bot(tmp_path, games=tuple(KINDS))
    for kind in KINDS.values():
        assert bot.command("import", RELEASE / f"mid-turn-{kind}.json").exit_code == 0
    return bot


def reply(bot, name, text, to):
    """With no proof but the message that it answers."""
    headers = f"In-Reply-To: <{SAMPLE['answer'][to].strip('<>')}>\n"
    bot.deliver(letter(name, text, headers=headers, proved=False), at=day(10))


def moves_made(bot):
    bot.tick(day(16))
    assert bot.command("verify").exit_code == 0
    outcomes = bot.state(DIPNOMICY).reports[-1].outcomes
    return {f"A {o.order.at.title()} - {o.order.to.title()}" for o in outcomes if o.given}


def proposals(bot, game):
    return json.loads(bot.command("show", "--json", "--game", game).stdout)["proposals"]


def test_secret_submissions_count_and_unconfirmed_mail_does_not(stored):
    assert proposals(stored, DIPNOMICY) == []
    assert moves_made(stored) == {SAMPLE["moves"]["Moth"]}
    assert [each["text"] for each in proposals(stored, DIPNOMICY)] == ["Navies may fly."]
    assert stored.state(DIPNOMICY).law.settings["quorum"] == 0


def test_the_reply_token_is_live(stored):
    move = a_move(stored.state(DIPNOMICY), "Moth", max)
    reply(stored, "Moth", move, to="prompt")
    assert move != SAMPLE["moves"]["Moth"] and move in moves_made(stored)


def test_held_mail_is_confirmed(stored):
    for name in ("Wren", "Newt", "Referee"):
        reply(stored, name, "confirm", to=name)
    state = stored.state(DIPNOMICY)
    assert not state.holds and state.law.settings["quorum"] == 2
    assert moves_made(stored) == set(SAMPLE["moves"].values())
    texts = {each["text"] for each in proposals(stored, DIPNOMICY)}
    assert texts == {"Navies may fly.", "Armies may swim."}


def test_unsent_mail_goes_as_it_was_written(stored, sink):
    assert stored.configure(smtp=sink.settings()).once(day(10)) == []
    assert sorted(each.raw.decode() for each in sink.received) == sorted(SAMPLE["unsent"])


def test_a_referee_named_with_the_upgrade_gets_a_key(stored):
    stored.configure(games={"referee": "finch@example.org"}).tick(day(10))
    subjects = [mail.subject for mail in stored.unsent() if mail.recipient == "finch@example.org"]
    assert {f"[{game}] Your key" for game in KINDS} <= set(subjects)


def test_votes_cast_before_and_after_are_counted_together(stored):
    stored.deliver(post("Wren", "I vote FOR proposal 1."), at=day(10))
    stored.tick(day(12))
    (proposal,) = proposals(stored, NOMIC)
    assert (proposal["status"], proposal["votes"]["for"]) == ("adopted", 2)
    assert stored.state(NOMIC).posts["Oracle"].holder == "Newt"
    assert stored.command("verify").exit_code == 0
