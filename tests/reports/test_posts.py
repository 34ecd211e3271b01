import io
import re

import pytest
from PIL import Image

from bot.service.stamps import stamps_in
from tests.reports.site.games import HOSTILE, Page, play_dipnomicy, play_nomic, propose, with_config
from tests.table import LIST, NAMES, Table, address, flat


def html_of(mail):
    body = mail.message.get_body(("html",))
    return body and Page(body.get_content())


def pictures_in(mail):
    return [part for part in mail.message.walk() if part.get_content_type() == "image/png"]


def limited(post_bytes, *lines, game=()):
    edit = with_config(*lines, game=game)
    return lambda text: edit(text).replace("#post_bytes = 40000", f"post_bytes = {post_bytes}")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    tables = {}
    for kind, play in (("nomic", play_nomic), ("dipnomicy", play_dipnomicy)):
        with Table(tmp_path_factory.mktemp(kind), kind) as tables[kind]:
            play(tables[kind])
    return {kind: table.sent for kind, table in tables.items()}


@pytest.mark.parametrize("kind", ["nomic", "dipnomicy"])
def test_posts_have_html_in_the_same_frame_and_private_mail_only_for_its_links(played, kind):
    for mail in played[kind]:
        page = html_of(mail)
        assert bool(page) == (mail.to == LIST or bool(page and "mailto:" in page.html)), mail
        if page:
            first, *_, last = mail.text.strip().split("\n")
            assert page.text.startswith(first) and page.text.endswith(last)
            assert not page.has_script() and "url(" not in page.html
            assert not {tag for tag, _ in page.tags} & {"img", "link", "style", "blockquote"}
    assert any(HOSTILE[:25] in html_of(mail).text for mail in played[kind].to(LIST))


def test_election_shows_each_vote_and_the_sums(played):
    text = html_of(played["nomic"].one(LIST, "Results of nweek 1")).text
    assert "Moth Moth > Tansy > Quill Quill Tansy > Quill Tansy Tansy > Moth" in text
    assert "Tansy 5 WINS Moth 3 Quill 1" in text


def test_rule_changes_are_marked_word_by_word(played):
    html = html_of(played["nomic"].one(LIST, "Rule changes of nweek 1")).html
    marked = re.findall(r"<(del|ins)[^>]*>(.*?)</\1>", html.partition("By proposal 1")[2])
    assert " ".join(words for tag, words in marked if tag == "del") == "forfeit at any time"
    assert " ".join(words for tag, words in marked if tag == "ins") == "leave between Votings"


def test_move_report_says_why_an_order_failed(played):
    text = html_of(played["dipnomicy"].one(LIST, "Turn 1: move report")).text
    assert "A Par - Bur failed It bounced: Germany's army in Munich" in text


def test_map_is_inline_where_it_fits(tmp_path):
    with Table(tmp_path, "dipnomicy", more=with_config()) as table:
        sent = table.start(2) + table.deadline()
    posts = [mail for mail in sent if pictures_in(mail)]
    assert [mail.subject for mail in posts] == ["[Lamp] Turn 1 opens", "[Lamp] Turn 1: move report"]
    for post in posts:
        (picture,) = pictures_in(post)
        (source,) = [given["src"] for tag, given in html_of(post).tags if tag == "img"]
        assert source == "cid:" + picture["Content-ID"].strip("<>")
        assert Image.open(io.BytesIO(picture.get_content())).width >= 450
        assert len(post.raw) < 38_500


@pytest.mark.parametrize(("limit", "posts"), [(34_000, 1), (22_000, 2)])
def test_map_that_does_not_fit_follows_the_report_in_its_thread(tmp_path, limit, posts):
    with Table(tmp_path, "dipnomicy", more=limited(limit)) as table:
        table.start(3)
        sent = table.deadline()
    report, *maps = sent.to(LIST)
    assert "The map follows" in report and "The map follows" in html_of(report).text
    assert len(maps) == posts and [mail for mail in sent if pictures_in(mail)] == maps
    for post in maps:
        assert post.subject == "Re: " + report.subject and len(post.raw) < limit - 1500
        assert post.message["In-Reply-To"] == report.message["Message-ID"]
        assert post.message["Reply-To"] == report.message["Reply-To"]
        assert Image.open(io.BytesIO(pictures_in(post)[0].get_content())).width >= 450
    stamps = [next(stamps_in(post.message["Message-ID"].encode())) for post in (report, *maps)]
    assert len(set(stamps)) == len(stamps) and len({stamp.progress for stamp in stamps}) == 1


