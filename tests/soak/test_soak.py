"""A short soak with every kind of fault; and that each of its checks can fail."""

from dataclasses import replace

import pytest

from bot.demo.people import Mail
from bot.service import credentials
from tests.bots import DIPNOMICY, LISTS, NOMIC, REFEREE
from tests.soak.comparing import differences
from tests.soak.faults import KINDS_OF_FAULT
from tests.soak.leaks import leaks
from tests.soak.players import NAMES
from tests.soak.script import address_of
from tests.soak.soak import soak

LIST = LISTS[DIPNOMICY]


@pytest.fixture(scope="module")
def done():
    return soak(seed=1, faults=24, nweeks=1)


def test_a_short_soak_ends_like_a_run_with_no_faults(done):
    assert done.problems() == []
    assert set(+done.rough.faults) == set(KINDS_OF_FAULT)


def with_mail(run, to, text, place=None):
    mail = list(run.mail)
    made = Mail(f"Subject: Oops\r\nDate: Sat, 01 Mar 2025 12:00:00 +0000\r\n\r\n{text}".encode())
    mail.insert(len(mail) if place is None else place, (to, made))
    return replace(run, mail=mail)


def found(done, run):
    return "\n".join(differences(done.calm, run, done.script))


def leaked(done, run):
    return "\n".join(leaks(run, done.script, done.config))


def a_secret(done, wanted):
    letters = (each for scene in done.script for each in scene.letters)
    return next((each, secret) for each in letters for secret in each.secrets if wanted(secret))


def outsider(letter, secret):
    others = (address_of(name) for name in NAMES if name != letter.name)
    return next(each for each in others if each not in secret.readers)


def test_mail_that_is_lost_doubled_or_invented_is_found(done):
    run = done.rough
    post = next(each for each in run.mail if each[0] == LIST)
    assert "lost" in found(done, replace(run, mail=[each for each in run.mail if each[0] != LIST]))
    assert "doubled" in found(done, replace(run, mail=[*run.mail, post], in_doubt=set()))
    assert "invented" in found(done, with_mail(run, REFEREE, "Hello."))


def test_a_repeat_needs_the_fault_that_explains_it(done):
    assert "doubled" in found(done, replace(done.rough, in_doubt=set()))


def test_a_different_state_journal_or_inbox_is_found(done):
    run = done.rough
    states = run.states | {NOMIC: replace(run.states[NOMIC], balances={})}
    assert "`balances`" in found(done, replace(run, states=states))
    assert "journals differ" in found(done, replace(run, journal=run.journal[:-1]))
    assert "once on each letter" in found(done, replace(run, inbox=run.inbox[1:]))
    assert "once on each letter" in found(done, replace(run, inbox=run.inbox + run.inbox[:1]))


@pytest.mark.parametrize("kind", ["order", "proposal", "press"])
def test_a_secret_that_reaches_the_list_or_a_rival_is_found(done, kind):
    letter, secret = a_secret(done, lambda each: each.kind == kind and LIST not in each.readers)
    for to in (LIST, outsider(letter, secret)):
        run = with_mail(done.calm, to, secret.words, done.calm.written_at[letter.id])
        assert f"leak: the {kind} in {letter.id} reached {to}" in leaked(done, run)


def test_an_anonymous_author_who_is_shown_is_found(done):
    letter, secret = a_secret(done, lambda each: each.unsigned)
    for sign in (address_of(letter.name), secret.unsigned[-1]):
        run = with_mail(done.calm, secret.readers[0], f"{secret.words}, says {sign}.")
        assert f"the author of {letter.id}" in leaked(done, run)


def test_a_credential_in_other_hands_is_found(done):
    state = done.calm.states[DIPNOMICY]
    moth = credentials.party_at(done.config.games[DIPNOMICY], state, address_of("Moth"))
    theirs = [
        credentials.key_of(state, moth),
        credentials.mark_for(state, moth),
        credentials.confirmation_code(state, moth, "M00000000"),
    ]
    for to in (LIST, address_of("Wren")):
        said = leaked(done, with_mail(done.calm, to, " ".join([*theirs, state.secret])))
        for kind in ("key", "token", "confirmation code"):
            assert f"another's {kind} reached {to}" in said
        assert f"the secret of {DIPNOMICY} was sent" in said
