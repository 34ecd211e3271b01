"""Reads one statement, clause by clause. It is understood wholly, or not at all."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from bot.game.actions import Change
from bot.game.rulebook.changes import Condition
from bot.language.parser.values import rule_number, title
from bot.language.proposals import changes, effects, references
from bot.language.proposals.citations import rule_list
from bot.language.proposals.delimiters import Delimited
from bot.language.proposals.places import LISTS, NOWHERE, NUMBERED, RULES, Scope, scope_of
from bot.language.proposals.wording import Clause, InstructionWords
from bot.language.text.qualifiers import is_qualified
from bot.language.text.vocabulary import cues

_JOINERS = frozenset({"and", "then", "by", "also", "finally", "please", "hereby", "now"})
_NARROWING = frozenset({"only", "except", "but", "not", "after", "before", "instead"})
_THROUGHOUT = ("in", "within", "throughout", "amend")
_DEFINES = re.compile(r'"[^"\n]{1,80}",? (?:is|are|means?|refers)\b')


class UnmarkedText(Exception):
    """The instruction shows that a text starts here, though nothing sets it off."""

    def __init__(self, start: int, role: Literal["old", "new", "list"]) -> None:
        super().__init__(start, role)
        self.start, self.role = start, role


@dataclass
class Sense:
    """What a statement says. `scope` is where the next one applies, if it names no rule.

    `opens` means that its instructions are still to come. `cancels` is how much of the proposal
    the condition cancels. `remark` is where a closing remark starts. `sure` is false for what only
    counts as an instruction inside a proposal.
    """

    scope: Scope
    changes: list[Change] = field(default_factory=list)
    texts: list[Delimited] = field(default_factory=list)
    citations: list[tuple[str, str]] = field(default_factory=list)
    condition: Condition | None = None
    otherwise: bool = False
    cancels: Literal["all", "rest"] | None = None
    opens: bool = False
    remark: int | None = None
    sure: bool = True

    @property
    def last_change(self) -> Change | None:
        return self.changes[-1] if self.changes else None


# The changes in a block of further instructions, or None if it holds none.
ReadBlock = Callable[[Delimited, Scope], list[Change] | None]


class ClauseReader:
    def __init__(self, wording: InstructionWords, outer: Scope, read_block: ReadBlock) -> None:
        self.wording, self.tokens, self.read_block = wording, wording.tokens, read_block
        self.limit = len(self.tokens)
        self.sense = Sense(outer)
        self.listed: tuple[str, ...] = ()
        # The place that this statement set for all its clauses, and how many have changed a rule.
        self.scoped = False
        self.clauses = 0
        # Where the last of them applied, which the "it" of a closing condition means.
        self.changed: Scope | None = None
        self.renumbered = False

    def read(self) -> Sense | None:
        """Raises UnmarkedText, after which the statement must be cut again."""
        at = self._past_joiners(0)
        if at >= self.limit or (self.tokens[-1].word == "?"):
            return None
        while at < self.limit:
            stop = self._block(at) or self._clause(at)
            if stop is None:
                return None
            at = self._past_joiners(stop)
            if at < self.limit and self.clauses and self._is_remark(stop, at):
                self.sense.remark = self.wording.offset(stop)
                break
        return self._finished()

    def _finished(self) -> Sense | None:
        sense, condition = self.sense, self.sense.condition
        if condition and condition.test == "reads" and not condition.words:
            sense.condition = references.with_text_below(condition, sense.changes)
            return sense if sense.condition else None
        if condition and sense.scope.ruleset and not condition.subject:
            sense.scope = NOWHERE
        return sense

    def _past_joiners(self, at: int) -> int:
        tokens = self.tokens
        while at < self.limit:
            word = tokens[at].word
            after = tokens[at + 1].word if at + 1 < self.limit else ""
            numbers = (after == ")" and len(word) <= 3 and word.isalnum()) or (
                after == "," and word in cues("SEQUENCE")
            )
            if not (numbers or word in _JOINERS or (word and word in ".,;:-()*!")):
                break
            at += 1
        return at

    def _is_remark(self, stop: int, at: int) -> bool:
        """ "…, because it is broken" leaves the sense alone; "(but only on Sundays)" does not."""
        rest = [token.word for token in self.tokens[at : self.limit]]
        bracketed = any(token.word == "(" for token in self.tokens[stop:at]) and ")" in rest[-2:]
        reason = rest[0] in ("because", "since", "which", "it", "it's") or (
            rest[0] == "as" and rest[1:2] and rest[1] in cues("PRONOUN")
        )
        reason = reason or (self.renumbered and rest[:3] == ["that", "is", ","])
        if not (bracketed or reason) or is_qualified(self.wording.passage, stop, self.limit):
            return False
        commands = any(word in cues("IMPERATIVE") for word in rest)
        return not (commands or (bracketed and _NARROWING.intersection(rest)))

    def _block(self, at: int) -> int | None:
        """Instructions set off under "Amend rule 5 as follows:" or under a condition."""
        text = self.wording.delimited(self.tokens[at])
        if not (text and text.kind == "block" and self.sense.opens) or self._means_found_rules:
            return None
        inner = self.read_block(text, self.sense.scope)
        if inner is None:
            return None
        self.sense.changes += inner
        self.sense.opens, self.sense.scope = False, NOWHERE
        return at + 1

    @property
    def _means_found_rules(self) -> bool:
        """After "If any rule contains …", "that rule" is no one rule, nor the whole ruleset."""
        condition = self.sense.condition
        return bool(condition and not condition.subject and self.sense.scope.ruleset)

    def _clause(self, at: int) -> int | None:
        """The longest reading that makes sense and leaves a sensible rest."""
        for clause in self.wording.clauses(at, self.limit):
            if clause.has(*LISTS) and not self.listed:
                return self._clause(at) if self._take_list() else None
            if self._take(clause):
                self._cite(clause)
                return clause.stop
        return None

    def _take_list(self) -> bool:
        """The rules that close the statement are "the following rules"."""
        wording, layout = self.wording, self.wording.layout
        last = self.limit - 1 - (self.tokens[self.limit - 1].word == ".")
        text = wording.delimited(self.tokens[last])
        if text and text.kind == "block":
            found = rule_list(layout.plain, text.inner_start, text.inner_end)
            if found is None or layout.plain[found.end : text.inner_end].strip(". \n"):
                return False
            self.listed, self.limit = tuple(rule for rule, _ in found.rules), last
            self.sense.citations += [(rule, cited) for rule, cited in found.rules if cited]
            return True
        colons = [index for index, token in enumerate(self.tokens) if token.word == ":"]
        after = wording.end_of(colons[-1]) if colons else wording.statement.end
        raise UnmarkedText(layout.past_space(after), "list")

    def _take(self, clause: Clause) -> bool:
        sense, shape = self.sense, clause.shape
        if shape in ("scope", "aside", "condition", "otherwise"):
            return self._take_lead_in(clause)
        if clause.has("INLINE"):
            return self._take_unmarked(clause)
        self.renumbered = shape == "renumber"
        if not self._may_end(clause):
            return False
        if shape == "no_effect":
            if sense.condition is None or sense.changes:
                return False
            sense.cancels = "rest" if clause.has("FURTHER", "THE_REST") else "all"
        elif shape == "renumber":
            change = references.renumbering(sense.last_change)
            if change is None:
                return False
            sense.changes[-1] = change
        elif found := self._changes(clause):
            sense.changes += found
            given = clause.tokens("TEXT", "OLD", "NEW", "ALSO_OLD", "ALSO_NEW")
            sense.texts += filter(None, map(self.wording.delimited, given))
            self.clauses += 1
        else:
            return False
        sense.opens = False
        return True

    def _changes(self, clause: Clause) -> list[Change]:
        sense, shape = self.sense, clause.shape
        if shape == "set_settings":
            return [*effects.settings(clause)]
        if shape in effects.BUILDERS:
            effect = effects.BUILDERS[shape](clause)
            if effect and not sense.changes:
                sense.sure = effects.is_sure(clause)
            return [effect] if effect else []
        if shape in changes.CREATORS:
            if created := changes.CREATORS[shape](clause):
                sense.scope = NOWHERE
            return [*created]
        if shape == "replace_found":
            return references.replace_found(clause, sense.condition, sense.scope)
        if clause.has("JUST_GIVEN"):
            return references.break_at_new_text(clause, sense.last_change)
        if shape == "move":
            return [*changes.move(clause, sense.scope)]
        if (self._means_found_rules and not clause.has(*RULES)) or self._may_mean_words(clause):
            return []
        scope = scope_of(clause, sense.scope, self.listed)
        opening = self.tokens[clause.first].word
        # "…and to read" goes on from an "Amend" in the same statement.
        follows_on = opening in ("to", "read", "so", "be", "have", "its", "text")
        # "The rule now reads:" shows the result of an amendment, and is not one.
        recites = opening in ("the", "it", "rule") and not clause.has(*RULES)
        if (
            scope is None
            or (follows_on and not self.scoped)
            or (recites and not scope.parts and shape == "replace")
        ):
            return []
        found, self.changed = changes.rule_changes(clause, scope), scope
        if found and (scope.rules, scope.ruleset) != (sense.scope.rules, sense.scope.ruleset):
            sense.scope = Scope(scope.rules)
        return [*found]

    def _may_mean_words(self, clause: Clause) -> bool:
        """In 'If rule 5 contains "oil", change it to "gas"', "it" need not be the rule."""
        condition, said = self.sense.condition, self.tokens[clause.first : clause.stop]
        if not (condition and condition.test in ("contains", "ends") and not condition.negated):
            return False
        labels = [label.name for label in clause.labels]
        whole = clause.shape in ("replace", "remove") and labels in (["IT"], ["IT", "TEXT"])
        return whole and all(token.word not in ("read", "reads") for token in said)

    def _take_lead_in(self, clause: Clause) -> bool:
        sense, shape = self.sense, clause.shape
        stop = self._past_joiners(clause.stop)
        if shape == "aside":
            sense.opens = not sense.changes
            return True
        if shape == "otherwise":
            sense.otherwise = sense.opens = not (sense.changes or sense.condition)
            return sense.otherwise
        of_a_part = shape == "condition" and clause.has("ENDS", "READS") and self.changed
        scope = scope_of(clause, of_a_part or sense.scope, self.listed)
        if clause.has("WHICH_RULES"):
            scope = Scope(ruleset=True)
        if scope is None:
            return False
        if shape == "condition":
            # After several clauses, a condition might govern the last of them or all.
            trails = self.clauses == 1 and stop == self.limit
            if sense.condition or sense.otherwise or not (trails or not sense.changes):
                return False
            sense.condition = changes.condition(clause, scope)
            sense.scope, sense.opens = sense.scope if trails and scope.parts else scope, not trails
            return sense.condition is not None
        # "A change to the rules" describes a proposal, and names no place.
        everywhere = scope.ruleset and self.tokens[clause.first].word in _THROUGHOUT
        if not (scope.rules or everywhere) or not self._leads_on(stop):
            return False
        sense.scope, sense.opens, self.scoped = scope, True, True
        return True

    def _leads_on(self, stop: int) -> bool:
        """Whether instructions can follow. In "Amend rule 5 to read", "to" is the next one's."""
        if stop == self.limit:
            return self.tokens[-1].word != "." or "follow" in self.wording.passage.phrase(0, stop)
        return self.tokens[stop].kind == "block" or bool(self.wording.clauses(stop, self.limit))

    def _take_unmarked(self, clause: Clause) -> bool:
        """Only a colon, the end of a line or a word such as "reads" can bring in a text."""
        wording, tokens, plain = self.wording, self.tokens, self.wording.layout.plain
        said = clause.stop
        while tokens[said - 1].kind == "mark" and not any(
            n == "SAYING_STOP" and s == said for n, _, s in clause.labels
        ):
            said -= 1
        marks = [token.word for token in tokens[said : said + 3]]
        colon = ":" in marks and set(marks[: marks.index(":")]) <= {",", ")"}
        said += marks.index(":") + 1 if colon else 0
        if said == self.limit - 1 and tokens[said].word == "." and wording.statement.promises_text:
            said, colon = self.limit, True
        start = wording.layout.past_space(wording.end_of(said - 1))
        rest = tokens[said : self.limit]
        if start >= wording.layout.end or any(token.kind == "block" for token in rest):
            return False
        if plain[start] == '"' and not _DEFINES.match(plain, start):
            return False
        below = "\n" in plain[wording.end_of(said - 1) : start] and not rest
        below = below and (tokens[said - 1].kind == "word" or wording.statement.promises_text)
        announced = tokens[said - 1].word in cues("ANNOUNCING") and plain[start].isupper()
        inline = announced or clause.has("SAYING", "SAYING_STOP")
        if not (colon or below or (inline and all(token.word != ":" for token in rest))):
            return False
        scope = scope_of(clause, self.sense.scope, self.listed)
        if clause.shape not in changes.CREATORS and not (scope and scope.rules):
            return False
        replaces = clause.shape == "unfinished" and not clause.has("OLD")
        removes = tokens[clause.first].word.startswith(("remov", "delet", "strik", "drop"))
        raise UnmarkedText(start, "old" if replaces and not removes else "new")

    def _may_end(self, clause: Clause) -> bool:
        """Another clause must be joined on, or the rest be a remark."""
        stop = self._past_joiners(clause.stop)
        if stop == self.limit and self._text_is_to_come(clause):
            return False
        if stop == self.limit or self._is_remark(clause.stop, stop):
            return True
        return bool(self.wording.clauses(stop, self.limit))

    def _text_is_to_come(self, clause: Clause) -> bool:
        """Then the quotation in 'Append this to rule 14 "Moorings":' is a title, and no text."""
        statement = self.wording.statement
        if clause.shape in effects.BUILDERS or self.listed:
            return False
        last_two = [name for name, _, _ in clause.labels[-2:]]
        cites = len(last_two) == 2 and last_two[0] in NUMBERED and last_two[1] == "TEXT"
        touches = cites and self.tokens[clause.labels[-1].first - 1].word != ":"
        unfinished = statement.promises_text and not statement.ended
        return statement.last == ":" or (touches and unfinished)

    def _cite(self, clause: Clause) -> None:
        """Notes the title that stands beside each number, to be checked against the rule's."""
        if clause.shape in changes.CREATORS or clause.shape in effects.BUILDERS:
            return
        labelled = {first for name, first, _ in clause.labels if name != "RULE_LABEL"}
        for name, first, stop in clause.labels:
            if name not in NUMBERED:
                continue
            near = [*range(stop, min(stop + 3, clause.stop))]
            if "(" in (self.tokens[first - 1].word, self.tokens[first - 2].word):
                near += [first - 2, first - 3]
            for index in near:
                token = self.tokens[index]
                if token.kind in ("quoted", "title") and index not in labelled:
                    cited = title(" ".join(self.wording.written(token).split()))
                    self.sense.citations.append((rule_number(self.tokens[first].text), cited))
                    break
                if index > first and token.word not in (",", "(", "titled", "entitled"):
                    break
