"""What the rough run must share with the calm one, and what its faults may rightly change."""

import re
from collections import Counter
from dataclasses import fields, replace
from itertools import pairwise

from bot.service.loop.restoring import MAY_BE_UNSENT
from tests.bots import DIPNOMICY, LISTS, NOMIC, REFEREE
from tests.soak.faults import NEVER_GIVEN, WITHHELD

# A junked letter adds these two, and so moves every later entry's place in the journal.
_HOLDING = ("MailHeld", "HoldsEnded")
# That place; and the time of handling on a notice with no post, which no restore can find again.
_MAY_DIFFER = re.compile(r'"sequence":\d+|"at":"[^"]+"(?=,"era":\d+,"urgent":false)')
_RELEASED = "It had been held, and your confirmation has released it.\n"
_WITHHELD = re.compile(r"will not give me one message: UID (\d+)")


def differences(calm, rough, script):
    for name, state in calm.states.items():
        ours, theirs = _comparable(state), _comparable(rough.states[name])
        if name == DIPNOMICY:  # See `_journal`.
            theirs = replace(theirs, forms=tuple(filter(ours.forms.__contains__, theirs.forms)))
        for field in fields(state):
            if getattr(ours, field.name) != getattr(theirs, field.name):
                yield f"the states of {name} differ in `{field.name}`"
    if _journal(calm) != _journal(rough):
        yield "the journals differ"
    if Counter(each.event for each in rough.journal)["MailHeld"] != len(rough.confirmations):
        yield "the letters that were held are not those that were junked"
    letters = [each.id for scene in script for each in scene.letters]
    for name, run in (("calm", calm), ("rough", rough)):
        expected = [(each, "held" if each in run.confirmations else "accepted") for each in letters]
        expected += [(each, "accepted") for each in run.confirmations.values()]
        if sorted(run.inbox) != sorted(expected):
            yield f"the {name} run did not act once on each letter"
        if not run.verified:
            yield f"verify failed in the {name} run: {run.verify}"
        if "Unexpected" in run.log or "Traceback" in run.log:
            yield f"the {name} run logged an unexpected error"
    yield from account_for_mail(calm, rough)[1]
    yield from _gaps_in_the_script(calm)
    if rough.refusals_left:
        yield f"{rough.refusals_left} refusals of the SMTP server never met a message"


def _comparable(state):
    file = {
        player: {slot: replace(entry, sequence=0) for slot, entry in slots.items()}
        for player, slots in state.file.items()
    }
    notices = tuple(each if each.urgent else replace(each, at=None) for each in state.notices)
    return replace(state, file=file, notices=notices)


def _journal(run):
    """Without the forms of reminders. One that an outage made too late is skipped, but a restore
    takes it at its own time, and notes its forms though it sends nothing."""
    kept = (
        each
        for before, each in pairwise([None, *run.journal])
        if each.event not in _HOLDING
        and not (each.event == "FormsSent" and before.event == "Reminded")
    )
    return [(each.letter, each.event, _MAY_DIFFER.sub("", each.data)) for each in kept]


def _gaps_in_the_script(calm):
    nomic, dipnomicy = calm.states[NOMIC], calm.states[DIPNOMICY]
    press = dipnomicy.press.values()
    played = {
        "a tally": nomic.settled,
        "a move report": dipnomicy.reports,
        "a purchase in both games": all(
            any(state.balances.get("hats", {}).values()) for state in (nomic, dipnomicy)
        ),
        "a roll of a die": any("rolls 1d6" in mail.text for _, mail in calm.mail),
        "an intent with support": any(each.supporters for each in nomic.working.intents.values()),
        "named press": any(not each.anonymous for each in press),
        "anonymous press": any(each.anonymous for each in press),
        "a reply to anonymous press": any(each.to_anonymous for each in press),
    }
    yield from (f"the script lacks {what}" for what, found in played.items() if not found)
    for _, mail in calm.mail:
        yield from (f"the script's {mail.answers} has a line {each}" for each in mail.troubles())


def _content(to, mail):
    return to, mail.subject, mail.answers, mail.text.replace(_RELEASED, "")


def account_for_mail(calm, rough):
    """How many messages of the rough run have each reason to exist; and what has none, or is lost.

    Each of the calm run's messages is owed once. Any other needs a fault that explains it.
    """
    owed = {mail.raw: (to, mail) for to, mail in calm.mail}
    receipts = {_content(to, mail): mail.raw for to, mail in calm.mail if mail.answers}
    reasons, problems = Counter(), []
    last_bytes, last_content, withheld = {}, {}, set()
    for place, (to, mail) in enumerate(rough.mail):
        content = _content(to, mail)
        uid = _WITHHELD.search(mail.text) if to == REFEREE else None
        changed = mail.answers in rough.confirmations or mail.answers in rough.rethreaded
        if mail.raw in owed and owed.pop(mail.raw)[0] == to:
            reason = "the calm run's, byte for byte"
        elif changed and owed.pop(receipts.get(content), None):
            reason = "the calm run's receipt, for a letter that was junked or had another thread"
        elif last_bytes.get((to, mail.raw)) in rough.in_doubt:
            reason = "sent again, byte for byte, after a kill or cut at that message"
        elif content in last_content and _restore_repeats(rough, last_content[content], place):
            reason = "sent again after a restore"
        elif uid and content not in last_content:
            reason = "alerts about a withheld message"
            withheld.add(uid[1])
        elif mail.answers in rough.confirmations and content not in last_content and _holds(mail):
            reason = "notices that a junked letter is held"
        else:
            reason = "unexplained"
            how = "doubled" if content in last_content else "invented"
            problems.append(f'{how}: "{mail.subject}" to {to}, at place {place}')
        reasons[reason] += 1
        last_bytes[to, mail.raw] = last_content[content] = place
    problems += [f'lost: "{mail.subject}" to {to}' for to, mail in owed.values()]
    if len(withheld) != rough.faults[WITHHELD] + rough.faults[NEVER_GIVEN]:
        problems.append("the referee was not told of each withheld message")
    return reasons, problems


def _holds(mail):
    return any(line.startswith("HELD") for line in mail.troubles())


def _restore_repeats(rough, earlier, place):
    """What waited in the backup's outbox goes again. So does recent private mail, but no post."""
    to, mail = rough.mail[place]
    first_date = rough.mail[earlier][1].message["Date"].datetime
    return any(
        mail.raw in restore.unsent
        or (to not in LISTS.values() and first_date > restore.last_post - MAY_BE_UNSENT)
        for restore in rough.restores
        if earlier < restore.place <= place
    )
