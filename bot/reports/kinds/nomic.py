"""What Nomic's reports hold."""

from collections.abc import Iterator, Sequence
from typing import Any

from bot.game.nomic.state import Election
from bot.game.nomic.view import NomicView
from bot.game.notes import note
from bot.game.records import Notice
from bot.reports.kinds.base import GameReports, MapFile, Page
from bot.reports.publications import Publication
from bot.reports.wording import Wording


class NomicReports(GameReports[NomicView]):
    def summary(self, view: NomicView) -> dict[str, Any]:
        resolved = [election for results in view.results for election in results.elections]
        return {
            "clock": {"nweek": view.clock.nweek, "nday": view.clock.nday},
            "paused": view.clock.ends is None,
            "posts": [{"name": post.name, "holder": post.holder} for post in view.posts],
            "elections": [_election(election) for election in (*resolved, *view.elections)],
            "judgments": [
                {"number": j.number, "statement": j.statement, "judge": j.judge, "answer": j.answer}
                | {"appealed_by": j.appealed and j.appealed.appellant}
                for j in view.judgments
            ],
        }

    def publications(self, view: NomicView) -> list[Publication]:
        return [
            Publication("results", f"results {n}", results.at, f"results/{n}.html", results)
            for n, results in enumerate(view.results, 1)
        ] + list(_this_nweek(view))

    def posts(self, view: NomicView) -> Sequence[str]:
        return [post.name for post in view.posts]

    def balances(self, view: NomicView) -> list[tuple[int, dict[str, dict[str, int]]]]:
        return [(results.nweek, results.balances) for results in view.results]

    def pages(self, wording: Wording, view: NomicView) -> Iterator[Page | MapFile]:
        for n, results in enumerate(view.results, 1):
            yield Page(f"results/{n}.html", "nweek.html", {"number": n, "results": results})
        yield from map(Page, ("results.html", "elections.html", "judgments.html"))
        yield Page("index.html", "nomic.html")


def _this_nweek(view: NomicView) -> Iterator[Publication]:
    """The close of Candidatures and the ballot, until the results take their place."""
    nweek, closed = view.clock.nweek, view.candidatures_end
    if (
        view.posts
        and closed
        and view.last_candidature_day < view.clock.nday <= view.last_voting_day
    ):
        closed = min(closed, view.voting_opened or closed)
        what = note("site.candidatures_closed", nweek=nweek)
        standing = (note("site.standing", post=p, names=n) for p, n in view.candidates.items())
        notice = Notice(what, closed, view.era, details=tuple(standing))
        yield Publication("notice", f"candidatures {view.era}", closed, "elections.html", notice)
    if opened := view.voting_opened:
        ballot = note(
            "site.on_ballot",
            proposals=[(each.number, each.draft.title) for each in view.with_status("open")],
            posts=[election.post for election in view.elections],
            ends=view.voting_ends and view.voting_ends.isoformat(),
        )
        notice = Notice(note("site.ballot", nweek=nweek), opened, view.era, details=(ballot,))
        yield Publication("notice", f"ballot {view.era}", opened, "index.html", notice)


def _election(election: Election) -> dict[str, Any]:
    return {
        "post": election.post,
        "ndate": election.ndate,
        "status": election.status,
        "candidates": list(election.candidates),
        "method": election.method,
        "ranks": election.ranks,
        "winner": election.winner,
    }
