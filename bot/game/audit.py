"""Re-checking a game from its published results alone, as any player can."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.game.actions import Kind
from bot.game.board.adjudication import adjudicate
from bot.game.board.map import Board
from bot.game.dipnomicy.ruled_moves import is_forbidden
from bot.game.dipnomicy.state import Report
from bot.game.dipnomicy.view import DipnomicyView
from bot.game.execution.chance import cards_in
from bot.game.games import public_view
from bot.game.nomic import borda
from bot.game.nomic.state import Election
from bot.game.nomic.view import NomicView
from bot.game.records import Draw, Law, Notice, Proposal
from bot.game.shared import voting
from bot.game.shared.draws import dealt, draw
from bot.game.state import Game


@dataclass(frozen=True)
class PublicRecord:
    """Built from the public view and not from the journal, whose order and times name authors."""

    kind: Kind
    name: str
    law: Law
    proposals: tuple[Proposal, ...]
    notices: tuple[Notice, ...]
    elections: tuple[Election, ...] = ()
    boards: tuple[Board, ...] = ()
    reports: tuple[Report, ...] = ()


@dataclass(frozen=True)
class Audit:
    tallies: int
    elections: int
    adjudications: int
    draws: int
    problems: list[str]


def public_record(state: Game) -> PublicRecord:
    view = public_view(state)
    shared = view.kind, view.name, view.law, tuple(view.proposals.values()), view.notices
    if isinstance(view, NomicView):
        return PublicRecord(*shared, elections=tuple(e for r in view.results for e in r.elections))
    assert isinstance(view, DipnomicyView)
    return PublicRecord(*shared, boards=view.boards, reports=view.reports)


def audit(record: PublicRecord) -> Audit:
    counted = [proposal for proposal in record.proposals if proposal.tally]
    problems = [
        *(problem for proposal in counted for problem in _check_tally(proposal)),
        *(problem for election in record.elections for problem in _check_election(election)),
        *(problem for report in record.reports for problem in _check_report(record, report)),
        *(problem for notice in record.notices for problem in _check_notice(notice)),
    ]
    draws = sum(bool(n.draw) for n in record.notices) + sum(bool(e.draw) for e in record.elections)
    return Audit(len(counted), len(record.elections), len(record.reports), draws, problems)


def _check_tally(proposal: Proposal) -> Iterator[str]:
    tally = proposal.tally
    assert tally is not None
    if (
        tally.weights
        and voting.count(tally.votes, tally.weights, tally.threshold, tally.quorum) != tally
    ):
        yield f"proposal {proposal.number}: the totals do not follow from the votes"
    if tally.passed != (voting.shortfall(tally) is None):
        yield f"proposal {proposal.number}: the result does not follow from the totals"
    # One that passed can still fall by a dependency or a conflict, and then says so.
    fell = any(
        remark.code in ("law.lost_conflict", "law.dependency_failed") for remark in proposal.remarks
    )
    if (proposal.status == "adopted") != (tally.passed and not fell):
        yield f"proposal {proposal.number}: it is {proposal.status}, against its count"


def _is_sound(made: Draw) -> bool:
    return (
        all(sides > 0 for sides in made.sides) and draw(made.secret, made.data, made.sides) == made
    )


def _check_election(election: Election) -> Iterator[str]:
    name, votes, tie = (
        f"the Election for {election.post} of {election.ndate}",
        election.votes,
        election.draw,
    )
    if any(ranked not in election.candidates for vote in votes.values() for ranked in vote):
        yield f"{name}: a Vote names someone who was no Candidate"
        return
    totals = borda.ranks(election.candidates, votes, election.unlisted_rank_below)
    leaders = borda.leaders(totals)
    if totals != election.ranks:
        yield f"{name}: the ranks do not follow from the Votes"
    if tie is None:
        earliest = next((c for c in election.candidates if c in leaders), None)
        unwanted = len(election.candidates) == 1 and not any(votes.values())
        if election.winner != earliest and not (unwanted and election.winner is None):
            yield f"{name}: the winner does not follow from the ranks"
    elif not (
        _is_sound(tie)
        and (tie.commitment, tie.data, tie.sides)
        == (election.commitment, borda.draw_data(votes), (len(leaders),))
        and dealt(leaders, tie) == [election.winner]
    ):
        yield f"{name}: the tie was not drawn as promised"


def _check_report(record: PublicRecord, report: Report) -> Iterator[str]:
    outcomes = [outcome for outcome in report.outcomes if not is_forbidden(outcome)]
    given = [outcome.order for outcome in outcomes if outcome.given]
    again = adjudicate(
        record.boards[report.board], report.before, report.mechanics, report.phase, given
    )
    verdicts = {(outcome.order, outcome.succeeded) for outcome in outcomes}
    expected = {(outcome.order, outcome.succeeded) for outcome in again.outcomes}
    # A unit whose order was forbidden held, and the report need not say so twice.
    stayed = {outcome.order.at for outcome in report.outcomes if is_forbidden(outcome)}
    expected -= {each for each in expected - verdicts if each[0].at in stayed}
    if again.position != report.moved or verdicts != expected:
        yield f"turn {report.turn} ({report.phase}): the outcome does not follow from the orders"


def _check_notice(notice: Notice) -> Iterator[str]:
    made, facts = notice.draw, notice.what.facts
    if made is None:
        return
    if not _is_sound(made):
        sound = False
    elif notice.what.code == "working.drew":
        size = sum(facts["deck"].values())
        fair = made.sides == tuple(range(size, size - len(made.sides), -1))
        sound = fair and facts["cards"] == cards_in(facts["deck"], made.numbers)
    elif notice.what.code in ("referee.rolled", "working.rolled"):
        sound = facts["faces"] == [number + 1 for number in made.numbers]
    else:
        pool = made.data.split(": ", 1)[1] if "judge" in facts else made.data
        named = (
            [facts["judge"]]
            if "judge" in facts
            else [seat.facts["name"] for seat in notice.details]
        )
        sound = made.sides[0] == len(pool.split(", ")) and dealt(pool.split(", "), made) == named
    if not sound:
        yield f'the draw on "{made.data}" does not give the result that was announced'
