"""Mail says each thing once, and in the same words everywhere."""

import re

import pytest

from bot.game.notes import note
from bot.game.records import Task
from bot.language.background import Background
from bot.language.reader import read_letter
from bot.reports.messages import write
from bot.reports.wording import counted, wording
from bot.service.kinds.base import letter_of
from tests.reports.test_posts import html_of
from tests.table import LIST, REFEREE, Table, flat


@pytest.fixture
def dip(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.start(3)
        yield table


def forms(mail):
    """Its words in plain text and in HTML, without the bars."""
    return [flat(text.replace("|", " ")) for text in (mail.text, html_of(mail).text)]


def times_posted(table, words):
    counts = [[text.count(words) for text in forms(post)] for post in table.sent.to(LIST)]
    in_text, in_html = map(sum, zip(*counts, strict=True))
    assert in_text == in_html
    return in_text


def test_results_leave_out_what_was_posted_and_have_the_rest(nomic):
    nomic.adopt(
        "Create a rule: { Each player has coins, starting at 20. At the start of each nweek, "
        "each player receives 5 coins. At the end of each nweek, each player loses 1 coin. }"
    )
    nomic.rule("Clarification: Lamps are furniture.")
    nomic.do("Moth", "I give 1 coin to Quill.")
    nomic.deadline()
    nomic.deadline()
    for words in ("Lamps are furniture", "Moth gave 1 coin to Quill", "Moth +5 (now 25)"):
        assert times_posted(nomic, words) == 1, words
    assert "Moth -1 (now 23)" in nomic.sent.one(LIST, "Results of nweek 2")


def test_each_decree_says_in_its_subject_what_it_changed(nomic):
    for decree, subject in [
        ("Repeal rule 3-2.", "By decree, rule 3-2 is repealed."),
        ("Create a rule: { Be kind. }", "By decree, rule 4-3 is created."),
        ('In rule 4-3, replace "kind" with "brief".', "By decree, rule 4-3 is amended."),
        ("Change the setting quorum to 2.", "is amended. The setting quorum becomes 2."),
        ("Set the holder of Oracle to Moth.", "By decree: The Post of Oracle is held by Moth."),
    ]:
        assert nomic.rule(f"Decree: {{ {decree} }}").one(LIST).subject.endswith(subject)


def test_tasks_of_one_sort_share_their_advice():
    whats = [
        note("law.adopted_without_effects", number=4),
        note("law.tied_rule_changed", rule="7", repealed=True, names=["quorum"]),
        note("law.adopted_without_effects", number=5),
        note("law.tied_rule_changed", rule="8", repealed=False, names=["threshold"]),
    ]
    tasks = [Task(number, what) for number, what in enumerate(whats, 1)]
    text = flat(write(wording(), "tasks", game="Lamp", tasks=tasks, waiting=4).body)
    assert 'as text only". Task 3. As task 1, for proposal 5. Task 2.' in text
    assert "Task 4. Rule 8 is altered, and it governs threshold. See task 2." in text
    assert text.count("Attach to") == text.count("goes on as before") == 1


def test_the_commands_that_a_task_offers_work(dip):
    task = dip.adopt("Create a rule: { Be kind. }").one(REFEREE, "to-do")
    assert '"Attach to proposal 1: { ... }"' in task
    dip.rule("Attach to proposal 1: { Change the setting support to on. }")
    assert dip.state.setting("support") and not dip.state.tasks


def test_reminder_shows_what_the_referee_attached(dip):
    dip.do("Moth", 'I propose "Help": { Let units help each other. }')
    dip.deadline()
    dip.rule("Attach to P1: { Change the setting support to on. }")
    dip.rule("Attach to P1: { Create a rule: { Units are friendly. } }")
    dip.do("Quill", "P1: FOR")
    dip.now = dip.state.deadline
    reminder = flat(dip.wait(hours=-1).one("Quill", "Reminder").text.replace("|", " "))
    assert reminder.count("With what the referee has attached") == reminder.count("issing:") == 1
    assert "The setting support becomes on." in reminder and "Units are friendly." in reminder


def test_ballot_shows_what_the_referee_attached(nomic):
    nomic.do("Moth", 'I propose "Few": { Create a rule: { Be present. } }')
    nomic.rule("Attach to P1: { Change the setting quorum to 2. }")
    assert all("quorum becomes 2" in text for text in forms(nomic.deadline().one(LIST, "Ballot")))


def test_a_proposal_with_no_title_goes_by_its_words_and_can_be_voted_under(nomic):
    nomic.do("Moth", "I propose: { Repeal rule 3-2. }")
    nomic.do("Quill", "I propose: { Create a rule: { I vote FOR proposal 1. } }")
    ballot = nomic.deadline().one(LIST, "Ballot")
    lines = ['Proposal 1/0: "Repeal rule 3-2." (Moth)', 'Proposal 2/0: "I vote FOR proposal 1."']
    assert all(line in text for line in lines for text in forms(ballot))
    quote = ballot.quoted()
    end = quote.index("\n", quote.index(lines[1]))
    receipt = nomic.do("Tansy", f"{quote[:end]}\nAGAINST\n{quote[end:]}").receipt("Tansy")
    assert "proposal 2 is AGAINST" in receipt and receipt.text.count("Your vote") == 1


@pytest.mark.parametrize(
    "pair",
    [
        "ducats/ducat",
        "spies/spy",
        "pies/pie",
        "cookies/cookie",
        "boxes/box",
        "lives/life",
        "gloves/glove",
        "gold/gold",
        "status/status",
        "glasses/glass",
        "bags_of_oats/bag_of_oats",
    ],
)
def test_one_of_a_thing_is_singular(pair):
    many, one = pair.replace("_", " ").split("/")
    assert (counted(1, many), counted(2, many)) == (f"1 {one}", f"2 {many}")


def test_a_claim_of_precedence_is_not_called_prose(dip):
    receipt = dip.do("Moth", 'I propose "Swaps": { Set no_swapping to on. }').receipt("Moth")
    assert "WORKS" in receipt and "takes precedence" in receipt and "PROSE" not in receipt


def test_income_names_the_period_of_this_game(dip):
    notice = dip.rule("Decree: { Define the attribute ducats with an income of 1. }").one(LIST)
    assert "The income is 1 each turn." in notice


@pytest.mark.parametrize("kind", ["nomic", "dipnomicy"])
def test_help_is_short_and_every_line_of_it_is_understood(tmp_path, kind):
    with Table(tmp_path, kind) as table:
        table.join(1)
        own, referees = (table.mail(who, "help").receipt(who).text for who in ("Moth", REFEREE))
    assert own.count("\n") < 70 and "Veto" not in own
    for line in re.findall(r"(?m)^\| (.*)", referees):
        reading = read_letter(
            letter_of(line),
            kind,
            background=Background(
                players=("Moth", "Quill", "Wren", "Finch"), private=True, from_referee=True
            ),
        )
        assert reading.understood and not reading.unclear, line


def test_move_reports_leave_out_what_was_posted(dip):
    dip.rule("Clarification: Ports are quiet.")
    dip.rule("Resolve turn 1.")
    dip.rule("Review reports before publishing.")
    dip.rule("Clarification: Roads are long.")
    dip.deadline()
    draft = dip.rule("Clarification: Seas are wide.").one(REFEREE, "review")
    assert "Seas are wide" in draft and "Roads are long" not in draft
    dip.rule("Publish the report.")
    dip.deadline()
    dip.rule("Publish the report.")
    for words in ("Ports are", "Roads are", "Seas are", "has started the game", "without waiting"):
        assert times_posted(dip, words) == 1, words
    assert times_posted(dip, "has joined") == 0
