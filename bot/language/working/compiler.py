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
from bot.language.working.parsing import Parts, Unreadable, earley, plain, read
from bot.language.working.permissions import with_effects
from bot.language.working.players import PlayersBuilder
from bot.language.working.provisions import Cases, IfDone, Sequel
from bot.language.working.settings import read_setting

# Parsing costs more than linear time. These count words outside quotations, and characters.
LONGEST_SENTENCE = 80
LONGEST_WITH_QUOTATIONS = 1500
MOST_WORDS_AT_ONCE = 15_000

_MARKER = re.compile(r"^(?:[-*•]|\(?(?:\d{1,3}|[a-z])[.)]) ")
_QUOTATION = re.compile(r'"[^"]*"')


def compile_rules(texts: Sequence[str]) -> list[tuple[WorkingText, ...]]:
    """The rules of one enactment. Raises Refusal past the limit."""
    if sum(len(text.split()) for text in texts) > MOST_WORDS_AT_ONCE:
        raise Refusal("working.too_long_to_read", most=MOST_WORDS_AT_ONCE)
    return [compile_rule(text) for text in texts]


def compile_rule(text: str) -> tuple[WorkingText, ...]:
    """In the order written. A sentence such as "If they do, ..." joins the one before it."""
    done: list[WorkingText] = []
    follows = False
    for sentence, is_free in _sentences(text):
        kinds = (e.provision.name for e in done if isinstance(e.provision, tree.UnitDefinition))
        meaning = read_sentence(sentence.text, tuple(kinds)) if is_free else None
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
    return [sentence for sentence, _ in _sentences(text)]


@lru_cache(maxsize=4096)
def read_sentence(sentence: str, kinds: tuple[str, ...] = ()) -> Provision | Sequel | None:
    """`kinds` are those of unit that its rule has defined so far."""
    words = _MARKER.sub("", plain(sentence)).removesuffix(".")
    if len(words) > LONGEST_WITH_QUOTATIONS:
        return None
    if len(_QUOTATION.sub("", words).split()) > LONGEST_SENTENCE:
        return None
    if setting := read_setting(words):
        return setting
    meaning: Provision | Sequel | None = read(earley("working"), PlayersBuilder(), words)
    return meaning if is_sure(meaning, kinds) else None


def _sentences(text: str) -> Iterator[tuple[SentenceSpan, bool]]:
    """Each, and whether it stands free. A lead-in such as "In wartime:" governs what it opens."""
    law = prose.masked(text)
    introduced = False
    for paragraph in prose.outline(text).paragraphs:
        governed = introduced
        listing = introduced and prose.is_list_item(law[paragraph.start : paragraph.end])
        for start, end in _whole_quotations(law, list(prose.sentences(law, paragraph))):
            words = law[start:end].replace(prose.HIDDEN, " ")
            shown = re.sub(r" (?=[.,;]( |$))", "", " ".join(words.split()))
            yield SentenceSpan(start, end, shown), not governed
            governed = governed or re.search(r":[ \t]*\n", words) is not None
        introduced = listing or law[: paragraph.end].endswith(":")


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
        if isinstance(sequel, Cases | Alternative):
            parts = sequel.parts if isinstance(sequel, Cases) else Parts([sequel])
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
