"""Turns the shapes of grammar/people.lark into actions."""

from bot.game.actions import ActFor
from bot.game.actions import people as people_actions
from bot.game.names import same_name
from bot.game.notes import note
from bot.language.actions.free_text import enclosed
from bot.language.context import Builder, Context, Meaning, simply
from bot.language.parser.grammar import Match
from bot.language.parser.values import owner, title
from bot.language.text.passage import Passage
from bot.language.text.vocabulary import cues

COMMANDS = frozenset({"reassign", "appoint_deputy", "dismiss_deputy"})
MARKERS = frozenset({"begin_transaction", "end_transaction"})


def _address(match: Match) -> str | None:
    return match["ADDRESS"].strip("<>") or None


def _someone(match: Match) -> str:
    return match.get("PERSON") or _address(match) or owner(match)


def _case(match: Match, context: Context) -> int | None:
    return int(match["NUMBER"]) if match.has("NUMBER") else context.case


def _change_name(match: Match, _: Context) -> Meaning:
    """ "Hawthorn next week" is no name, but "Jack of Spades" and "mad hatter" are."""
    first, words = match.tokens("NAME")[0], match["NAME"].split() or [""]
    runs_on = words[-1].islower() and (not words[0].islower() or words[-1] in cues("LATER"))
    if first.kind == "word" and words[1:] and runs_on:
        return Meaning(match.stop, problem=note("people.name_unclear"))
    return Meaning(match.stop, [people_actions.ChangeName(title(match["NAME"]))])


def _authorise(match: Match, _: Context) -> Meaning:
    """Any more words but a reason, or the next action, may be meant to limit the authority."""
    tokens = match.passage.tokens
    limit = match.limit
    more = next((each.word for each in tokens[match.stop : limit] if each.kind == "word"), None)
    if more not in (None, "and", "as", "i", *cues("REASON")):
        return Meaning(limit, problem=note("people.authority_is_whole"))
    return Meaning(match.stop, [people_actions.Authorise(match["PERSON"], _address(match))])


def _on_behalf(match: Match, context: Context) -> Meaning | None:
    """From anyone who acts for nobody, these words more likely report or suppose."""
    if not context.background.is_agent:
        return None
    passage = match.passage
    if passage.tokens[match.said - 1].word == ",":
        # The phrase governs its own sentence, and not the sender's next.
        first, stop = match.said, match.limit
        if first >= stop:
            return None
        inside = Passage(passage.source, passage.tokens[first].start, passage.tokens[stop - 1].end)
    else:
        inside, stop = enclosed(match, context, holds_actions=True)
    return acting_for(match, context, inside, stop)


def acting_for(match: Match, context: Context, inside: Passage, stop: int) -> Meaning:
    """The statements `inside` are made for the person whom the match names."""
    inner = context.read_inner(inside, context)
    if inner.problem or not inner.actions:
        return Meaning(stop, problem=inner.problem or note("reading.act_for"))
    return Meaning(stop, [ActFor(match["PERSON"], tuple(inner.actions))])


def _of_the_referee(build: Builder) -> Builder:
    def unless_a_post(match: Match, context: Context) -> Meaning | None:
        is_post = same_name("Deputy", context.background.posts) and not match.has("OF_REFEREE")
        return None if is_post else build(match, context)

    return unless_a_post


def _appeal(match: Match, context: Context) -> Meaning:
    grounds = match["REST"].rstrip(".")
    return Meaning(match.stop, [people_actions.Appeal(_case(match, context), grounds)])


def _recuse(match: Match, context: Context) -> Meaning:
    return Meaning(match.stop, [people_actions.Recuse(_case(match, context))])


def _marker(match: Match, _: Context) -> Meaning | None:
    """It is a heading, which language/transactions.py looks for. In mid-sentence it is talk."""
    passage = match.passage
    at = match.first
    while at > 0 and passage.tokens[at - 1].kind == "mark" and not passage.starts_line(at):
        at -= 1
    opens = passage.tokens[match.first].opens or passage.starts_line(at)
    shouted = passage.tokens[match.first].text.isupper()
    return Meaning(match.stop) if opens or shouted else None


BUILDERS: dict[str, Builder] = {
    "change_name": _change_name,
    "authorise": _authorise,
    "revoke": simply(lambda match: people_actions.Revoke(_someone(match))),
    "revoke_all": simply(lambda _: people_actions.Revoke()),
    "stop_acting": simply(lambda match: people_actions.StopActing(match["PERSON"])),
    "on_behalf": _on_behalf,
    "appeal": _appeal,
    "recuse": _recuse,
    "reassign": simply(
        lambda match: people_actions.Reassign(int(match["NUMBER"]), match.get("PERSON"))
    ),
    "appoint_deputy": _of_the_referee(
        simply(lambda match: people_actions.AppointDeputy(match["PERSON"], _address(match)))
    ),
    "dismiss_deputy": _of_the_referee(
        simply(lambda match: people_actions.DismissDeputy(_someone(match)))
    ),
    "resign_as_deputy": _of_the_referee(simply(lambda _: people_actions.ResignAsDeputy())),
    "begin_transaction": _marker,
    "end_transaction": _marker,
}
