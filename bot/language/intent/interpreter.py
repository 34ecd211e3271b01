"""Says what the one statement that starts at a given token means."""

from collections.abc import Callable, Sequence

from bot.game.actions import ActFor, Action, AttachEffects, Decree, Propose
from bot.game.board.pieces import Phase
from bot.game.effects import Effect
from bot.game.notes import note
from bot.game.rulebook.changes import Freeform, RuleChange
from bot.language.actions import answers, players, rankings, referee, votes
from bot.language.actions.players import Builder, statement_grammar
from bot.language.context import Context, Meaning
from bot.language.orders.lines import Knows, Terms, order_under_unit, orders_at
from bot.language.parser.grammar import Match
from bot.language.parser.phrases import Phrase
from bot.language.parser.values import proposal_number
from bot.language.proposals import proposals
from bot.language.proposals.drafts import DraftReader
from bot.language.proposals.instructions import instruction_at, past_bullet, read_contents
from bot.language.text.passage import Passage
from bot.language.text.tokens import BARRIERS, Gap
from bot.language.text.vocabulary import cues

_BUILDERS: dict[str, Builder] = {
    **players.BUILDERS,
    **referee.BUILDERS,
    "vote": votes.vote,
    "stance": votes.stance,
    "vote_line": votes.vote_line,
    "vote_column": votes.vote_column,
    "vote_here": answers.vote_here,
    "answer": answers.answer,
    "rank": rankings.rank,
    "rank_heading": rankings.heading,
}
# In a proposal's prose, these are more likely part of it than the sender's own statements.
_LAWLIKE = frozenset({*referee.BUILDERS, "answer", "decree", "attach", "act_for", "take_post"})


