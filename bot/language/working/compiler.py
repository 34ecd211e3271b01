"""A rule's text to its working sentences. It knows nothing of the game or of other rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from bot.game.notes import Refusal
from bot.game.rulebook import prose
from bot.game.working import tree
from bot.game.working.tree import Provision, SentenceSpan, WorkingText
from bot.language.working.board import is_sure
from bot.language.working.consequences import Alternative, extended, with_antecedents
from bot.language.working.parsing import ParseResult, Parts, Unreadable, attempt, earley, plain
from bot.language.working.permissions import with_effects
from bot.language.working.players import PlayersBuilder
from bot.language.working.provisions import FaceCases, IfDone, Sequel
from bot.language.working.settings import read_setting

# Parsing costs more than linear time. These count words outside quotations, and characters.
LONGEST_SENTENCE = 80
LONGEST_WITH_QUOTATIONS = 1500
MOST_WORDS_AT_ONCE = 15_000
_SETTING_STEPS = 200

_BLANK_LINE = re.compile(r"\n\s*\n")
_QUOTATION = re.compile(r'"[^"]*"')

_Meant = tuple[SentenceSpan, Provision | Sequel | None]


def compile_rules(texts: Sequence[str]) -> list[tuple[WorkingText, ...]]:
    """The rules of one enactment. Raises Refusal past the limit."""
    check_length(texts)
    return [compile_rule(text) for text in texts]


def check_length(texts: Sequence[str]) -> None:
    if sum(len(text.split()) for text in texts) > MOST_WORDS_AT_ONCE:
        raise Refusal("working.too_long_to_read", most=MOST_WORDS_AT_ONCE)


def compile_rule(text: str) -> tuple[WorkingText, ...]:
    """In the order written. A sentence such as "If they do, ..." joins the one before it."""
    done: list[WorkingText] = []
    follows = False
    for sentence, meaning in _meanings(text):
        if isinstance(meaning, Provision):
            done.append(WorkingText((sentence,), meaning))
            follows = True
        elif meaning and follows and (longer := _continued(done[-1], meaning)):
            done[-1] = WorkingText((*done[-1].sentences, sentence), longer)
        else:
            follows = False
    return tuple(replace(each, provision=_finished(each)) for each in done)


def sentences_of(text: str) -> list[SentenceSpan]:
    """All of a rule's sentences, working or not, as the compiler cuts them."""
    return [sentence for sentence, _ in _sentences(text, False)[0]]


def blocks_of(text: str) -> list[str]:
    return [block.strip() for block in _BLANK_LINE.split(prose.masked(text))]


def _read_sentence(sentence: str, kinds: tuple[str, ...]) -> Provision | Sequel | None:
    """`kinds` are those of unit that its rule has defined so far."""
    meaning: Provision | Sequel | None = parse_sentence(sentence).meaning
    return meaning if is_sure(meaning, kinds) else None


def parse_sentence(sentence: str) -> ParseResult:
    return parse_words(prose.without_list_marker(plain(sentence)).removesuffix("."))


@lru_cache(maxsize=4096)
def parse_words(words: str) -> ParseResult:
    if len(words) > LONGEST_WITH_QUOTATIONS:
        return ParseResult(None, 0, 0)
    if len(_QUOTATION.sub("", words).split()) > LONGEST_SENTENCE:
        return ParseResult(None, 0, 0)
    if setting := read_setting(words):
        return ParseResult(setting, None, _SETTING_STEPS)
    return attempt(earley("working"), PlayersBuilder(), words)


def _meanings(text: str) -> Iterator[_Meant]:
    """Block by block, so that amending a long rule reads only the blocks that are new."""
    law, start, introduced = prose.masked(text), 0, False
    kinds: tuple[str, ...] = ()
    for end in [*(found.start() for found in _BLANK_LINE.finditer(law)), len(law)]:
        meant, introduced, kinds = _read_block(law[start:end], introduced, kinds)
        for sentence, meaning in meant:
            yield replace(sentence, start=start + sentence.start, end=start + sentence.end), meaning
        start = end


@lru_cache(maxsize=1024)
def _read_block(
    block: str, introduced: bool, kinds: tuple[str, ...]
) -> tuple[tuple[_Meant, ...], bool, tuple[str, ...]]:
    """Of a run of prose only the first sentence is kept, which is enough to part its neighbours."""
    sentences, introduces = _sentences(block, introduced)
    meant: list[_Meant] = []
    for sentence, is_free in sentences:
        meaning = _read_sentence(sentence.text, kinds) if is_free else None
        if isinstance(meaning, tree.UnitDefinition):
            kinds += (meaning.name,)
        if meaning or not meant or meant[-1][1]:
            meant.append((sentence, meaning))
    return tuple(meant), introduces, kinds


def _sentences(text: str, introduced: bool) -> tuple[list[tuple[SentenceSpan, bool]], bool]:
    """Each, and whether it stands free. A lead-in such as "In wartime:" governs what it opens.

    `introduced` is whether one governs the start of the text. The result says so of what follows.
    """
    law = prose.masked(text)
    found = []
    for paragraph in prose.outline(text).paragraphs:
        governed = introduced
        listing = introduced and prose.is_list_item(law[paragraph.start : paragraph.end])
        for start, end in _whole_quotations(law, list(prose.sentences(law, paragraph))):
            words = law[start:end].replace(prose.HIDDEN, " ")
            shown = re.sub(r" (?=[.,;]( |$))", "", " ".join(words.split()))
            found.append((SentenceSpan(start, end, shown), not governed))
            governed = governed or re.search(r":[ \t]*\n", words) is not None
        introduced = listing or law.endswith(":", 0, paragraph.end)
    return found, introduced


def _whole_quotations(law: str, extents: list[prose.Extent]) -> Iterator[prose.Extent]:
    """A full stop inside a quotation ends nothing."""
    start, marks = None, 0
    for extent in extents:
        start = extent.start if start is None else start
        marks += plain(law[extent.start : extent.end]).count('"')
        if marks % 2 == 0 or extent is extents[-1]:
            yield prose.Extent(start, extent.end)
            start = None


def _continued(text: WorkingText, sequel: Sequel) -> Provision | None:
    provision = text.provision
    if not isinstance(provision, tree.Permission | tree.Trigger):
        return None
    try:
        if isinstance(sequel, IfDone) and isinstance(provision, tree.Permission):
            stated = with_antecedents(sequel.effects, has_actor=True, noun=_noun_named(provision))
            if len(text.sentences) == 1:
                return with_effects(provision, stated)
            return replace(provision, effects=(*provision.effects, tree.Afterwards(), *stated))
        if isinstance(sequel, FaceCases | Alternative):
            parts = sequel.parts if isinstance(sequel, FaceCases) else Parts([sequel])
            return replace(provision, effects=extended(provision.effects, parts))
    except Unreadable:
        pass
    return None


def _finished(text: WorkingText) -> Provision:
    provision = text.provision
    if not isinstance(provision, tree.Permission | tree.Trigger):
        return provision
    has_actor = isinstance(provision, tree.Permission) or (
        isinstance(provision.when, tree.Happening) and provision.when.who is not None
    )
    effects = with_antecedents(provision.effects, has_actor=has_actor, noun=_noun_named(provision))
    return replace(provision, effects=effects)


def _noun_named(provision: tree.Permission | tree.Trigger) -> str | None:
    pieces = provision.deed.pieces if isinstance(provision, tree.Permission) else ()
    return next((piece.noun for piece in pieces if isinstance(piece, tree.AnyNumber)), None)
