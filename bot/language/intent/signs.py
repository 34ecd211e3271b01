"""The tests that rules.py makes of any statement. Each looks for one sign."""

import re
from itertools import pairwise

from bot.game.actions import Forfeit, Join, Judge, Propose, Query, Resign, Transfer
from bot.game.actions.working import Intend, Perform
from bot.game.notes import Note
from bot.game.working.nouns import ARTICLES
from bot.language.finder import Form
from bot.language.intent.framing import Stance
from bot.language.intent.utterance import Utterance
from bot.language.parser.grammar import grammar
from bot.language.text.numerals import count_in
from bot.language.text.qualifiers import repeats
from bot.language.text.tokens import BULLETS, FIRST_PERSON, Gap
from bot.language.text.tone import is_sign_off
from bot.language.text.vocabulary import cues

# A hint is needless beside the action that it would lead to: "Count me in! I join."
DONE_ONCE = {"reading.join": Join, "reading.forfeit": Forfeit}
_SHORT_LETTER = 40
_JUDGMENT = "(judge?ment|ruling|verdict)"
_JUDGMENT_FOLLOWS = re.compile(rf"\b(my {_JUDGMENT}\b|{_JUDGMENT} :)")
_ON_FILE = re.compile(r"\bproposal \d+ (\W )?proposed by\b")


def is_tally(utterance: Utterance) -> bool:
    return utterance.statement.meaning.tally


def is_heading(utterance: Utterance) -> bool:
    return not (utterance.actions or utterance.statement.meaning.problem)


def is_citation(utterance: Utterance) -> bool:
    """ "Rule 14" over its text, or "Status:" over a report, asks for nothing."""
    if not isinstance(next(iter(utterance.actions), None), Query):
        return False
    tokens, stop = utterance.passage.tokens, utterance.stop
    if stop >= len(tokens) or sum(token.kind == "word" for token in utterance.tokens) > 2:
        return False
    if utterance.words[-1] == ":" or (tokens[stop].kind == "ruler" and stop + 1 < len(tokens)):
        return True
    numbered = any(word[-1:].isdigit() for word in utterance.words)
    if numbered and utterance.tokens[0].word in BULLETS and len(tokens) > _SHORT_LETTER:
        return True
    runs_on = tokens[stop].text.islower() and tokens[stop].gap < Gap.PARAGRAPH
    return numbered and _looks_like_heading(utterance) and (runs_on or len(tokens) > _SHORT_LETTER)


def may_be_heading(utterance: Utterance) -> bool:
    """ "Status", right over a long paragraph."""
    tokens, stop = utterance.passage.tokens, utterance.stop
    if not isinstance(utterance.actions[0], Query) or len(utterance.words) > 2:
        return False
    long = len(tokens) > _SHORT_LETTER and _looks_like_heading(utterance)
    return long and tokens[stop].gap < Gap.PARAGRAPH and tokens[stop].stop - stop > 4


def _looks_like_heading(utterance: Utterance) -> bool:
    passage, stop = utterance.passage, utterance.stop
    if stop >= len(passage.tokens) or utterance.words[-1] in (".", "?", "!"):
        return False
    capital = next(token for token in utterance.tokens if token.kind == "word").text[0].isupper()
    return capital and not is_sign_off(passage, stop)


def is_in_question(utterance: Utterance) -> bool:
    """ "Does that mean I forfeit?" But "I forfeit?" alone is asked about."""
    asks = utterance.after is not None and utterance.after.is_question
    clause = utterance.before.clause
    inverted = bool(clause) and clause[0] in cues("EMBEDS", "ASKING")
    return asks and (inverted or not utterance.statement.first_person)


def is_subordinate(utterance: Utterance) -> bool:
    return utterance.statement.form is not Form.ORDERS and utterance.before.embeds


def is_fragment(utterance: Utterance) -> bool:
    """With no "I", words in the middle of other words are seldom a statement."""
    statement, before = utterance.statement, utterance.before
    if not (statement.match and before.words):
        return False
    if before.breaks_off:
        return True
    if statement.first_person or utterance.is_formal or before.postpones:
        return False
    odd = before.cites or before.subordinates or before.names_speaker or before.threatens
    return odd or (before.runs_in and not before.sets_condition)


