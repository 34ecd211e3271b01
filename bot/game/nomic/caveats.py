"""What results must admit: that the rules may call for another count than the bot's.

That is so while the Administrator has a task about a rule of counting. Such a task is about a
change that has been published, so naming it gives nothing away.
"""

import re

from bot.game.nomic.state import Nomic
from bot.game.notes import Note, note
from bot.game.rulebook.settings import SETTINGS

# A new rule has no setting tied to it yet, so only its words can show what it governs.
_ABOUT = {
    "elections": re.compile(r"\belect(?:ion|ed|s?\b)|\bcandida", re.IGNORECASE),
    "voting": re.compile(r"\bquorum|\badopt|\bproposals? pass", re.IGNORECASE),
}


def on_elections(state: Nomic) -> list[Note]:
    rules, proposals = _in_doubt(state, "elections")
    method = state.setting("election_method")
    caveat = note("elections.rule_in_doubt", rules=rules, proposals=proposals, method=method)
    return [caveat] if rules or proposals else []


def on_votes(state: Nomic) -> list[Note]:
    rules, proposals = _in_doubt(state, "voting")
    caveat = note("votes.rule_in_doubt", rules=rules, proposals=proposals)
    return [caveat] if rules or proposals else []


def _in_doubt(state: Nomic, topic: str) -> tuple[list[str], list[int]]:
    """The changed rules and adopted proposals on this topic that have a task."""
    governed = {name for name, setting in SETTINGS["nomic"].items() if setting.topic == topic}
    ties = state.law.ties
    tied = {ties[name] for name in governed & ties.keys()}
    rules, proposals = set(), set()
    for task in state.tasks.values():
        rules |= {ties[name] for name in task.settings if name in governed and name in ties}
        proposal = state.settled.get(task.proposal or 0)
        if proposal and proposal.status == "adopted":
            named = {getattr(change, "rule", None) for change in proposal.changes}
            if named & tied or _ABOUT[topic].search(proposal.draft.text):
                proposals.add(proposal.number)
    return sorted(rules), sorted(proposals)
