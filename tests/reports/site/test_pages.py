import re
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.reports.site import feeds
from bot.reports.site.chart import charts
from bot.reports.site.redaction import redacted
from bot.service.outgoing.site import publish_site
from tests.reports.site.games import HOSTILE, NAME, Page, propose, with_config
from tests.table import BOT, LIST, Table

ATOM = {"": "http://www.w3.org/2005/Atom"}


def page(table, path):
    return Page((table.site / path).read_text(encoding="utf-8"))


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def publish(table):
    table.site = table.config.folder / "site"
    publish_site(table.config, table.config.game(), table.state, table.site)
    return contents(table.site)


def calendar(table):
    raw = (table.site / "deadlines.ics").read_bytes()
    assert all(len(line) <= 75 and b"\n" not in line for line in raw.split(b"\r\n"))
    lines = raw.decode().replace("\r\n ", "").splitlines()
    assert (lines[0], lines[-1]) == ("BEGIN:VCALENDAR", "END:VCALENDAR")
    events = re.findall(r"BEGIN:VEVENT\n(.*?)\nEND:VEVENT", "\n".join(lines), re.DOTALL)
    return [dict(line.split(":", 1) for line in event.split("\n")) for event in events]


def test_front_page_says_what_is_happening(nomic, dip):
    front = page(nomic, "index.html").text
    assert "Voting ends Sun 6 Apr 2025, 00:00 UTC" in front
    assert "Lamp Tax" in front and "Oracle Tansy" in front and NAME in front
    assert "Deadline for turn 4 Sat 29 Mar 2025, 12:00 UTC" in page(dip, "index.html").text


def test_rule_page_has_history_settings_and_rulings(nomic, dip):
    rule = page(nomic, "rules/1-2.html")
    assert "<del>forfeit at any time</del><ins>leave between Votings</ins>" in rule.html
    assert "Revision 1, by proposal 1" in rule.text and "open_to_newcomers is on" in rule.text
    assert "Call 1 FALSE" in rule.text
    assert "about <b>swaps</b>" in page(dip, "rules/22.html").text


def test_election_shows_each_vote_and_the_sums(nomic):
    text = page(nomic, "elections.html").text
    assert "Tansy elected 5 Moth 3 Quill 1" in text and "Moth Moth > Tansy > Quill" in text


def test_turns_step_back_and_forth_and_explain_failures(dip):
    tags = page(dip, "turns/2.html").tags
    steps = {given["rel"]: given["href"] for tag, given in tags if tag == "a" and "rel" in given}
    assert steps == {"prev": "1.html", "next": "3.html"}
    assert "A Par - BurIt bounced: Germany's army in Munich" in page(dip, "turns/1.html").text


def test_charts_follow_centres_and_points(nomic, dip):
    (centres,) = charts(dip.view)
    assert [held["France"] for _, held in centres.samples] == [3, 3, 3, 5]
    heights = {series.name: series.points[-1][1] for series in centres.series}
    assert heights["France"] < heights["Russia"] < heights["Italy"]
    (points,) = charts(nomic.view)
    assert [held["Moth"] for _, held in points.samples] == [6, 12]
    assert "Points over time" in page(nomic, "index.html").text


def test_no_address_of_a_player_and_no_script(either):
    for name, data in contents(either.site).items():
        text = data.decode()
        assert set(re.findall(r"[\w.]+@[\w.]*\w", text)) <= {BOT, LIST}, name
        others = text.replace('<script src="search.js"></script>', "", name == "search.html")
        assert either.state.secret not in text and not Page(others).has_script(), name
    assert "Write to [address removed]." in page(either, "rules.html").text


@pytest.mark.parametrize(
    "written",
    ["a.b+c@example.org", "o'hara@example.org", '"two words"@example.org', "zoë@exämple.org"],
)
def test_addresses_of_any_shape_are_redacted(written):
    assert redacted({"x": (f"Ask <{written}>, or @Moth.",)}, "_") == {"x": ("Ask <_>, or @Moth.",)}


def test_a_diff_does_not_give_away_half_an_address(tmp_path):
    with Table(tmp_path, "nomic") as table:
        table.rule("Edit rule 1-2 to read: { Write to doorman@example.org. }")
        table.rule("Edit rule 1-2 to read: { Write to doorman@other.example.org at once. }")
        assert not any(b"doorman" in data for data in publish(table).values())
        assert "Revision 2" in page(table, "rules/1-2.html").text


