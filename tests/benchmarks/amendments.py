"""Replay adopted Agora proposals, and compare the rules with the rulekeeper's.

Each goes the way of a real one: its rules are imported from a file, and it is mailed, voted on and
counted. Texts are compared word for word and paragraph for paragraph; other spacing is ignored.
"""

import argparse
import difflib
import json
import re
import tempfile
from collections import Counter
from pathlib import Path

from bot.language.rulesets import read_ruleset
from tests.shared import shared
from tests.table import Table

OUTCOMES = (
    "exact",
    "spacing only",
    "rulekeeper's edit",
    "different",
    "left to the referee",
    "asked",
)
LABELS = json.loads((Path(__file__).parent / "rulekeepers_edits.json").read_text(encoding="utf-8"))
OWN_EDITS = {number for why, numbers in LABELS.items() if why != "about" for number in numbers}


def ruleset_text(rules):
    return "\n\n".join(f"Rule {n}/0: {r['title']}\n\n{r['text']}" for n, r in rules.items()) + "\n"


def plain(rule):
    paragraphs = re.split(r"\n\s*\n", rule["text"].strip())
    return " ".join(rule["title"].split()), [" ".join(each.split()) for each in paragraphs]


def adopt(folder, before, proposal):
    """The receipt, the rules before and after, and whether the proposal was filed and enacted."""
    rulebook, _ = read_ruleset(ruleset_text(before).encode())
    with Table(folder, "nomic", rulebook=rulebook) as table:
        table.join(1)
        start = {rule["number"]: rule for rule in table.shown["rules"]}
        text = f'I propose "Replay":\n{{\n{proposal}\n}}'
        receipt = table.post("Moth", text, trusted=True).receipt("Moth")
        filed = bool(table.shown["proposals"])
        if filed:
            table.next_vote()
            table.do("Moth", "I vote FOR all proposals.")
            table.next_vote()
        end = {rule["number"]: rule for rule in table.shown["rules"]}
        return receipt, start, end, filed, filed and table.view.proposals[1].enacted


def differences(case, start, end):
    """Pairs of what the rulekeeper wrote and what the bot did. None stands for no rule."""
    wanted = {number: plain(rule) for number, rule in start.items()}
    wanted |= {n: rule and plain(rule) for n, rule in case["after"].items() if n in start}
    made = [plain(rule) for number, rule in end.items() if number not in start]
    created = [plain(rule) for rule in case["created"]]
    created += [plain(rule) for n, rule in case["after"].items() if rule and n not in start]
    pairs = [(rule, plain(end[n]) if n in end else None) for n, rule in wanted.items()]
    missing, extra = [r for r in created if r not in made], [r for r in made if r not in created]
    while missing or extra:
        pairs.append((missing.pop(0) if missing else None, extra.pop(0) if extra else None))
    return [(theirs, ours) for theirs, ours in pairs if theirs != ours]


def replay(case):
    """The outcome, the receipt and the differences."""
    with tempfile.TemporaryDirectory() as folder:
        receipt, start, end, filed, enacted = adopt(Path(folder), case["before"], case["proposal"])
    wrong = differences(case, start, end)
    if not wrong:
        return "exact", receipt, wrong
    if not enacted:
        return "left to the referee" if filed else "asked", receipt, wrong
    if all(unspaced(theirs) == unspaced(ours) for theirs, ours in wrong):
        return "spacing only", receipt, wrong
    return "rulekeeper's edit" if case.get("id") in OWN_EDITS else "different", receipt, wrong


def unspaced(rule):
    return rule and (rule[0], "".join(rule[1]).replace(" ", ""))


def words(rule):
    return [f"<{rule[0]}>", *" ¶ ".join(rule[1]).split()] if rule else []


def explain(case, outcome, receipt, wrong):
    print(f"=== {case['id']}: {outcome}")
    if outcome in ("left to the referee", "asked"):
        print(receipt.text)
        return
    for theirs, ours in (map(words, pair) for pair in wrong):
        for step, a, b, c, d in difflib.SequenceMatcher(None, theirs, ours, False).get_opcodes():
            if step != "equal":
                print(f"  rulekeeper: {' '.join(theirs[max(0, a - 4) : b + 4])[:300]}")
                print(f"  bot:        {' '.join(ours[max(0, c - 4) : d + 4])[:300]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", action="store_true", help="also print what was not exact")
    options = parser.parse_args()
    lines = shared("agora/proposals.jsonl").read_text(encoding="utf-8").splitlines()
    totals = {"all": Counter(), "every third": Counter()}
    for index, case in enumerate(map(json.loads, lines)):
        outcome, receipt, wrong = replay(case)
        totals["all"][outcome] += 1
        totals["every third"][outcome] += index % 3 == 2
        if options.faults and outcome != "exact":
            explain(case, outcome, receipt, wrong)
    print(f"| cases | {' | '.join(OUTCOMES)} |\n|{' --- |' * (len(OUTCOMES) + 1)}")
    for name, counts in totals.items():
        cells = (f"{counts[o]} ({counts[o] / counts.total():.1%})" for o in OUTCOMES)
        print(f"| {name}, {counts.total()} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
