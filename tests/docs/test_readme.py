"""The README's first screen shows what the bot really does."""

import re

from tests.docs.test_docs import ROOT
from tests.game.working.play import creating
from tests.table import Table


def test_the_rule_is_carried_out(tmp_path):
    page = (ROOT / "README.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    with Table(tmp_path, "nomic") as game:
        game.join(2)
        game.adopt(creating(blocks["rule"]))
        assert blocks["answer"] in game.do("Quill", "I buy 2 hats.").receipt("Quill")
