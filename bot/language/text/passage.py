"""Cuts text into words, blocks and quotations, and those into sentences.

Comments and fenced lines give no tokens, so nothing in them can be acted on. A block is one token:
what is inside is read only by someone who asks for it.
"""

import re
from bisect import bisect_left

from bot.language.text.line_breaks import LineBreaks, with_plain_bullets
from bot.language.text.source import KEY_MARK, QUOTE_MARK, Source
from bot.language.text.tokens import (
    ABBREVIATIONS,
    BARRIERS,
    BULLETS,
    ENCLOSED,
    LONGEST_WORD,
    Gap,
    Token,
)
from bot.language.text.vocabulary import cues, respelt
from bot.mail.letter import Line

_ITEM_ENDS = tuple("0123456789)")
_TOKEN = re.compile(
    rf"""(?P<fence>^\ *\|(?:\ .*)?$)
    |(?P<ruler>^\ *(?:[-=*_~\#+]\ ?){{3,200}}$)
    |(?P<address><?[\w.+=$%-]{{1,100}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{0,9}}>?|https?://\S+)
    |(?P<title>__(?!_)[^{{}}{QUOTE_MARK}]{{1,200}}?__|_[^\W_][^_{{}}{QUOTE_MARK}]{{0,120}}_(?!\w))
    |(?P<word>(?:FOR|AGAINST|PRESENT)(?=x\d)|\d\d?x(?=FOR|AGAINST|PRESENT)
        |\w+(?:(?:(?<=\d)[-./:](?=\d)|(?<=[^\W\d])[-'](?=[^\W\d])|(?<=\d)'(?=s))\w+)*)
    |(?P<comment>\[\[|/\*)
    |(?P<quoted>(?<!\w)"[^"{QUOTE_MARK}]*"
        |(?<!\w)[`'](?=\S)(?:[^'{QUOTE_MARK}]|'(?=\w)){{1,200}}(?<=\S)'(?!\w))
    |(?P<block>\{{|<(?P<tag>(?i:proposal|prop|rule|text|body|title))(?:\ [^<>\n]{{0,200}})?>)
    |(?P<quote>{QUOTE_MARK})|(?P<key>{KEY_MARK})
    |(?P<mark>\.{{2,}}|-+>|-+|=>|[:;]-?[)(DP](?!\w)|\S)""",
    re.X | re.M,
)


