"""Enrolling, renaming and removing players, and going on from a running game's numbers."""

from dataclasses import dataclass, field, fields, replace

import pytest

from bot.game.audit import audit, public_record
from bot.game.nomic.state import Nomic
from bot.game.shared.players.renaming import PlayerRenamed
from tests.table import BOT, LIST, REFEREE, Table

ENROL = "Enrol Wren <wren@example.org>."


@pytest.fixture(params=["nomic", "dipnomicy"])
def table(request, tmp_path):
    with Table(tmp_path, request.param) as table:
        yield table


def answer(table, text):
    return table.mail(REFEREE, text).receipt(REFEREE)


@pytest.mark.parametrize(
    "command",
    [
        ENROL,
        "I enroll Wren (Wren@Example.org).",
        "Please enrol Wren at wren@example.org",
        'Enrol "Wren" <wren@example.org>',
        "Enrol wren@example.org as Wren.",
        "Add player Wren <wren@example.org>.",
    ],
)
def test_someone_enrolled_is_a_player_and_is_told(table, command):
    sent = table.rule(command)
    assert table.state.people["Wren"].addresses == ("wren@example.org",)
    assert "I decline." in sent.one("Wren", "enrolled")
    assert "has enrolled Wren" in sent.one(LIST)
    assert "wren@" not in sent.one(LIST)


def test_a_whole_roster_in_one_message(table):
    table.rule(f"{ENROL}\nEnrol Mad Hatter <hat@example.org>\nEnrol ais77 <ais@example.org>")
    assert list(table.view.players) == ["Wren", "Mad Hatter", "ais77"]


def test_they_may_decline_by_replying(table):
    told = table.rule(ENROL).one("Wren", "enrolled")
    sent = table.mail("Wren", f"I decline.\n\n{told.quoted()}", reply_to=told, trusted=False)
    assert not table.state.people
    assert "Wren has declined" in sent.one(LIST)


def test_a_reply_that_only_quotes_the_way_out_changes_nothing(table):
    told = table.rule(ENROL).one("Wren", "enrolled")
    table.mail("Wren", f"Thanks!\n\n{told.quoted()}", reply_to=told, trusted=False)
    table.mail("Wren", "I decline.", trusted=False)
    assert "Wren" in table.state.people


def test_declining_is_no_way_out_for_someone_who_joined_or_played(nomic):
    nomic.rule(ENROL)
    nomic.do("Wren", 'I propose "Oil": { Repeal rule 4-2. }')
    for name in ("Wren", "Moth"):
        assert "I forfeit" in nomic.mail(name, "I decline.").receipt(name)
        assert name in nomic.view.players


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("Enrol Luna <moth@example.org>.", "already Moth's"),
        ("Enrol Moth <luna@example.org>.", "Moth"),
        (f"Enrol Luna <{LIST}>.", LIST),
        (f"Enrol Luna <{BOT}>.", BOT),
        ("Rename Moth to Quill.", "Quill"),
        ("Rename Moth to Oracle.", "Oracle"),
        ("Remove player Mothh.", "Moth"),
    ],
)
def test_what_is_refused_changes_nothing(nomic, command, said):
    before = nomic.state.people
    receipt = answer(nomic, command)
    assert "REFUSED" in receipt and said in receipt
    assert nomic.state.people == before


@pytest.mark.parametrize(
    "command",
    [ENROL, "Rename Quill to Luna.", "Remove Quill.", "Set the next proposal number to 9."],
)
def test_only_the_referee_commands(nomic, command):
    before = nomic.state
    nomic.post("Moth", command, trusted=True)
    assert (nomic.state.people, nomic.state.proposals_numbered) == (before.people, 0)


def test_enrolling_in_a_closed_or_started_game(nomic, tmp_path):
    nomic.rule("Decree: { Set open_to_newcomers to off. }")
    nomic.rule(ENROL)
    assert "Wren" in nomic.view.players and not nomic.state.setting("open_to_newcomers")
    with Table(tmp_path / "other", "dipnomicy") as other:
        other.start()
        other.rule("Enrol Luna <luna@example.org>.")
        assert other.view.waiting == ("Luna",) and other.key("Luna")
        assert "REFUSED" in answer(other, f"Enrol Boss <{REFEREE}>.")


def test_proposals_go_on_from_the_number_set(nomic):
    nomic.rule("Set the next proposal number to 4800.")
    nomic.rule("Set the next proposal number to 480.")
    nomic.do("Moth", 'I propose "Oil": { Repeal rule 4-2. }')
    assert list(nomic.view.proposals) == [480]
    assert "from 481" in answer(nomic, "Set the next proposal number to 480.")