class Interpreter:
    """`read_inner` reads the statements of a block or of an "Act for"."""

    def __init__(
        self,
        passage: Passage,
        context: Context,
        knows: Knows,
        phrases: Sequence[Phrase],
        read_inner: Callable[[Passage], Meaning],
    ) -> None:
        self.passage = passage
        self.context = context
        self.knows = knows
        self.phrases = phrases
        self.read_inner = read_inner
        self.drafts = DraftReader(passage, context.kind, self.interrupts)
        self.turn: int | None = None
        self.phase: Phase | None = None
        self.game: str | None = None

    def statement(self, at: int, *, implied_i: bool = False) -> tuple[Match, Meaning] | None:
        """The longest reading wins, and among equals an action wins over a doubt."""
        limit = self.passage.tokens[at].stop
        doubt: tuple[Match, Meaning] | None = None
        for match in statement_grammar().matches(self.passage, at, limit, implied_i=implied_i):
            if doubt and match.stop < doubt[0].stop:
                break
            meaning = self._meaning(match)
            if meaning and not meaning.problem:
                return match, meaning
            if meaning and not doubt:
                doubt = match, meaning
        return doubt

    def orders(self, at: int) -> Meaning | None:
        context = self.context
        if context.kind != "dipnomicy":
            return None
        terms = Terms(self.knows, self.phrases, context.submitting)
        below = context.answering and order_under_unit(self.passage, at, context.quote, terms)
        return below or orders_at(self.passage, at, terms)

    def _plain_orders(self, at: int) -> Meaning | None:
        """In a proposal, "An army in Moscow must hold" is a rule."""
        if self.context.kind != "dipnomicy":
            return None
        return orders_at(self.passage, at, Terms(self.knows, self.phrases))

    def interrupts(self, at: int) -> bool:
        passage = self.passage
        token = passage.tokens[at]
        if token.kind not in ("word", "mark"):
            return False
        past = past_bullet(passage, at)
        if past > at and passage.tokens[past].word == "i":
            return self.interrupts(past)
        for match in statement_grammar().matches(passage, at, token.stop):
            if match.shape in proposals.OPENERS or match.shape in ("withdraw", "call_judgment"):
                if match.first_person or match.shape == "label" or passage.starts_line(at):
                    return True
                if token.word in ("my", "here"):
                    return True
            elif match.shape in ("turn", "game", "vote_heading", "enclosure"):
                return passage.starts_line(at)
            elif match.shape not in _LAWLIKE and match.shape != "query":
                if match.shape == "transfer" and not match.first_person:
                    continue
                if _BUILDERS[match.shape](match, self.context):
                    return True
        orders = self._plain_orders(at)
        if orders and any(not hasattr(order, "text") for order in orders.actions):
            return True
        if token.gap < Gap.LINE:
            return False
        # A near miss is the sender's secret too, and so is a heading such as "France:".
        heading = token.stop == at + 2 and passage.tokens[at + 1].word == ":"
        if heading and token.stop < len(passage.tokens) and self._plain_orders(token.stop):
            return True
        return orders is not None and token.stop - at < 12

    def _meaning(self, match: Match) -> Meaning | None:
        if match.shape in _BUILDERS:
            return _BUILDERS[match.shape](match, self.context)
        if match.shape in proposals.BUILDERS:
            return proposals.BUILDERS[match.shape](match, self.context, self.drafts)
        builder: Callable[[Match], Meaning | None] = getattr(self, f"_{match.shape}")
        return builder(match)

    def _vote_heading(self, match: Match) -> Meaning:
        self.context.voting = True
        if self.context.answering and match.said < len(self.passage.tokens):
            self.context.keep_answering = True
        if match.said < len(self.passage.tokens) and not self.interrupts(match.said):
            ranking = rankings.listed_below(self.passage, match.said, self.context, None)
            return ranking or Meaning(match.said)
        return Meaning(match.said)

    def _several(self, match: Match) -> Meaning:
        return Meaning(match.stop)

    def _turn(self, match: Match) -> Meaning | None:
        tokens = self.passage.tokens
        if self.context.kind != "dipnomicy" or not tokens[match.first].opens:
            return None
        if match.labels[0][0] == "PROPER" and match["PROPER"].lower() in _NOT_A_COUNTRY:
            return None
        if (
            match.stop < tokens[match.first].stop
            and not self.interrupts(match.stop)
            and tokens[match.first].word in ("turn", "for")
            and not self._orders_follow(match.stop)
        ):
            return None
        if self.turn is None:
            self.turn, self.phase = int(match["NUMBER"]), referee.phase_of(match)
        return Meaning(match.stop)

    def _orders_follow(self, at: int) -> bool:
        at += self.passage.tokens[at].kind == "mark"
        return at >= len(self.passage.tokens) or self.interrupts(at)

    def _game(self, match: Match) -> Meaning:
        first = match.labels[0][1]
        stop = self.passage.next_gap(first, Gap.WRAP, most=match.stop - first)
        self.game = self.game or self.passage.phrase(first, stop).rstrip(".")
        return Meaning(stop)

    def _enclosure(self, match: Match) -> Meaning | None:
        inner = self.read_inner(self.passage.inside(match.tokens("BLOCK")[0]))
        if not (inner.actions or inner.problem):
            return Meaning(match.stop, problem=note("reading.doubtful"))
        return Meaning(match.stop, inner.actions, inner.problem)

    def _extent(self, match: Match) -> tuple[Passage, int]:
        """The block that follows, or else the rest of the paragraph; and where that ends."""
        passage, tokens = self.passage, self.passage.tokens
        at = next((first for name, first, _ in match.labels if name == "BLOCK"), match.said)
        while at < len(tokens) and tokens[at].word in (":", ",", "-") and not tokens[at].opens:
            at += 1
        if at >= len(tokens) or tokens[at].kind in BARRIERS:
            return Passage(passage.source, 0, 0), at
        if tokens[at].kind == "block":
            return passage.inside(tokens[at]), max(at + 1, match.stop)
        stop = tokens[at].stop
        while stop < len(tokens) and tokens[stop].gap < Gap.PARAGRAPH:
            found = next(statement_grammar().matches(passage, stop, tokens[stop].stop), None)
            if tokens[stop].kind in BARRIERS or (found and found.shape in _LAWLIKE):
                break
            stop = tokens[stop].stop
        return Passage(passage.source, tokens[at].start, tokens[stop - 1].end), stop

    def _instructions(
        self, match: Match, make: Callable[[tuple[RuleChange | Effect, ...]], Action]
    ) -> Meaning:
        inside, stop = self._extent(match)
        braced = stop > 0 and self.passage.tokens[stop - 1].end > inside.end
        found = read_contents(inside, 0, len(inside.tokens), strict=braced).changes
        changes = tuple(change for change in found if not isinstance(change, Freeform))
        if not changes or len(changes) < len(found):
            return Meaning(stop, problem=note("reading.instruction"))
        return Meaning(stop, [make(changes)])

    def _decree(self, match: Match) -> Meaning:
        return self._instructions(match, Decree)

    def _attach(self, match: Match) -> Meaning:
        proposal = proposal_number(match["ID"])
        return self._instructions(match, lambda changes: AttachEffects(proposal, changes))

    def _act_for(self, match: Match) -> Meaning:
        inside, stop = self._extent(match)
        inner = self.read_inner(inside)
        if inner.problem or not inner.actions:
            return Meaning(stop, problem=inner.problem or note("reading.act_for"))
        return Meaning(stop, [ActFor(match["PERSON"], tuple(inner.actions))])

    def bare_instruction(self, at: int) -> Meaning | None:
        """An instruction outside any proposal."""
        passage = self.passage
        token = passage.tokens[at]
        found = instruction_at(passage, at, token.stop, depth=-1)
        if found is None and token.word in ("in", "edit", "amend"):
            found = instruction_at(passage, at, len(passage.tokens))
        if found is None or not found.sure:
            return None
        if token.word == "edit":
            end = self.drafts.unbraced_end(at)
            found = instruction_at(passage, at, end) if end > at else None
            if found is None:
                return None
        changes = tuple(change for change in found.changes if not isinstance(change, Freeform))
        effects = bool(changes) and all(isinstance(change, Effect) for change in changes)
        if effects or (token.word == "edit" and changes and len(changes) == len(found.changes)):
            return Meaning(found.stop, [Decree(changes)])
        return self.bare_proposal(at)

    def bare_proposal(self, at: int) -> Meaning | None:
        """Rule changes, or a block of them, that nothing has called a proposal."""
        body = self.drafts.read(at)
        if body.draft is None or not body.instructs:
            return None
        context = self.context
        # A titled block needs no opener if it is how a thread opens, or follows another proposal.
        after = self.passage.tokens[body.stop : body.stop + 200]
        tentative = any(token.word in cues("DRAFT") or token.word == "?" for token in after)
        expected = context.has_proposed or (context.fresh and at == 0 and not tentative)
        headed = body.marked or (at == 0 and self.passage.tokens[0].kind == "title")
        if context.kind == "dipnomicy" or (expected and headed and body.draft.title):
            return Meaning(body.stop, [Propose(body.draft)])
        return Meaning(body.stop, problem=note("reading.bare_change"))


_NOT_A_COUNTRY = frozenset(
    {"in", "on", "by", "next", "last", "until", "after", "before", "since", "about", "not", "see"}
)
