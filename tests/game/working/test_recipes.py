"""Each recipe is copied from the bot's mail, enacted and played, in each game that has it."""

import re

import pytest

from bot.service.recipes import recipes_for
from tests.game.working.play import creating, held, next_nweek, refused, tasks
from tests.table import REFEREE, Table

PLAYS = {}


def plays(title):
    return lambda play: PLAYS.setdefault(title, play)


class Game(Table):
    def act(self, who, text):
        """Until it has taken effect."""
        self.do(who, text)
        if self.state.kind == "dipnomicy":
            self.deadline()

    def period(self):
        return next_nweek(self) if self.state.kind == "nomic" else self.deadline()

    def has(self, who, *nouns):
        return [held(self, noun)[who] for noun in nouns]

    def roll(self):
        return [notice for notice in self.view.notices if notice.draw][-1].what.facts["faces"][0]

    def vote(self, **votes):
        self.do("Moth", f'I propose "Calm": {{ {creating("Be calm.")} }}')
        self.next_vote()
        for who, choice in votes.items():
            self.do(who, f"I vote {choice} all proposals.")
        self.next_vote()
        return list(self.view.proposals.values())[-1].tally


@pytest.mark.parametrize(
    ("kind", "recipe"),
    [
        pytest.param(kind, recipe, id=f"{kind}-{recipe.title}")
        for kind in ("nomic", "dipnomicy")
        for recipe in recipes_for(kind)
    ],
)
def test_a_recipe(tmp_path, kind, recipe):
    with Game(tmp_path, kind) as game:
        game.join(3) if kind == "nomic" else game.start(3)
        book = game.mail("Moth", "recipes").receipt("Moth").text
        for title in (*recipe.needs, recipe.title):
            text = re.search(rf"(?m)^{title}\n-+\n(?:\S.*\n)+\n((?:    .*\n)+)", book)[1]
            receipt = game.rule(creating(text)).receipt(REFEREE)
            assert "WORKS:" in receipt and "PROSE:" not in receipt and "DORMANT" not in receipt
        PLAYS[recipe.title](game)


@pytest.mark.parametrize("kind", ["nomic", "dipnomicy"])
def test_each_game_has_twenty_and_they_go_together(tmp_path, kind):
    assert len(recipes_for(kind)) >= 20
    with Game(tmp_path, kind) as game:
        game.join(3) if kind == "nomic" else game.start(3)
        game.rule("\n".join(creating(recipe.text) for recipe in recipes_for(kind)))
        game.period()
        assert tasks(game) == [] and game.view.dormant == {}


@plays("Coins")
def _(game):
    game.act("Moth", "I give 3 coins to Quill.")
    assert held(game, "coins") == {"Moth": 17, "Quill": 23, "Tansy": 20}


@plays("Income")
def _(game):
    game.period()
    assert game.has("Moth", "coins") == [25]


@plays("Shop")
def _(game):
    game.act("Moth", "I buy 2 hats.")
    game.act("Moth", "I sell a hat.")
    assert game.has("Moth", "coins", "hats") == [5, 1]


@plays("Wealth Tax")
def _(game):
    game.rule("Give 45 coins to Moth.")
    game.period()
    assert game.has("Moth", "coins") + game.has("Quill", "coins") == [59, 20]
    assert game.has("game", "treasury") == [6]


@plays("Interest")
def _(game):
    game.period()
    assert game.has("Moth", "coins") == [22]


@plays("Poor Relief")
def _(game):
    refused(game, "Moth", "I claim 10 coins.")
    game.act("Moth", "I give 18 coins to Quill.")
    game.act("Moth", "I claim 10 coins.")
    assert game.has("Moth", "coins") == [12]


@plays("Robbery")
def _(game):
    game.act("Moth", "I rob Quill.")
    assert held(game, "coins") == {"Moth": 23, "Quill": 15, "Tansy": 20}


@plays("Lottery")
def _(game):
    game.rule("Give 200 coins to Moth.")
    for entries in range(1, 60):
        game.act("Moth", "I enter the lottery.")
        if game.roll() == 6:
            break
        assert game.has("game", "jackpot") == [10 + 2 * entries]
        if game.state.kind == "nomic":
            game.rule(f"Set the clock to nweek {entries + 1}, nday 1.")
    assert game.has("Moth", "coins") + game.has("game", "jackpot") == [230, 0]


@plays("Double or Nothing")
def _(game):
    refused(game, "Moth", "I bet 21 coins.")
    game.act("Moth", "I bet 7 coins.")
    assert game.has("Moth", "coins") == [13 if game.roll() <= 3 else 27]


@plays("Charity")
def _(game):
    game.act("Moth", "I donate 7 coins.")
    assert game.has("Moth", "coins", "haloes") + game.has("game", "fund") == [13, 1, 7]


@plays("Karma")
def _(game):
    game.act("Moth", "I praise Quill. I scold Tansy.")
    assert held(game, "karma") == {"Moth": 0, "Quill": 1, "Tansy": -1}
    refused(game, "Quill", "I give 1 karma to Moth.")


@plays("Activity")
def _(game):
    game.act("Tansy", "I become Inactive.")
    assert game.vote(Moth="FOR").voters == 1
    assert game.view.proposals[1].tally.abstaining == 1
    game.act("Tansy", "I become Active.")
    assert game.shown["states"]["Tansy"] == ["Active"]


