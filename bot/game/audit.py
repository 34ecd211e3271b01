"""Re-checking a game from its published results alone, as any player can."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from bot.game.actions import Kind
from bot.game.board.adjudication import adjudicate
from bot.game.board.map import Board
from bot.game.dipnomicy.ruled_moves import is_forbidden, strengths_in
from bot.game.dipnomicy.state import Dipnomicy, Report
from bot.game.dipnomicy.view import DipnomicyView, clear_view
from bot.game.execution.chance import cards_in
from bot.game.games import public_view
from bot.game.nomic.election_methods import METHODS, elect
from bot.game.nomic.state import Election
from bot.game.nomic.view import NomicView
from bot.game.records import Draw, Law, Notice, Proposal, Tally
from bot.game.shared.draws import commitment, dealt, draw
from bot.game.shared.power import index_of, rules_changed, too_weak
from bot.game.shared.votes import voting
from bot.game.shared.votes.dependent_votes import Poll, count_poll
from bot.game.shared.votes.links import BallotLinks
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
    reports = tuple(report for report in view.reports if not view.is_fogged(report))
    return PublicRecord(*shared, boards=view.boards, reports=reports)


def whole_record(state: Game) -> PublicRecord:
    """With the reports that fog still hides, for whoever has the journal."""
    if isinstance(state, Dipnomicy):
        return replace(public_record(state), reports=clear_view(state).reports)
    return public_record(state)


def audit(record: PublicRecord) -> Audit:
    counted = [proposal for proposal in record.proposals if proposal.tally]
    problems = [
        *(problem for proposal in counted for problem in _check_tally(proposal)),
        *_check_dependent_votes(record.proposals),
        *(problem for election in record.elections for problem in _check_election(election)),
        *(problem for report in record.reports for problem in _check_report(record, report)),
        *(problem for notice in record.notices for problem in _check_notice(notice)),
    ]
    draws = sum(bool(n.draw) for n in record.notices) + sum(bool(e.draw) for e in record.elections)
    return Audit(len(counted), len(record.elections), len(record.reports), draws, problems)


def _check_tally(proposal: Proposal) -> Iterator[str]:
    tally = proposal.tally
    assert tally is not None
    if tally.weights and voting.counted(tally) != tally:
        yield f"proposal {proposal.number}: the totals do not follow from the votes"
    if tally.quorum < voting.share_of(tally.quorum_share, len(tally.weights)):
        yield f"proposal {proposal.number}: the quorum is less than its share of the players"
    if tally.index not in (None, index_of(proposal.draft)):
        yield f"proposal {proposal.number}: it was not counted by its adoption index"
    # What the referee has had a hand in needs no index.
    changed = [] if proposal.reviewed else rules_changed(proposal.amendments)
    if tally.index and too_weak(tally.index, changed):
        yield f"proposal {proposal.number}: it changed a rule of more power than its index"
    if tally.passed != (voting.shortfall(tally) is None):
        yield f"proposal {proposal.number}: the result does not follow from the totals"
    # One that passed can still fall by a dependency or a conflict, and then says so.
    fell = any(
        remark.code in ("law.lost_conflict", "law.dependency_failed") for remark in proposal.remarks
    )
    if (proposal.status == "adopted") != (tally.passed and not fell):
        yield f"proposal {proposal.number}: it is {proposal.status}, against its count"


def _check_dependent_votes(proposals: tuple[Proposal, ...]) -> Iterator[str]:
    by_number = {proposal.number: proposal for proposal in proposals}
    eras = {p.tally.era for p in proposals if p.tally and p.tally.dependent and p.tally.weights}
    for era in sorted(eras, key=lambda era: era or 0):
        published = {p.number: p.tally for p in proposals if p.tally and p.tally.era == era}
        # The record does not say whether one was withdrawn before this count or after it.
        recounts = [_recount(published, by_number, era or 0, guess) for guess in (False, None)]
        for number, tally in published.items():
            for name in tally.dependent | tally.workings:
                if all(_worked_out(r[number], name) != _worked_out(tally, name) for r in recounts):
                    yield f"proposal {number}: {name}'s vote does not follow from how it was cast"


def _worked_out(tally: Tally, name: str) -> object:
    return tally.votes.get(name), tally.workings.get(name)


def _recount(
    published: Mapping[int, Tally], proposals: Mapping[int, Proposal], era: int, guess: bool | None
) -> dict[int, Tally]:
    """Each result is checked against its own count, so a condition can take it as published."""

    def adopted(number: int, tallies: Mapping[int, Tally]) -> bool | None:
        proposal = proposals.get(number)
        if proposal is None or proposal.status in ("pending", "open"):
            return None
        if proposal.tally is None:
            return guess
        return proposal.status == "adopted" if (proposal.tally.era or 0) <= era else None

    cast = {
        number: replace(
            tally, votes={name: v for name, v in tally.votes.items() if name not in tally.dependent}
        )
        for number, tally in published.items()
    }
    links = BallotLinks([proposals[number] for number in published], ())
    return count_poll(Poll(cast, links.bearing_on, adopted))


def _is_sound(made: Draw) -> bool:
    return (
        all(sides > 0 for sides in made.sides) and draw(made.secret, made.data, made.sides) == made
    )


def _check_election(election: Election) -> Iterator[str]:
    name = f"the Election for {election.post} of {election.ndate}"
    votes, tie = election.votes, election.draw
    if any(ranked not in election.candidates for vote in votes.values() for ranked in vote):
        yield f"{name}: a Vote names someone who was no Candidate"
        return
    if election.method not in METHODS:
        yield f"{name}: there is no method {election.method}"
        return
    again = elect(election, tie.secret if tie else None)
    if _workings(again) != _workings(election):
        yield f"{name}: the ranks do not follow from the Votes"
    if tie is None:
        unwanted = len(election.candidates) == 1 and not any(votes.values())
        if election.winner != again.winner and not (unwanted and election.winner is None):
            yield f"{name}: the winner does not follow from the ranks"
    elif (
        again.draw != tie
        or again.winner != election.winner
        or commitment(tie.secret) != election.commitment
    ):
        yield f"{name}: the tie was not drawn as promised"


def _workings(election: Election) -> object:
    return election.ranks, election.rounds, election.pairwise, election.paths


def _check_report(record: PublicRecord, report: Report) -> Iterator[str]:
    outcomes = [outcome for outcome in report.outcomes if not is_forbidden(outcome)]
    given = [outcome.order for outcome in outcomes if outcome.given]
    again = adjudicate(
        record.boards[report.board],
        report.before,
        report.mechanics,
        report.phase,
        given,
        strengths_in(report.outcomes),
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
        if "judge" in facts:
            pool, named = made.data.split(": ", 1)[1], [facts["judge"]]
        else:
            pool, named = made.data, [seat.facts["name"] for seat in notice.details]
        sound = made.sides[0] == len(pool.split(", ")) and dealt(pool.split(", "), made) == named
    if not sound:
        yield f'the draw on "{made.data}" does not give the result that was announced'
