"""Income, rewards, points, vote weights and winning amounts, as provisions that no rule words."""

from collections.abc import Iterator

from bot.game.records import Law
from bot.game.working import tree
from bot.game.working.tree import SUBJECT, THEY, Group


def _paying(what: tree.Occurrence, who: tree.Party, amount: int, noun: str) -> tree.Trigger:
    gain = tree.Gain(tree.Lot(tree.Constant(amount), noun))
    return tree.Trigger(tree.Happening(what), (tree.Doing(who, (gain,)),))


def provisions_of_settings(law: Law) -> Iterator[tree.Provision]:
    settings, author = law.settings, tree.Role("author")
    if settings.get("points"):
        yield _paying("adopted", author, int(settings["points_for_adoption"]), "points")
        voters = Group("player", tree.Voted())
        yield _paying("count", voters, int(settings["points_for_voting"]), "points")
    for name, terms in law.numbers.items():
        if terms.income:
            yield _paying("count", Group(terms.held_by), terms.income, name)
        if terms.reward:
            yield _paying("adopted", author, terms.reward, name)
    weight = str(settings.get("vote_weight", "none")).lower()
    if weight != "none":
        yield tree.VoteWeight(Group("player"), tree.Holding(THEY, weight))


def leaders(attribute: str, at_least: int) -> Group:
    """Who wins by the setting `winning_attribute`: the most, once it is enough."""
    enough = tree.Comparison(tree.Holding(SUBJECT, attribute), ">=", tree.Constant(at_least))
    return Group("player", tree.AllOf((enough, tree.Extreme(attribute))))