def test_map_too_large_for_a_few_posts_is_linked_and_goes_to_the_players(tmp_path):
    config = limited(10_000, game=['site_url = "https://example.org/lamp"'])
    with Table(tmp_path, "dipnomicy", more=config) as table:
        table.start(3)
        sent = table.deadline()
    post, link = sent.one(LIST), "https://example.org/lamp/turns/1.html"
    assert "it has gone to the players" in post and link in post and not pictures_in(post)
    maps = {mail.to: pictures_in(mail)[0].get_content() for mail in sent if pictures_in(mail)}
    assert maps.keys() == set(map(address, [*NAMES[:3], "referee"]))
    assert len(set(maps.values())) == 1


def test_pictures_can_be_switched_off(played):
    assert not any(pictures_in(mail) or "The map" in mail for mail in played["dipnomicy"].to(LIST))


@pytest.mark.parametrize(("limit", "forms"), [(40_000, "H"), (16_000, "T"), (8000, "TT")])
def test_html_is_dropped_before_the_text_is_split(tmp_path, limit, forms):
    words = [f"word{number}" for number in range(1000)]
    with Table(tmp_path, "nomic", more=limited(limit)) as table:
        table.join(1)
        propose(table, "Moth", "Long", f"Create a rule: {{ {' '.join(words)} }}")
        posts = table.deadline().to(LIST, "Ballot")
    assert "".join("H" if html_of(post) else "T" for post in posts) == forms
    assert all(len(post.raw) < limit - 1000 for post in posts)
    assert re.findall(r"word\d+", " ".join(post.text for post in posts)) == words


@pytest.mark.parametrize("limit", [2000, 6000])
def test_long_ruleset_is_sent_whole_in_numbered_parts(tmp_path, limit):
    with Table(tmp_path, "dipnomicy", more=limited(limit)) as table:
        table.join(1)
        parts = table.mail("Moth", "rules").to("Moth")
        rules = table.view.law.rulebook.rules.values()
    assert len(parts) > 1 and all(len(part.raw) <= limit for part in parts)
    for number, part in enumerate(parts, 1):
        assert part.subject.endswith(f"(part {number} of {len(parts)})")
    whole = flat(re.sub(r"(?m)^(\||\[spoonbot].*|\[end of.*)", "", "".join(p.text for p in parts)))
    assert all(flat(rule.text) in whole for rule in rules)


def test_endless_word_is_cut_behind_the_bar(tmp_path):
    with Table(tmp_path, "nomic", more=limited(3000)) as table:
        table.join(1)
        propose(table, "Moth", "Long", f"Create a rule: {{ {'ж' * 3000} }}")
        posts = table.deadline().to(LIST, "Ballot")
    lines = [line for post in posts for line in post.text.split("\n") if "ж" in line]
    assert all(line.startswith("| ") for line in lines) and "".join(lines).count("ж") == 3000
    assert all(len(post.raw) < 3000 for post in posts)


def invitation_with(folder, templates):
    for name, text in templates.items():
        (folder / "own" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "own" / name).write_text(text)
    with Table(folder, "dipnomicy", more=with_config('templates = "own"')) as table:
        return table.sent.one(LIST)


def test_operators_html_replaces_ours(tmp_path):
    post = invitation_with(tmp_path, {"html/invitation.html": "<p>Come to {{ game }}</p>"})
    assert html_of(post).text == "Come to Lamp" and "I join as NAME" in post


def test_operators_text_is_not_hidden_behind_our_html(tmp_path):
    post = invitation_with(tmp_path, {"mail/invitation.txt": "Hello\nCome to <{{ game }}>"})
    assert post.subject == "Hello" and "Come to <Lamp>" in html_of(post).text


@pytest.mark.parametrize("template", ["", "{{ no_such_thing }}"])
def test_empty_or_broken_html_template_leaves_plain_text(tmp_path, template, caplog):
    post = invitation_with(tmp_path, {"html/base.html": template})
    assert html_of(post) is None and "I join as NAME" in post
    assert ("html/base.html" in caplog.text) == bool(template)


def test_map_that_cannot_be_drawn_does_not_stop_the_game(tmp_path, caplog):
    (tmp_path / "own/picture").mkdir(parents=True)
    (tmp_path / "own/picture/map.svg").write_text("<svg")
    with Table(tmp_path, "dipnomicy", more=with_config('templates = "own"')) as table:
        post = table.start(2).one(LIST, "Turn 1 opens")
    assert html_of(post) and not pictures_in(post) and "without its map" in caplog.text
