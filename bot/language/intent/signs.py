"""The tests that rules.py makes of any statement. Each looks for one sign."""

import re
from itertools import pairwise

from bot.game.actions import Forfeit, Join, Judge, Propose, Query, Resign, Transfer
from bot.game.actions.working import Intend, Perform
from bot.game.notes import Note
from bot.game.working.nouns import ARTICLES
from bot.language.finder import Form
from bot.language.intent.exhibit import Exhibit
from bot.language.intent.framing import Stance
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


def is_tally(exhibit: Exhibit) -> bool:
    return exhibit.statement.meaning.tally


def is_heading(exhibit: Exhibit) -> bool:
    return not (exhibit.actions or exhibit.statement.meaning.problem)


def is_citation(exhibit: Exhibit) -> bool:
    """ "Rule 14" over its text, or "Status:" over a report, asks for nothing."""
    if not isinstance(next(iter(exhibit.actions), None), Query):
        return False
    tokens, stop = exhibit.passage.tokens, exhibit.statement.meaning.stop
    if stop >= len(tokens) or sum(token.kind == "word" for token in exhibit.tokens) > 2:
        return False
    if exhibit.words[-1] == ":" or (tokens[stop].kind == "ruler" and stop + 1 < len(tokens)):
        return True
    numbered = any(word[-1:].isdigit() for word in exhibit.words)
    if numbered and exhibit.tokens[0].word in BULLETS and len(tokens) > _SHORT_LETTER:
        return True
    runs_on = tokens[stop].text.islower() and tokens[stop].gap < Gap.PARAGRAPH
    return numbered and _looks_like_heading(exhibit) and (runs_on or len(tokens) > _SHORT_LETTER)


def may_be_heading(exhibit: Exhibit) -> bool:
    """ "Status", right over a long paragraph."""
    tokens, stop = exhibit.passage.tokens, exhibit.statement.meaning.stop
    if not isinstance(exhibit.actions[0], Query) or len(exhibit.words) > 2:
        return False
    long = len(tokens) > _SHORT_LETTER and _looks_like_heading(exhibit)
    return long and tokens[stop].gap < Gap.PARAGRAPH and tokens[stop].stop - stop > 4


def _looks_like_heading(exhibit: Exhibit) -> bool:
    passage, stop = exhibit.passage, exhibit.statement.meaning.stop
    if stop >= len(passage.tokens) or exhibit.words[-1] in (".", "?", "!"):
        return False
    capital = next(token for token in exhibit.tokens if token.kind == "word").text[0].isupper()
    return capital and not is_sign_off(passage, stop)


def is_in_question(exhibit: Exhibit) -> bool:
    """ "Does that mean I forfeit?" But "I forfeit?" alone is asked about."""
    asks = exhibit.after is not None and exhibit.after.is_question
    clause = exhibit.before.clause
    inverted = bool(clause) and clause[0] in cues("EMBEDS") | cues("ASKING")
    return asks and (inverted or not exhibit.statement.first_person)


def is_subordinate(exhibit: Exhibit) -> bool:
    return exhibit.statement.form is not Form.ORDERS and exhibit.before.embeds


def is_fragment(exhibit: Exhibit) -> bool:
    """With no "I", words in the middle of other words are seldom a statement."""
    statement, before = exhibit.statement, exhibit.before
    if not (statement.match and before.words):
        return False
    if before.breaks_off:
        return True
    if statement.first_person or exhibit.is_formal or before.postpones:
        return False
    odd = before.cites or before.subordinates or before.names_speaker or before.threatens
    return odd or (before.runs_in and not before.sets_condition)


def is_cited_near_miss(exhibit: Exhibit) -> bool:
    """What is no action as it stands, and is someone else's besides."""
    if exhibit.actions or exhibit.statement.form is Form.ORDERS:
        return not exhibit.actions and exhibit.stance is Stance.CITED
    return exhibit.stance is Stance.CITED or is_reported(exhibit)


def is_said_already(exhibit: Exhibit) -> bool:
    problem = exhibit.statement.meaning.problem
    return problem is not None and DONE_ONCE.get(problem.code) in exhibit.done


