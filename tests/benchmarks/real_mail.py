"""Score the reader on real Agora posts, from ../shared, against model-made labels.

The tuning part is a random draw, with the posts that a keyword search found likely to hold an
action. The unseen part is every third line that the tuning part lacks. All were labelled before
the bot read them. A label names its post by its line in posts.jsonl, and may have:

  actions   the sender's own actions: the kind, and those keys that must match. No names are kept,
            so `ranking` is a count, and a wrong recipient, Post or statement goes unseen
  doubtful  ambiguous or conditional actions: acting, asking and noting are all fine, silence is not
  allowed   readings that are neither required nor invented
  deeds     the sorts of first-person deed that the bot has no action for
  chat      true if the post should get no reply

A post with no more than `allowed` might be a deed or chat, and counts only for what is invented.
Labels have no place within the post, so one question or note is credited to all of the post.
"""

import argparse
import json
import sys
from collections import Counter
from email.message import EmailMessage
from pathlib import Path

import pytest

from bot.service.admin.parsing import parse_message
from tests.shared import shared

# An action of one of these kinds notices that sort of deed, should the bot have the action.
DEED_ACTIONS = {
    "endorse": {"endorse"},
    "conditional_vote": {"conditional_vote"},
    "retract_vote": {"retract_vote"},
    "nominate": {"nominate"},
    "object": {"object", "answer_intent"},
    "support": {"support", "answer_intent"},
    "intent": {"intend"},
    "other": {
        *("take_post", "change_name", "away", "back", "appeal", "recuse", "reassign"),
        *("appoint_deputy", "dismiss_deputy", "resign_as_deputy", "authorise", "revoke"),
    },
}
FAULTS = ("misread", "asked about", "noted", "missed", "invented")
FAULTS += ("doubtful missed", "deeds missed", "chat answered")
# Each row of the table: its wording, its count, and the count that it is a share of.
ROWS = (
    ("posts", "posts", None),
    ("actions right", "right", "actions"),
    ("actions misread", "misread", "actions"),
    ("actions asked about", "asked about", "actions"),
    ("actions only noted", "noted", "actions"),
    ("actions missed in silence", "missed", "actions"),
    ("doubtful actions taken, asked about or noted", "doubtful heard", "doubtful"),
    ("actions invented", "invented", None),
    ("posts with made-up deeds noted or asked about", "deeds heard", "deeds"),
    ("chat posts left alone", "chat left", "chat"),
)


def json_lines(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_posts():
    return dict(enumerate(json_lines(shared("agora/posts.jsonl")), 1))


def read_labels(part):
    return json_lines(Path(__file__).with_name(f"real_mail_{part}.jsonl"))


def parse_post(post):
    message = EmailMessage()
    message["From"] = "player@example.org"
    message["Subject"] = post["subject"] or ""
    message.set_content(post["body"])
    return parse_message(message.as_bytes(), "nomic")


def matches(wanted, action):
    facts = {**action, "ranking": len(action.get("ranking", ()))}
    return all(str(facts.get(key)).lower() == str(value).lower() for key, value in wanted.items())


def same_kind(wanted, action):
    return wanted["kind"] == action["kind"]


def take(wanted, found, agree):
    """Remove from `found` one action for each of `wanted`, and return those that had none."""
    lacking = []
    for each in wanted:
        if action := next((action for action in found if agree(each, action)), None):
            found.remove(action)
        else:
            lacking.append(each)
    return lacking


def score(label, result):
    """Count what became of one post, given its label and what `parse --json` says of it."""
    actions, doubtful, deeds = (label.get(key, []) for key in ("actions", "doubtful", "deeds"))
    asked, noted = bool(result["unclear"]), bool(result.get("noted"))
    found = list(result["actions"])
    not_right = take(actions, found, matches)
    not_taken = take(doubtful, found, matches)
    take(label.get("allowed", []), found, matches)
    not_found = take(not_right, found, same_kind)
    deed_kinds = {kind for deed in deeds for kind in DEED_ACTIONS[deed]}
    invented = [action for action in found if action["kind"] not in deed_kinds]

    counts = Counter(posts=1, actions=len(actions), doubtful=len(doubtful), invented=len(invented))
    counts["right"] = len(actions) - len(not_right)
    counts["misread"] = len(not_right) - len(not_found)
    counts["asked about" if asked else "noted" if noted else "missed"] = len(not_found)
    counts["doubtful missed"] = 0 if asked or noted else len(not_taken)
    counts["doubtful heard"] = len(doubtful) - counts["doubtful missed"]
    if deeds:
        # Where the deed is all that the post does, an allowed action is a reading of that deed.
        acted = len(result["actions"]) > len(invented) and not actions and not doubtful
        heard = asked or noted or acted or len(found) > len(invented)
        counts.update(["deeds", "deeds heard" if heard else "deeds missed"])
    if label.get("chat"):
        answered = asked or noted or result["actions"]
        counts.update(["chat", "chat answered" if answered else "chat left"])
    return +counts


def describe(label, post, result, faults):
    lines = [f"=== line {label['line']}: {', '.join(faults)}"]
    if post["subject"]:
        lines.append(f"Subject: {post['subject']}")
    lines += [post["body"], f"--- label: {json.dumps(label)}"]
    for key in ("actions", "unclear", "noted"):
        lines += [f"--- {key}: {json.dumps(item):.300}" for item in result.get(key, [])]
    return "\n".join(lines) + "\n"


def table(part, total):
    lines = [f"| real mail | {part} |", "|---|---|"]
    for wording, count, whole in ROWS:
        share = f" of {total[whole]} ({total[count] / total[whole]:.0%})" if total[whole] else ""
        lines.append(f"| {wording} | {total[count]}{share} |")
    return "\n".join(lines)


def main(arguments=None):
    parser = argparse.ArgumentParser(
        prog="python -m tests.benchmarks.real_mail",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--faults", action="store_true", help="list each miss of the tuning part")
    choice.add_argument("--unseen", action="store_true", help="score the unseen part: totals only")
    options = parser.parse_args(arguments)
    part = "unseen" if options.unseen else "tuning"
    try:
        posts = read_posts()
    except pytest.skip.Exception as reason:
        print(f"Not measured: {reason}.", file=sys.stderr)
        return
    total = Counter()
    for label in read_labels(part):
        post = posts[label["line"]]
        result = parse_post(post)
        total += (counts := score(label, result))
        if options.faults and (faults := [fault for fault in FAULTS if counts[fault]]):
            print(describe(label, post, result, faults))
    print(table(part, total))


if __name__ == "__main__":
    main()