def is_cited_near_miss(utterance: Utterance) -> bool:
    """What is no action as it stands, and is someone else's besides."""
    if utterance.actions:
        return False
    reported = utterance.statement.form is not Form.ORDERS and is_reported(utterance)
    return reported or utterance.stance is Stance.CITED


def is_said_already(utterance: Utterance) -> bool:
    problem = utterance.statement.meaning.problem
    return problem is not None and DONE_ONCE.get(problem.code) in utterance.done


def is_conditional(utterance: Utterance) -> bool:
    if utterance.before.sets_condition or utterance.stance is Stance.CONDITIONAL:
        return True
    return utterance.after is not None and utterance.after.sets_condition


def is_draft(utterance: Utterance) -> bool:
    unopened = utterance.statement.form is Form.INSTRUCTION and not utterance.actions
    return unopened and utterance.context.drafting


def problem_of(utterance: Utterance) -> Note | None:
    return None if utterance.actions else utterance.statement.meaning.problem


def is_reported(utterance: Utterance) -> bool:
    before, after = utterance.before, utterance.after
    if utterance.statement.form is not Form.ORDERS and (before.cites or before.subordinates):
        return True
    return after is not None and (after.is_question or after.gives_outcome or after.names_speaker)


def is_under_citation(utterance: Utterance) -> bool:
    return utterance.stance is Stance.CITED


def is_under_plan(utterance: Utterance) -> bool:
    return utterance.stance is Stance.UNSURE


def is_for_later(utterance: Utterance) -> bool:
    before = utterance.before
    if utterance.statement.form is Form.ORDERS or not before.words:
        return False
    if not cues("LATER").isdisjoint(before.words) and (before.runs_in or before.postpones):
        return True
    return before.postpones and not utterance.is_formal


def is_for_another(utterance: Utterance) -> bool:
    return utterance.before.names_speaker and not utterance.is_formal


def is_repeated(utterance: Utterance) -> bool:
    """ "For each boat," and "twice" leave it open how often, or to what."""
    if not isinstance(utterance.actions[0], Transfer | Resign):
        return False
    after = utterance.passage.words(utterance.stop, min(utterance.limit, utterance.stop + 3))
    return repeats(utterance.before.words) or repeats(after)


def is_cut_name(utterance: Utterance) -> bool:
    """ "To Moth and Quill" and "to Lost and Found" are no gift to the first alone."""
    stop = utterance.stop
    after = utterance.passage.tokens[stop : min(utterance.limit, stop + 2)]
    if not isinstance(utterance.actions[0], Transfer) or len(after) < 2:
        return False
    named = after[1].text.istitle() and after[1].word not in FIRST_PERSON
    return named and after[0].word in ("and", "&")


def is_cut_deed(utterance: Utterance) -> bool:
    """A rule's action that goes on: "and a pony", "and Tansy too", "- no, two", "(x3)"."""
    if not isinstance(utterance.actions[0], Perform | Intend) or utterance.ends_sentence:
        return False
    passage, stop = utterance.passage, utterance.stop
    if utterance.statement.form is not Form.LINE or passage.starts_line(stop):
        return False
    rest = [token for token in passage.tokens[stop : utterance.limit][:12] if token.kind != "mark"]
    listed = any(token.word == "and" for token in rest[:6])
    first = next((token for token in rest if token.word not in ("and", "then", "but")), None)
    if first is None or first.word in FIRST_PERSON:
        return False
    if count_in(first.word.strip("x")) is not None or first.word in cues("AMENDING"):
        return True
    return listed and (bool(first.names) or first.text.istitle() or first.word in ARTICLES)


def is_in_record(utterance: Utterance) -> bool:
    """Below "Caller:" or "Judge:" is the record of a case. "Proposal 61, by Quill" is on file."""
    action, words = utterance.actions[0], [token.word for token in utterance.tokens[:20]]
    if isinstance(action, Propose) and not utterance.statement.first_person:
        return bool(_ON_FILE.search(" ".join(words)))
    if not isinstance(action, Judge):
        return False
    fields = ("caller",) if utterance.statement.first_person else ("caller", "judge")
    above = pairwise(utterance.above)
    return any(one.word in fields and one.gap >= Gap.WRAP and two.word == ":" for one, two in above)


