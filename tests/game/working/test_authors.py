"""What authors and voters are told of a rule's sentences."""

import re

import pytest

from bot.service.outgoing.site import publish_site
from tests.game.working.play import ACTIVITY, COINS, HATS, creating, decree, next_nweek, tasks
from tests.table import LIST, REFEREE, Table, flat

SHOP = "A player may buy a hat for 10 coins."
MONDAYS = "Hats are not sold on Mondays."
BANISH = "A player may banish a player, without objection. If they do, the target becomes Inactive."


@pytest.fixture
def game(nomic):
    return nomic


@pytest.fixture
def board(dip):
    return dip


def propose(game, text, who="Moth"):
    return game.do(who, f'I propose "Shop":\n{{\n{text}\n}}').receipt(who)


def ask(game, text, who="Moth"):
    before = game.view, game.state.balances, game.state.tasks, game.state.draws_made
    sent = game.mail(who, text)
    assert (game.view, game.state.balances, game.state.tasks, game.state.draws_made) == before
    assert len(sent) == 1
    return sent.receipt(who)


def page(game, tmp_path, name):
    publish_site(game.config, game.config.game(), game.state, tmp_path / "site")
    return flat((tmp_path / "site" / name).read_text())


def test_the_receipt_ballot_and_site_mark_each_sentence(game, tmp_path):
    bell = "A player may ring the bell, by paying 1 gem."
    receipt = propose(game, creating(COINS, HATS, SHOP, "Be kind.", bell))
    assert f'WORKS: "{SHOP}" Read as: Any player can write "I buy a hat." It costs 10' in receipt
    ballot = game.deadline().one(LIST, "Ballot")
    for mail in (receipt, ballot):
        assert f'WORKS: "{COINS}"' in mail and 'PROSE: "Be kind."' in mail
        assert f'DORMANT: "{bell}" No rule defines "gem".' in mail
    assert "PROSE: &#34;Be kind.&#34;" in page(game, tmp_path, "proposals/1.html")
    under_the_marks = ballot.quoted().replace("mended.\n", "mended.\nFOR\n")
    game.do("Quill", under_the_marks, reply_to=ballot)
    game.deadline()
    number = game.view.proposals[1].amendments[0].after.number
    rule = page(game, tmp_path, f"rules/{number}.html")
    assert f"<mark>{SHOP}</mark> Be kind. <mark>" in rule and "It costs 10 coins." in rule
    assert "dormant</span> " + bell in rule
    assert f"<mark>{SHOP}</mark>" in page(game, tmp_path, "rules.html")
    assert 'DORMANT. No rule defines "gem".' in ask(game, f"rule {number}")


def test_only_what_an_amendment_changes_is_marked(game):
    number = decree(game, COINS, HATS, SHOP)
    receipt = propose(game, f'In rule {number}, replace "10" with "12".')
    assert "It costs 12 coins." in receipt and f'WORKS: "{COINS}"' not in receipt
    assert f'no longer carries out this sentence of rule {number}: "{SHOP}"' in receipt


def test_the_ballot_is_marked_as_the_rules_stand_when_it_goes_out(game):
    assert "DORMANT" in propose(game, creating(SHOP))
    decree(game, COINS)
    assert f'WORKS: "{SHOP}"' in game.deadline().one(LIST, "Ballot")


def test_it_is_said_when_the_bot_will_do_nothing(game):
    receipt = propose(game, creating("Players ought to be kind."))
    for mail in (receipt, game.deadline().one(LIST, "Ballot")):
        assert "The bot will do nothing about the new rule" in mail


def test_a_secret_proposal_is_marked_when_it_is_published(board):
    france = board.player("France")
    assert "Read as:" in propose(board, creating(COINS, "Coins are round."), france)
    report = board.deadline().to(LIST)[0]
    assert f'WORKS: "{COINS}"' in report and "may be an exception" in report


def test_a_rules_words_outside_any_rule(game):
    assert "would work if it were in a rule" in propose(game, f"Repeal rule 4-1.\n\n{COINS}")


NEAR_MISSES = {
    "Each player has gems.": "Each player has gems, starting at 0.",
    "Each player has 20 gems.": "Each player has gems, starting at 20.",
    "Each player is Awake or Asleep.": "Each player is Awake or Asleep, starting as Awake.",
    "A hat costs 10 coins.": "A player may buy a hat for 10 coins.",
    "Anyone is allowed to buy a hat for 3 coins.": "Any player may buy a hat for 3 coins.",
    "Every week, each player shall receive 5 coins.": (
        "At the start of each nweek, each player receives 5 coins."
    ),
    "Each player gains 1 hat per nweek.": "At the start of each nweek, each player gains 1 hat.",
    "At the begining of each nweek, each player gains 1 coin.": (
        "At the beginning of each nweek, each player gains 1 coin."
    ),
    "The first player to reach 100 coins wins.": "A player with at least 100 coins wins.",
    "If a player joins, they gain 3 hats.": "When a player joins, they gain 3 hats.",
    "A player may sing. In that case, they gain 1 coin.": "If they do, they gain 1 coin.",
}


