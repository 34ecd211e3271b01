"""Many games in one service, beside one. The same people play in all of them."""

from tests.benchmarks.club import KINDS, Club, one_by_one
from tests.benchmarks.rows import slowdown_row


def measure(folder, quick):
    games, count = (4, 20) if quick else (200, 600)
    with Club(folder / "many", KINDS * (games // 2)) as many:
        many.reach_voting(proposals=4)
        for kind in KINDS:
            with Club(folder / kind, [kind]) as one:
                one.reach_voting(proposals=4)
                one_by_one((many, one), kind, games // 2)
                many.counts.clear()
                ours, baseline = one_by_one((many, one), kind, count)
            what = f"a message among {games} games, {kind.title()}"
            yield slowdown_row(what, ours / count, baseline / count, "with one", dict(many.counts))