def test_secret_proposals_go_on_from_it_too(dip):
    dip.rule("Set the next proposal number to 480.")
    dip.order(France='I propose "Oil": { Repeal rule 23. }')
    dip.deadline()
    assert list(dip.view.proposals) == [480]


def test_removing_a_player_vacates_their_post(nomic):
    nomic.rule("Decree: { Appoint Moth as Oracle. }")
    sent = nomic.rule("Remove Moth from the game.")
    assert list(nomic.view.players) == ["Quill", "Tansy"]
    assert nomic.state.posts["Oracle"].holder is None
    assert "removed Moth" in sent.one(LIST) and "forfeit" not in sent.one(LIST)


def test_removing_a_player_leaves_their_country_for_another(dip):
    name = dip.player("France")
    dip.rule(f"Remove {name}.")
    assert name not in dip.state.people and dip.state.abandoned == (("France",),)


def test_a_renamed_player_keeps_everything_in_nomic(nomic):
    nomic.rule("Decree: { Appoint Moth as Oracle.\nCreate a rule titled Moth: { Moth } }")
    nomic.adopt("Repeal rule 4-2.")
    nomic.do("Moth", 'I propose "Moth": { Appoint moth as Registrar. }')
    nomic.next_vote()
    nomic.do("Moth", "I vote FOR 2.")
    before = nomic.state
    nomic.rule("Rename Moth to Luna Moth.")
    state = nomic.state
    assert list(state.people) == ["Luna Moth", "Quill", "Tansy"]
    assert state.posts["Oracle"].holder == state.settled[1].author == "Luna Moth"
    assert "Luna Moth" in state.settled[1].tally.votes
    assert nomic.view.votes[2] == {"Luna Moth": "for"}
    assert (state.law, state.live[2].draft) == (before.law, before.live[2].draft)
    nomic.do("Quill", "I vote FOR 2.")
    nomic.next_vote()
    assert nomic.state.posts["Registrar"].holder == "Luna Moth"
    assert audit(public_record(nomic.state)).problems == []


def test_a_renamed_player_keeps_their_country_orders_and_key(dip):
    name = dip.player("France")
    dip.order(France="A Par - Bur")
    dip.rule(f"Rename {name} to Luna.")
    dip.do(name, f"A Mar - Spa\n{dip.key(name)}", trusted=False)
    dip.deadline()
    assert dip.player("France") == "Luna"
    assert dip.unit("bur") == dip.unit("spa") == "France"
    assert audit(public_record(dip.state)).problems == []


def test_a_rollback_keeps_the_new_name(dip):
    name = dip.player("France")
    dip.rule(f"Decree: {{ Define the attribute gold.\nGive {name} 3 gold. }}")
    dip.deadline()
    dip.rule(f"Rename {name} to Luna.")
    dip.rule("Roll back to turn 2.")
    assert dip.state.balances["gold"]["Luna"] == 3


def test_a_message_sent_under_the_old_name_can_be_voided(dip):
    name = dip.player("France")
    receipt = dip.order(France="A Par - Bur").receipt(name)
    dip.rule(f"Rename {name} to Luna.")
    dip.rule(f"Void {receipt.reference}.")
    dip.deadline()
    assert dip.unit("par") == "France"


def test_voiding_the_commands(nomic):
    before = nomic.state
    text = f"{ENROL}\nRename Wren to Finch.\nRename Moth to Luna.\nNumber proposals from 9."
    nomic.rule(f"Void {nomic.rule(text).receipt(REFEREE).reference}.")
    assert (nomic.state.people, nomic.state.proposals_numbered) == (before.people, 0)


def test_the_name_of_someone_who_left_would_merge_two_histories(nomic):
    nomic.adopt("Repeal rule 4-2.")
    nomic.rule("Remove Quill.")
    assert "records already use" in answer(nomic, "Rename Moth to Quill.")


def test_a_player_named_after_a_country_is_not_confused_with_it(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.rule("Enrol France <f@example.org>.")
        assert "also the name of a country" in answer(table, "Rename player France to Luna.")


def test_a_field_that_renaming_has_never_heard_of_is_renamed(nomic):
    @dataclass(frozen=True, kw_only=True)
    class Later(Nomic):
        debts: dict[str, tuple[str, ...]] = field(default_factory=dict)

    parts = {each.name: getattr(nomic.state, each.name) for each in fields(Nomic)}
    state = replace(Later(**parts), name="Moth", debts={"Moth": ("Quill",), "Quill": ("Moth",)})
    after = PlayerRenamed("Moth", "Luna").apply(state)
    assert (after.name, after.debts) == ("Moth", {"Luna": ("Quill",), "Quill": ("Luna",)})
