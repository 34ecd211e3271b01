"""The demo, run as a newcomer runs it, and judged by the mail that it leaves."""

import asyncio
import re
import subprocess
import sys
from datetime import UTC, datetime
from email.utils import getaddresses

import pytest

from bot.demo import nomic
from bot.demo.people import Mail, OffScript
from bot.demo.running_game import RunningGame

pytestmark = pytest.mark.xdist_group("demo")


def flat(text):
    return " ".join(text.split())


def spoonbot(*arguments, cwd):
    command = [sys.executable, "-m", "bot", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300)


class Run:
    def __init__(self, folder):
        self.out = folder / "out [1]"
        self.out.mkdir()
        (self.out / "mine.txt").write_text("keep me")
        self.done = spoonbot("demo", "--out", self.out, cwd=folder)
        assert self.done.returncode == 0, self.done.stderr
        self.told = flat(self.done.stdout)
        self.files = sorted(self.out.glob("*.eml"))
        self.mail = [Mail(file.read_bytes()) for file in self.files]

    def post(self, subject):
        (found,) = (m for m in self.mail if m.subject.endswith(f"] {subject}") and not m.answers)
        assert found.header("List-Id")
        return flat(found.text)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return Run(tmp_path_factory.mktemp("demo"))


def test_nomic_plays_a_whole_nweek(run):
    ballot, results = run.post("Ballot for nweek 1"), run.post("Results of nweek 1")
    assert "Proposal 1/1: Caretakers" in ballot
    assert "Election for Oracle: Quill, Tansy, Moth" in ballot
    assert "Tansy is elected Oracle." in results
    assert "6 Tansy WINS 3 Quill 3 Moth" in results
    assert re.search(r"Caretakers \(Moth\) ADOPTED, with 3 for, 1 against", results)
    assert re.search(r"No Courts \(Wren\) REJECTED, with 1 for, 2 against", results)
    assert "{+Registrar+}" in run.post("Rule changes of nweek 1")
    assert "Elected Tansy now holds the Post of Oracle." in run.told
    assert "Rule 3-3 is rewritten." in run.told


def test_a_currency_and_a_shop_are_voted_in_used_amended_and_repealed(run):
    assert 'WORKS: "Each player has coins, starting at 20."' in run.post("Ballot for nweek 2")
    assert '"I buy 2 hats." Coins: Moth -20 (now 5).' in run.post("Results of nweek 3")
    assert "[-10-]{+12+}" in run.post("Rule changes of nweek 3")
    assert '"I buy a hat." Coins: Tansy -12 (now 18).' in run.post("Results of nweek 4")
    assert "(Hat Shop) is repealed" in run.post("Rule changes of nweek 4")
    assert "Hats" not in run.post("Nweek 5 opens")
    assert not any("administrator@" in mail.header("From") for mail in run.mail)


def test_dipnomicy_shows_a_bounce_a_swap_and_a_convoy(run):
    first, second = run.post("Turn 1: move report"), run.post("Turn 2: move report")
    for order in ("A Par - Bur FAILED", "A Mun - Bur FAILED"):
        assert order in first
    for order in ("F Tri - Ven", "A Ven - Tri"):
        assert f"{order} succeeded" in first
    for order in ("A Yor - Bre", "F Nth C Yor - Bre", "F Eng C Yor - Bre"):
        assert f"{order} succeeded" in second
    assert "collide in Burgundy" in run.told
    assert "from Venice change places" in run.told
    assert "lands in Brest by 2 navies" in run.told


def test_dipnomicy_adopts_rejects_fails_to_transmute_and_vetoes(run):
    first, second = run.post("Turn 1: move report"), run.post("Turn 2: move report")
    assert "Support ADOPTED, with 5 for, 2 against" in second
    assert "No Swapping REJECTED, with 2 for, 4 against" in second
    assert "Loosen Rule 8 REJECTED, with 6 for, 1 against" in second
    vetoed = re.search(r"P(\d): Turkish Delight", first)[1]
    posts = [flat(mail.text) for mail in run.mail if mail.header("List-Id")]
    assert sum(f"vetoed proposal {vetoed}" in post for post in posts) == 1
    assert f'Vetoed Proposal {vetoed}, "Turkish Delight"' in run.told
    assert "6 for, 1 against, but a transmutation needs everyone" in run.told


def test_support_is_voted_in_and_then_used(run):
    assert "A Par - Bur FAILED" in run.post("Turn 2: move report")
    third = run.post("Turn 3: move report")
    assert "A Mar S Par - Bur succeeded A Par - Bur succeeded" in third
    assert "A Mun - Bur FAILED" in third
    assert "supported from Marseilles, enters Burgundy" in run.told


def test_only_the_forgery_is_held(run):
    (warning,) = (mail for mail in run.mail if mail.troubles())
    assert warning.subject.endswith("Change of plan")


def test_each_mail_is_left_once_in_order_and_all_are_examples(run):
    assert [int(file.name[:3]) for file in run.files] == list(range(1, len(run.files) + 1))
    ids = {mail.id for mail in run.mail}
    assert len(ids) == len(run.mail)
    assert {mail.answers for mail in run.mail} - {""} <= ids
    for _, address in getaddresses([m.header(h) for m in run.mail for h in ("From", "To")]):
        assert re.search(r"[@.]example\.org$", address)


@pytest.mark.parametrize(("kind", "news"), [("nomic", "Tansy"), ("dipnomicy", "Turn 4")])
def test_it_leaves_a_site_and_says_where(run, kind, news):
    page = run.out / f"{kind}-site" / "index.html"
    assert str(page) in run.done.stdout
    assert news.lower() in page.read_text(encoding="utf-8").lower()


def test_it_logs_no_trouble_and_writes_nowhere_else(run):
    assert run.done.stderr == ""
    assert list(run.out.parent.iterdir()) == [run.out]
    assert (run.out / "mine.txt").read_text() == "keep me"


def test_a_file_is_no_place_for_the_mail(tmp_path):
    (tmp_path / "taken").write_text("")
    done = spoonbot("demo", "--out", "taken", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (
        2,
        "spoonbot: taken is a file. Give --out a folder.\n",
    )


def test_a_refused_step_stops_the_play_and_keeps_the_mail(tmp_path):
    kept = []
    game = RunningGame(nomic.SETUP, datetime(2025, 3, 1, tzinfo=UTC), kept.append)

    async def play():
        async with game.open(tmp_path):
            moth = game.players[0]
            text = "I join as Moth. I stand for Lamplighter."
            await game.do(moth, moth.write(nomic.SETUP.list_address, "Hello", text))

    with pytest.raises(OffScript, match="REFUSED"):
        asyncio.run(play())
    assert kept[-1].troubles()


def test_an_order_is_invented_and_then_used(run):
    told = " ".join(run.told.split())
    assert "Russia's army from Warsaw ambushes A Gal" in told
    assert "Austria's army from Galicia holds instead" in told