@plays("Absent Friends")
def _(game):
    game.do("Moth", "I intend to retire Quill. I intend to retire Tansy.")
    game.do("Quill", "I object to intent 1.")
    game.wait(days=4, hours=1)
    assert [game.shown["states"][name] for name in ("Quill", "Tansy")] == [["Active"], ["Inactive"]]


@plays("Medals")
def _(game):
    game.do("Moth", "I intend to decorate Quill.")
    game.do("Quill", "I support intent 1.")
    assert game.has("Quill", "medals") == [0]
    game.do("Tansy", "I support intent 1.")
    assert game.has("Quill", "medals") == [1]


@plays("Savings Bonds")
def _(game):
    game.act("Moth", "I buy a bond.")
    game.do("Moth", "I intend to redeem a bond.")
    assert game.has("Moth", "coins", "bonds") == [10, 1]
    game.wait(days=2, hours=1)
    assert game.has("Moth", "coins", "bonds") == [22, 0]


@plays("Cards")
def _(game):
    refused(game, "Moth", "I set a thief on Quill.")
    game.act("Moth", "I draw 8 cards.")
    game.act("Moth", "I set a thief on Quill.")
    assert game.has("Moth", "thieves", "crowns", "coins") == [5, 2, 15]


@plays("Buried Gold")
def _(game):
    game.act("Moth", "I dig.")
    assert "nuggets" not in game.shown["attributes"]
    assert "Moth has 2 nuggets" in game.mail("Moth", "What can I do?").receipt("Moth")
    assert "Moth has" not in game.mail("Quill", "What can I do?").receipt("Quill")


@plays("Crafting")
def _(game):
    game.act("Moth", "I craft a boat.")
    assert game.has("Moth", "planks", "nails", "boats") == [2, 3, 1]


@plays("Weather")
def _(game):
    game.period()
    assert game.shown["states"]["weather"] == ["Stormy" if game.roll() <= 2 else "Calm"]


@plays("Bought Votes")
def _(game):
    game.act("Moth", "I buy 2 hats.")
    tally = game.vote(Moth="FOR", Quill="AGAINST", Tansy="AGAINST")
    assert (tally.in_favour, tally.against) == (3, 2)


@plays("Victory")
def _(game):
    game.rule("Give 30 coins to Moth.")
    game.act("Moth", "I buy 5 hats.")
    assert game.shown["winners"] == ["Moth"]


@plays("Wishes")
def _(game):
    game.act("Moth", "I make a wish.")
    assert tasks(game) == ["working.asked"] and game.has("Moth", "coins") == [5]
    assert any("A wish is made." in mail for mail in game.sent[-12:])


@plays("Authors' Reward")
def _(game):
    game.vote(Quill="FOR", Tansy="FOR")
    assert game.has("Moth", "coins") == [24]
    game.vote(Quill="AGAINST")
    assert game.has("Moth", "coins") == [23]


@plays("Filing Fee")
def _(game):
    game.vote(Quill="FOR")
    assert game.has("Moth", "coins") == [18]


@plays("Use It or Lose It")
def _(game):
    game.vote(Moth="FOR")
    assert [game.shown["states"][name] for name in ("Moth", "Quill")] == [["Active"], ["Inactive"]]


@plays("Salary")
def _(game):
    game.do("Moth", "I stand for Registrar.")
    game.deadline()
    game.do("Quill", "I vote for Registrar: Moth")
    game.period()
    assert game.has("Moth", "coins") == [33]


@plays("Fines")
def _(game):
    game.rule("Set the holder of Registrar to Moth.")
    game.act("Moth", "I fine Quill twice.")
    refused(game, "Moth", "I fine Tansy.")
    assert game.has("Quill", "coins") == [14]


@plays("Welcome Gift")
def _(game):
    game.do("Wren", "I join as Wren.")
    assert game.has("Wren", "coins") == [30]


@plays("Ducats")
def _(game):
    game.period()
    assert game.has("Russia", "ducats") == [4]


@plays("Winter")
def _(game):
    game.period()
    game.mail(game.player("Turkey"), "F Ank - Bla")
    game.period()
    assert game.unit("bla") is None
    game.act(game.player("Turkey"), "F Ank - Bla")
    assert game.unit("bla") == "Turkey"


@plays("Storms")
def _(game):
    for _ in range(30):
        if game.shown["states"]["weather"] == ["Calm"]:
            game.period()
    game.mail(game.player("England"), "F Lon - Nth")
    game.period()
    assert game.unit("nth") is None


@plays("Sabotage")
def _(game):
    game.period()
    game.act(game.player("Russia"), "I sabotage the army in Paris as Russia.")
    assert game.unit("par") is None


@plays("Aircraft")
def _(game):
    game.rule("Set capture to each_turn.\nAdd a French aircraft in Gascony.")
    game.act(game.player("France"), "Aircraft Gas - Bel")
    assert game.unit("bel") == "France" and "bel" not in game.shown["centres"]


@plays("Trenches")
def _(game):
    game.rule("Set support to on.\nSet dislodgement to retreat.\nAdd a Russian army in Burgundy.")
    game.rule("Add a Russian army in Picardy.")
    game.do(game.player("Russia"), "A Bur - Par\nA Pic S Bur - Par")
    game.act(game.player("France"), "A Par digs in")
    assert game.unit("par") == "France"


@plays("Bribes")
def _(game):
    game.period()
    game.period()
    game.do(game.player("France"), "A Par - Bur")
    game.act(game.player("Russia"), "I bribe the army in Paris as Russia.")
    assert game.unit("par") == "France"
