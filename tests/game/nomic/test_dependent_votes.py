import random
from itertools import pairwise

import pytest

from bot.game.actions.ballots import Endorsement, VoteCondition
from bot.game.records import DependentVote, Tally
from bot.game.shared.votes.dependent_votes import Poll, count_poll
from tests.game.nomic.published import everywhere, page, refusal, verify
from tests.released.samples import stored_bot
from tests.table import LIST


def open_ballot(table, second=""):
    table.do("Moth", 'I propose "One": { Repeal rule 3-2. }')
    table.do("Moth", f'I propose "Two": {{\nRepeal rule 3-1.\n{second}\n}}')
    table.deadline()
    return table


@pytest.fixture
def ballot(nomic):
    return open_ballot(nomic)


def close(table):
    results = table.deadline().one(LIST, "Results")
    checked = verify(table)
    assert checked.exit_code == 0, checked.output
    return results


def votes(table, number):
    return table.view.proposals[number].tally.votes


def test_an_endorsement_follows_the_final_vote_and_every_report_says_so(ballot):
    ballot.do("Quill", "I vote AGAINST 1.")
    receipt = ballot.do("Moth", "I endorse Quill on everything.").receipt("Moth")
    assert "is the same as Quill's" in receipt
    assert "Moth the same as Quill's" in page(ballot, "proposals/1.html")
    ballot.do("Tansy", "I endorse moth on 1.")
    ballot.do("Quill", "I vote FOR 1.")
    results = close(ballot)
    assert votes(ballot, 1) == {"Moth": "for", "Quill": "for", "Tansy": "for"}
    for shown in everywhere(ballot, results, "proposals/1.html"):
        assert "Tansy endorsed Moth. Moth's vote is FOR, so it counts as FOR." in shown
    assert "Quill did not vote, so it is an abstention." in results


@pytest.mark.parametrize(
    ("first", "condition", "counted", "told"),
    [
        ("FOR", "1 is adopted", "for", "proposal 1 is adopted, so it counts as FOR"),
        (
            "AGAINST",
            "1 is adopted",
            "against",
            "proposal 1 is not adopted, so it counts as AGAINST",
        ),
        ("AGAINST", "1 fails", "for", "proposal 1 is not adopted, so it counts as FOR"),
        ("FOR", "Quill votes FOR 1", "for", "Quill votes FOR on proposal 1, so it counts as FOR"),
        ("FOR", "Quill votes FOR", "against", "Quill does not vote FOR, so it counts as AGAINST"),
    ],
)
def test_a_condition_is_worked_out_at_the_count(ballot, first, condition, counted, told):
    ballot.do("Moth", f"I vote FOR 2 if {condition}, otherwise AGAINST.")
    ballot.do("Quill", f"I vote {first} 1.")
    results = close(ballot)
    assert votes(ballot, 2) == {"Moth": counted}
    assert all(told in shown for shown in everywhere(ballot, results, "proposals/2.html"))


@pytest.mark.parametrize(
    "text",
    [
        "I vote FOR 2 if 1 passes. I vote AGAINST 2 if 1 fails.",
        "I vote FOR 2 if 1 passes. If 1 fails, I vote AGAINST 2.",
        "I vote FOR 2. I vote AGAINST 2 if 1 fails.",
    ],
)
def test_two_halves_in_one_message_make_one_vote(ballot, text):
    ballot.do("Moth", text)
    ballot.do("Quill", "I vote FOR 1.")
    close(ballot)
    assert votes(ballot, 2) == {"Moth": "for"}


def test_a_second_condition_is_refused_but_a_later_message_replaces_the_vote(ballot):
    text = "I vote FOR 2 if 1 passes. I vote AGAINST 2 if Quill votes FOR."
    assert "only one condition" in refusal(ballot, "Moth", text)
    receipt = ballot.do("Moth", "I vote AGAINST 2 if 1 fails.").receipt("Moth")
    assert "otherwise ABSTAIN" in receipt


def test_a_circle_abstains_and_those_outside_it_still_count(ballot):
    ballot.do("Moth", "I endorse Quill on 1.")
    ballot.do("Quill", "I vote FOR 1 if Moth votes FOR, otherwise AGAINST.")
    ballot.do("Tansy", "I vote FOR 1 if Moth abstains.")
    results = close(ballot)
    assert votes(ballot, 1) == {"Moth": "abstain", "Quill": "abstain", "Tansy": "for"}
    assert all("circle" in shown for shown in everywhere(ballot, results, "proposals/1.html"))


