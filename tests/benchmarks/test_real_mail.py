"""The real-mail score tells its outcomes apart, and its two parts do not overlap."""

import pytest

from tests import shared
from tests.benchmarks import real_mail

FOR = {"kind": "vote", "proposal": "61", "vote": "for"}
AGAINST = {**FOR, "vote": "against"}
JOIN = {"kind": "join"}
ITEM = [{"line": 1, "text": "I buy a Hat."}]


@pytest.mark.parametrize(
    ("label", "result", "outcomes"),
    [
        ({"actions": [FOR]}, {"actions": [FOR]}, {"right": 1}),
        ({"actions": [FOR]}, {"actions": [AGAINST]}, {"misread": 1}),
        ({"actions": [FOR]}, {"actions": [FOR, FOR]}, {"right": 1, "invented": 1}),
        ({"actions": [FOR]}, {"actions": [JOIN]}, {"missed": 1, "invented": 1}),
        ({"actions": [FOR]}, {"unclear": ITEM}, {"asked about": 1}),
        ({"actions": [FOR]}, {"noted": ITEM}, {"noted": 1}),
        ({"doubtful": [FOR]}, {"actions": [FOR]}, {"doubtful heard": 1}),
        ({"doubtful": [FOR]}, {"unclear": ITEM}, {"doubtful heard": 1}),
        ({"doubtful": [FOR]}, {"actions": [AGAINST]}, {"doubtful missed": 1, "invented": 1}),
        ({"allowed": [JOIN]}, {"actions": [JOIN]}, {}),
        ({"allowed": [JOIN]}, {}, {}),
        ({"deeds": ["other"]}, {"noted": ITEM}, {"deeds heard": 1}),
        ({"deeds": ["other"]}, {"actions": [JOIN]}, {"deeds missed": 1, "invented": 1}),
        ({"deeds": ["other"], "allowed": [JOIN]}, {"actions": [JOIN]}, {"deeds heard": 1}),
        ({"deeds": ["object"]}, {"actions": [{"kind": "object"}]}, {"deeds heard": 1}),
        (
            {"deeds": ["other"], "actions": [JOIN]},
            {"actions": [JOIN]},
            {"right": 1, "deeds missed": 1},
        ),
        ({"deeds": ["other"]}, {"actions": [{"kind": "take_post"}]}, {"deeds heard": 1}),
        ({"chat": True}, {}, {"chat left": 1}),
        ({"chat": True}, {"noted": ITEM}, {"chat answered": 1}),
        ({"chat": True}, {"actions": [{"kind": "object"}]}, {"chat answered": 1, "invented": 1}),
    ],
)
def test_each_outcome_is_counted_under_its_own_name(label, result, outcomes):
    counts = real_mail.score(label, {"actions": [], "unclear": [], **result})
    wholes = {whole for _, _, whole in real_mail.ROWS} | {"posts"}
    assert {name: count for name, count in counts.items() if name not in wholes} == outcomes


def test_a_post_is_scored_as_the_bot_reads_it():
    post = {"subject": None, "body": "I vote FOR 61.\nI rank Quill > Moth for Oracle."}
    label = {"actions": [FOR, {"kind": "rank", "ranking": 2}]}
    assert real_mail.score(label, real_mail.parse_post(post))["right"] == 2


def test_the_unseen_part_is_every_third_post_that_was_not_used_for_tuning():
    tuning, unseen = (
        [label["line"] for label in real_mail.read_labels(part)] for part in ("tuning", "unseen")
    )
    assert tuning == sorted(set(tuning))
    assert unseen == [n for n in real_mail.read_posts() if n % 3 == 0 and n not in tuning]


def test_the_misses_of_the_unseen_part_cannot_be_listed(capsys):
    with pytest.raises(SystemExit):
        real_mail.main(["--unseen", "--faults"])
    assert "not allowed with" in capsys.readouterr().err


def test_without_the_posts_it_says_why_nothing_is_measured(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(shared, "DATA", tmp_path / "absent")
    monkeypatch.delenv("CI", raising=False)
    real_mail.main([])
    assert capsys.readouterr().err.startswith("Not measured: ../shared/data")
