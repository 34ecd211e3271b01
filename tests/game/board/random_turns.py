"""Random positions with orders that fit together, as players' orders do."""

from bot.game.board import convoys
from bot.game.board.mechanics import Mechanics
from bot.game.board.pieces import Order, Position, Unit, territory_of


def random_mechanics(random):
    return Mechanics(
        support=random.random() < 0.8,
        cut_support=random.random() < 0.6,
        dislodgement=random.choice(["off", "destroy", "retreat"]),
        no_swapping=random.random() < 0.5,
        convoy_disruption=random.random() < 0.6,
        convoy_from_coast=random.random() < 0.5,
        capture=random.choice(["off", "each_turn", "each_second_turn"]),
        builds=random.choice(["off", "home", "any"]),
        disbands=random.random() < 0.5,
    )


def random_position(random, board, count):
    """Units packed around one spot, so that they get in each other's way."""
    chosen = [random.choice(sorted(board.territories))]
    while len(chosen) < count:
        near = random.choice(sorted(board.neighbours[random.choice(chosen)]))
        if near not in chosen:
            chosen.append(near)
    units = []
    for territory in map(board.territories.get, chosen):
        power = random.choice(board.powers[:4])
        if territory.terrain == "land" or (territory.terrain == "coast" and random.random() < 0.6):
            units.append(Unit(power, "army", territory.id))
        else:
            units.append(Unit(power, "navy", random.choice(sorted(territory.navy_borders))))
    centres = [key for key, territory in board.territories.items() if territory.centre]
    return Position(tuple(units), {centre: random.choice(board.powers) for centre in centres})


def random_orders(random, board, position, mechanics, mistakes=0.0):
    """One order for each unit. Only the share `mistakes` of them is made with no care."""
    orders = {}
    units = random.sample(position.units, len(position.units))

    def give(unit, kind, origin=None, to=None):
        orders[unit.at] = Order(unit.power, kind, unit.at, unit.type, origin, to)

    for army in units:
        if army.type == "army" and random.random() < 0.3:
            free = convoys.carriers(board, mechanics, [u for u in units if u.at not in orders])
            chain, to = _chain(random, board, free, army.at)
            if to:
                give(army, "move", to=to)
                for navy in chain:
                    if random.random() < 0.9:
                        give(position.occupants[territory_of(navy)], "convoy", army.at, to)
    helpers = []
    for unit in (unit for unit in units if unit.at not in orders):
        steps, luck = sorted(board.steps[unit.type][unit.at]), random.random()
        if random.random() < mistakes:
            origin, to = (
                territory_of(random.choice(units).at),
                territory_of(random.choice(units).at),
            )
            kind = random.choice(["move", "support", "convoy"])
            give(unit, kind, None if kind == "move" else origin, to)
        elif luck < 0.5 and steps:
            give(unit, "move", to=random.choice(steps))
        else:
            give(unit, "hold")
            helpers += [unit] * (luck < 0.92)
    for unit in helpers:
        reach = board.reach[unit.type][unit.at]
        moves = [o for o in orders.values() if o.kind == "move" and territory_of(o.to) in reach]
        stays = [o for o in orders.values() if o.kind != "move" and territory_of(o.at) in reach]
        if choices := moves * 3 + stays:
            helped = random.choice(choices)
            to = territory_of(helped.to) if helped.kind == "move" else None
            give(unit, "support", territory_of(helped.at), to)
    return list(orders.values())


def _chain(random, board, navies, start):
    chain, reach = [], board.reach["navy"]
    options = sorted(navy for navy in navies if start in reach[navy])
    while options and (not chain or random.random() < 0.5):
        chain.append(random.choice(options))
        options = sorted(board.steps["navy"][chain[-1]] & navies - set(chain))
    ends = sorted(reach[chain[-1]] & board.steps["army"].keys() - {start}) if chain else []
    return chain, random.choice(ends) if ends else None
