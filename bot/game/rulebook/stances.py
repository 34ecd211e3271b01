"""What a rule's own text says about precedence: the rules it claims it over, and defers to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.game.rulebook.prose import HIDDEN, masked, outline, sentences
from bot.game.rulebook.rules import RULE_NUMBER, Rule, numeric

_CLAIMS = (
    r"(?:tak(?:e|es|ing)|ha(?:s|ve|ving)|claims?|(?:is|be) given) (?:precedence|priority)"
    r"(?: over)?|prevail(?:s|ing)?(?: over)?|overrid(?:e|es|ing)|overrules?|supersedes?|trumps?"
    r"|notwithstanding"
)
_DEFERS = (
    r"(?:defer(?:s|ring)?|yields?|gives? (?:way|precedence)|"
    r"(?:is|are|be) (?:subordinate|subject)) to"
    r"|(?:overridden|overruled|superseded|trumped) by"
)
_VERB = re.compile(rf"\b(?:(?P<claims>{_CLAIMS})|{_DEFERS})\b")
_NAME = re.compile(
    rf"(?P<number>(?<![\w.])r?{RULE_NUMBER})(?:/\d+)?\b"
    rf"(?: (?:to|through) (?P<last>{RULE_NUMBER})\b)?"
    r"|(?P<self>\bthis(?: rule| one)?\b)"
    r"|(?P<all>\b(?:(?:all|any|every|each)(?: of)?(?: the)?(?: other)?|(?:the )?other)"
    r"(?: conflicting)?(?: (?P<kind>mutable|immutable))? rules?\b|\ball others\b"
    r"|\b(?P<only>mutable|immutable) rules\b)"
    r"|(?P<but>\b(?:except(?: for)?|other than|apart from|save(?: for)?|but(?: not)?|not)\b)"
    r"|\((?!except|but|other than|rules? )[^()\d]{1,80}\)"
    r"|\b(?:rules?|and|or|nor|both|either|also|over|to|the)\b|[,&#()]| "
)
_CITATION = re.compile(r"\b(?:rules? |r(?=\d)|(?:any|all|every|other) )")
_NEGATION = re.compile(r"\b(?:not|never|no|nothing|neither|nor|cannot)\b|n['’]t\b")
_CLAUSE = re.compile(r"[,;:]|\b(?:but|and|then|though|although|while|whereas)\b")
_AUXILIARIES = re.compile(
    r"\b(?:shall|will|must|may|can|cannot|does|do|is|are|be|always|also|hereby|explicitly|expressly"
    r"|not|never|neither|nor|no longer|\w+n['’]t)\b"
)
_ASIDE = re.compile(r", [^,]{1,60}, ?$")
_LISTED = re.compile(rf"\brules? {RULE_NUMBER}(?:,? (?:and |or )?(?:rule )?{RULE_NUMBER})*$")
_NEXT_CLAUSE = re.compile(
    rf"\b(?:and|but) rule {RULE_NUMBER} (?:is|does|has|shall|still|stays|remains|applies)\b"
)
_REACH = 240


class Stance(NamedTuple):
    """`wins` is for the rule whose text it is. `named` is false for "all other rules"."""

    wins: bool | None
    named: bool
    sentence: str


def stance(rule: Rule, number: str, mutable: bool = True) -> Stance | None:
    """What `rule` says of the rule `number`. Naming it outweighs a word about all rules."""
    said = list(_stances(rule, number, mutable))
    said = [each for each in said if each.named] or said
    decided = [each for each in said if each.wins is not None]
    return decided[0] if len({each.wins for each in decided}) == 1 else None


def _stances(rule: Rule, number: str, mutable: bool) -> Iterator[Stance]:
    law = masked(rule.text)
    for paragraph in outline(rule.text).paragraphs:
        for start, end in sentences(law, paragraph):
            sentence = " ".join(law[start:end].replace(HIDDEN, " ").split())
            for wins, rules in _statements(sentence.lower().replace("–", "-"), rule.number):
                if named := _covers(rules, number, mutable):
                    yield Stance(wins, named == "named", sentence)


def _statements(sentence: str, own: str) -> Iterator[tuple[bool | None, str]]:
    """Whether this rule wins (None where that is denied), and words that start with over what."""
    verbs = list(_VERB.finditer(sentence))
    subject = ""
    for index, verb in enumerate(verbs):
        start = verbs[index - 1].end() if index else 0
        end = verbs[index + 1].start() if index + 1 < len(verbs) else len(sentence)
        before, after = sentence[start : verb.start()][-_REACH:], sentence[verb.end() : end]
        if re.search(r"this rule$", _ASIDE.sub("", before)):
            before = _ASIDE.sub(" ", before)
        clause = _CLAUSE.split(before)[-1]
        bare = " ".join(_AUXILIARIES.sub(" ", before).split())
        doer = _CLAUSE.split(bare)[-1].strip()
        if listed := _LISTED.search(bare):
            doer = listed[0] if _CLAUSE.search(listed[0]) or verb[0] == "notwithstanding" else doer
        subject = doer or subject
        wins = verb["claims"] is not None
        denied = _NEGATION.search(clause) is not None
        if verb[0] == "notwithstanding":
            rules = _cited(before) if after[:1] in ",." else after
            yield True, rules if _CITATION.match(rules.lstrip()) else ""
            continue
        refers_back = subject in ("that rule", "those rules")
        others = _cited(before if refers_back else subject)
        transitive = not verb[0].endswith(("precedence", "priority", "prevail", "prevails"))
        if not transitive or re.match(r" (?:it|them|that rule|those rules)\b", after):
            after = _cited(before) or _cited(after)
            if others and not _is_self(subject, own) and (refers_back or "this rule" in sentence):
                after = "this rule"
        if _is_self(subject, own):
            yield None if denied else wins, after
        elif others and _is_self(after.strip(), own, opening=True):
            yield None if denied else not wins, others
        elif not others and transitive and re.match(r" rules? \d", after):
            # "Support overrides rule 22" is a claim. "The older rule overrides other rules" is not.
            yield None if denied else wins, after


def _is_self(words: str, own: str, opening: bool = False) -> bool:
    itself = rf"\b(?:this(?: rule| one)?|rule {re.escape(own)}(?![-.]?\d))"
    if opening:
        return re.match(itself + r"\b", words) is not None
    return re.search(rf"(?:{itself}|\bit)$", words) is not None


def _cited(words: str) -> str:
    """From the first mention of other rules on."""
    for citation in _CITATION.finditer(words):
        rest = words[citation.start() : citation.start() + _REACH]
        if re.match(r"(?:rules? |r)\d", rest) or ((name := _NAME.match(rest)) and name["all"]):
            return rest
    return ""


def _covers(words: str, number: str, mutable: bool) -> str | None:
    """How the list of rules that `words` starts with takes this one in: "named", "all" or None."""
    words = _NEXT_CLAUSE.split(words, maxsplit=1)[0]
    wanted = numeric(number)
    found = None
    excepting = False
    at = 0
    while name := _NAME.match(words, at):
        at = name.end()
        if name["but"]:
            excepting = True
        elif name["number"]:
            first = numeric(name["number"].lstrip("r"))
            last = numeric(name["last"]) if name["last"] else first
            # Where numbers are plain, "rules 20-23" is a range.
            if len(wanted) == 1 and len(first) == 2:
                first, last = first[:1], first[1:]
            if first <= wanted <= last:
                return None if excepting else "named"
        elif name["all"]:
            kind = name["kind"] or name["only"]
            if kind is None or (kind == "mutable") == mutable:
                found = None if excepting else "all"
    return found