class Passage:
    """The tokens of a whole letter, or of the inside of one block."""

    def __init__(self, source: Source, start: int = 0, end: int | None = None) -> None:
        self.source = source
        self.start = start
        self.end = len(source.text) if end is None else end
        self._unclosed_tags: set[str] = set()
        self.tokens = with_plain_bullets(self._scan())
        LineBreaks(source, self.tokens).mark_wraps()
        self._find_sentences()

    def inside(self, token: Token) -> "Passage":
        return Passage(self.source, *token.inner)

    def words(self, first: int, stop: int) -> list[str]:
        return [token.word for token in self.tokens[first:stop]]

    def phrase(self, first: int, stop: int) -> str:
        if first >= stop:
            return ""
        return self.source.phrase(self.tokens[first].start, self.tokens[stop - 1].end)

    def span(self, first: int, stop: int) -> str:
        """These tokens, on their own lines."""
        return self.source.excerpt(self.tokens[first].start, self.tokens[stop - 1].end)

    def comments(self) -> list[tuple[int, int]]:
        """Where the comments and fenced lines that stand between sentences are in the source."""
        ends = [self.start] + [token.end for token in self.tokens]
        starts = [(token.start, token.opens) for token in self.tokens] + [(self.end, True)]
        found = []
        for end, (start, opens) in zip(ends, starts, strict=True):
            if opens and (text := self.source.plain[end:start].lstrip()):
                found.append((start - len(text), start))
        return found

    def break_lines(self, indices: list[int]) -> None:
        """Takes the line breaks before these tokens for the writer's own."""
        for index in indices:
            self.tokens[index].gap = Gap.LINE
        if indices:
            self._find_sentences()

    def summary(self, first: int, stop: int) -> str:
        """The statement without its blocks, short enough for a receipt."""
        said = "".join(
            (" " if token.gap else "") + ("{...}" if token.kind == "block" else token.text)
            for token in self.tokens[first : min(stop, first + 80)]
            if token.kind not in BARRIERS
        )
        said = " ".join(said.replace(KEY_MARK, "").split())
        return said if len(said) <= 200 else said[:197] + "..."

    def token_at(self, offset: int) -> int:
        """The first that starts at this offset or after it."""
        return bisect_left(self.tokens, offset, key=lambda token: token.start)

    def line_of(self, index: int) -> int:
        return self.source.line_at(self.tokens[index].start)

    def starts_line(self, index: int) -> bool:
        return index >= len(self.tokens) or self.tokens[index].gap >= Gap.WRAP

    def past_bullet(self, at: int) -> int:
        """Past a "2.", "b)", "(iii)" or "Second," that numbers a sentence."""
        tokens = self.tokens
        if tokens[at].text == "o" and self.starts_line(at) and at + 1 < tokens[at].stop:
            return at + 1
        if tokens[at].word in cues("SEQUENCE") and at + 2 < tokens[at].stop:
            return at + 2 if tokens[at + 1].word == "," else at
        label = at + (tokens[at].word == "(")
        if label + 2 < tokens[at].stop and tokens[label + 1].word in (".", ")", "/"):
            word = tokens[label].word
            lettered = len(word) == 1 or word in ("ii", "iii", "iv")
            if word.isdigit() or (lettered and tokens[label + 1].word != "/"):
                return label + 2
        return at

    def sentence_start(self, index: int, most: int) -> int:
        """The first token of this one's sentence, looking back only so far."""
        start = index
        while not self.tokens[start].opens and index - start < most:
            start -= 1
        return start

    def next_gap(self, index: int, gap: Gap, most: int) -> int:
        """The first token after `index` with at least this gap before it, looking only so far."""
        stop = min(len(self.tokens), index + most)
        index += 1
        while index < stop and self.tokens[index].gap < gap:
            index += 1
        return index

    def _scan(self) -> list[Token]:
        plain, tokens = self.source.plain, list[Token]()
        at, gap = self.start, Gap.PARAGRAPH
        # An enum's members are slow to look up, and this loop sees every word.
        touching, spaced = Gap.NONE, Gap.SPACE
        while found := _TOKEN.search(plain, at, self.end):
            start, end = found.span()
            kind = found.lastgroup or "mark"
            if start == at + 1 and plain[at] == " ":
                gap = gap or spaced
            elif start > at and gap < Gap.PARAGRAPH:
                breaks = plain.count("\n", at, start)
                gap = Gap.PARAGRAPH if breaks > 1 else Gap.LINE if breaks else gap or Gap.SPACE
            if kind == "comment" or kind == "fence":
                at = end if kind == "fence" else self.source.comment_end(start)
                continue
            inner, word = (start, end), ""
            if kind == "word":
                word = found[0].lower()
                word = respelt(word) if len(word) <= LONGEST_WORD else word
            elif kind in ENCLOSED:
                kind, end, inner = self._enclose(found, kind, tokens)
            if kind == "quoted" and tokens and tokens[-1].word in ("vote", "votes", "voting"):
                said = plain[slice(*inner)].lower().rstrip(".,!")
                kind, word = ("word", said) if said in cues("VOTE_WORD") else (kind, word)
            if kind == "mark":
                word = plain[start:end]
                word = ">" if word[-1] == ">" else "-" if word[0] == "-" else word
            tokens.append(Token(kind, self.source.text[start:end], word, start, end, gap, inner))
            at, gap = end, touching
        return tokens

    def _enclose(
        self, found: re.Match[str], kind: str, before: list[Token]
    ) -> tuple[str, int, tuple[int, int]]:
        start, end = found.span()
        if kind == "title":
            width = 2 if found[0].startswith("__") else 1
            return kind, end, (start + width, end - width)
        if kind == "quoted":
            # A stray quotation mark must not swallow the paragraphs up to the next one.
            if "\n\n" in found[0] and not (before and before[-1].word == ":"):
                return "mark", start + 1, (start, start + 1)
            return kind, end, (start + 1, end - 1)
        if tag := found["tag"]:
            if tag not in self._unclosed_tags:
                closer = re.compile(f"</{tag}>", re.I).search(self.source.plain, end, self.end)
                if closer:
                    kind = "title" if tag.lower() == "title" else kind
                    return kind, closer.end(), (end, closer.start())
                self._unclosed_tags.add(tag)
            return "mark", start + 1, (start, start + 1)
        if block := self.source.block_at(start, self.end):
            return kind, *block
        return "unclosed", end, (start, end)

    def _find_sentences(self) -> None:
        tokens, stop, line = self.tokens, len(self.tokens), Gap.LINE
        for index in range(stop - 1, -1, -1):
            token = tokens[index]
            token.stop = stop
            if index and token.kind == tokens[index - 1].kind == "word" and token.gap < line:
                continue
            if index == 0 or self._opens(index):
                token.opens, stop = True, index

    def _opens(self, index: int) -> bool:
        tokens = self.tokens
        before, token = tokens[index - 1], tokens[index]
        if token.kind in BARRIERS or before.kind in BARRIERS:
            return True
        if token.gap == Gap.NONE or (token.word == ">" and token.gap < Gap.LINE):
            return False
        if token.gap >= Gap.WRAP and before.word == "," and self._greets(index - 1):
            return True
        leader = before.word.startswith("..") and tokens[index - 2].word.endswith(_ITEM_ENDS)
        if leader and token.gap == Gap.SPACE and _may_be_a_vote(token):
            return False
        if before.kind == "mark" and (before.word[0] in ".!?" or len(before.word) > 1):
            return token.gap >= Gap.LINE or not self._abbreviates(index - 2)
        if token.gap < Gap.LINE and before.kind not in ENCLOSED:
            return before.word in (")", "]") and index > 1 and tokens[index - 2].word in ".!?"
        if token.kind in ENCLOSED or token.kind == "unclosed":
            return before.kind == "block" and token.gap >= Gap.LINE
        if before.kind in ENCLOSED:
            after = tokens[index + 1] if index + 1 < len(tokens) else token
            if token.word in cues("LINK") and (
                token.text.islower() or after.word == ":" or after.kind in ENCLOSED
            ):
                return False
            if token.gap >= Gap.LINE:
                return True
            ended = before.kind == "block" or before.text[-2] in ".!?"
            return ended and token.text[0].isupper()
        if token.gap == Gap.PARAGRAPH or token.word in BULLETS:
            return True
        return before.word not in (",", ">") and not (
            token.text.islower() and token.word in cues("CONDITION")
        )

    def _greets(self, comma: int) -> bool:
        """Whether the line that this comma ends is only a greeting, as "Dear bot," is."""
        line = [at for at in range(max(0, comma - 4), comma) if self.starts_line(at)]
        return bool(line) and self.tokens[line[-1]].word in cues("GREETING")

    def _continues_list(self, index: int) -> bool:
        """The numbers of "I rank: 1. Quill 2. Moth"."""
        tokens, word = self.tokens, self.tokens[index].word
        if word == "1":
            return index > 0 and tokens[index - 1].word in (":", "vote", "rank")
        earlier = chr(ord(word[0]) - 1) if len(word) == 1 else None
        return any(
            tokens[at].word == earlier
            and tokens[at + 1].word == "."
            and not any(token.text.islower() for token in tokens[at:index])
            and self._abbreviates(at)
            for at in range(max(0, index - 6), index - 2)
        )

    def _abbreviates(self, index: int) -> bool:
        """Whether the full stop after this token leaves the sentence open: "St.", or "2."."""
        if index < 0:
            return False
        token = self.tokens[index]
        if token.word.isdigit():
            return token.gap >= Gap.LINE or self._continues_list(index)
        if self.tokens[index + 1].word != ".":
            return False
        return token.word in ABBREVIATIONS or (token.is_initial and self._follows_initial(index))

    def _follows_initial(self, index: int) -> bool:
        """ "G. is a player" goes on, and so does "to R. Wick", but not "to G. Then"."""
        after = self.tokens[index + 2]
        if after.text.islower():
            return after.word != "i"
        common = cues("FILLER", "NOBODY", "PRONOUN", "LEAD_IN", "CONDITION", "VERB", "IMPERATIVE")
        named = after.text.istitle() and after.word not in common
        ends = index + 3 == len(self.tokens) or self.tokens[index + 3].word in (".", ",", "for")
        return named and ends and self.tokens[index - 1].word in ("to", "from")


def passage_of(text: str) -> Passage:
    return Passage(Source([Line(0, text)]))


def _may_be_a_vote(token: Token) -> bool:
    shouted = token.text.isupper() and token.word != "i"
    return shouted or token.word in cues("VOTE_WORD") or token.word in ("nope", "yep")
