"""Where a list sends replies, as the bot's own posts show when they come back.

It is a fact about the list and not about the game, so it is kept on the inbox row of the post that
showed a change.
"""

from bot.service.unit_of_work import Handled, UnitOfWork

_TO_LIST = "the bot's own post, with replies going to the list"
_TO_BOT = "the bot's own post, with replies no longer going to the list"


def replies_reach_list(work: UnitOfWork, list_address: str) -> bool:
    return work.inbox.latest_reason(_key(list_address)) == _TO_LIST


def change_noted(list_address: str, reach_list: bool) -> Handled:
    return Handled("discarded", _TO_LIST if reach_list else _TO_BOT, _key(list_address))


def _key(list_address: str) -> str:
    return f"replies:{list_address}"
