"""Whatever people send, and whenever: no move is lost, leaked or invented."""

import re
from random import Random

import pytest

from bot.game.games import next_due
from bot.service.admin.verifying import verify_stored
from bot.service.credentials import KEY
from bot.service.loop.engine import Engine
from tests.table import LIST, NAMES, REFEREE, Table, address

PEOPLE = NAMES[:5]
SETTINGS = {
    "nomic": "nweek_length to 10; voting_starts to 3; voting_ends to 10; nday_length to 6 hours; "
    "nday_hour to 5; late_proposals to open; vote_changes to off; quorum to 2; points to on; "
    "threshold to 2/3; elections_first to off; election_ties to earliest; win_ends_game to on; "
    "elect_held_posts to off; sole_candidate_wins to off; vote_weight to gold; "
    "winning_attribute to gold; winning_amount to 9; proposals_per_nweek to 1",
    "dipnomicy": "preset to classic; dislodgement to destroy; capture to each_turn; builds to any; "
    "builds to off; review to on; review to off; absentees to extend; absentees to remove; "
    "resolve_early to on; turn_length to 5 hours; proposals_per_turn to 2; vote_weight to gold; "
    "anonymous_votes to off; victory_centres to 6; quorum to 2; agreed_draws to on",
}
CHANGES = {
    "both": [
        "Change the setting {setting}.",
        "Change the setting {setting}.",
        "Create a rule: {{ Herons fly. }}",
        "Repeal rule {rule}.",
        "Append to rule {rule}: {{ Lamps are lit. }}",
        "Transmute rule {rule}.",
        "Define an attribute gold with default 5 and income 2.",
        "Remove the attribute gold.",
    ],
    "nomic": [
        "Create the Post Herald with a term of 1 nweek.",
        "Abolish the Post {post}.",
        "Set the holder of {post} to {name}.",
    ],
    "dipnomicy": [
        "Move the unit in {unit} to {place}.",
        "Remove the unit in {unit}.",
        "Add a French army in {place}.",
        "Set the owner of {centre} to {power}.",
        "Remove the territory {near}.",
        "Remove the border between {unit} and {near}.",
    ],
}
PLAYS = {
    "both": [
        *['I propose "Lamp {small}": {{ {change} }}'] * 3,
        *["I vote FOR all proposals."] * 3,
        'I propose "Hats": {{ We should all wear hats. }}',
        "I vote AGAINST proposal {proposal}.",
        "I withdraw my proposal.",
        "I revise my proposal: {{ {change} }}",
        "I give 2 gold to {name}.",
        "I join as {me}.",
        "Add my address {me}@work.example.org",
        "new key",
        "status",
    ],
    "nomic": [
        *["I stand for {post}.", "I vote for {post}: {name}"] * 3,
        "I withdraw my candidature for {post}.",
        "I resign as {post}.",
        'I call for judgment: "Rule {rule} is unclear."',
        "I answer Judgment {small} TRUE.",
        'I propose "Rider": {{\nRepeal rule {rule}.\nThis depends on proposal {proposal}.\n}}',
    ],
    "dipnomicy": [*["{orders}"] * 9, "ready", "I agree to a draw.", "Army {unit} bombards {near}"],
}
COMMANDS = {
    "both": [
        *["Decree: {{ {change} }}"] * 4,
        "Veto P{proposal}.",
        "Attach to P{proposal}: {{ {change} }}",
        "Mark P{proposal} as text only.",
        "Number P{proposal} as rule 4{small}.",
        "Void message {reference}.",
        "Accept message {held}.",
        "Act for {name}: {{ I vote FOR all proposals. }}",
        "Roll 2d6.",
        "Stop the clock.",
        *["Start the clock."] * 2,
        "todo",
    ],
    "nomic": ["Set the clock to nday {nday}.", "Set the clock to nweek {small}, nday {nday}."],
    "dipnomicy": [
        *["Resolve turn {turn}.", "Publish the report.", "Replace {power} with {name}."] * 2,
        "Roll back to turn {small}.",
        "Undo the rollback.",
        "Extend the deadline by 1 day.",
        "Veto {power}'s proposal.",
        "Who is missing?",
        "Preview.",
    ],
}

# Standard Diplomacy, with everyone placed to dislodge someone at once.
CROWDED = """Change the setting preset to classic.
Add a French army in Bur. Add a French army in Ruh. Add a German army in Pru.
Add a German army in Sil. Add an Austrian army in Tyr. Add a Russian army in Gal.
Add a Russian army in Rum. Add a Turkish army in Arm. Add a Turkish navy in Bla."""


