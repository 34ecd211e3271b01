"""Which sentences of a changed rule work: in full for its author, and in short for the voters."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

from bot.game.decision import Request
from bot.game.evaluator.program import Linked, program_of
from bot.game.notes import Note, note
from bot.game.records import Amendment
from bot.game.rulebook.phrases import excerpt
from bot.game.rulebook.rules import Rule
from bot.game.shared.enacting.exceptions import new_exceptions
from bot.game.shared.enacting.setting_guesses import guess_setting
from bot.game.state import Game
from bot.game.working import tree
from bot.game.working.advice import Suggestion

# For one proposal. Each search for a suggestion parses a sentence several times.
MOST_SEARCHED = 12
MOST_MARKED = 60
# What the marks say too, or say better.
_REPEATED = ("working.starts", "authors.exception_left")


class _Sentence(NamedTuple):
    """A working sentence with those that complete it, or else one of prose."""

    text: str
    linked: Linked[tree.Provision] | None = None
    # The working text right before it.
    follows: str = ""


def _sentences(state: Game, rule: Rule, request: Request) -> Iterator[_Sentence]:
    linked = {id(each.stored): each for each in program_of(state).all}
    working = {s.start: each for each in state.law.working_in(rule.number) for s in each.sentences}
    follows = ""
    for sentence in request.cut_sentences(rule.text):
        text = working.get(sentence.span.start)
        if text is None:
            yield _Sentence(sentence.span.text, follows=follows)
        elif text.sentences[0].start == sentence.span.start:
            yield _Sentence(text.text, linked[id(text.provision)])
        follows = text.text if text else ""


class SentenceMarks:
    """What these amendments, which turn `before` into `after`, do to the working sentences."""

    def __init__(
        self, before: Game, after: Game, amendments: Sequence[Amendment], request: Request
    ) -> None:
        self.before, self.after, self.request = before, after, request
        self.amendments = [
            each
            for each in amendments
            if after.law.works
            and not each.after.repealed
            and (each.before is None or each.before.repealed or each.before.text != each.after.text)
        ]
        self._searched = 0

    def for_author(self, remarks: Sequence[Note]) -> list[Note]:
        """With whatever else the enactment's `remarks` say."""
        marks = self._marks(explained=True)
        marked = {each.facts.get("sentence") for each in marks}
        rest, skip_cause = [], False
        for remark in remarks:
            is_marked = remark.facts.get("sentence") in marked
            dormant = remark.code == "working.dormant" and is_marked
            repeated = remark.code in _REPEATED and (is_marked or "sentence" not in remark.facts)
            if not (dormant or repeated or skip_cause):
                rest.append(remark)
            skip_cause = dormant
        return marks + rest

    def for_voters(self) -> list[Note]:
        return self._marks(explained=False)

    def _marks(self, *, explained: bool) -> list[Note]:
        notes: list[Note] = []
        shown = 0
        for amendment in self.amendments:
            rule = amendment.after
            exceptions = new_exceptions(
                self.before.law, self.after.law, rule.number, self.request.cut_sentences
            )
            new = self._new_sentences(amendment, exceptions)
            notes += self._heading(amendment, new)
            is_mixed = any(each.linked for each in new)
            unmarked = 0
            for sentence in new:
                flag = exceptions.get(sentence.text)
                if shown >= MOST_MARKED:
                    unmarked += 1
                    continue
                advice = self._advice(sentence) if explained else []
                if sentence.linked:
                    notes += working_mark(sentence.linked)
                elif advice or flag is not None or (is_mixed and not self._ranks(rule, sentence)):
                    notes.append(note("authors.prose", sentence=excerpt(sentence.text, 240)))
                else:
                    continue
                notes += [] if flag is None else [note("authors.may_be_exception", terms=flag)]
                notes += advice
                shown += 1
            if unmarked and is_mixed:
                notes.append(note("authors.more_sentences", count=unmarked))
        return notes

    def _ranks(self, rule: Rule, sentence: _Sentence) -> bool:
        """A claim of precedence is no working sentence, but neither is it left to people."""
        return bool(self.request.read_stances(replace(rule, text=sentence.text)))

    def _new_sentences(self, amendment: Amendment, flagged: Collection[str]) -> list[_Sentence]:
        """Those that are new, or that start or stop working, or are newly flagged."""
        old, rule = amendment.before, amendment.after
        was = _sentences(self.before, old, self.request) if old and not old.repealed else ()
        known = {(each.text, bool(each.linked)) for each in was}
        return [
            each
            for each in _sentences(self.after, rule, self.request)
            if (each.text, bool(each.linked)) not in known or each.text in flagged
        ]

    def _heading(self, amendment: Amendment, new: Sequence[_Sentence]) -> list[Note]:
        """A new rule goes by its title: its number depends on what else is adopted."""
        rule, law = amendment.after, self.after.law
        name = {"rule": rule.number if amendment.before else None, "title": rule.title}
        if any(each.linked for each in new):
            awake = any(each.linked and not each.linked.checked.fault for each in new)
            return [note("authors.marked", **name, awake=awake)]
        if not new:
            return []
        if rule.number in law.ties.values() or law.working_in(rule.number):
            return [note("authors.only_prose_added", **name)]
        return [note("authors.does_nothing", **name)]

    def _advice(self, sentence: _Sentence) -> list[Note]:
        if sentence.linked:
            return [meaning(sentence.linked.provision, sentence.linked.text)]
        if self._searched >= MOST_SEARCHED:
            return []
        self._searched += 1
        found = self._best(self.request.suggest(sentence.text, sentence.follows))
        if found is None:
            # A rule has much prose that only touches on a setting.
            guess = guess_setting(self.after, sentence.text, least_share=0.5)
            return [note("law.might_be_setting", sentence=guess)] if guess else []
        suggestion, fault = found
        if sentence.text.endswith(suggestion.text):
            return [note("authors.under_lead_in")]
        why = asdict(fault) if fault else None
        return [
            note("authors.would_work", text=suggestion.text, left_out=suggestion.left_out, why=why)
        ]

    def _best(self, suggestions: Iterator[Suggestion]) -> tuple[Suggestion, Note | None] | None:
        """One that would run in this game, or failing that one that lacks only a definition."""
        program, lacking = program_of(self.after), None
        for suggestion in suggestions:
            if suggestion.left_out and _is_idle(suggestion.working.provision):
                continue
            fault = program.check(suggestion.working.provision).fault
            if fault is None:
                return suggestion, None
            if fault.code == "working.unknown_noun" and not suggestion.left_out:
                lacking = lacking or (suggestion, fault)
        return lacking


def _is_idle(provision: tree.Provision) -> bool:
    """Much ordinary prose starts with words that would let a player do something to no effect."""
    return isinstance(provision, tree.Permission) and not (
        provision.costs or provision.effects or provision.bought or provision.consent
    )


def working_mark(linked: Linked[tree.Provision]) -> list[Note]:
    if fault := linked.checked.fault:
        return [
            note("authors.dormant", sentence=linked.text),
            note("authors.dormant_because", why=asdict(fault)),
        ]
    return [note("authors.works", sentence=linked.text)]


def meaning(provision: tree.Provision, text: str) -> Note:
    return note("authors.means", provision=asdict(provision), text=text)