def test_secrets_make_no_difference(tmp_path):
    def site_of(name, author, voter, order):
        with Table(tmp_path / name, "dipnomicy") as table:
            table.start()
            for power, player in table.view.holders.items():
                unit = next(unit for unit in table.view.position.units if unit.power == power)
                table.do(player, f"{unit.at} holds")
            propose(table, author, "Lamps", "Repeal rule 23.")
            table.deadline()
            table.order(**dict.fromkeys(table.view.holders, "P1: AGAINST"))
            table.do(voter, "P1: FOR")
            table.deadline()
            table.order(France=order)
            propose(table, author, name, "Repeal rule 24.")
            return publish(table), [mail.raw for mail in table.sent.to(LIST)]

    one = site_of("one", "Moth", "Quill", "A Par - Bur")
    assert one == site_of("two", "Tansy", "Wren", "A Par - Pic")
    assert "proposals/1.html" in one[0] and b"text/html" in one[1][-1]


def test_feed_is_atom_with_text_kept_as_text(either):
    feed = ElementTree.parse(either.site / "feed.xml").getroot()
    entries = feed.findall("entry", ATOM)
    assert feed.findtext("author/name", namespaces=ATOM) == "Lamp"
    assert len({entry.findtext("id", namespaces=ATOM) for entry in entries}) == len(entries) > 3
    times = [datetime.fromisoformat(e.findtext("updated", namespaces=ATOM)) for e in entries]
    assert times == sorted(times, reverse=True)
    assert datetime.fromisoformat(feed.findtext("updated", namespaces=ATOM)) == times[0]
    for entry in entries:
        assert entry.findtext("title", namespaces=ATOM) and not len(entry.find("content", ATOM))
        assert (either.site / entry.find("link", ATOM).get("href").partition("#")[0]).is_file()
    assert HOSTILE[:40] in "".join(feed.itertext())


def test_calendar_has_the_deadline(either):
    (event,) = calendar(either)
    assert datetime.fromisoformat(event["DTSTART"]) == either.view.deadline.astimezone(UTC)
    assert event["UID"] and event["DTSTAMP"]


def test_moved_deadline_replaces_its_event_and_a_pause_removes_it(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.start(2)
        events = []
        for command in ("status", "Extend the deadline by 2 days.", "Pause."):
            table.rule(command)
            publish(table)
            events += calendar(table)
    before, moved, paused = events
    assert before["UID"] == moved["UID"] != paused["UID"] and before["DTSTART"] < moved["DTSTART"]
    assert int(before["SEQUENCE"]) < int(moved["SEQUENCE"]) and "paused" in paused["SUMMARY"]


def test_hostile_game_name_stays_text_everywhere(tmp_path):
    name = "</title><script>é;,\\ ]]> &" + "ü" * 40
    config = with_config(game=['site_url = "https://example.org/a?b&c"'])

    def renamed(text):
        return config(text).replace('[games."Lamp"]', f"[games.'{name}']")

    with Table(tmp_path, "dipnomicy", more=renamed) as table:
        table.site = tmp_path / "site"
        publish_site(table.config, table.config.game(), table.engine.state(), table.site)
        (invitation,) = table.sent.to(LIST)
    assert invitation.subject.startswith(f"[{name}]")
    for shown in (page(table, "index.html"), Page(invitation.message.get_body().get_content())):
        assert name in shown.text and not shown.has_script()
    for path in ("feed.xml", "maps/now.svg"):
        assert name in "".join(ElementTree.parse(table.site / path).getroot().itertext())
    assert calendar(table)[0]["SUMMARY"].startswith("</title><script>é\\;\\,\\\\ ]]> &" + "ü" * 40)


@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.just("\n"), max_size=300))
def test_calendar_text_survives_escaping_and_folding(text):
    lines = feeds.folded(f"SUMMARY:{feeds.calendar_text(text)}").encode().split(b"\r\n")
    assert max(map(len, lines)) <= 75
    unfolded = "\r\n".join(line.decode() for line in lines).replace("\r\n ", "")[8:-2]
    assert re.sub(r"\\(.)", lambda found: found[1].replace("n", "\n"), unfolded) == text


def test_site_follows_a_game_through_retreats_builds_and_map_changes(tmp_path):
    with Table(tmp_path, "dipnomicy", more=with_config()) as table:
        table.start()
        table.rule("Change the setting preset to classic.")
        table.order(France="A Par - Bur\nF Bre - Pic", Germany="A Ber - Sil\nF Kie - Den")
        propose(table, "Moth", "Flood", "Remove the territory Silesia.")
        table.deadline()
        table.order(France="A Bur H", Germany="A Mun H\nA Sil - Boh", Austria="A Vie - Tyr")
        table.order(**dict.fromkeys(table.view.holders, "P1: FOR"))
        table.deadline()
        assert table.view.phase == "adjustment"
        table.deadline()
        table.order(France="A Bur - Mun", Austria="A Tyr S Bur - Mun")
        table.deadline()
        assert "sil" not in table.view.board.territories
        publish(table)
        assert "Germany's A Mun is dislodged" in page(table, "index.html").text
        table.deadline()
        assert {"turns/2-adjustment.html", "maps/3-retreat.svg"} <= publish(table).keys()
        assert all(mail.message.get_body(("html",)) for mail in table.sent.to(LIST))
