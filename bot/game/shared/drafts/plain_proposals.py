"""Proposals that are all prose: what one plainly means, or else a wording that would work."""

from collections.abc import Iterator
from dataclasses import replace

from bot.game.actions import Draft, Role
from bot.game.decision import Decision, G
from bot.game.evaluator.program import program_of
from bot.game.notes import Note, Refusal, note
from bot.game.records import Law
from bot.game.rulebook.changes import Create, Freeform, Repeal, RuleChange
from bot.game.rulebook.rules import Rule
from bot.game.shared.enacting.setting_guesses import guess_setting, stems
from bot.game.working.tree import Sight

FOG = "Each player sees only the territories in or next to their units and centres."
CLASSIC = "Change the setting preset to classic."
MOST_SENTENCES = 3
MOST_RULES = 3


def _prose(decision: Decision[G], draft: Draft) -> str | None:
    """Its words, if it has nothing else in it."""
    prose = [c.text for c in draft.changes if isinstance(c, Freeform)]
    if not (decision.state.law.works and prose and len(prose) == len(draft.changes)):
        return None
    whole = draft.pieces and all(piece.role == "prose" for piece in draft.pieces)
    text = draft.text.strip() if whole else "\n\n".join(prose)
    return text[:1].upper() + text[1:]


def understood(decision: Decision[G], draft: Draft) -> Draft:
    """Working sentences by themselves make a rule, and "the fog rule" may name just one."""
    text = _prose(decision, draft)
    if text is None:
        return draft
    wish = decision.request.read_wish(text)
    if wish and wish.kind == "repeal":
        named = _titled(decision.state.law, wish.subject)
        return _read_as(draft, Repeal(named[0].number), "instruction") if len(named) == 1 else draft
    return _read_as(draft, Create(text, draft.title), "text") if _works(decision, text) else draft


def _read_as(draft: Draft, change: RuleChange, role: Role) -> Draft:
    pieces = tuple(replace(p, role=role) if p.role == "prose" else p for p in draft.pieces)
    return replace(draft, changes=(change,), pieces=pieces)


def _works(decision: Decision[G], text: str) -> bool:
    """Prose among working sentences could be a remark, an exception or a deed of its own."""
    try:
        (compiled,) = decision.request.compiler([text])
    except Refusal:
        return False
    working = sum(len(each.sentences) for each in compiled)
    return 0 < working == len(decision.request.cut_sentences(text))


def _titled(law: Law, subject: str) -> list[Rule]:
    """A rule that brings fog is the fog rule, whatever its title."""
    wanted = stems(subject)

    def names(rule: Rule) -> set[str]:
        is_fog = any(isinstance(each.provision, Sight) for each in law.working_in(rule.number))
        return stems(rule.title) | (stems("fog of war") if is_fog else set())

    return [rule for rule in law.rulebook.rules.values() if wanted and wanted <= names(rule)]


def _mentioning(law: Law, subject: str) -> list[Rule]:
    """Those that govern a setting of that name come before those that only have the words."""
    wanted, rules = stems(subject), law.rulebook.rules
    tied = [rules[n] for name, n in law.ties.items() if n in rules and wanted <= stems(name)]
    return (tied or [r for r in rules.values() if wanted <= stems(r.text)]) if wanted else []


def suggestions(decision: Decision[G], draft: Draft) -> list[Note]:
    """For a proposal that is still all prose once it has been `understood`."""
    text = _prose(decision, draft)
    if text is None:
        return []
    wordings = list(dict.fromkeys(_wordings(decision, text)))
    return [note("law.might_mean", wordings=wordings)] if wordings else []


def _wordings(decision: Decision[G], text: str) -> Iterator[str]:
    state, wish = decision.state, decision.request.read_wish(text)
    if wish and wish.subject:
        rules = _titled(state.law, wish.subject) or _mentioning(state.law, wish.subject)
        yield from [f"Repeal rule {each.number}." for each in rules if each.mutable][:MOST_RULES]
    elif wish and state.game_board():
        yield CLASSIC if wish.kind == "classic" else FOG
    elif len(sentences := decision.request.cut_sentences(text)) <= MOST_SENTENCES:
        for sentence in (each.span.text for each in sentences):
            if not _works(decision, sentence):
                yield from _close_to(decision, sentence)


def _close_to(decision: Decision[G], sentence: str) -> Iterator[str]:
    program = program_of(decision.state)
    reworded = [
        (each.text, program.check(each.working.provision).fault)
        for each in decision.request.suggest(sentence, "")
    ]
    awake = next((text for text, fault in reworded if fault is None), None)
    undefined = (text for text, fault in reworded if fault and fault.code == "working.unknown_noun")
    if found := awake or guess_setting(decision.state, sentence) or next(undefined, None):
        yield found
