import pytest

from tests.table import LIST, REFEREE

SUPPORT = "Create a rule: { A unit may support another. }\nSet support to on."


def submit(table, text, power="France"):
    player = table.player(power)
    return table.mail(player, f'I propose "Change":\n{{\n{text}\n}}').receipt(player)


@pytest.mark.parametrize(
    "text, why",
    [
        ("Repeal rule 23.\nRepeal rule 24.", "a single change"),
        ("Repeal rule 4.", "Rule 4 is immutable"),
        ("Set threshold to 2/3.", "tied to rule 9, which is immutable"),
        ("Change the setting suport to on.", "Did you mean support"),
        ("Change the setting dislodgement to sometimes.", "off, destroy or retreat"),
    ],
)
def test_refused_at_submission(dip, text, why):
    receipt = submit(dip, text)
    assert "REFUSED" in receipt and why in receipt
    dip.deadline()
    assert dip.shown["proposals"] == []


def test_proposals_are_numbered_only_when_published_and_votes_are_totals(dip):
    submit(dip, "Repeal rule 23.")
    assert dip.shown["proposals"] == []
    dip.deadline()
    assert [(p["number"], p["status"], p["author"]) for p in dip.shown["proposals"]] == [
        (1, "open", None)
    ]
    dip.order(France="P1: FOR", Italy="P1: FOR", Russia="P1: AGAINST")
    assert "ADOPTED, with 2 for, 1 against and 4 abstaining" in dip.deadline().one(LIST)
    assert dip.view.proposals[1].tally.votes == {}


def test_transmutation_needs_everyone_and_then_unlocks_the_threshold(dip):
    submit(dip, "Transmute rule 9.")
    dip.deadline()
    for name in list(dip.view.players)[1:]:
        dip.do(name, "P1: FOR")
    assert "a vote FOR from every player" in dip.deadline().one(LIST)
    dip.adopt("Transmute rule 9.")
    dip.adopt("Set threshold to 2/3.")
    assert dip.shown["settings"]["threshold"] == "2/3"


def test_an_effect_claims_precedence_and_governs_from_the_next_turn(dip):
    assert "takes precedence over rule 22" in submit(dip, SUPPORT)
    assert "takes precedence over rule 22" in dip.deadline().one(LIST)
    orders = {"France": "A Par - Bur\nA Mar S Par - Bur", "Germany": "A Mun - Bur"}
    dip.order(**orders)
    dip.order(France="P1: FOR")
    dip.deadline()
    assert dip.unit("bur") is None and dip.shown["settings"]["support"] is True
    dip.order(**orders)
    dip.deadline()
    assert dip.unit("bur") == "France"
    assert dip.state.law.ties["support"] == "30"
    answer = dip.mail("Moth", "Which takes precedence, 22 or 30?").receipt("Moth")
    assert "Rule 30 takes precedence" in answer
    assert not dip.state.tasks


def test_an_effect_alone_gets_a_rule_to_stand_on(dip):
    dip.adopt("Set no_swapping to on.")
    assert dip.text("30").startswith("Two units may not swap places without a convoy.")
    dip.order(Germany="A Ber - Kie\nF Kie - Ber")
    assert "(rule 30)" in dip.deadline().one(LIST)


def test_repealing_a_rule_never_leaves_its_mechanic_unnoticed(dip):
    dip.adopt(SUPPORT)
    sent = dip.adopt("Repeal rule 30.")
    assert "Rule 30 is repealed, and it governs support" in sent.one(LIST)
    assert "Keep the setting support" in sent.one(REFEREE, "to-do")
    dip.rule("Change the setting support to off.\nMark P2 as text only.")
    assert "to-do list is empty" in dip.rule("todo").receipt(REFEREE)


