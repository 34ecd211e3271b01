"""Fixtures and small builders for the mail tests.

In bodies/, each line begins with the first letter of the role that it should be given.
"""

from pathlib import Path

HERE = Path(__file__).parent
BODIES = sorted(path.stem for path in (HERE / "bodies").glob("*.txt"))


def labelled_body(name):
    """The text of a fixture, and the roles of its lines that are not blank."""
    lines = (HERE / "bodies" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    text = "".join(line[2:] + "\n" for line in lines)
    return text, [line[0] for line in lines if line[2:].strip("> ")]


def message(name):
    return (HERE / "messages" / f"{name}.eml").read_bytes()


def mail(body="I vote FOR 61.\n", **headers):
    """A message from Moth. `Content_Type=...` sets a header, and None removes one."""
    fields = {
        "From": "Moth <moth@example.org>",
        "To": "bot@example.org",
        "Subject": "Votes",
        "Message_ID": "<1@example.org>",
        **headers,
    }
    head = "".join(
        f"{name.replace('_', '-')}: {value}\n"
        for name, value in fields.items()
        if value is not None
    )
    return head.encode() + b"\n" + (body if isinstance(body, bytes) else body.encode())


def own(letter):
    return [line.text for line in letter.lines if line.role == "own" and line.text]
