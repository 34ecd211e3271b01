"""Reading and composing beside the standard library, and how a proposal's cost grows with it."""

import email
import email.policy
import time
from email.message import EmailMessage

from bot.language.reader import read_letter
from bot.mail.compose import compose
from bot.mail.reader import read_mail
from tests.benchmarks.club import Club
from tests.benchmarks.rows import Row, duration, least_cpu, timed
from tests.mail.samples import labelled_body, mail, message
from tests.mail.test_compose import RECEIPT

# Ten times the text may take ten times as long, and half as much again for noise.
LINEAR = 15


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


def measure(folder, quick):
    yield from _long_proposals(folder, *((2, 1) if quick else (20, 5)))
    repeats = 2 if quick else 100
    for what, ours, theirs, given in (
        ("decode a short reply", read_mail, standard_read, mail(labelled_body("top-post")[0])),
        ("decode a munged list post", read_mail, standard_read, message("mailman-3-munged")),
        ("compose a receipt", compose, standard_compose, RECEIPT),
    ):
        yield Row(
            what,
            duration(least_cpu(ours, given, repeats=repeats)),
            f"{duration(least_cpu(theirs, given, repeats=repeats))} with `email`",
        )


def _long_proposals(folder, rules, repeats):
    (short, short_words, _), (long, long_words, changes) = (
        _proposal(folder, count, repeats) for count in (rules, 10 * rules)
    )
    for stage, ours in long.items():
        yield Row(
            f"a proposal of {long_words:,} words: {stage}",
            f"{duration(ours)} ({ours / short[stage]:.1f} times)",
            f"{duration(short[stage])} for {short_words:,}",
            f"linear: within {LINEAR} times",
            ours <= LINEAR * short[stage],
            {"changes": changes},
        )


def _proposal(folder, rules, repeats):
    """One that creates this many rules: the least CPU time of each stage, its words and changes."""
    whole = []
    for repeat in range(repeats):
        with Club(folder / f"{rules}-{repeat}", ["nomic"], seed=repeat) as club:
            traffic = club.traffic
            changes = "\n".join(
                f'Create a rule named "Lamp {n}" that reads:\n{{\n{traffic.law(10)}\n}}'
                for n in range(rules)
            )
            raw = traffic.post(club.games[0], "Moth", traffic.proposal(None, changes), club.now)
            whole.append(timed(club.deliver, [raw], clock=time.process_time))
            club.empty_outbox()
    letter = read_mail(raw)
    (proposal,) = read_letter(letter, "nomic").understood
    stages = {
        "decoding": least_cpu(read_mail, raw, repeats=repeats),
        "reading its actions": least_cpu(read_letter, letter, "nomic", repeats=repeats),
        "arrival to queued receipt": min(whole),
    }
    return stages, len(changes.split()), len(proposal.action.draft.changes)
