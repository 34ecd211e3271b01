from datetime import UTC, datetime, timedelta

from tests.table import LIST, REFEREE


def ndate(table):
    return table.state.clock.ndate


def test_the_nday_changes_at_midnight_utc(nomic):
    nomic.now = datetime(2025, 3, 1, 23, 59, 59, tzinfo=UTC)
    nomic.wait(seconds=0)
    assert ndate(nomic) == "1.1"
    nomic.wait(seconds=1)
    assert ndate(nomic) == "1.2"


def test_after_downtime_the_game_waits_and_voting_gets_its_full_length(nomic):
    nomic.do("Moth", 'I propose "Out": { Repeal rule 3-2. }')
    sent = nomic.wait(days=40)
    assert [mail.subject for mail in sent] == ["[Lamp] Ballot for nweek 1"]
    assert (ndate(nomic), nomic.status(1)) == ("1.9", "open")
    assert timedelta(days=4) <= nomic.view.deadline - nomic.now < timedelta(days=5)
    nomic.wait(days=40)
    assert (ndate(nomic), nomic.status(1)) == ("2.1", "rejected")


def test_the_referee_stops_starts_and_sets_the_clock(nomic):
    assert "stopped the clock at 1.1" in nomic.rule("Stop the clock.").one(LIST)
    nomic.wait(days=30)
    assert ndate(nomic) == "1.1"
    nomic.rule("Start the clock.")
    nomic.wait(days=1)
    assert ndate(nomic) == "1.2"
    assert nomic.rule("Set the clock to Ballotday.").one(LIST, "Ballot for")
    assert nomic.rule("Set the clock to nweek 2, nday 1.").one(LIST, "Results of nweek 1")
    assert ndate(nomic) == "2.1"
    assert "no such ndate" in nomic.mail(REFEREE, "Set the clock to nweek 2, nday 13.").receipt(
        REFEREE
    )


def test_a_player_cannot_touch_the_clock(nomic):
    assert "Only the Administrator" in nomic.mail("Moth", "Stop the clock.").receipt("Moth")
    assert nomic.state.clock.ends


def test_a_vote_changes_the_calendar(nomic):
    nomic.adopt("Change the setting nweek_length to 6.\nChange the setting voting_starts to 4.")
    opened = nomic.now.replace(hour=0, minute=0, second=0)
    assert nomic.view.deadline == opened + timedelta(days=3)
    nomic.deadline()
    assert (ndate(nomic), nomic.view.deadline) == ("2.4", opened + timedelta(days=6))


def test_a_calendar_with_no_voting_is_refused(nomic):
    receipt = nomic.mail(REFEREE, "Change the setting nweek_length to 6.").receipt(REFEREE)
    assert "Voting would never start" in receipt
    assert nomic.state.setting("nweek_length") == 12


def test_mail_dated_before_a_resolved_deadline_goes_to_the_referee(nomic):
    before = nomic.now
    nomic.deadline()
    sent = nomic.post("Moth", 'I propose "Out": { Repeal rule 3-2. }', at=before)
    assert nomic.shown["proposals"] == []
    nomic.rule(f"Accept message {sent.one(REFEREE).reference}.")
    assert nomic.status(1) == "pending"


def test_setting_the_clock_back_before_voting_puts_it_off_and_loses_no_vote(nomic):
    nomic.do("Moth", 'I propose "Out": { Repeal rule 3-2. }\nI stand for Oracle.')
    nomic.deadline()
    nomic.do("Moth", "I vote FOR proposal 1.\nI vote for Oracle: Moth")
    assert "Voting is put off" in nomic.rule("Set the clock to nday 3.").one(LIST)
    assert (nomic.status(1), nomic.shown["elections"]) == ("pending", [])
    nomic.do("Quill", "I stand for Oracle.")
    assert "Oracle: Moth, Quill" in nomic.deadline().one(LIST, "Ballot")
    nomic.deadline()
    assert (nomic.status(1), nomic.shown["elections"][0]["winner"]) == ("adopted", "Moth")


def test_an_election_whose_candidates_have_all_left(nomic):
    nomic.do("Moth", "I stand for Oracle.")
    nomic.deadline()
    nomic.do("Moth", "I forfeit.")
    assert "No Candidate is left. Nobody is elected." in nomic.deadline().one(LIST, "Results")
