import pytest

from bot.mail.reader import read_mail
from tests.mail.samples import mail, message, own

LIST = {"List_Id": "<game.lists.example.org>", "List_Post": "<mailto:game@lists.example.org>"}
MUNGED = {**LIST, "From": "Moth via Game <game@lists.example.org>", "X_Mailman_Version": "3.3.10"}


@pytest.mark.parametrize(
    "name",
    [
        "mailman-3-munged",
        "mailman-2-munged-into-cc",
        "mailman-wrapped",
        "google-groups-munged",
        "groups-io-munged",
    ],
)
def test_the_lists_copy_is_the_same_letter(name):
    direct, post = read_mail(message("direct-copy")), read_mail(message(name))
    assert (post.author, post.author_name, post.nature) == ("moth@example.org", "Moth", "personal")
    assert (own(post), post.subject) == (["I vote FOR Zoë’s 61."], "Votes")
    assert (post.message_id, post.fingerprint) == (direct.message_id, direct.fingerprint)
    assert post.variant == direct.variant
    assert (direct.lists, post.lists) == ((), ("game@lists.example.org", "game.lists.example.org"))


def test_different_messages_have_different_fingerprints():
    messages = [
        mail(),
        mail("I vote FOR 62.\n"),
        mail(From="quill@example.org"),
        mail(Subject="Proposal: lamps"),
        mail(Message_ID="<2@example.org>"),
        mail(Message_ID=None, Date="3 Mar 2026 10:15 +0000"),
        mail(Message_ID=None, Date="3 Mar 2026 10:16 +0000"),
    ]
    assert len({read_mail(raw).fingerprint for raw in messages}) == len(messages)
    assert read_mail(mail(Received="by a")).fingerprint == read_mail(mail()).fingerprint


@pytest.mark.parametrize(
    ("headers", "author"),
    [
        ({"Reply_To": "moth@example.org, quill@example.org"}, "moth@example.org"),
        ({"Reply_To": "m@example.org", "Cc": "bot@example.org"}, "m@example.org"),
        ({"Reply_To": "a@example.org, b@example.org", "X_MailFrom": "b@example.org"}, None),
        ({"Reply_To": "Moth <a@example.org>, Moth <b@example.org>"}, None),
        ({"Reply_To": "game@lists.example.org", "Cc": "bot@example.org"}, None),
        ({"X_MailFrom": "moth@example.org"}, None),
        ({"From": "game@lists.example.org", "Reply_To": "quill@example.org"}, None),
        ({"From": "wren@example.org", "Reply_To": "quill@example.org"}, "wren@example.org"),
    ],
)
def test_a_munged_author_is_never_guessed(headers, author):
    assert read_mail(mail(**{**MUNGED, **headers})).author == author


def test_a_forward_is_not_taken_for_a_wrapped_post():
    letter = read_mail(message("munged-forward"))
    assert (letter.author, own(letter)) == ("moth@example.org", [])


@pytest.mark.parametrize(
    ("headers", "nature"),
    [
        ({"Auto_Submitted": "no"}, "personal"),
        ({**LIST, "Precedence": "bulk"}, "personal"),
        ({**LIST, "From": "lamp-owner@example.org"}, "personal"),
        ({**LIST, "Subject": "Re: Game Digest, Vol 1, Issue 2"}, "personal"),
        ({"Subject": "Out of office next week, so here are my orders"}, "personal"),
        ({**LIST, "Subject": "[Game] Out of office: my votes before I go"}, "personal"),
        ({"Subject": "Out of Office: Re: Votes"}, "automatic"),
        ({"Subject": "Out of Office: [Game] Turn 3"}, "automatic"),
        ({"Subject": "Out of Office AutoReply: Votes"}, "automatic"),
        ({"Auto_Submitted": "auto-replied"}, "automatic"),
        ({**LIST, "Auto_Submitted": "auto-replied"}, "automatic"),
        ({"Precedence": "bulk"}, "automatic"),
        ({"Return_Path": "<>"}, "automatic"),
        ({"X_Autoreply": "yes"}, "automatic"),
        ({"Subject": "Automatic reply: Votes"}, "automatic"),
        ({**LIST, "X_Spoonbot": "1", "Auto_Submitted": "auto-generated"}, "spoonbot"),
        ({**LIST, "From": "game-bounces@lists.example.org"}, "notice"),
        ({**LIST, "From": "game-request@lists.example.org", "Subject": "Welcome"}, "notice"),
        (
            {
                **LIST,
                "From": "game-request@lists.example.org",
                "Subject": "G Digest, Vol 1, Issue 2",
            },
            "digest",
        ),
        (
            {
                **LIST,
                "From": "game@lists.example.org",
                "Subject": "Digest for game@lists.example.org",
            },
            "digest",
        ),
        ({"X_Failed_Recipients": "quill@example.org"}, "bounce"),
    ],
)
def test_nature(headers, nature):
    assert read_mail(mail(**headers)).nature == nature


@pytest.mark.parametrize("name", ["bounce-report", "bounce-in-prose"])
def test_a_bounce_names_who_failed_and_which_mail(name):
    letter = read_mail(message(name))
    assert (letter.nature, letter.bounced) == ("bounce", ("moth@example.org",))
    assert (letter.references, own(letter)) == (("<receipt@example.org>",), [])


def test_a_warning_of_delay_fails_nobody():
    letter = read_mail(message("bounce-in-prose").replace(b"has been given up", b"is delayed"))
    assert (letter.nature, letter.bounced) == ("bounce", ())


@pytest.mark.parametrize(
    ("shown", "others", "author"),
    [
        ("Wren über Liste", "Wren <w@example.org>, Moth <m@example.org>", "w@example.org"),
        (
            "Wren Ash a través de Juego",
            "Wren <a@example.org>, Wren Ash <w@example.org>",
            "w@example.org",
        ),
        ("Game 経由 Wren", "Wren <w@example.org>", "w@example.org"),
        ("wren--- über Liste", "wren@example.org", "wren@example.org"),
        ("Wren über Liste", "Moth <m@example.org>", None),
        ("Wren über Liste", "Wren <a@example.org>, Wren <b@example.org>", None),
        ("Game list", "Game <g@example.org>", None),
    ],
)
@pytest.mark.parametrize("header", ["Reply_To", "Cc"])
def test_a_munged_author_is_found_in_any_language(header, shown, others, author):
    raw = mail(**LIST, From=f"{shown} <game@lists.example.org>", **{header: others})
    assert read_mail(raw).author == author