def is_conditional(exhibit: Exhibit) -> bool:
    if exhibit.before.sets_condition or exhibit.stance is Stance.CONDITIONAL:
        return True
    return exhibit.after is not None and exhibit.after.sets_condition


def is_draft(exhibit: Exhibit) -> bool:
    unopened = exhibit.statement.form is Form.INSTRUCTION and not exhibit.actions
    return unopened and exhibit.context.drafting


def problem_of(exhibit: Exhibit) -> Note | None:
    return None if exhibit.actions else exhibit.statement.meaning.problem


def is_reported(exhibit: Exhibit) -> bool:
    before, after = exhibit.before, exhibit.after
    if exhibit.statement.form is not Form.ORDERS and (before.cites or before.subordinates):
        return True
    return after is not None and (after.is_question or after.gives_outcome or after.names_speaker)


def is_under_citation(exhibit: Exhibit) -> bool:
    return exhibit.stance is Stance.CITED


def is_under_plan(exhibit: Exhibit) -> bool:
    return exhibit.stance is Stance.UNSURE


def is_for_later(exhibit: Exhibit) -> bool:
    before = exhibit.before
    if exhibit.statement.form is Form.ORDERS or not before.words:
        return False
    if not cues("LATER").isdisjoint(before.words) and (before.runs_in or before.postpones):
        return True
    return before.postpones and not exhibit.is_formal


def is_for_another(exhibit: Exhibit) -> bool:
    return exhibit.before.names_speaker and not exhibit.is_formal


def is_repeated(exhibit: Exhibit) -> bool:
    """ "For each boat," and "twice" leave it open how often, or to what."""
    if not isinstance(exhibit.actions[0], Transfer | Resign):
        return False
    stop = exhibit.statement.meaning.stop
    after = [token.word for token in exhibit.passage.tokens[stop : min(exhibit.limit, stop + 3)]]
    return repeats(exhibit.before.words) or repeats(after)


def is_cut_name(exhibit: Exhibit) -> bool:
    """ "To Moth and Quill" and "to Lost and Found" are no gift to the first alone."""
    stop = exhibit.statement.meaning.stop
    after = exhibit.passage.tokens[stop : min(exhibit.limit, stop + 2)]
    if not isinstance(exhibit.actions[0], Transfer) or len(after) < 2:
        return False
    named = after[1].text.istitle() and after[1].word not in FIRST_PERSON
    return named and after[0].word in ("and", "&")


def is_cut_deed(exhibit: Exhibit) -> bool:
    """A rule's action that goes on: "and a pony", "and Tansy too", "- no, two", "(x3)"."""
    if not isinstance(exhibit.actions[0], Perform | Intend) or exhibit.ends_sentence:
        return False
    passage, stop = exhibit.passage, exhibit.statement.meaning.stop
    if exhibit.statement.form is not Form.LINE or passage.starts_line(stop):
        return False
    rest = [token for token in passage.tokens[stop : exhibit.limit][:12] if token.kind != "mark"]
    listed = any(token.word == "and" for token in rest[:6])
    first = next((token for token in rest if token.word not in ("and", "then", "but")), None)
    if first is None or first.word in FIRST_PERSON:
        return False
    if count_in(first.word.strip("x")) is not None or first.word in cues("AMENDING"):
        return True
    return listed and (bool(first.names) or first.text.istitle() or first.word in ARTICLES)


def is_in_record(exhibit: Exhibit) -> bool:
    """Below "Caller:" or "Judge:" is the record of a case. "Proposal 61, by Quill" is on file."""
    action, words = exhibit.actions[0], [token.word for token in exhibit.tokens[:20]]
    if isinstance(action, Propose) and not exhibit.statement.first_person:
        return bool(_ON_FILE.search(" ".join(words)))
    if not isinstance(action, Judge):
        return False
    fields = ("caller",) if exhibit.statement.first_person else ("caller", "judge")
    above = pairwise(exhibit.above)
    return any(one.word in fields and one.gap >= Gap.WRAP and two.word == ":" for one, two in above)


