"""An army may besiege the centre that it stands on, and a country may cede one of its own."""

from bot.plugin import Call, Declined, NewAction, NewOrder, Plugin, SetOwner, Setting


def besiege(call: Call) -> list[SetOwner]:
    if call.unit is None or call.unit.type != "army":
        raise Declined("Only an army can lay a siege.")
    return [SetOwner(call.unit.at, call.unit.power)]


def cede(call: Call) -> list[SetOwner]:
    centre = call.words["centre"].lower()
    if call.owners.get(centre) not in call.countries:
        raise Declined("You can cede only a centre of your own, by its short name.")
    return [SetOwner(centre, call.words["country"])]


PLUGIN = Plugin(
    kinds=("dipnomicy",),
    settings=(Setting("sieges", "switch", False, about="Centres can be besieged and ceded."),),
    actions=(
        NewOrder("besiege", 'start: "A" unit "besieges"\nunit: /[a-z]{3}\\b/', "sieges", besiege),
        NewAction(
            "cede",
            'start: "I cede" centre "to" country\ncentre: /[a-z]+/\ncountry: /[a-z]+/',
            "sieges",
            cede,
        ),
    ),
)
