import base64

import dkim
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.mail.reader import read_mail
from bot.mail.sender.proof import check_list_origin, check_sender
from bot.mail.sender.results import UNNAMED_SERVER
from tests.mail.samples import mail

SERVER = "mx.example.org"
LIST = {"List_Id": "<game.lists.example.net>", "List_Post": "<mailto:game@lists.example.net>"}
MUNGED = {**LIST, "From": "Moth via Game <game@lists.example.net>", "Reply_To": "moth@example.org"}
BROKEN = "dkim=fail header.d=example.org; dmarc=fail header.from=example.org"
FROM_LIST = "spf=pass smtp.mailfrom=game-bounces+bot=example.org@lists.example.net"


def judged(results, **headers):
    return mail(Authentication_Results=f"{SERVER};\n {results}", **headers)


def verdict(raw, server=SERVER, lookup=None):
    return check_sender(raw, read_mail(raw), server, lookup)


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ("dmarc=pass (p=NONE; sp=NONE) header.from=example.org", "pass"),
        ("dkim=pass header.i=@example.org header.s=a header.b=a/b+=", "pass"),
        ("DKIM=Pass header.d=Example.org", "pass"),
        ('spf=pass smtp.mailfrom="moth@example.org"', "pass"),
        ("x-odd ???; dkim=fail header.d=example.org; dkim=pass header.d=example.org", "pass"),
        ("none", "none"),
        ("dmarc=pass", "none"),
        ("dmarc=pass header.from=example.net", "none"),
        ("dkim=pass header.d=notexample.org", "none"),
        ("dkim=pass header.d=example.org.example.net", "none"),
        ("dkim=pass header.d=org", "none"),
        ("dkim=pass header.d=example.net header.i=@example.org", "none"),
        ("spf=pass smtp.helo=example.org", "none"),
        ("spf=none (x; dkim=pass header.d=example.org )", "none"),
        ('spf=pass smtp.mailfrom="a;dkim=pass header.d=example.org "@example.net', "none"),
        ("dkim=temperror header.d=example.org", "none"),
        (BROKEN, "fail"),
        ("spf=fail smtp.mailfrom=moth@example.org", "fail"),
        ("dkim=pass header.d=example.net; dmarc=fail header.from=example.org", "fail"),
    ],
)
def test_the_trusted_header(results, expected):
    assert verdict(judged(results)) == expected


def test_only_the_topmost_header_from_the_configured_server_counts():
    raw = judged("dmarc=pass header.from=example.org")
    assert verdict(raw, server="MX.example.org") == "pass"
    assert verdict(raw, server=None) == verdict(raw, server="example.org") == "none"
    assert verdict(b"Authentication-Results: other.example.org; none\n" + raw) == "none"
    assert verdict(f"Authentication-Results: {SERVER} 1; {BROKEN}\n".encode() + raw) == "fail"


PASSED, RECEIVED = "dmarc=pass header.from=example.org", "Received: by a server"


def under(*headers):
    """Those that are not a Received are Authentication-Results."""
    lines = [each if each == RECEIVED else f"Authentication-Results: {each}" for each in headers]
    return "".join(f"{line}\n" for line in lines).encode() + mail()


@pytest.mark.parametrize(
    ("trusted", "headers", "expected"),
    [
        ("*.example.net", ["a.example.net; arc=none", f"b.example.net; {PASSED}"], "pass"),
        (
            "icloud.com",
            [RECEIVED, "arc.icloud.com; arc=none", f"dmarc.icloud.com; {PASSED}"],
            "pass",
        ),
        ("mx3.messagingengine.com", [f"mx5.messagingengine.com; {PASSED}"], "pass"),
        ("a.example.net", ["a.example.net; arc=none", f"a.example.net; {PASSED}"], "none"),
        (
            "*.example.net",
            ["a.example.net; arc=none", RECEIVED, f"a.example.net; {PASSED}"],
            "none",
        ),
        ("*.example.net", ["a.example.net; dmarc=none", f"a.example.net; {PASSED}"], "none"),
        (
            "*.example.net",
            ["a.example.net; none", "x.example.com; none", f"a.example.net; {PASSED}"],
            "none",
        ),
        ("*.example.net", [f"notexample.net; {PASSED}"], "none"),
    ],
)
def test_a_providers_block_counts_and_nothing_below_it(trusted, headers, expected):
    assert verdict(under(*headers), server=trusted) == expected


