"""Other people's samples. What each sender wrote is given by line count, not by its words."""

import pytest

from bot.game.notes import Refusal
from bot.mail.reader import read_mail
from bot.mail.sender.proof import check_sender
from tests.mail.samples import own
from tests.shared import shared

NOT_ALICES = {
    "anonymous": None,
    "nonmember-replyto-member": "dave@example.org",
}
NOT_PERSONAL = {
    "digest-mime": "digest",
    "digest-plain": "digest",
    "notice-alice": "notice",
}


def test_mailman_posts():
    paths = sorted(shared("mailman").glob("*.eml"))
    assert len(paths) >= 24
    for path in paths:
        if path.stem == "two-from":
            with pytest.raises(Refusal):
                read_mail(path.read_bytes())
            continue
        letter = read_mail(path.read_bytes())
        if path.stem in NOT_PERSONAL:
            assert letter.nature == NOT_PERSONAL[path.stem]
            continue
        # The post inside wrap.eml says that it was generated.
        assert letter.nature == ("automatic" if path.stem == "wrap" else "personal")
        assert letter.author == NOT_ALICES.get(path.stem, "alice@example.org"), path.name
        assert len(own(letter)) == (2 if path.stem == "mixed" else 1), path.name
        assert own(letter)[0].startswith("vote "), path.name


def test_a_signature_survives_only_an_untouched_post():
    records = shared("mailman/dkim-public-key.txt").read_bytes().splitlines()
    keys = {name + b".": key for name, key in (line.split(b" TXT ") for line in records)}
    verdicts = {}
    for name in ("no-prefix-no-footer", "plain", "munge", "wrap"):
        raw = shared(f"mailman/{name}.eml").read_bytes()
        verdicts[name] = check_sender(raw, read_mail(raw), None, keys.get)
    assert list(verdicts.values()) == ["pass", "none", "none", "none"]


def test_replies_from_real_clients():
    paths = sorted(shared("clients").glob("*/*"))
    assert len(paths) >= 25
    for path in paths:
        written = 1 if path.suffix == ".eml" or path.stem.startswith("ios") else 2
        written += path.suffix == ".html" and path.parent.name == "talon"
        letter = read_mail(path.read_bytes())
        filled = [line for line in letter.lines if line.text]
        mine = filled[-1:] if path.name == "thunderbird.eml" else filled[:written]
        assert own(letter) == [line.text for line in mine], path.name
        assert any(line.role == "quoted" for line in filled), path.name
