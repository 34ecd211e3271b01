"""The judge: the one table that says what is done with each part of the sender's text.

The first rule that applies decides. These hold whatever the wording:

- Words that parse as an action are chat only where they are part of something else: a question,
  a subordinate clause, a heading. Any other doubt about them is a question for the sender.
- Only the last rule for statements acts, so adding a rule can never invent an action.
- A rule looks at its utterance, and changes nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass

from bot.game.notes import Note, note
from bot.language.finder import Form
from bot.language.intent import deeds, hints, signs, vote_signs
from bot.language.intent.examples import is_on_show
from bot.language.intent.utterance import Utterance
from bot.language.reading import SentenceOutcome

_Test = Callable[[Utterance], bool | Note | None]


@dataclass(frozen=True)
class JudgeRule:
    """`applies` may give the note to ask with. If it gives only True, that is `why`."""

    name: str
    applies: _Test
    outcome: SentenceOutcome
    why: Note | None = None
    # Chat with nothing in it to pass on.
    idle: bool = False
    # The question shows the actions as read, which a reply of "yes" files.
    offers: bool = False
    # The doubt holds for the rest of the sentence too.
    spreads: bool = False


@dataclass(frozen=True)
class Verdict:
    rule: JudgeRule
    why: Note | None


def _chat(name: str, applies: _Test, *, idle: bool = False) -> JudgeRule:
    return JudgeRule(name, applies, "chat", idle=idle)


def _ask(name: str, applies: _Test, why: Note | None = None) -> JudgeRule:
    return JudgeRule(name, applies, "asked", why)


def _doubt(name: str, applies: _Test, why: Note | None = None) -> JudgeRule:
    why = why or note("reading.doubtful")
    return JudgeRule(name, applies, "asked", why, offers=True, spreads=True)


FOR_STATEMENTS = (
    _chat("tally", signs.is_tally),
    _chat("heading", signs.is_heading, idle=True),
    _chat("citation", signs.is_citation),
    _chat("question", signs.is_in_question),
    _chat("subordinate", signs.is_subordinate),
    _chat("fragment", signs.is_fragment),
    _chat("canvassing", vote_signs.is_canvassing),
    _chat("cited_near_miss", signs.is_cited_near_miss),
    _chat("said_already", signs.is_said_already, idle=True),
    _ask("conditional", signs.is_conditional, note("reading.conditional")),
    _ask("draft", signs.is_draft, note("reading.draft")),
    _ask("incomplete", signs.problem_of),
    _ask("part_of_list", vote_signs.is_part_of_list, note("reading.vote")),
    _ask("split_vote", vote_signs.is_split, note("reading.vote")),
    _ask("cut_name", signs.is_cut_name, note("reading.transfer")),
    _ask("repeated", signs.is_repeated, note("reading.repeated")),
    _ask("talk_for_text", signs.has_talk_for_text, note("reading.no_text")),
    _ask("slogan", signs.is_slogan, note("reading.stand")),
    _ask("about_the_ballot", vote_signs.is_about_the_ballot, note("reading.vote")),
    _doubt("cut_deed", signs.is_cut_deed),
    _doubt("post_holders", vote_signs.may_name_holders, note("reading.ranking")),
    _doubt("stray_names", vote_signs.are_stray_names, note("reading.ranking")),
    _doubt("in_record", signs.is_in_record, note("reading.on_show")),
    _doubt("bare_verdict", signs.is_bare_verdict, note("reading.judgment")),
    _doubt("reported", signs.is_reported),
    _doubt("under_citation", signs.is_under_citation, note("reading.on_show")),
    _doubt("under_plan", signs.is_under_plan),
    _doubt("for_later", signs.is_for_later),
    _doubt("for_another", signs.is_for_another),
    _doubt("threat", signs.is_threat),
    _doubt("run_in", signs.is_run_in),
    _doubt("hedged", signs.is_hedged),
    _doubt("taken_back", signs.is_taken_back),
    _doubt("shared_doubt", signs.shares_doubt),
    _doubt("among_drafts", signs.is_among_drafts),
    _doubt("pasted_proposal", signs.is_pasted_proposal, note("reading.on_show")),
    _doubt("may_be_heading", signs.may_be_heading),
    _doubt("in_passing", signs.is_in_passing),
    _doubt("planned_vote", vote_signs.is_planned, note("reading.intention")),
    _doubt("opinion", vote_signs.is_opinion, note("reading.vote")),
    _doubt("runs_on", vote_signs.runs_on, note("reading.vote")),
    _doubt("urging", vote_signs.is_urging, note("reading.vote")),
    _doubt("numbered_answer", vote_signs.may_answer_a_question, note("reading.vote")),
    _doubt("count_of_votes", vote_signs.is_counted),
    JudgeRule("on_show", is_on_show, "asked", note("reading.on_show"), offers=True),
    JudgeRule("plain", lambda _: True, "acted"),
)

FOR_TALK = (
    _chat("commented", signs.is_comment),
    _ask("unopened_changes", hints.runs_into_changes, note("reading.bare_change")),
    _chat("ballot_line", lambda utterance: utterance.ballot_line, idle=True),
    _chat("said_already", hints.is_said_already, idle=True),
    _ask("near_miss", hints.near_miss),
    _ask("near_order", hints.near_order),
    _ask("unknown_command", hints.is_unknown_command, note("reading.command")),
    JudgeRule("deed", deeds.is_deed, "noted"),
    JudgeRule("among_orders", deeds.is_among_orders, "noted"),
    _ask("in_braces", hints.has_actions_in_braces, note("reading.doubtful")),
    _chat("courtesy", signs.is_courtesy, idle=True),
    _chat("conversation", lambda _: True),
)


def judge(utterance: Utterance) -> Verdict:
    rules = FOR_TALK if utterance.statement.form is Form.TALK else FOR_STATEMENTS
    rule, found = next((rule, found) for rule in rules if (found := rule.applies(utterance)))
    return Verdict(rule, found if isinstance(found, Note) else rule.why)
