import pytest

from bot.mail.letter import Line
from bot.mail.reader import read_mail
from tests.mail.samples import BODIES, labelled_body, mail, own

# A client ran its quote into the sender's line, which the reader cuts in two.
RUN_TOGETHER = {
    "attribution-run-into-own-text": ["I vote FOR 61."],
    "samsung-on-one-line": ["I vote FOR 61."],
}


@pytest.mark.parametrize("name", sorted(set(BODIES) - set(RUN_TOGETHER)))
def test_each_line_gets_its_role(name):
    text, roles = labelled_body(name)
    lines = [line for line in read_mail(mail(text)).lines if line.text]
    assert [(line.role[0], line.text) for line in lines] == [
        (role, line.text) for role, line in zip(roles, lines, strict=True)
    ]


@pytest.mark.parametrize("name", RUN_TOGETHER)
def test_a_quote_run_into_the_senders_line_is_cut_off(name):
    assert own(read_mail(mail(labelled_body(name)[0]))) == RUN_TOGETHER[name]


def test_lines_are_numbered_and_lose_their_marks():
    assert read_mail(mail("> > old\n>newer\n\n  mine  \n| fenced\n")).lines == (
        Line(1, "old", "quoted", 2),
        Line(2, "newer", "quoted", 1),
        Line(3, ""),
        Line(4, "  mine"),
        Line(5, "| fenced", "quoted", 1),
    )


def test_a_sign_that_is_no_quote_mark_is_kept():
    text, _ = labelled_body("ranking-wrapped-before-a-sign")
    assert own(read_mail(mail(text)))[1] == "> Swift > Owl"


def test_an_mbox_escape_is_no_quote():
    letter = read_mail(mail("Lamps are free.\n>From now on, that is.\n"))
    assert own(letter) == ["Lamps are free.", "From now on, that is."]


def test_pgp_dash_escapes_are_undone():
    text = "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n- - A Par - Bur\n"
    assert own(read_mail(mail(text))) == ["- A Par - Bur"]