def test_proposals_that_wait_on_each_other_are_a_circle(ballot):
    ballot.do("Moth", "I vote FOR 1 if 2 passes, otherwise AGAINST.")
    ballot.do("Quill", "I vote FOR 2 if 1 passes, otherwise AGAINST.")
    close(ballot)
    assert (votes(ballot, 1), votes(ballot, 2)) == ({"Moth": "abstain"}, {"Quill": "abstain"})


@pytest.mark.parametrize(("first", "counted"), [("AGAINST", "for"), ("FOR", "abstain")])
def test_a_rival_is_waited_on_only_while_it_could_matter(nomic, first, counted):
    open_ballot(nomic, "This conflicts with proposal 1.")
    nomic.do("Moth", "I vote FOR 2 if 1 fails, otherwise AGAINST.")
    nomic.do("Quill", f"I vote {first} 1.")
    close(nomic)
    assert votes(nomic, 2) == {"Moth": counted}


def test_adopted_means_adopted_in_the_end(nomic):
    open_ballot(nomic, "This depends on proposal 1.")
    nomic.rule("Set late_proposals to open.")
    nomic.do("Moth", 'I propose "Three": { Repeal rule 4-1. }')
    nomic.do("Moth", "I vote FOR 2.\nI vote FOR 3 if 2 passes, otherwise AGAINST.")
    close(nomic)
    assert votes(nomic, 3) == {"Moth": "against"}


def test_what_cannot_be_settled_abstains_and_still_verifies_a_nweek_later(ballot):
    ballot.do("Quill", 'I propose "Late": { Repeal rule 4-1. }')
    assert "not on this ballot" in ballot.do("Moth", "I vote FOR 1 if 3 passes.").receipt("Moth")
    ballot.do("Moth", "I vote FOR 2 if Tansy votes FOR, otherwise AGAINST.")
    ballot.do("Quill", "I endorse Tansy on 2.")
    ballot.do("Tansy", "I forfeit.")
    results = close(ballot)
    assert "that proposal is still undecided, so it is an abstention" in results
    assert "Tansy has no vote there" in results
    assert votes(ballot, 2) == {"Moth": "abstain", "Quill": "abstain"}
    ballot.deadline()
    ballot.do("Moth", "I vote FOR 3 unless 1 was adopted.")
    close(ballot)
    assert ballot.status(3) == "adopted"


def test_a_renamed_player_is_still_followed(ballot):
    ballot.do("Moth", "I endorse Quill on 1.")
    ballot.do("Quill", "I vote FOR 1.")
    ballot.rule("Rename player Quill to Hawthorn.")
    assert "Moth endorsed Hawthorn" in close(ballot)
    ballot.rule("Rename player Hawthorn to Sorrel.")
    assert verify(ballot).exit_code == 0


def test_a_retracted_vote_is_silence(ballot):
    ballot.rule("Set quorum to 2.")
    ballot.do("Moth", "I vote FOR all proposals.")
    ballot.do("Quill", "I vote ABSTAIN on all proposals.")
    assert "You have 2 votes" in refusal(ballot, "Quill", "I retract my vote.")
    ballot.do("Quill", "I retract my vote on 1.")
    assert "no such vote" in refusal(ballot, "Quill", "I retract my vote on 1.")
    results = close(ballot)
    assert (ballot.status(1), ballot.status(2)) == ("rejected", "adopted")
    text, as_html, site = everywhere(ballot, results, "proposals/1.html")
    for shown in (text, as_html):
        assert "1 for, 0 against and 0 abstaining" in shown
        assert "Silent: Quill, Tansy" in shown
    assert "1 for, 0 against, 2 silent" in site


def test_a_vote_in_an_election_can_be_retracted(nomic):
    nomic.do("Moth", "I stand for Oracle.")
    nomic.deadline()
    nomic.do("Quill", "I vote for Oracle: Moth")
    nomic.do("Quill", "I retract my vote for Oracle.")
    assert "Nobody voted" in close(nomic)


