"""From the 29 initial rules to standard Diplomacy and a winner, by mail alone."""

from collections import Counter, deque

from bot.game.audit import audit, public_record
from bot.game.board.mechanics import CLASSIC
from tests.table import LIST

STEPS = [
    ("support", "on", True),
    ("cut_support", "on", True),
    ("dislodgement", "retreat", "retreat"),
    ("no_swapping", "on", True),
    ("convoy_disruption", "on", True),
    ("convoy_from_coast", "off", False),
    ("capture", "each_second_turn", "each_second_turn"),
    ("builds", "home", "home"),
    ("disbands", "on", True),
    ("elimination", "on", True),
    ("agreed_draws", "on", True),
    ("victory_centres", "18", 18),
]


def route(land, start, goals, blocked):
    paths, seen = deque([(start,)]), {start}
    while paths and paths[0][-1] not in goals:
        path = paths.popleft()
        for step in sorted(set(land[path[-1]]) - seen - blocked):
            seen.add(step)
            paths.append((*path, step))
    return paths[0] if paths else ()


def march(view, power):
    """Armies take the empty centres, and then gang up on the defended ones, nearest first."""
    land = {name: territory.army_borders for name, territory in view.board.territories.items()}
    held = {unit.at.partition("/")[0]: unit for unit in view.position.units}
    foreign = {name for name, unit in held.items() if unit.power != power}
    centres = {name for name, territory in view.board.territories.items() if territory.centre}
    wanted = {name for name in centres if view.position.owners.get(name) != power}
    armies = sorted(n for n, unit in held.items() if n not in foreign and unit.type == "army")
    orders = {army: f"A {army} H" for army in armies if army in wanted}
    for target in sorted(wanted & foreign):
        free = [army for army in armies if army not in orders and target in land[army]]
        if len(free) > 1:
            orders[free[0]] = f"A {free[0]} - {target}"
            orders[free[1]] = f"A {free[1]} S {free[0]} - {target}"
    flanks = [set(land[name]) - foreign for name in sorted(wanted & foreign)]
    flanks = [
        sides for sides in flanks if sum(bool(route(land, "mun", {s}, foreign)) for s in sides) > 1
    ]
    siege = min(flanks, key=lambda sides: len(route(land, "mun", sides, foreign)), default=set())
    taken = set()
    for army in (army for army in armies if army not in orders):
        blocked = held.keys() | taken
        path = route(land, army, wanted - blocked, blocked) or route(land, army, siege, blocked)
        if len(path) > 1:
            orders[army] = f"A {army} - {path[1]}"
            taken.update((path[1], path[-1]))
    return "\n".join(orders.values())


def build(view, power):
    held = {unit.at.partition("/")[0] for unit in view.position.units}
    homes = [n for n, t in view.board.territories.items() if t.home == power and n not in held]
    return "\n".join(f"Build A {home}" for home in homes[: view.adjustments.get(power, 0)])


def test_one_vote_at_a_time_to_classic_and_on_to_a_winner(dip):
    for name, written, value in STEPS:
        dip.order(
            France=f"Proposal: {{\nCreate a rule: {{ Use {name}. }}\nSet {name} to {written}.\n}}"
        )
        dip.next_vote()
        dip.order(France="I vote FOR all.", Italy="I vote FOR all.")
        assert dip.shown["settings"][name] != value
        dip.next_vote()
        assert dip.shown["settings"][name] == value
        assert getattr(dip.view.reports[-1].mechanics, name, None) != value
    assert dip.state.mechanics == CLASSIC
    for _ in range(120):
        view = dip.view
        if orders := {"movement": march, "adjustment": build}.get(view.phase, lambda *_: "")(
            view, "Germany"
        ):
            dip.order(Germany=orders)
        sent = dip.deadline()
        if dip.state.over:
            break
    assert dip.shown["winners"] == [dip.player("Germany")]
    assert Counter(dip.shown["centres"].values())["Germany"] >= 18
    assert "The game is over." in sent.one(LIST)
    assert any(outcome.dislodged for report in dip.view.reports for outcome in report.outcomes)
    assert audit(public_record(dip.state)).problems == []
    assert "The game is over" in dip.mail(dip.player("Italy"), "A Rom H").receipt(
        dip.player("Italy")
    )


def test_retreats_and_builds_are_short_phases_with_prompts(dip):
    dip.adopt("Set the preset to classic.")
    assert dip.state.mechanics == CLASSIC and dip.shown["settings"]["victory_centres"] == 18
    dip.order(France="A Par - Bur\nF Bre - Mao", Germany="A Mun - Ruh\nA Ber - Mun")
    dip.deadline()
    dip.order(France="F Mao - Por", Germany="A Mun - Bur\nA Ruh S Mun - Bur")
    sent, france = dip.deadline(), dip.player("France")
    assert (dip.shown["turn"], dip.shown["phase"]) == (4, "retreat")
    assert [mail.to for mail in sent if "Turn 4 retreats" in mail.subject] == [
        sent.one(france, "retreats").to
    ]
    assert (dip.view.deadline - dip.now).days == 1
    dip.do(france, "A Bur - Bel", trusted=False, reply_to=sent.one(france, "retreats"))
    prompt = dip.deadline().one(france, "Turn 4 builds")
    assert "France may build 2" in prompt
    dip.do(france, "Build A Par\nBuild F Bre", trusted=False, reply_to=prompt)
    dip.deadline()
    assert dip.shown["turn"] == 5
    assert {u["at"] for u in dip.shown["units"] if u["power"] == "France"} == {
        "bel",
        "por",
        "mar",
        "par",
        "bre",
    }


def test_elimination_and_an_agreed_draw(dip):
    dip.rule("Set elimination to on.\nSet agreed_draws to on.")
    dip.rule("\n".join(f"Set the owner of {centre} to France." for centre in ("Rom", "Nap", "Ven")))
    italy = dip.player("Italy")
    assert "Italy is eliminated" in dip.deadline().one(LIST)
    assert dip.unit("rom") is None and italy not in dip.view.players
    *others, last = dip.view.players
    for name in others:
        dip.do(name, "I agree to a draw.")
    dip.deadline()
    assert not dip.state.over
    for name in (*others, last):
        dip.do(name, "I agree to a draw.")
    assert "Every survivor agreed" in dip.deadline().one(LIST)
    assert dip.shown["winners"] == [*others, last]
