"""Turns the shapes of grammar/authors.lark into actions."""

from bot.game.actions import Query, TryText
from bot.game.notes import note
from bot.language.actions.free_text import enclosed
from bot.language.context import Builder, Context, Meaning, simply
from bot.language.parser.grammar import Match
from bot.language.proposals.instructions import read_contents, text_between


def _try_text(match: Match, context: Context) -> Meaning | None:
    """On a list, "Try:" with no braces is advice to somebody else."""
    inside, stop = enclosed(match, context, holds_actions=False)
    braced = stop > 0 and match.passage.tokens[stop - 1].kind == "block"
    if not (braced or context.background.private):
        return None
    size = len(inside.tokens)
    if not size or any(token.kind == "unclosed" for token in inside.tokens):
        return Meaning(max(stop, match.stop), problem=note("authors.try_needs_text"))
    changes = tuple(read_contents(inside, 0, size, strict=braced).changes)
    return Meaning(stop, [TryText(text=text_between(inside, 0, size).strip(), changes=changes)])


def _my_actions(match: Match, context: Context) -> Meaning | None:
    """In the middle of a post to the list, it is more likely a sigh."""
    if context.background.private or match.passage.starts_line(match.first):
        return Meaning(match.stop, [Query("actions")])
    return None


BUILDERS: dict[str, Builder] = {
    "try_text": _try_text,
    "my_actions": _my_actions,
    "recipes": simply(lambda _: Query("recipes")),
}
