"""The page on writing rules is played in order, and shows the bot's real answers."""

import re

from tests.docs.test_docs import ROOT, STEP
from tests.game.working.play import creating, held, tasks
from tests.table import REFEREE, Table


def test_every_example_is_played(tmp_path):
    with Table(tmp_path / "n", "nomic") as nomic, Table(tmp_path / "d", "dipnomicy") as board:
        nomic.join(2)
        board.start()
        for step in STEP.finditer((ROOT / "docs/writing-rules.md").read_text(encoding="utf-8")):
            words, text = (step["aside"] or step["info"]).split(), step["said"] or step["text"]
            match words:
                case ["rule", *where]:
                    last = (board if where else nomic).rule(creating(text)).receipt(REFEREE)
                    assert "WORKS:" in last and not re.search("PROSE|DORMANT", last.text), last
                case ["answer"]:
                    assert text in last
                case ["nomic", "deadline"]:
                    nomic.deadline()
                case ["mail", "nomic", who, "private"]:
                    last = nomic.mail(who, text).receipt(who)
                    assert "ASKED" in last
                case _:
                    last = nomic.do(words[-1], text).receipt(words[-1])
                    actions = len(re.findall(r"(?m)^I ", text))
                    assert len(re.findall(r"(?m)^DONE ", last.text)) == actions, last
        assert held(nomic, "coins") == {"Moth": 7, "Quill": 23}
        assert (held(nomic, "hats")["Moth"], held(nomic, "jackpot")) == (1, {"game": 4})
        assert nomic.view.intents[0].objectors == ("Quill",)
        board.deadline()
        assert held(board, "ducats")["Russia"] == 4
        assert tasks(nomic) == tasks(board) == []