@pytest.mark.parametrize(
    ("decree", "text", "why"),
    [
        ("endorsements", "I endorse Quill on 1.", "endorsements"),
        ("endorsements", "I vote FOR 1 if 2 passes, else I endorse Quill.", "endorsements"),
        ("conditional_votes", "I vote FOR 1 if 2 passes.", "conditional_votes"),
        ("vote_retraction", "I retract my vote on 1.", "vote_retraction"),
        ("vote_changes", "I retract my vote on 1.", "already voted"),
        ("vote_changes", "I endorse Quill on 1.", "already voted"),
        (None, "I endorse Moth on 1.", "yourself"),
        (None, "I endorse Quil on 1.", "Did you mean Quill"),
        (None, "I vote FOR 1 if 99 passes.", "no proposal"),
    ],
)
def test_a_refused_vote_leaves_the_earlier_one(ballot, decree, text, why):
    if decree:
        ballot.rule(f"Set {decree} to off.")
    ballot.do("Moth", "I vote AGAINST 1.")
    assert why in refusal(ballot, "Moth", text)
    assert ballot.view.votes[1] == {"Moth": "against"}


def test_a_stored_game_has_none_of_them(tmp_path):
    bot = stored_bot(tmp_path)
    state = next(s for s in map(bot.state, bot.config.games) if s.kind == "nomic")
    names = ("endorsements", "conditional_votes", "vote_retraction", "nominations", "rule_power")
    assert not any(map(state.setting, names))


def test_verify_finds_a_vote_that_was_worked_out_wrongly(ballot):
    ballot.do("Moth", "I endorse Quill on 1.")
    ballot.do("Quill", "I vote FOR 1.")
    ballot.do("Tansy", "I vote AGAINST 1.")
    close(ballot)
    forged = verify(ballot, ('"endorse": "Quill"', '"endorse": "Tansy"'))
    assert forged.exit_code == 1
    assert "Moth's vote does not follow" in forged.output


def counted(cast, players):
    tallies = {
        number: Tally(
            *(0, 0, 0, 0, False, "majority", 0, False),
            votes={name: v for name, v in given.items() if isinstance(v, str)},
            weights=dict.fromkeys(players, 1),
            dependent={name: v for name, v in given.items() if not isinstance(v, str)},
        )
        for number, given in cast.items()
    }
    return count_poll(Poll(tallies, lambda _: set(), lambda number, known: known[number].passed))


def test_a_long_chain_is_followed_to_its_end():
    players = [f"Player {n}" for n in range(3000)]
    chain = {a: DependentVote(Endorsement(b)) for a, b in pairwise(players)}
    assert counted({1: chain | {players[-1]: "for"}}, players)[1].in_favour == 3000


@pytest.mark.parametrize("seed", range(200))
def test_each_vote_means_what_it_says_whatever_the_names_and_numbers(seed):
    pick = random.Random(seed).choice

    def value():
        return pick(["for", "against", Endorsement(pick("ABCD"))])

    def vote():
        subject = pick([(pick("123"),), (pick("123"), pick("ABCD"), "for")])
        waiting = DependentVote(value(), VoteCondition(*subject), value())
        return pick(["for", "against", DependentVote(Endorsement(pick("ABCD"))), waiting])

    cast = {number: {name: vote() for name in "ABCD"} for number in (1, 2, 3)}
    tallies = counted(cast, "ABCD")
    for tally in tallies.values():
        for name, given in tally.dependent.items():
            if tally.workings[name].why == "circle":
                assert tally.votes[name] == "abstain"
                continue
            met = True
            if test := given.condition:
                about = tallies[int(test.proposal)]
                met = about.votes[test.player] == "for" if test.player else about.passed
            meant = given.then if met else given.otherwise
            assert tally.votes[name] == (
                meant if isinstance(meant, str) else tally.votes[meant.endorse]
            )

    names, numbers = dict(zip("ABCD", "DCBA", strict=True)), {1: 3, 2: 2, 3: 1}

    def mirrored(given):
        match given:
            case Endorsement(name):
                return Endorsement(names[name])
            case VoteCondition(number, name, choice):
                return VoteCondition(str(numbers[int(number)]), names.get(name), choice)
            case DependentVote(then, test, otherwise):
                return DependentVote(*map(mirrored, (then, test, otherwise)))
        return given

    again = counted(
        {numbers[n]: {names[p]: mirrored(v) for p, v in cast[n].items()} for n in cast}, "ABCD"
    )
    for number, tally in tallies.items():
        assert {names[p]: v for p, v in tally.votes.items()} == again[numbers[number]].votes
