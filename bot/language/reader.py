"""A Letter to a Reading, in four stages.

1. text/ cuts the sender's own lines into tokens and sentences.
2. parser/ runs grammar/ over a sentence.
3. actions/, orders/ and proposals/ build what a match says; statements.py lists their builders.
4. intent/rules.py judges whether it is meant.

Press is taken out first, by press.py.
"""

from dataclasses import replace
from functools import partial

from bot.game.actions import Action, Forfeit, Join, Kind
from bot.game.notes import Refusal, note
from bot.language.actions.people import MARKERS
from bot.language.background import Background
from bot.language.context import Context, Meaning
from bot.language.dialects import DIALECTS, Dialect
from bot.language.intent.findings import Findings
from bot.language.intent.overlooked import overlooked
from bot.language.intent.walker import Walker, read_inner
from bot.language.parser.subjects import CASE, SubjectLine, read_subject
from bot.language.press import with_press
from bot.language.proposals.proposals import reference
from bot.language.reading import Marker, Reading, Sentence, Unclear, Understood
from bot.language.statements import next_statement
from bot.language.suggestions import with_suggestion
from bot.language.text.passage import Passage, passage_of
from bot.language.text.source import Source
from bot.language.transactions import with_transactions
from bot.mail.letter import Letter, Line


def read_letter(letter: Letter, kind: Kind, background: Background | None = None) -> Reading:
    """Raises Refusal past a limit."""
    if letter.nature != "personal":
        return Reading()
    dialect, background = DIALECTS[kind], background or Background()
    read = partial(_read, dialect=dialect, background=background)
    reading = with_press(letter, background, read) if dialect.has_press else read(letter)
    return with_transactions(reading)


def _read(letter: Letter, dialect: Dialect, background: Background) -> Reading:
    blank = Context(dialect, replace(background, asked=()), read_inner, next_statement)
    passage = Passage(Source(letter.lines))
    heading = passage_of(letter.subject[:300].replace("{", "("))
    subject = read_subject(letter, heading)
    context = _from_headers(replace(blank, background=background), letter, heading, subject)

    own_subject = not letter.inherited_subject
    body = Walker(passage, context).walk()
    subject_asks = None
    if own_subject and subject.verb and not subject.draft and not body.has_opener:
        body = Walker(passage, context, subject).walk()
        if not body.has_opener and not body.unclear and (subject.name or not body.understood):
            subject_asks = note("reading.no_text")
    labels = _labels(body)
    silent = all(token.kind in ("key", "ruler") for token in passage.tokens)
    sentences = body.sentences()
    if own_subject and not subject.verb and (silent or (dialect.has_orders and not labels.turn)):
        top = Walker(heading, context).walk()
        labels = replace(_labels(top), game=labels.game)
        if silent:
            body, sentences = top, top.sentences() + sentences
    if own_subject and subject.withdrawing and not (body.understood or body.unclear):
        subject_asks = note("reading.withdraw")

    understood = _without_repeats(body.understood)
    unclear = [with_suggestion(each, partial(_actions_in, blank)) for each in body.unclear]
    if subject_asks:
        unclear.append(Unclear(0, context.subject, subject_asks))
        sentences = [each for each in sentences if each.line]
        sentences.insert(0, Sentence(0, context.subject, "asked", "subject_only"))
    unclear += overlooked(letter.lines, passage, understood, blank)
    return Reading(
        tuple(understood),
        tuple(unclear),
        labels.turn,
        labels.phase,
        labels.game,
        tuple(body.noted),
        tuple(sentences),
        tuple(_markers(body)),
    )


def _markers(findings: Findings) -> list[Marker]:
    found = [each.utterance for each in findings.all if each.utterance.statement.shape in MARKERS]
    return [
        Marker(
            each.statement.shape == "begin_transaction",
            each.passage.line_of(each.statement.first),
            each.passage.tokens[each.statement.first].start,
        )
        for each in found
    ]


def _from_headers(
    context: Context, letter: Letter, heading: Passage, subject: SubjectLine
) -> Context:
    own = not letter.inherited_subject
    case = CASE.search(letter.subject)
    return replace(
        context,
        author=letter.author_name,
        subject=heading.summary(0, len(heading.tokens)),
        subject_title=subject.name if own and subject.verb == "proposing" else None,
        thread_title=reference(subject.name) if subject.name else None,
        thread_number=subject.number,
        case=int(case[1]) if case else None,
        voting=subject.voting,
        drafting=subject.draft,
        showing=own and subject.shows,
        submitting=own and subject.submits,
        fresh=own and bool(letter.subject or letter.raw_subject),
        reporting=own and subject.report,
    )


def _labels(findings: Findings) -> Meaning:
    """The first turn and the first game that a heading names."""
    meanings = [finding.utterance.statement.meaning for finding in findings.all]
    turn = next((each for each in meanings if each.turn is not None), Meaning(0))
    return replace(turn, game=next((each.game for each in meanings if each.game), None))


def _actions_in(blank: Context, text: str) -> list[Action]:
    lines = [Line(number, line) for number, line in enumerate(text.split("\n"), 1)]
    try:
        findings = Walker(Passage(Source(lines)), blank).walk()
    except Refusal:
        return []
    return [] if findings.unclear else [item.action for item in findings.understood]


def _without_repeats(understood: list[Understood]) -> list[Understood]:
    """ "I'd like to join. Register me as Moth." is one action, as is "Remove me; I forfeit."."""
    if any(isinstance(item.action, Join) and item.action.name for item in understood):
        understood = [item for item in understood if item.action != Join()]
    return [
        item
        for index, item in enumerate(understood)
        if not (index and item.action == understood[index - 1].action == Forfeit())
    ]