def is_bare_verdict(utterance: Utterance) -> bool:
    """ "TRUE." is anybody's opinion, unless the sender has said that a judgment follows."""
    if utterance.statement.shape != "verdict":
        return False
    return not _JUDGMENT_FOLLOWS.search(" ".join(token.word for token in utterance.above))


def has_talk_for_text(utterance: Utterance) -> bool:
    """ "I propose. I dance." has no text, but more of the sender's own doings."""
    action, match = utterance.actions[0], utterance.statement.match
    if not (isinstance(action, Propose) and match) or utterance.words[-1] != ".":
        return False
    tokens, limit = utterance.passage.tokens, utterance.limit
    opens_with_i = action.draft.text[:2].lower() == "i "
    return opens_with_i and limit < len(tokens) and tokens[limit].word == "i"


def is_slogan(utterance: Utterance) -> bool:
    """Whoever stands for Truth wants no Post, unless the game has one of that name."""
    match = utterance.statement.match
    if not match or match.shape not in ("stand", "stand_down", "resign"):
        return False
    known = any(token.names for token in match.tokens("POST", "ANY_POST"))
    ideal = (match.get("POST", "ANY_POST") or "").lower() in cues("IDEAL")
    return ideal and not known and {"post", "office"}.isdisjoint(utterance.words)


def is_threat(utterance: Utterance) -> bool:
    return utterance.before.threatens and not utterance.is_formal


def is_run_in(utterance: Utterance) -> bool:
    return utterance.before.runs_in and not utterance.is_formal


def is_hedged(utterance: Utterance) -> bool:
    return utterance.after is not None and utterance.after.hedges


def is_taken_back(utterance: Utterance) -> bool:
    return utterance.after is not None and utterance.after.takes_back


def shares_doubt(utterance: Utterance) -> bool:
    statement = utterance.statement
    own_subject = statement.first_person and not statement.implied_i
    return statement.first < utterance.framing.doubt_stop and not own_subject


def is_among_drafts(utterance: Utterance) -> bool:
    """Under "Draft", lines with no "I" are part of it."""
    form, context = utterance.statement.form, utterance.context
    unopened = form is Form.INSTRUCTION or (form is Form.ORDERS and not context.submitting)
    return context.drafting and unopened


def is_pasted_proposal(utterance: Utterance) -> bool:
    """Instructions under a line such as "Proposal 61 (Quill)" are that proposal's."""
    pasted = utterance.context.quote.pasted
    return utterance.statement.form is Form.INSTRUCTION and bool(pasted and not pasted.loose)


def is_in_passing(utterance: Utterance) -> bool:
    """Orders well inside a sentence, after "I'd like", or after a cry such as "Wow,"."""
    if utterance.statement.form is not Form.BURIED_ORDERS:
        return False
    words = utterance.before.words
    if not words or words[-1] == ":" or words[-2:-1] in (["orders"], ["moves"], ["units"]):
        return False
    return words[-1] != "," or len(words) > 3 or words[0] in cues("EXCLAIMING")


def is_comment(utterance: Utterance) -> bool:
    tokens = utterance.tokens
    return tokens[0].word == "[" and tokens[0].gap >= Gap.LINE and tokens[-1].word == "]"


def is_courtesy(utterance: Utterance) -> bool:
    """A greeting, thanks or a sign-off, and nothing else."""
    passage, tokens = utterance.passage, utterance.tokens
    first, stop = utterance.first, utterance.stop
    if all(token.kind == "mark" for token in tokens):
        return True
    signed = [token.word for token in tokens if token.kind == "word"]
    if first and signed == utterance.context.author.lower().split()[: len(signed) or 1]:
        return True
    if any(match.stop == stop for match in grammar("courtesies").matches(passage, first, stop)):
        return True
    # A name may close a letter, but a letter is never only a name.
    dashed = tokens[0].kind == "mark"
    name = first > 0 and (dashed or not any(token.text.islower() for token in tokens))
    postscript = tokens[0].word in ("ps", "p")
    return name and len(tokens) <= 6 and not postscript and is_sign_off(passage, first)