def test_a_near_miss_is_offered_a_sentence_that_works(game):
    decree(game, COINS, HATS)
    for written, offered in NEAR_MISSES.items():
        assert f'This would work: "{offered}"' in ask(game, f"Try: {{ {written} }}"), written
        mended = " ".join([*written.split(". ")[:-1], offered]).replace("sing If", "sing. If")
        answer = ask(game, f"Try: {{ {mended} }}")
        assert "WORKS:" in answer and "PROSE" not in answer and "DORMANT" not in answer


def test_an_offer_says_what_it_leaves_out_or_lacks(game):
    receipt = propose(
        game, creating(COINS, "A player may buy a hat for 10 coins, except on Mondays.")
    )
    assert f'though it leaves out "except on Mondays": "{SHOP}"' in receipt
    assert 'once a rule defines "gems"' in ask(game, "Try: { A hat costs 2 gems. }")
    assert "under a lead-in" in ask(game, f"Try: {{\nIn wartime:\n{COINS}\n}}")
    assert "would work" not in ask(game, "Try: { The Oracle should answer within a week. }")


def test_a_possible_exception_is_on_the_ballot_and_makes_one_task(game):
    propose(game, creating(COINS, HATS, SHOP, MONDAYS, "Nobody buys twice.", "Be kind."))
    ballot = game.deadline().one(LIST, "Ballot")
    assert f'PROSE: "{MONDAYS}" It mentions hats, so it may be an exception.' in ballot
    assert flat(ballot.text).count("It mentions") == 2
    game.do("Quill", "I vote FOR proposal 1.")
    game.deadline()
    assert tasks(game) == ["authors.exception_task"]
    assert MONDAYS in game.mail(REFEREE, "todo").receipt(REFEREE)
    number = game.view.proposals[1].amendments[0].after.number
    game.rule(f'In rule {number}, replace "10" with "12".')
    assert tasks(game) == ["authors.exception_task"]
    game.rule(f"Repeal rule {number}.")
    assert tasks(game) == []


def test_an_unread_consequence_is_flagged(game):
    receipt = propose(game, creating("A player may sing. If they do, all are glad."))
    assert "which the bot will carry out without it" in receipt


def test_a_trial_shows_the_reading_and_the_next_period(game):
    decree(game, COINS)
    answer = ask(
        game,
        "Try: {\nAt the end of each nweek, each player loses 10% of their coins.\n"
        'At the start of nday 3, ask the referee to "wind the clock".\n}',
    )
    assert "Read as: As each nweek ends" in answer and "What nweek 2 would do" in answer
    assert "Moth -2 (now 18)" in answer and "wind the clock" in answer


def test_a_trial_of_instructions(game):
    number = decree(game, COINS, "At the start of each nweek, each player gains 5 coins.")
    assert "Moth +7 (now 27)" in ask(game, f'Try: {{ In rule {number}, replace "5" with "7". }}')
    assert "No sentence would change anything" in ask(game, f"try: Repeal rule {number}.")
    assert "REFUSED" in ask(game, "Try: { Repeal rule 99-9. }")


def test_what_is_tried_is_never_done(game):
    decree(game, COINS)
    ask(game, "Try: { I give 5 coins to Quill. I forfeit. }")
    ask(game, "Try: { Set the quorum to 3. }", REFEREE)
    assert "Put the text to try in braces" in game.mail("Moth", "Try: { }").receipt("Moth")
    stranger = game.mail("Zed", f"Try: {{ {COINS} }}")
    assert not any("WORKS" in mail for mail in stranger)


