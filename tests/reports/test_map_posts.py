from tests.reports.site.games import with_config
from tests.reports.test_posts import pictures_in
from tests.service.loop.test_restoring import Restorable
from tests.table import LIST


def test_a_large_map_reaches_the_list_in_strips_and_a_restore_repeats_none(tmp_path):
    with Restorable(tmp_path, "dipnomicy", more=with_config()) as table:
        table.rule("Use the map ring.")
        table.join(min(table.view.board.setups))
        table.back_up()
        report, *strips = table.rule("Start the game.").to(LIST)
        assert len(strips) > 1 and f"follows in {len(strips)} posts" in report
        assert all(pictures_in(post) and len(post.raw) < 38_500 for post in strips)
        assert not table.restore().to(LIST)
        assert table.state.turn == 1 and not table.state.halt
