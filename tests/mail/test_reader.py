import base64
from datetime import UTC, datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import pkcs7

from bot.game.notes import Refusal
from bot.mail import body, mime
from bot.mail.reader import MAX_SIZE, read_headers, read_mail
from bot.reports.wording import wording
from tests.mail.samples import HERE, mail, message, own

# In these, the sender wrote MINE twice, and THEIRS stands for all that is not the sender's.
MARKED = [path.stem for path in sorted(HERE.glob("messages/*")) if b"MINE" in path.read_bytes()]


def refusal(raw, **options):
    with pytest.raises(Refusal) as caught:
        read_mail(raw, **options)
    assert "nothing in it was done" in wording().say(caught.value.note)
    return caught.value.note.code


@pytest.mark.parametrize("name", MARKED)
def test_all_and_only_the_senders_text_is_own(name):
    assert own(read_mail(message(name))) == ["MINE", "MINE"]


@pytest.mark.parametrize(
    "text", ["I vote FOR 61.", "Proposal: lamps\n\nRepeal rule 5.", "<proposal>\nA\n</proposal>"]
)
def test_bare_text_is_a_body(text):
    letter = read_mail(text.encode())
    assert [line.text for line in letter.lines] == text.split("\n")
    assert letter.author is None


def test_a_body_that_follows_the_headers_with_no_blank_line():
    assert own(read_mail(b"From: moth@example.org\nI vote FOR 61.")) == ["I vote FOR 61."]


def test_a_page_from_an_archive():
    letter = read_mail(b"[game] lamps\n\n[Moth <moth@example.org>]\n\nI propose: {}\n")
    assert (letter.subject, letter.author) == ("lamps", "moth@example.org")
    assert own(letter) == ["I propose: {}"]


@pytest.mark.parametrize(
    ("label", "actual", "text"),
    [
        ("us-ascii", "utf-8", "Zoë’s"),
        ("iso-8859-1", "cp1252", "“Zoë” – yes"),
        ("ks_c_5601-1987", "cp949", "등불"),
        ("unicode-1-1-utf-7", "utf-7", "Zoë"),
        ("unknown-8bit", "latin-1", "Zoë"),
        ("cp-850", "cp850", "Zoë"),
        ("windows-874", "cp874", "โคม"),
        ("iso-8859-8-i", "iso-8859-8", "נר"),
        ("koi8-r", "koi8-r", "лампа"),
        ("iso-2022-jp", "iso-2022-jp", "ランプ"),
        ("utf-16be", "utf-16-be", "lamp"),
        ("unicode_escape", "ascii", r"a\nb"),
        ("hex", "ascii", "6162"),
    ],
)
def test_charsets_known_and_unknown(label, actual, text):
    raw = mail(
        base64.b64encode(text.encode(actual)),
        Content_Type=f"text/plain; charset={label}",
        Content_Transfer_Encoding="base64",
    )
    assert own(read_mail(raw)) == [text]


@pytest.mark.parametrize(
    ("encoding", "data", "expected"),
    [
        ("BASE64", "bGFt\ncA", ["lamp"]),
        ("base64 ", "bGFt  \ncA== \n", ["lamp"]),
        ("quoted-printable", "la= \nmp =3D 1 =ZZ", ["lamp = 1 =ZZ"]),
        ("x-uuencode", "begin 644 a\n$;&%M<```\n`\nend\n", ["lamp"]),
    ],
)
def test_transfer_encodings_are_read_forgivingly(encoding, data, expected):
    assert own(read_mail(mail(data, Content_Transfer_Encoding=encoding))) == expected


