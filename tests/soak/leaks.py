"""Whether any secret reached a list or the wrong person. It needs no other run to compare with."""

import re
from dataclasses import replace

from bot.service import credentials
from tests.bots import LISTS
from tests.soak.script import address_of

_CREDENTIALS = {
    "key": re.compile(r"spoon(?:-[a-z2-9]{4}){4}"),
    "token": re.compile(r"sb-[0-9a-f]{8}-\d+-[0-9a-f]{20}"),
    "confirmation code": re.compile(r"\bc7[a-z2-9]{12}\b"),
}
_LABEL = re.compile(r"press ([0-9a-f]{10})")


def readable(mail):
    """Its headers and every text part, decoded, on one line."""
    parts = [each for each in mail.message.walk() if each.get_content_maintype() == "text"]
    texts = [*map(str, mail.message.values()), *(each.get_content() for each in parts)]
    return " ".join(" ".join(texts).split())


def leaks(run, script, config):
    texts = [(to, readable(mail)) for to, mail in run.mail]
    yield from _credentials(run, texts, config)
    # An old report that goes again may show an order that has been given once more since.
    first = {}
    for place, (to, mail) in enumerate(run.mail):
        first.setdefault((to, mail.subject, mail.text, mail.header("In-Reply-To")), place)
    new = {place: texts[place] for place in first.values()}
    for letter in (each for scene in script for each in scene.letters):
        for secret in letter.secrets:
            yield from _secret(run, new, letter, secret)
            if secret.unsigned:
                yield from _author(texts, letter, secret)


def _credentials(run, texts, config):
    owners = {}
    references = {each for _, text in texts for each in credentials.REFERENCE.findall(text)}
    for name, state in run.states.items():
        if any(state.secret in text for _, text in texts):
            yield f"leak: the secret of {name} was sent"
        periods = [replace(state, period=period) for period in range(state.period + 1)]
        for party in credentials.parties(config.games[name], state):
            theirs = [credentials.mark_for(then, party) for then in periods]
            owners |= dict.fromkeys([credentials.key_of(state, party), *theirs], party.address)
            for reference in references:
                owners[credentials.confirmation_code(state, party, reference)] = party.address
    for kind, pattern in _CREDENTIALS.items():
        found = {(to, each) for to, text in texts for each in pattern.findall(text)}
        for to in sorted({to for to, each in found if owners.get(each) != to}):
            yield f"leak: another's {kind} reached {to}"
        if not found and (kind != "confirmation code" or run.confirmations):
            yield f"no {kind} was found in any mail, so that check shows nothing"


def _secret(run, new, letter, secret):
    posts = (
        place
        for place, (to, mail) in enumerate(run.mail)
        if secret.until and to in LISTS.values() and secret.until in mail.subject
    )
    start, end = run.written_at[letter.id], next(posts, len(run.mail))
    seen = [(place, to) for place, (to, text) in new.items() if secret.words in text]
    allowed = {address_of(letter.name), *secret.readers}
    for to in sorted({to for place, to in seen if start <= place < end} - allowed):
        yield f"leak: the {secret.kind} in {letter.id} reached {to}"
    if secret.readers[0] not in {to for place, to in seen if place >= start}:
        yield f"the {secret.kind} in {letter.id} never reached {secret.readers[0]}"


def _author(texts, letter, secret):
    """The exchange is all that has the words or the label of the press, such as a receipt."""
    press = [text for to, text in texts if to == secret.readers[0] and secret.words in text]
    signs = {secret.words, *(label for text in press[:1] for label in _LABEL.findall(text))}
    telling = re.compile("|".join(map(re.escape, (*secret.unsigned, letter.id))), re.IGNORECASE)
    for to, text in texts:
        if to != address_of(letter.name) and any(s in text for s in signs) and telling.search(text):
            yield f"leak: the author of {letter.id} was shown to {to}"
