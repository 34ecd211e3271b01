"""Turns the shapes of grammar/roster.lark into actions."""

from bot.game.actions.roster import Decline, Enrol, RemovePlayer, RenamePlayer, SetNextProposal
from bot.game.names import same_name
from bot.language.context import Builder, Context, Meaning, simply
from bot.language.parser.grammar import Match
from bot.language.parser.values import title


def _names_a_player(match: Match, context: Context) -> bool:
    """Rules, Posts and units are renamed and removed in the same words."""
    written, known = match["PERSON"], context.background
    if not match.has("BARE_RENAME", "BARE_REMOVE"):
        return True
    is_place = known.knows_place is not None and known.knows_place(written)
    return same_name(written, known.players) is not None and not is_place


def _rename_player(match: Match, context: Context) -> Meaning | None:
    # The referee may have enrolled them earlier in this message. The game checks the name.
    proper = context.background.from_referee and match["PERSON"].istitle()
    if not (proper or _names_a_player(match, context)):
        return None
    return Meaning(match.stop, [RenamePlayer(match["PERSON"], title(match["NAME"]))])


def _remove_player(match: Match, context: Context) -> Meaning | None:
    if not _names_a_player(match, context):
        return None
    return Meaning(match.stop, [RemovePlayer(match["PERSON"])])


BUILDERS: dict[str, Builder] = {
    "enrol": simply(lambda match: Enrol(title(match["NAME"]), match["ADDRESS"].strip("<>"))),
    "rename_player": _rename_player,
    "remove_player": _remove_player,
    "next_proposal": simply(lambda match: SetNextProposal(int(match["NUMBER"]))),
    "decline": simply(lambda _: Decline()),
}
