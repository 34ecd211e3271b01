"""Time the reader and the composer beside the standard library: python -m tests.mail.benchmark"""

import email
import email.policy
import time
import timeit
from email.message import EmailMessage

from bot.mail.compose import compose
from bot.mail.reader import read_mail
from tests.mail.samples import labelled_body, mail, message
from tests.mail.test_compose import RECEIPT


def milliseconds(work, *arguments):
    timer = timeit.Timer(lambda: work(*arguments), timer=time.process_time)
    return min(timer.repeat(repeat=7, number=20)) / 20 * 1000


def standard_read(raw):
    """Only the headers and the text: it gives lines no roles."""
    parsed = email.message_from_bytes(raw, policy=email.policy.default)
    return parsed["from"], parsed["to"], parsed["subject"], parsed.get_body().get_content()


def standard_compose(outgoing):
    built = EmailMessage(email.policy.SMTP)
    built["From"], built["To"], built["Subject"] = outgoing.sender, outgoing.to, outgoing.subject
    built["Date"], built["Message-ID"] = outgoing.date, outgoing.message_id
    built.set_content(outgoing.text)
    return built.as_bytes()


def proposal(lines):
    rule = "Each lamp that burns after dark is taxed at the end of the nweek.\n"
    return mail("I propose: {\n" + rule * lines + "}\n")


if __name__ == "__main__":
    print("| message | spoonbot, ms | `email` package, ms |\n|---|---|---|")
    for name, raw in {
        "a short reply": mail(labelled_body("top-post")[0]),
        "a munged list post": message("mailman-3-munged"),
        "a proposal of 300 lines": proposal(300),
        "a proposal of 3,000 lines": proposal(3000),
    }.items():
        ours, theirs = milliseconds(read_mail, raw), milliseconds(standard_read, raw)
        print(f"| read {name} | {ours:.2f} | {theirs:.2f} |")
    ours, theirs = milliseconds(compose, RECEIPT), milliseconds(standard_compose, RECEIPT)
    print(f"| compose a receipt | {ours:.2f} | {theirs:.2f} |")
