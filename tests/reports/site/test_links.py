import re
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.reports.prose import reflowed
from bot.reports.site.links import Links, page_name
from bot.reports.site.redaction import redacted
from tests.reports.site.games import Page, propose
from tests.reports.site.test_pages import calendar, page, publish
from tests.table import BOT, LIST, Table

LINKS = Links({n: f"rules/{n}.html" for n in ("1", "2", "3-3")}, {4, 5}, {"support"}, (BOT, LIST))


@pytest.mark.parametrize(
    ("written", "linked"),
    [
        ("It bounced (rule 2).", "It bounced ([rule 2|rules/2.html])."),
        ("Rules 1, 9 and 3-3.", "[Rules 1|rules/1.html], 9 and [3-3|rules/3-3.html]."),
        ("P4, proposal\n5", "[P4|proposals/4.html], [proposal\n5|proposals/5.html]"),
        ("(setting support)", "(setting [support|settings.html#support])"),
        (f"Ask {BOT}.", f"Ask [{BOT}|mailto:{BOT}]."),
        ("&lt;https://example.org/a&gt;", "&lt;[https://example.org/a|https://example.org/a]&gt;"),
        ("rule 21, rule 1-5, rule 2b, MP4, proposal 6, javascript:x", None),
        ('<a class="x">rule 1</a><code>P4</code><img alt="rule 2">', None),
    ],
)
def test_what_is_linked(written, linked):
    found = LINKS.added_to(written, "index.html")
    assert re.sub(r'<a href="(.*?)".*?>([^<]*)</a>', r"[\2|\1]", found) == (linked or written)


def test_a_failed_order_links_to_its_rule(dip):
    assert '(<a href="../rules/22.html">rule 22</a>)' in page(dip, "turns/1.html").html


def test_names_never_share_a_page_or_leave_the_folder():
    names = ["Moth", "moth", "MOTH", "Möth", "../Moth", "蛾", "虫", "M" * 300]
    pages = {page_name(name) for name in names}
    assert len(pages) == len(names) and all(re.fullmatch(r"[a-z0-9-]{1,60}", p) for p in pages)


@pytest.mark.parametrize(
    "written", ["sold 3@5 points", "2@1.50 each", f"Post to {LIST}.", f"'{BOT.upper()}'"]
)
def test_what_is_no_private_address_stays(written):
    assert redacted(written, "_", (BOT, LIST)) == written
    assert redacted(f"{written} not.{LIST}", "_", (BOT, LIST)) == f"{written} _"


@pytest.mark.parametrize(
    "text",
    [
        "A hat, which keeps off both the rain and the summer sun, costs 10 coins\n"
        "A lamp, with enough oil for one nweek of ordinary reading, costs 25 coins\n"
        "A map costs 3 coins",
        "hat: keeps off both the rain and the summer sun, and is ten coins\nlamp: three coins",
        "A hat keeps off both the rain and the summer sun, and is ten coins.\nA lamp is three.",
    ],
)
def test_a_price_list_keeps_its_lines(text):
    assert reflowed(text) == text


@pytest.mark.parametrize("rest", ["one point. It is spent.", "The Oracle a point."])
def test_wrapped_prose_is_joined(rest):
    first = "At the end of each nweek, every Player who left a lamp burning pays"
    assert reflowed(f"{first}\n{rest}") == f"{first} {rest}"


def test_pages_of_a_player_and_a_post(nomic, dip):
    moth, oracle = page(nomic, "players/moth.html").text, page(nomic, "posts/oracle.html").text
    assert "Stands for Rulekeeper" in moth and "Points 12" in moth and "Open doors" in moth
    assert "held by Tansy" in oracle and "Tansy elected" in oracle and "Rule 3-3" in oracle
    french = page(dip, f"players/{dip.player('France').lower()}.html").text
    assert "Plays FFrance" in french and "F Mao - Por" in french


def ready_messages(table, path):
    links = [urlsplit(given.get("href", "")) for _, given in page(table, path).tags]
    return {parse_qs(link.query)["body"][0]: link for link in links if link.query}


@pytest.mark.parametrize("kind", ["nomic", "dipnomicy"])
def test_ready_messages_work_as_they_are(tmp_path, kind):
    with Table(tmp_path, kind) as table:
        table.join(2) if kind == "nomic" else table.start(2)
        table.rule(
            "Decree: { Create a rule: {\nEach player has coins, starting at 20.\n"
            "Each player has hats, starting at 0.\nA player may buy a hat for 10 coins.\n"
            "A player may buy a boat for 3 pearls.\n} }"
        )
        propose(table, "Moth", "Oil", "Create a rule: { Oil. }")
        table.deadline()
        publish(table)
        ready = ready_messages(table, "actions.html")
        assert "It costs 10 coins" in page(table, "actions.html").text
        assert not any("boat" in body for body in ready)
        for body in ("I buy a hat.", "I abstain on proposal 1.", "I vote FOR proposal 1."):
            assert ready[body].path == (LIST if kind == "nomic" else BOT)
            subject = parse_qs(ready[body].query)["subject"][0]
            assert "DONE" in table.do("Quill", body, subject=subject).receipt("Quill")
        table.next_vote()
        assert table.status(1) == "adopted" and table.view.balances["hats"]["Quill"] == 1


def test_feed_and_calendar_have_candidatures_the_ballot_and_the_start(tmp_path, dip):
    assert "started the game" in page(dip, "feed.xml").text
    with Table(tmp_path, "nomic") as table:
        table.join(1)
        table.rule("Change the setting candidatures_close to 5.")
        table.do("Moth", "I stand for Oracle.")
        propose(table, "Moth", "Oil", "Create a rule: { Oil. }")
        assert b"Candidatures have closed" not in publish(table)["feed.xml"]
        starts = {event["SUMMARY"]: event["DTSTART"] for event in calendar(table)}
        assert starts["Lamp: Candidatures close"] == "20250306T000000Z"
        table.deadline()
        feed = Page(publish(table)["feed.xml"].decode()).text
    assert "Candidatures have closed in nweek 1. 2025-03-06T00:00:00Z" in feed
    assert "For Oracle: Moth." in feed and 'On the ballot: proposal 1 "Oil".' in feed


def test_fog_and_hidden_players_hold_on_the_pages_of_players(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.rule("Change the setting anonymous_players to on.")
        table.rule(
            "Decree: { Create a rule: { Each player sees only the territories in or next to "
            "their units and centres. } }"
        )
        table.start()
        table.do(table.state.holders_of["France"], "A Par - Bur")
        table.deadline()
        pages = {p: data.decode() for p, data in publish(table).items() if p.startswith("players")}
        assert len(pages) == 8 and table.view.fog
        for path, html in pages.items():
            assert not any(name.lower() in (path + html).lower() for name in table.state.people)
            assert "Bur" not in html


def test_an_open_intent_can_be_answered_from_the_site_and_is_in_the_calendar(tmp_path):
    with Table(tmp_path, "nomic") as table:
        table.join(2)
        table.rule("Decree: { Create a rule: { A player may ring the bell without objection. } }")
        table.do("Moth", "I intend to ring the bell.")
        publish(table)
        assert "Moth intends to ring the bell" in page(table, "players/moth.html").text
        assert any("intent 1" in event["SUMMARY"] for event in calendar(table))
        (objection,) = (body for body in ready_messages(table, "actions.html") if "intent" in body)
        table.do("Quill", objection)
        assert table.view.intents[0].objectors == ("Quill",)
