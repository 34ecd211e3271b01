"""Sentences that would work, close to one that does not.

A small search over rewordings, slips of spelling and a shortened end. The compiler reads each
result, so nothing is offered that would not work.
"""

import re
import tomllib
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from bot.game.names import is_slip
from bot.game.rulebook.prose import without_list_marker
from bot.game.working.advice import RuleSentence, Suggestion
from bot.language.working.compiler import compile_rule, parse_words, sentences_of
from bot.language.working.parsing import earley, plain
from bot.resources import GRAMMAR

MOST_TRIES = 16
MOST_WORDS = 40
_MOST_STEPS = 4
# With less of it left, a sentence is no longer the author's.
_LEAST_KEPT = 0.6
_BREAK = re.compile(r"[,;(]| (?:and|but|unless|except|if|when|while|which|provided|as|so) ")


class _Candidate(NamedTuple):
    text: str
    left_out: str = ""
    steps: int = 0


class _Patterns(NamedTuple):
    rewordings: list[tuple[re.Pattern[str], str]]
    sequel: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    def compiled(pattern: str) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w'])(?:{pattern})(?!(?<=\w)[\w'])", re.IGNORECASE)

    table = tomllib.loads((GRAMMAR / "near_misses.toml").read_text(encoding="utf-8"))
    return _Patterns(
        [(compiled(pattern), words) for pattern, words in table["rewordings"]],
        compiled(table["sequel"]),
    )


def rule_sentences(text: str) -> list[RuleSentence]:
    sequel = _patterns().sequel
    return [RuleSentence(span, bool(sequel.match(span.text))) for span in sentences_of(text)]


def suggest(
    sentence: str, before: str, afford: Callable[[int], bool] = lambda cost: True
) -> Iterator[Suggestion]:
    """The fewest steps first. `before` is the working text that the sentence may complete.

    `afford` is told what each try has cost, and says whether the search may go on.
    """
    words = without_list_marker(plain(sentence)).rstrip(".!;")
    if len(words.split()) > MOST_WORDS or len(words) > 15 * MOST_WORDS:
        return
    waiting, seen = deque([_Candidate(words)]), {words}
    cost = 0
    for _ in range(MOST_TRIES):
        if not waiting or not afford(cost):
            return
        tried = waiting.popleft()
        _, stuck, cost = parse_words(tried.text)
        if stuck is None and (found := _as_suggestion(tried, before)):
            yield found
        if tried.steps < _MOST_STEPS:
            for text, left_out in _repairs(tried, stuck):
                if text not in seen:
                    seen.add(text)
                    waiting.append(_Candidate(text, left_out, tried.steps + 1))


def _as_suggestion(tried: _Candidate, before: str) -> Suggestion | None:
    text = f"{tried.text[:1].upper()}{tried.text[1:]}."
    compiled = compile_rule(f"{before} {text}".strip())
    if compiled and compiled[-1].sentences[-1].text == text:
        return Suggestion(text, compiled[-1], tried.left_out)
    return None


def _repairs(tried: _Candidate, stuck: int | None) -> Iterator[tuple[str, str]]:
    text = tried.text
    for pattern, words in _patterns().rewordings:
        if pattern.search(text):
            reworded = pattern.sub(words, text, count=1)
            # A subject that now follows a comma loses its capital.
            lowered = re.sub(r"(?<=[,f] )(Each|Every|All|The|An?)\b", _lower, reworded)
            yield re.sub(r"\b([Aa]) (?=[aeio])", r"\1n ", lowered), tried.left_out
    if stuck is None:
        return
    for respelled in _respellings(text, stuck):
        yield respelled, tried.left_out
    if not tried.left_out:
        lead_in, colon, rest = text.partition(": ")
        if colon and len(lead_in) >= stuck:
            yield rest, f"{lead_in}:"
        ends = {stuck, *(each.start() for each in _BREAK.finditer(text, 0, stuck + 12))}
        for end in sorted(ends, reverse=True)[:3]:
            if _LEAST_KEPT * len(text) <= end < len(text):
                yield text[:end].rstrip(" ,;"), text[end:].lstrip(" ,;")


def _lower(match: re.Match[str]) -> str:
    return match[0].lower()


@cache
def _keywords() -> frozenset[str]:
    """The words of the grammar's terminals, and those that end in an optional "s" without it."""
    patterns = " ".join(each.pattern.value for each in earley("working").terminals)
    words = re.findall(r"(?<![\\\w])[a-z]{3,}", patterns)
    return frozenset(form for word in words for form in (word, word.removesuffix("s"), f"{word}s"))


def _respellings(text: str, stuck: int) -> Iterator[str]:
    """A slip is read as a name at first, so it may lie a few words before the parser stops."""
    near = [word for word in re.finditer(r"[^\W\d_]{4,}", text) if word.start() <= stuck][-4:]
    for word in reversed(near):
        if (written := word[0].lower()) not in _keywords():
            meant = (each for each in _keywords() if each[0] == written[0])
            slips = [each for each in meant if is_slip(written, each)]
            for each in sorted(slips, key=lambda each: (each[-1] != written[-1], each))[:2]:
                yield f"{text[: word.start()]}{each}{text[word.end() :]}"
