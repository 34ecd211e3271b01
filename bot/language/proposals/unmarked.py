"""Where a text ends that no braces, fence, quotation marks or indentation set off."""

import re
from collections.abc import Callable

from bot.language.proposals.headings import heading_at
from bot.language.proposals.layout import LINK, TextLayout, doubt_about_end
from bot.language.text.passage import Passage
from bot.language.text.tokens import BARRIERS, Gap
from bot.language.text.tone import Tone, is_sign_off, tone
from bot.language.text.vocabulary import cues

_WITH = re.compile(r"^[ \t]*(?:with|by|to)\b[^\n:]{0,30}(?::|$)|\bwith:", re.I | re.M)
# Marks that are no word or bullet, and no heading or comment: the author may mean them to enclose.
_STRANGE_DELIMITER = re.compile(r"[^\w\s]{1,80}[ \t]*$|[<|'`~/\\]{2}|\(\(|BEGIN\b", re.M)
_LONGEST_OLD = 5000
# What a proposal does once, or says about itself, reads differently from a standing rule.
_DONE_ONCE = re.compile(
    r"\bhereby\b|\bthis proposal\b|\A(?:For (?:each|every) [^,.]{1,80}|Then|Also|Finally),"
    r"|\A(?!(?:A|An|The|Each|Every|Any|No|It|E|This|That|Whoever)\b)[\w.]+ "
    r"(?:becomes|is made|is awarded|is granted|gains|gets|receives|loses)\b"
    r"|\A(?:I|I'\w+|My|We)\s|\A\(.{6,}\)\.?\Z",
    re.S,
)
_NO_PART_OF_A_RULE = re.compile(
    r"\b(?:amend|repeal|retitle|replace|append)\b.{0,200}\brule \d|, (?:then )?(?:amend|repeal)\b"
    r"|\A(?:comments?|rationale|explanation)\b[^\n.]{0,20}:|\A//",
    re.I | re.S,
)


def old_text_end(layout: TextLayout, start: int) -> int | None:
    """Words to be replaced run up to the "with" that brings the new ones."""
    found = _WITH.search(layout.plain, start, min(layout.end, start + _LONGEST_OLD))
    return found and start + len(layout.plain[start : found.start()].rstrip())


def text_end(
    layout: TextLayout, passage: Passage, start: int, instructs: Callable[[int], bool]
) -> int:
    """At the next instruction, note or closing talk. What may be either is asked about.

    `instructs` says whether an instruction that ends a text starts at a token of the passage.
    """
    tokens, plain = passage.tokens, layout.plain
    if _STRANGE_DELIMITER.match(plain, start):
        raise doubt_about_end(plain[start : start + 200])
    first = passage.token_at(start)
    at = tokens[first].stop if first < len(tokens) else first
    while at < len(tokens) and not _ends_text(layout, passage, at, instructs):
        token = tokens[at]
        if token.gap >= Gap.LINE:
            sentence = plain[token.start : tokens[token.stop - 1].end]
            commands = token.word in cues("IMPERATIVE") and not token.word.endswith("ing")
            once = token.gap == Gap.PARAGRAPH and (commands or _DONE_ONCE.search(sentence))
            if once or _NO_PART_OF_A_RULE.search(sentence):
                raise doubt_about_end(sentence)
        at = token.stop
    end = tokens[at].start if at < len(tokens) else layout.end
    for line in re.finditer(r"\n[ \t]*(?=\S)", plain[start:end]):
        if _takes_up_again(layout, start + line.end()):
            end = start + line.start()
            break
    return layout.undoubted_end(start, start + len(plain[start:end].rstrip()))


def _takes_up_again(layout: TextLayout, at: int) -> bool:
    """A note on lines of its own, or an "and by replacing"."""
    plain = layout.plain
    if layout.lone_note_end(at):
        return True
    finished = plain[max(0, at - 40) : at].rstrip(" ").endswith(("\n\n", ".\n"))
    return finished and plain[at].islower() and bool(LINK.match(plain, at))


def _ends_text(
    layout: TextLayout, passage: Passage, at: int, instructs: Callable[[int], bool]
) -> bool:
    token = passage.tokens[at]
    if token.kind in BARRIERS or is_sign_off(passage, at) or instructs(at):
        return True
    if passage.starts_line(at) and _takes_up_again(layout, token.start):
        return True
    chatty = any(word.word in cues("CHATTY") for word in passage.tokens[at : token.stop])
    if token.gap == Gap.PARAGRAPH and chatty and tone(passage, at, token.stop) is Tone.TALK:
        more_follows = passage.next_gap(at, Gap.PARAGRAPH, most=400) < len(passage.tokens) - 12
        if more_follows or _is_lawlike(passage, at):
            raise doubt_about_end(passage.phrase(at, token.stop))
        return True
    return heading_at(passage, at, ("depends", "conflicts")) is not None


def _is_lawlike(passage: Passage, at: int) -> bool:
    sentence = passage.tokens[at : passage.tokens[at].stop]
    return any(
        token.text in ("shall", "must", "CAN", "SHALL", "SHOULD", "MAY") for token in sentence
    )
