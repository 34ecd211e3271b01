"""Which notices a report has, so that the list gets each one once; and a notice in one line."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import takewhile

from bot.game.notes import Note
from bot.game.records import Amendment, Law, Notice
from bot.game.working.tree import Timing, Trigger

_BY_A_RULE = "working.happened"


def for_move_report(notices: Sequence[Notice], era: int, posted: int) -> list[Notice]:
    """The urgent ones among the first `posted` have been on the list already."""
    opening = {id(each) for each in _told_at_the_start(notices)}
    return [
        each
        for index, each in enumerate(notices)
        if (index >= posted if each.urgent else each.era == era and id(each) not in opening)
    ]


def _told_at_the_start(notices: Sequence[Notice]) -> list[Notice]:
    """The draw of countries, who joined if it names them, and what the rules did then."""
    at = next((n for n, each in enumerate(notices) if each.what.code == "referee.started"), None)
    if at is None:
        return []
    draw = notices[at]
    seated = {each.facts.get("name") for each in draw.details}
    joined = [
        each
        for each in notices[:at]
        if each.what.code == "game.joined" and each.what.facts["name"] in seated
    ]
    done = takewhile(lambda n: n.what.code == _BY_A_RULE and n.at == draw.at, notices[at + 1 :])
    return [*joined, draw, *done]


def for_results(notices: Sequence[Notice], era: int, law: Law) -> list[Notice]:
    """Urgent ones were posted at once, and the nweek's first post told what its start set off."""
    opening = {
        (rule, each.text)
        for rule, texts in law.working.items()
        for each in texts
        if isinstance(each.provision, Trigger)
        and isinstance(when := each.provision.when, Timing)
        and (when.edge, when.period) == ("start", "nweek")
    }

    def was_told(what: Note) -> bool:
        return what.code == _BY_A_RULE and (what.facts["rule"], what.facts["sentence"]) in opening

    return [
        each for each in notices if each.era == era and not (each.urgent or was_told(each.what))
    ]


def headline(notice: Notice) -> Note:
    """For a subject or a feed, where nothing stands under it: a decree says what it changed."""
    if notice.what.code != "referee.decreed":
        return notice.what
    rules = [(each.after.number, _what_was_done(each)) for each in notice.amendments]
    # Which sentences start or stop working follows from the rules that are named.
    effects = [asdict(each) for each in notice.details if not each.code.startswith("working.")]
    return replace(notice.what, facts=notice.what.facts | {"rules": rules, "effects": effects})


def _what_was_done(amendment: Amendment) -> str:
    if amendment.after.repealed:
        return "repealed"
    return "amended" if amendment.before and not amendment.before.repealed else "created"