@pytest.mark.parametrize("before_the_vote", [True, False])
def test_the_referee_attaches_effects_to_prose(dip, before_the_vote):
    submit(dip, "Units should be able to lend their strength to a neighbour.")
    assert "cannot classify" in dip.deadline().one(REFEREE, "to-do")
    attach = "Attach to P1: { Change the setting support to on. }"
    if before_the_vote:
        assert "If it is adopted" in dip.rule(attach).one(LIST)
    dip.order(France="P1: FOR")
    dip.deadline()
    assert dip.shown["settings"]["support"] is before_the_vote
    if not before_the_vote:
        dip.rule(attach)
    assert dip.shown["settings"]["support"] is True
    assert dip.text("30").startswith("Units should") and "rule 22" in dip.text("30")
    assert not dip.state.tasks


def test_a_change_with_no_effects_waits_to_be_marked_text_only(dip):
    sent = dip.adopt("Create a rule: { Be kind. }")
    assert "Mark proposal 1 as text only" in sent.one(REFEREE, "to-do")
    dip.rule("Mark P1 as text only.\nNumber P1 as rule 40.")
    assert dip.text("40") == "Be kind." and not dip.state.tasks


def test_a_bundle_of_unrelated_effects_is_flagged(dip):
    submit(dip, "Set support to on.\nSet turn_length to 3 days.")
    assert "bundles effects on clock and combat" in dip.deadline().one(REFEREE, "to-do")


def test_an_adoption_is_checked_again_when_it_takes_effect(dip):
    submit(dip, "Repeal rule 23.", "France")
    submit(dip, "Repeal rule 23. [[Really.]]", "Italy")
    dip.deadline()
    dip.order(France="I vote FOR all.")
    assert "Proposal 2 was adopted but has not taken effect" in dip.deadline().one(REFEREE, "to-do")


def test_the_last_mutable_rule_stays(dip):
    dip.rule("Decree: { Repeal rules " + ", ".join(map(str, range(16, 30))) + ". }")
    sent = dip.adopt("Repeal rule 15.")
    assert "no mutable rule" in sent.one(LIST) and sent.one(REFEREE, "to-do")
    assert "15" in dip.state.law.rulebook.rules


def test_a_vote_edits_the_map(dip):
    dip.adopt("Add a land territory called Switzerland bordering Bur, Mun and Mar, with a centre.")
    dip.order(France="A Mar - Switzerland")
    dip.deadline()
    (swiss,) = (t for t in dip.view.board.territories.values() if t.name == "Switzerland")
    assert swiss.centre and dip.unit(swiss.id) == "France"


def test_attributes_that_would_expose_a_secret_are_warned_of(dip):
    assert "expose its anonymous author" in submit(dip, "Define an attribute fame with reward 1.")
    weights = "Define an attribute gold with default 1.\nSet vote_weight to gold."
    assert "expose how each player voted" in submit(dip, weights)
    assert "expose how each player voted" in dip.deadline().one(LIST)


def test_countries_earn_and_trade_an_attribute(dip):
    dip.adopt("Define a country attribute gold with default 2 and income 1.")
    dip.order(France="I give 2 gold to Italy.")
    assert "France gave 2 gold to Italy" in dip.deadline().one(LIST)
    assert [dip.view.balances["gold"][power] for power in ("France", "Italy", "Russia")] == [
        1,
        5,
        3,
    ]


def test_anonymity_can_be_voted_away_but_not_backwards(dip):
    submit(dip, "Set anonymous_proposals to off.\nSet anonymous_votes to off.")
    dip.deadline()
    dip.order(France="P1: FOR")
    submit(dip, "Repeal rule 23.", "Italy")
    dip.deadline()
    submit(dip, "Repeal rule 24.", "Russia")
    dip.order(France="P2: AGAINST")
    assert f"Against: {dip.player('France')}" in dip.deadline().one(LIST)
    assert [p["author"] for p in dip.shown["proposals"]] == [None, None, dip.player("Russia")]


def test_two_proposals_a_turn(dip):
    dip.rule("Set proposals_per_turn to 2.")
    for title, rule in [("One", 23), ("Two", 24), ("One", 25)]:
        dip.order(France=f'I propose "{title}": {{ Repeal rule {rule}. }}')
    assert "already have 2" in submit(dip, "Repeal rule 26.")
    dip.deadline()
    assert {p["text"] for p in dip.shown["proposals"]} == {"Repeal rule 24.", "Repeal rule 25."}