class Play:
    def __init__(self, table, seed):
        self.table, self.random, self.kind = table, Random(seed), table.state.kind
        self.receipts = []

    def pick(self, choices, otherwise="1"):
        return self.random.choice(list(choices) or [otherwise])

    def write(self, wordings, who):
        state, pick = self.table.state, self.pick
        words = {
            "me": who,
            "name": pick(PEOPLE),
            "small": pick("123"),
            "nday": self.random.randint(1, 12),
            "rule": pick(state.law.rulebook.rules),
            "setting": pick(SETTINGS[self.kind].split("; ")),
            "proposal": pick([*state.live, *list(state.settled)[-2:]]),
            "reference": pick((m.reference for m in self.receipts[-6:]), "M00000000"),
            "held": pick(state.holds, "M00000000"),
        }
        if self.kind == "nomic":
            words["post"] = pick(state.elections or state.posts, "Oracle")
        else:
            territories, unit = state.board.territories, pick(state.position.units)
            words |= {
                "turn": state.turn,
                "power": pick(state.board.powers),
                "place": pick(territories),
                "centre": pick(state.position.owners),
                "unit": unit.at.capitalize(),
                "near": self.near(unit),
                "orders": self.orders(who),
            }
        words["change"] = pick(CHANGES["both"] + CHANGES[self.kind]).format(**words)
        return pick(wordings["both"] + wordings[self.kind]).format(**words)

    def near(self, unit):
        return self.pick(sorted(self.table.state.board.reach[unit.type][unit.at]), unit.at)

    def orders(self, who):
        state = self.table.state
        powers = state.countries(who)
        units = [unit for unit in state.position.units if unit.power in powers]
        if state.phase == "retreat":
            beaten = [each for each in state.position.dislodged if each.unit.power in powers]
            lines = [f"{each.unit.at} - {self.pick(each.retreats)}" for each in beaten]
        elif state.phase == "adjustment":
            owned = [place for place, power in state.position.owners.items() if power in powers]
            lines = [f"Build A {self.pick(owned, 'par')}", *(f"Disband {u.at}" for u in units[:1])]
        else:
            lines = [f"{unit.at} - {self.near(unit)}" for unit in units]
            for goal in (unit.at for unit in state.position.units if unit.power not in powers):
                near = [u.at for u in units if goal in state.board.reach[u.type][u.at]]
                if len(near) > 1:
                    lines += [f"{near[0]} - {goal}", f"{near[1]} S {near[0]} - {goal}"]
        return "\n".join([f"Turn {state.turn}", *(lines or ["A Par H"])])

    def send(self, who, text, **letter):
        """Everyone in the game hears back. Replies to strangers are capped."""
        known = who == REFEREE or self.table.state.person_at(address(who))
        sent = self.table.mail(who, text, **letter)
        assert not known or any(mail.subject.startswith("Re: ") for mail in sent), (who, text)
        self.receipts += [m for m in sent.to(who, "Re: ") if "Receipt for message" in m]
        return sent

    def step(self):
        table, roll, who = self.table, self.random.random(), self.pick(PEOPLE)
        if roll < 0.55:
            self.play(who, self.write(PLAYS, who) if roll > 0.015 else "I forfeit.")
        elif roll < 0.8:
            self.send(REFEREE, self.write(COMMANDS, who))
        elif roll < 0.87 and self.receipts:
            receipt = self.pick(self.receipts[-4:])
            word = "confirm" if "HELD" in receipt else "disown"
            self.send(receipt.to, word, reply_to=receipt, trusted=roll < 0.83)
        elif roll < 0.96 and table.view.deadline:
            table.now = max(table.now, table.view.deadline)
            table.wait(minutes=self.pick([0, 30, 120, 120]))
        else:
            table.wait(hours=self.pick([1, 30, 150, 900]))

    def play(self, who, text):
        table, trusted = self.table, self.random.random() < 0.85
        if self.kind == "nomic":
            self.send(who, text, to=LIST, trusted=trusted)
            return
        before = table.state
        sent = self.send(who, text, trusted=trusted)
        after = table.state
        if not trusted:
            assert (after.file, after.people) == (before.file, before.people)
        if text.startswith("Turn") and after.period == before.period:
            assert {mail.to for mail in sent} <= {address(who), REFEREE}
            assert {**after.file, who: None} == {**before.file, who: None}

    def check_orders(self, before):
        """A report has the orders that were on file, and no others.

        A phase in which only unplayed countries have to act follows at once, and has none.
        """
        for following, report in enumerate(self.table.state.reports[len(before.reports) :]):
            filed = {
                entry.item.order
                for slots in before.file.values()
                for entry in slots.values()
                if entry.item and entry.item.kind == "order" and not following
            }
            given = [outcome.order for outcome in report.outcomes if outcome.given]
            assert sorted((o.power, o.at[:3]) for o in given) == sorted(
                (o.power, o.at[:3]) for o in filed
            )


def play_at_random(folder, kind, seed, steps):
    with Table(folder, kind) as table:
        play = Play(table, seed)
        if kind == "nomic":
            table.join(4)
        else:
            table.start(2 + seed % 3)
            if seed % 4:
                table.rule(CROWDED)
        for _ in range(steps):
            before = table.state
            play.step()
            table.wait(seconds=0)
            due = next_due(table.state)
            assert due is None or due > table.now, "a deadline is stuck"
            if kind == "dipnomicy":
                play.check_orders(before)
        for post in table.sent.to(LIST):
            assert not KEY.search(post.text), post
            assert "move report" in post.subject or not re.search(r" [A-Z]\w\w - ", post.text), post
            assert set(re.findall(r"[\w.]+@[\w.]+\w", post.text)) <= {LIST, "bot@example.org"}
            assert not re.search(rb"sb-\w{8}-\d+-[0-9a-f]{20}", post.raw), post
        with Engine(table.config) as fresh:
            assert fresh.state() == table.state
            assert verify_stored(fresh, "Lamp").problems == []
        return table


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", ["nomic", "dipnomicy"])
def test_any_play(tmp_path, kind, seed):
    assert play_at_random(tmp_path, kind, seed, 100).state.era > 1
