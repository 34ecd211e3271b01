"""Inventive players vote in six mechanics and use them all. The referee only starts the game."""

from bot.game.audit import audit, whole_record
from tests.game.working.play import creating
from tests.game.working.test_inventions import AIRCRAFT, BRIBE, FOG, units
from tests.table import LIST, REFEREE, Table

PROPOSALS = {
    "Support": creating("Units may support each other."),
    "Money": creating(
        "Each country has ducats, starting at 0.",
        "At the end of each turn, each country gains 1 ducat for each centre it owns.",
    ),
    "Aircraft": creating(AIRCRAFT) + "\nAdd a French aircraft in Gascony.",
    "Storms": creating(
        "The weather is Calm or Stormy, starting as Calm.",
        "At the start of each turn, roll a die.",
        "On 1, 2 or 3, the weather becomes Stormy; otherwise it becomes Calm.",
        "While the weather is Stormy, navies may not move.",
    ),
    "Bribes": creating(BRIBE),
    "Fog": creating(FOG),
}
SHUTTLE = {"lon": "F Lon - Nth", "nth": "F Nth - Lon"}


def test_eight_turns_need_no_referee(tmp_path):
    with Table(tmp_path, "dipnomicy") as game:
        game.start()
        weather = []

        def turn(proposing=(), **orders):
            """Everyone votes FOR. England's navy tries to sail, whatever the weather."""
            fleet = "lon" if game.state.position.occupants.get("lon") else "nth"
            weather.append(game.shown["states"].get("weather"))
            game.order(England=SHUTTLE[fleet], **orders)
            for power, title in zip(("Austria", "Italy", "Turkey"), proposing, strict=False):
                game.order(**{power: f'I propose "{title}":\n{{\n{PROPOSALS[title]}\n}}'})
            for name in game.view.players if game.view.with_status("open") else ():
                game.do(name, "I vote FOR all proposals.")
            sent = game.deadline()
            assert (fleet in units(game)) == (weather[-1] == ["Stormy"])
            assert not game.state.tasks
            return sent

        turn(["Support", "Money"])
        turn(["Aircraft", "Storms"])

        # Support wins Burgundy, and each centre pays.
        turn(["Bribes"], France="A Par - Bur\nA Mar S Par - Bur", Germany="A Mun - Bur")
        assert units(game)["bur"] == ("France", "army")
        assert [game.shown["attributes"]["ducats"][each] for each in ("Italy", "Russia")] == [3, 4]

        # The aircraft flies over that army.
        turn(France="Aircraft Gas - Ruh")
        assert units(game)["ruh"] == ("France", "aircraft")

        moves = turn(["Fog"], Germany="I bribe the army in Burgundy.", France="A Bur - Bel")
        assert "A Bur - Bel FAILED The unit was made to hold" in moves.one(LIST, "report")
        assert game.shown["attributes"]["ducats"]["Germany"] == 3 * 3 - 5

        turn(France="A Mar - Pie\nAircraft Ruh - Mar", Italy="A Ven H")
        assert units(game)["mar"] == ("France", "aircraft")

        # In the fog, it gives support from two territories away.
        sent = turn(France="A Pie - Tyr\nAircraft Mar S Pie - Tyr", Austria="A Vie - Tyr")
        assert units(game)["tyr"] == ("France", "army") and game.shown["units"] == []
        assert "Aircraft Mar S Pie - Tyr" in sent.one(game.player("France"), "what you see")
        for mail in (*sent.to(LIST), *sent.to(game.player("Turkey"))):
            assert "Tyr" not in mail

        sent = turn(Austria="I bribe the army in Tyrolia.", France="A Tyr - Boh")
        assert "made to hold" in sent.one(game.player("France"), "what you see")
        assert "tyr" in units(game) and "Tyrolia" not in sent.one(LIST, "report")

        assert game.state.turn == 9 and ["Calm"] in weather and ["Stormy"] in weather
        assert [each.status for each in game.view.proposals.values()] == ["adopted"] * 6
        assert len(game.sent.to(REFEREE, "Re: ")) == 1
        assert audit(whole_record(game.state)).problems == []