def test_a_trial_reads_no_secret_and_foretells_no_roll(tmp_path):
    def answers(folder, amount, vote):
        with Table(tmp_path / folder, "dipnomicy", secret="test") as table:
            table.start()
            number = decree(table, COINS, "Coins are secret.", HATS)
            table.order(France=f'I propose "Calm": {{ {creating("Be calm.")} }}')
            table.deadline()
            table.order(Italy=vote)
            table.rule(f"Give {amount} coins to {table.player('Italy')}.")
            probes = (
                "At the end of each turn, each player gains 1 hat for each coin they have.",
                "At the end of each turn, each player who voted gains 1 hat.",
                f'In rule {number}, replace "Coins are secret." with '
                '"At the end of each turn, each player gains 1 coin."',
            )
            texts = [ask(table, f"Try: {{ {probe} }}").text for probe in probes]
            return [re.sub(r"(?s).*How it is read", "", text) for text in texts]

    first = answers("a", 3, "P1: FOR")
    assert first == answers("b", 40, "A Rom H") and "+20 (now 20)" in first[0]

    def roll(secret):
        with Table(tmp_path / secret, "nomic", secret=secret) as table:
            table.join(1)
            answer = ask(table, "Try: { At the end of each nweek, roll 20d1000. }")
            return re.search(r"rolls 20d1000: [\d, ]+", flat(answer.text))[0]

    assert roll("one") == roll("other")


def test_what_can_i_do(game):
    assert "No rule gives you an action" in ask(game, "What can I do?")
    rob = "A player may rob another player, once each nweek, by paying 2 coins."
    decree(game, COINS, HATS, ACTIVITY, SHOP, rob, BANISH, "The Oracle may fine a player.")
    decree(game, "A player with no hats may not propose.")
    game.do("Moth", "I rob Quill. I give 15 coins to Quill. I intend to banish Tansy.")
    assert not game.post("Tansy", "It rains. What can I do? Nothing.")
    answer = ask(game, "Hi! What can I do now? Thanks.")
    assert "I rob NAME." in answer and "It costs 2 coins. The limit is once each nweek." in answer
    assert "You have no uses left this nweek." in answer
    assert "Not now. You have too few coins to pay for it (3)." in answer
    assert "I intend to banish NAME." in answer and "I fine" not in answer
    assert "You may not propose now." in answer and "Coins: 3" in answer
    other = game.post("Quill", "What can I do?").receipt("Quill")
    assert "You have 1 use left this nweek." in other and "Not now" not in other


def test_reports_and_the_site_show_states_intents_and_causes(game, tmp_path):
    pay = "At the start of each nweek, each Active player gains 5 coins."
    number = decree(game, COINS, ACTIVITY, pay, "A player may become Inactive.", BANISH)
    game.do("Tansy", "I become Inactive.")
    game.deadline()
    game.now = game.view.deadline.replace(day=game.view.deadline.day - 1)
    game.do("Moth", "I intend to banish Quill.")
    sent = next_nweek(game)
    results, opening = (m for m in sent if m.to == LIST and "week" in m.subject)
    assert f'Tansy, under rule {number}: "I become Inactive." Now Inactive: Tansy.' in results
    assert f'Rule {number}: "{pay}" Coins: Moth +5 (now 25), Quill +5 (now 25).' in opening
    html = flat(opening.message.get_body(("html",)).get_content())
    for shown in (results, opening, html, ask(game, "status"), page(game, tmp_path, "index.html")):
        assert "Inactive: Tansy." in shown and "Active: Moth and Quill." in shown
        assert "Intent 1: Moth intends to banish Quill" in shown


def test_a_move_report_names_places_and_counts_the_rest(board, tmp_path):
    decree(
        board,
        "Each territory is Open or Frozen, starting as Open. The weather is Calm or Stormy, "
        "starting as Calm. Each unit is Fresh or Tired, starting as Fresh.",
        "At the end of each turn, the Black Sea becomes Frozen",
        "and each unit in Paris becomes Tired.",
    )
    for shown in (board.deadline().to(LIST)[0], page(board, tmp_path, "index.html")):
        assert "Frozen: Black Sea." in shown and "Open: 74 territories." in shown
        assert "The weather is Calm." in shown and "Tired: the unit in Paris." in shown


def test_the_sentences_that_would_start_working_can_be_seen_first(game):
    game.rule("Turn off working_rules.")
    number = decree(game, COINS)
    game.rule("Turn on working_rules.")
    answer = ask(game, f"rule {number}")
    assert f'"Carry out rule {number}.", these sentences start working: * "{COINS}"' in answer


def test_each_wording_that_is_listed_can_be_sent(tmp_path):
    with Table(tmp_path, "dipnomicy") as game:
        game.start(3)
        decree(game, COINS, "A country may feast, by paying 2 coins.", "A player may nap.")
        wordings = re.findall(r"(?m)^\| (I (?:feast|nap).*)", ask(game, "What can I do?").text)
        assert len(wordings) == len(game.view.players["Moth"]) + 1
        game.do("Moth", "\n".join(wordings))
        game.deadline()
        assert game.shown["attributes"]["coins"]["Moth"] == 20 - 2 * (len(wordings) - 1)