def test_bytes_that_do_not_fit_the_label_are_refused_only_in_the_senders_own_text():
    label = {"Content_Type": "text/plain; charset=utf-8"}
    assert refusal(mail(b"I vote for Zo\xeb.", **label)) == "mail.wrong_charset"
    assert own(read_mail(mail(b"> Zo\xeb stands.\n\nGood.", **label))) == ["Good."]
    assert own(read_mail(mail("What is \ufffd?", **label))) == ["What is \ufffd?"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("headers", ["", "From: Zoë <zoe@example.org>\r\n\r\n"])
def test_a_saved_message_or_bare_text_in_any_usual_encoding(headers, encoding):
    assert own(read_mail(f"{headers}Zoë’s lamp\r\n".encode(encoding))) == ["Zoë’s lamp"]


def test_invisible_characters_go_and_punctuation_stays():
    text = "\ufeffI\u00a0vo\u200bte F\u200dOR\0 “61” — 👩\u200d🔬"
    assert own(read_mail(mail(text))) == ["I vote FOR “61” — 👩\u200d🔬"]


def test_flowed_text_is_joined_within_one_depth():
    text = "> their \n> words \nI vote \nFOR 61.\n From me \n\nBye \n-- \nMoth\n"
    letter = read_mail(mail(text, Content_Type="text/plain; format=Flowed"))
    assert letter.lines[0].text == "their words"
    assert own(letter) == ["I vote FOR 61.", "From me", "Bye"]
    split = mail("Lamp \nlighter", Content_Type="text/plain; format=flowed; delsp=yes")
    assert own(read_mail(split)) == ["Lamplighter"]


def test_html_keeps_lists_tables_and_stray_brackets():
    html = (
        "<ol start=2><li>Quill<li><p>Moth</p></ol><ul><li>A Par -&gt; Bur</ul>"
        "<table><tr><td>61</td><td>FOR</td><tr><td>62<td>AGAINST</table>"
        "<div>1 < 2, says <moth@example.org></div><pre>  a\n  b</pre>"
    )
    assert own(read_mail(mail(html, Content_Type="text/html"))) == [
        *["2. Quill", "3. Moth", "- A Par -> Bur", "61 FOR", "62 AGAINST"],
        *["1 < 2, says <moth@example.org>", "  a", "  b"],
    ]


def test_an_attachment_that_is_not_text_is_named():
    parts = "--b\n\nSee this.\n--b\nContent-Type: application/pdf; name=orders.pdf\n\nPDF\n--b--"
    letter = read_mail(mail(parts, Content_Type="multipart/mixed; boundary=b"))
    assert (own(letter), letter.unread) == (["See this."], ("orders.pdf",))


@pytest.mark.parametrize(
    ("header", "name", "address"),
    [
        ("MOTH@Example.org", "", "moth@example.org"),
        ('"Moth, A." <moth@example.org>', "Moth, A.", "moth@example.org"),
        ("Moth, A. <moth@example.org>", "A.", "moth@example.org"),
        ("moth@example.org <moth@example.org>", "", "moth@example.org"),
        ('"quill@example.org" <moth@example.org>', "quill@example.org", "moth@example.org"),
        ('"<quill@example.org>" <moth@example.org>', "<quill@example.org>", "moth@example.org"),
        ("moth@example.org (Moth)", "Moth", "moth@example.org"),
        ("moth at example.org (Moth)", "Moth", "moth@example.org"),
        ("=?utf-8?q?Zo=C3?= =?utf-8?b?qw==?= <z@example.org>", "Zoë", "z@example.org"),
        ("=?utf-8?q?quill=40example.org?=", "", None),
        ('"', "", None),
        ("a@", "", None),
    ],
)
def test_the_author(header, name, address):
    letter = read_mail(mail(From=header))
    assert (letter.author_name, letter.author) == (name, address)


@pytest.mark.parametrize(
    "header",
    [
        "moth@example.org, quill@example.org",
        "moth@example.org quill@example.org",
        "<moth@example.org> <quill@example.org>",
        "moth@example.org\nFrom: quill@example.org",
    ],
)
def test_two_authors_are_refused(header):
    assert refusal(mail(From=header)) == "mail.two_authors"
    assert read_headers(mail(From=header)).author is None


@pytest.mark.parametrize(
    ("header", "subject", "inherited"),
    [
        ("[Game] Proposal: lamps", "Proposal: lamps", False),
        ("Re: [Game] AW: Re[2]: lamps", "lamps", True),
        ("[Game] RE : lamps", "lamps", True),
        ("Fwd: lamps", "lamps", True),
        ("Repeal: rule 5", "Repeal: rule 5", False),
        ("=?iso-8859-1?q?Z=FCge?=\n for turn 2", "Züge for turn 2", False),
    ],
)
def test_the_subject(header, subject, inherited):
    letter = read_mail(mail(Subject=header))
    assert (letter.subject, letter.inherited_subject) == (subject, inherited)


def test_recipients_and_references():
    letter = read_mail(
        mail(
            To="Players: A <a@example.org>, b@example.org;",
            Cc="c@example.org",
            Delivered_To="bot+token@example.org",
            Message_ID="<>",
            In_Reply_To="<C@x> (Quill's message)",
            References="<a@x>\n <b@x> <C@x>",
        )
    )
    assert letter.addressed == ("a@example.org", "b@example.org", "c@example.org")
    assert letter.recipients == (*letter.addressed, "bot+token@example.org")
    assert (letter.message_id, letter.references) == (None, ("<C@x>", "<b@x>", "<a@x>"))


def nested(depth):
    heads = (f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(depth))
    return ("From: moth@example.org\n" + "".join(heads) + "\nlamp").encode()


def parts(count):
    return mail("--b\n\nlamp\n" * count, Content_Type="multipart/mixed; boundary=b")


def test_mail_at_the_limits_is_read():
    assert own(read_mail(nested(mime.MAX_DEPTH))) == ["lamp"]
    assert len(own(read_mail(parts(mime.MAX_PARTS)))) == mime.MAX_PARTS
    assert own(read_mail(mail(), max_size=len(mail()))) == ["I vote FOR 61."]


@pytest.mark.parametrize(
    ("build", "code"),
    [
        (lambda: mail("x" * (MAX_SIZE + 1)), "mail.too_big"),
        (lambda: nested(mime.MAX_DEPTH + 1), "mail.too_deep"),
        (lambda: parts(mime.MAX_PARTS + 1), "mail.too_many_parts"),
        (lambda: mail("x\n" * (body.MAX_LINES + 1)), "mail.too_much_text"),
        (lambda: mail(References="<a@x>\n " * 50_000), "mail.headers_too_long"),
        (lambda: mail("-----BEGIN PGP MESSAGE-----\n\nhQEM\n"), "mail.encrypted"),
        (lambda: mail("\n" * 10**6), "mail.too_much_text"),
        (lambda: mail("bGE=\nbXA=\n", Content_Transfer_Encoding="base64"), "mail.damaged"),
        (lambda: mail("Not encoded.\n", Content_Transfer_Encoding="base64"), "mail.damaged"),
        (lambda: mail("--c\n\nx", Content_Type="multipart/mixed; boundary=b"), "mail.damaged"),
        (
            lambda: mail("--b\nVote: FOR", Content_Type="multipart/mixed; boundary=b"),
            "mail.damaged",
        ),
        (lambda: mail(Content_Type="multipart/mixed; boundary*=utf-7''+2AA-"), "mail.damaged"),
        (lambda: mail("MIAG", Content_Type="application/pkcs7-mime"), "mail.encrypted"),
        (
            lambda: mail("--b\n\nx", Content_Type="multipart/encrypted; boundary=b"),
            "mail.encrypted",
        ),
    ],
)
def test_a_refused_message_still_has_a_sender_to_tell(build, code):
    raw = build()
    assert refusal(raw) == code
    letter = read_headers(raw)
    assert (letter.author, letter.lines) == ("moth@example.org", ())


def test_text_inside_an_opaque_smime_signature():
    key = rsa.generate_private_key(65537, 2048)
    name = x509.Name.from_rfc4514_string("CN=Moth")
    day = datetime(2026, 1, 1, tzinfo=UTC)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, day, day)
    signed = (
        pkcs7.PKCS7SignatureBuilder()
        .set_data(b"Content-Type: text/plain\r\n\r\n" + b"I vote FOR 61.\r\n" * 30)
        .add_signer(certificate.sign(key, hashes.SHA256()), key, hashes.SHA256())
        .sign(serialization.Encoding.DER, [])
    )
    raw = mail(
        base64.encodebytes(signed),
        Content_Type="application/pkcs7-mime; smime-type=signed-data; name=smime.p7m",
        Content_Transfer_Encoding="base64",
    )
    assert own(read_mail(raw)) == ["I vote FOR 61."] * 30