def is_bare_verdict(exhibit: Exhibit) -> bool:
    """ "TRUE." is anybody's opinion, unless the sender has said that a judgment follows."""
    if exhibit.statement.shape != "verdict":
        return False
    return not _JUDGMENT_FOLLOWS.search(" ".join(token.word for token in exhibit.above))


def has_talk_for_text(exhibit: Exhibit) -> bool:
    """ "I propose. I dance." has no text, but more of the sender's own doings."""
    action, match = exhibit.actions[0], exhibit.statement.match
    if not (isinstance(action, Propose) and match) or exhibit.words[-1] != ".":
        return False
    tokens, limit = exhibit.passage.tokens, exhibit.limit
    opens_with_i = action.draft.text[:2].lower() == "i "
    return opens_with_i and limit < len(tokens) and tokens[limit].word == "i"


def is_slogan(exhibit: Exhibit) -> bool:
    """Whoever stands for Truth wants no Post, unless the game has one of that name."""
    match = exhibit.statement.match
    if not match or match.shape not in ("stand", "stand_down", "resign"):
        return False
    known = any(token.names for token in match.tokens("POST", "ANY_POST"))
    ideal = (match.get("POST", "ANY_POST") or "").lower() in cues("IDEAL")
    return ideal and not known and {"post", "office"}.isdisjoint(exhibit.words)


def is_threat(exhibit: Exhibit) -> bool:
    return exhibit.before.threatens and not exhibit.is_formal


def is_run_in(exhibit: Exhibit) -> bool:
    return exhibit.before.runs_in and not exhibit.is_formal


def is_hedged(exhibit: Exhibit) -> bool:
    return exhibit.after is not None and exhibit.after.hedges


def is_taken_back(exhibit: Exhibit) -> bool:
    return exhibit.after is not None and exhibit.after.takes_back


def shares_doubt(exhibit: Exhibit) -> bool:
    statement = exhibit.statement
    own_subject = statement.first_person and not statement.implied_i
    return statement.first < exhibit.framing.doubt_stop and not own_subject


def is_among_drafts(exhibit: Exhibit) -> bool:
    """Under "Draft", lines with no "I" are part of it."""
    form, context = exhibit.statement.form, exhibit.context
    unopened = form is Form.INSTRUCTION or (form is Form.ORDERS and not context.submitting)
    return context.drafting and unopened


def is_pasted_proposal(exhibit: Exhibit) -> bool:
    """Instructions under a line such as "Proposal 61 (Quill)" are that proposal's."""
    pasted = exhibit.context.quote.pasted
    return exhibit.statement.form is Form.INSTRUCTION and bool(pasted and not pasted.loose)


def is_in_passing(exhibit: Exhibit) -> bool:
    """Orders well inside a sentence, after "I'd like", or after a cry such as "Wow,"."""
    if exhibit.statement.form is not Form.BURIED_ORDERS:
        return False
    words = exhibit.before.words
    if not words or words[-1] == ":" or words[-2:-1] in (["orders"], ["moves"], ["units"]):
        return False
    return words[-1] != "," or len(words) > 3 or words[0] in cues("EXCLAIMING")


def is_comment(exhibit: Exhibit) -> bool:
    tokens = exhibit.tokens
    return tokens[0].word == "[" and tokens[0].gap >= Gap.LINE and tokens[-1].word == "]"


def is_courtesy(exhibit: Exhibit) -> bool:
    """A greeting, thanks or a sign-off, and nothing else."""
    passage, tokens = exhibit.passage, exhibit.tokens
    first, stop = exhibit.statement.first, exhibit.statement.meaning.stop
    if all(token.kind == "mark" for token in tokens):
        return True
    signed = [token.word for token in tokens if token.kind == "word"]
    if first and signed == exhibit.context.author.lower().split()[: len(signed) or 1]:
        return True
    if any(match.stop == stop for match in grammar("courtesies").matches(passage, first, stop)):
        return True
    # A name may close a letter, but a letter is never only a name.
    dashed = tokens[0].kind == "mark"
    name = first > 0 and (dashed or not any(token.text.islower() for token in tokens))
    return (
        name
        and len(tokens) <= 6
        and tokens[0].word not in ("ps", "p")
        and (is_sign_off(passage, first))
    )
