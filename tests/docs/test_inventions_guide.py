"""The examples in the guide to inventions are played."""

from tests.docs.test_docs import ROOT, play
from tests.table import Table


def test_the_guide_to_inventions(tmp_path):
    with Table(tmp_path, "dipnomicy") as game:
        game.start()
        examples = (ROOT / "docs/inventions.md").read_text().count("```") // 2
        assert play("inventions.md", {"dipnomicy": game}) == examples
        assert [game.unit(at) for at in ("ruh", "par", "lon")] == ["France", "Italy", None]
        assert not game.state.tasks