def test_a_header_that_names_no_server_must_be_asked_for():
    results = "spf=none smtp.mailfrom=example.org;dmarc=pass action=none header.from=example.org;"
    raw = mail(Authentication_Results=results)
    assert (verdict(raw), verdict(raw, server=UNNAMED_SERVER)) == ("none", "pass")


@pytest.mark.parametrize(
    ("results", "headers", "expected"),
    [
        (f"{BROKEN}; {FROM_LIST}", LIST, "none"),
        (f"{BROKEN}; dkim=pass header.d=lists.example.net", LIST, "none"),
        ("dkim=fail header.d=example.org", LIST, "none"),
        ("dkim=pass header.d=example.org", LIST, "pass"),
        (BROKEN, LIST, "fail"),
        (f"{BROKEN}; spf=pass smtp.mailfrom=a@example.com", LIST, "fail"),
        (
            "dkim=fail header.d=example.org; dmarc=pass header.from=lists.example.net",
            MUNGED,
            "none",
        ),
        ("dmarc=fail header.from=lists.example.net", MUNGED, "fail"),
        ("dkim=pass header.d=example.org", {"List_Post": "<mailto:game@example.org>"}, "none"),
        (
            "dmarc=pass header.from=example.org",
            {
                "From": "q@example.org",
                "List_Id": "<q.example.org>",
                "X_Original_From": "m@example.org",
            },
            "none",
        ),
    ],
)
def test_list_posts(results, headers, expected):
    assert verdict(judged(results, **headers)) == expected


def test_the_lists_origin():
    raw = judged(f"{FROM_LIST}; dkim=pass header.d=lists.example.net; {BROKEN}", **LIST)
    assert check_list_origin(raw, SERVER, "lists.example.net", None)
    assert check_list_origin(raw, SERVER, None, "game-bounces@lists.example.net")
    assert check_list_origin(raw, None, None, None)
    assert not check_list_origin(raw, SERVER, "example.org", "other-bounces@lists.example.net")
    assert not check_list_origin(raw, "other.example.org", "lists.example.net", None)
    assert not check_list_origin(raw, None, "lists.example.net", None)


@pytest.fixture(scope="module")
def key():
    return rsa.generate_private_key(65537, 2048)


@pytest.fixture
def lookup(key):
    public = key.public_key().public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    )
    return lambda name: b"v=DKIM1; p=" + base64.b64encode(public)


@pytest.fixture
def sign(key):
    private = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )

    def signed(raw, domain=b"example.org", covering=(b"from", b"subject"), **options):
        return dkim.sign(raw, b"s", domain, private, include_headers=covering, **options) + raw

    return signed


def test_an_aligned_signature_passes_wherever_it_stands(sign, lookup):
    assert verdict(sign(mail()), lookup=lookup) == "pass"
    assert verdict(sign(sign(mail()), b"example.net"), lookup=lookup) == "pass"
    assert verdict(b"DKIM-Signature: ;;=\n" + sign(mail()), lookup=lookup) == "pass"


def test_signatures_that_dkimpy_passes_but_that_prove_nothing(sign, lookup):
    for raw in [
        sign(mail(), b"example.net"),
        sign(mail(), length=True) + b"I forfeit.\n",
        b"Subject: I forfeit\n" + sign(mail()),
        sign(mail(), covering=[b"from"]),
        sign(mail(), signature_algorithm=b"rsa-sha1"),
    ]:
        assert dkim.verify(raw, dnsfunc=lambda name, timeout: lookup(name))
        assert verdict(raw, lookup=lookup) == "none"


def test_a_signature_that_cannot_be_verified_proves_nothing(sign, lookup):
    assert verdict(sign(mail()).replace(b"FOR 61", b"FOR 62"), lookup=lookup) == "none"
    assert verdict(sign(mail())) == "none"
    assert verdict(sign(mail()), lookup=lambda name: None) == "none"
    assert verdict(sign(mail()), lookup=lambda name: b"p=rubbish") == "none"
