"""Print the Reading table of docs/figures.md, from the model-labelled mail in letters/.

Each message is "=== KIND", its Subject and body, and then "=> " and the actions as JSON.
"""

import argparse
import json
import re
from collections import Counter
from itertools import groupby
from pathlib import Path

from bot.service.admin.parsing import parse_message

LETTERS = Path(__file__).parent / "letters"
HEADERS = "From: player@example.org\nContent-Type: text/plain; charset=utf-8\n"
TEXT_CHANGES = {"repeal", "replace", "replace_text", "replace_part", "remove_part", "append"}
TEXT_CHANGES |= {"insert", "retitle", "transmute"}
COLUMNS = ("messages", "actions", "right", "misread", "asked about", "missed", "invented")


def plain(name):
    return name and " ".join(name.split()).rstrip(".").casefold()


def change_key(change):
    if change["kind"] in TEXT_CHANGES:
        return change["kind"], plain(change.get("rule"))
    return "create" if change["kind"] == "create" else "other"


def key(action):
    """What must match. Changes to the game's state are one kind, and a run of them counts once."""
    match action["kind"]:
        case "propose" | "revise" as kind:
            runs = groupby(map(change_key, action["changes"]))
            changes = [each for it, run in runs for each in ([it] if it == "other" else run)]
            return kind, plain(action.get("title" if kind == "propose" else "proposal")), changes
        case "order":
            return "order", action["order"], *(action.get(role) for role in ("at", "from", "to"))
        case "vote":
            return "vote", plain(action["proposal"]), action["vote"]
        case "rank":
            return "rank", plain(action.get("post")), [*map(plain, action["ranking"])]
        case kind:
            return kind, plain(action.get("name") or action.get("post") or action.get("proposal"))


def score(expected, result):
    """An action of the right kind but otherwise wrong is misread. Any other extra is invented."""
    missing, extra = [*map(key, expected)], []
    for found in map(key, result["actions"]):
        if found in missing:
            missing.remove(found)
        else:
            extra.append(found)
    kinds = Counter(each[0] for each in missing) & Counter(each[0] for each in extra)
    misread = kinds.total()
    return Counter(
        {
            "messages": 1,
            "actions": len(expected),
            "right": len(expected) - len(missing),
            "misread": misread,
            "asked about" if result["unclear"] else "missed": len(missing) - misread,
            "invented": len(extra) - misread,
        }
    )


def messages(path):
    for message in re.split(r"(?m)^=== ", path.read_text(encoding="utf-8"))[1:]:
        kind, _, rest = message.partition("\n")
        text, _, label = rest.rpartition("\n=> ")
        yield kind, text, json.loads(label)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(LETTERS.glob("*.txt")))
    parser.add_argument("--faults", action="store_true", help="also print what was not read right")
    options = parser.parse_args()
    rows = []
    for path in options.files:
        total = Counter()
        for kind, text, expected in messages(path):
            result = parse_message(f"{HEADERS}{text}\n".encode(), kind)
            total += (counts := score(expected, result))
            if options.faults and (counts["right"] < len(expected) or counts["invented"]):
                print(f"=== {kind}\n{text}\nlabel: {[*map(key, expected)]}")
                print(f"read:  {[*map(key, result['actions'])]}\n")
        rows.append([path.stem, *(str(total[column]) for column in COLUMNS)])
    for row in [["sample", *COLUMNS], ["---"] * (len(COLUMNS) + 1), *rows]:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
