"""What a letter's statements have come to so far: actions, and questions for the sender."""

from collections.abc import Sequence
from dataclasses import replace

from bot.game.actions import Action, Vote
from bot.game.notes import Note, Refusal, note
from bot.language.context import Context, Meaning
from bot.language.intent.examples import Examples
from bot.language.lead_ins import Verdict
from bot.language.limits import MAX_ACTIONS
from bot.language.reading import Unclear, Understood
from bot.language.text.passage import Passage


class Findings:
    def __init__(self, passage: Passage, context: Context) -> None:
        self._passage, self._context = passage, context
        self.frames = Examples(passage, context)
        self.understood: list[Understood] = []
        self.unclear: list[Unclear] = []

    def record(
        self, first: int, meaning: Meaning, verdict: Verdict, shown: int | None = None
    ) -> int:
        stop = min(meaning.stop, shown or meaning.stop)
        if verdict is Verdict.MENTIONED or not (meaning.actions or meaning.problem):
            return meaning.stop
        if (
            verdict is Verdict.PLAIN
            and meaning.actions
            and self.frames.doubts(first, meaning.actions)
        ):
            self.ask(first, stop, note("reading.on_show"))
        elif verdict is Verdict.CONDITIONAL:
            self.ask(first, meaning.stop, note("reading.conditional"))
        elif verdict is Verdict.DOUBTFUL:
            self.ask(first, stop, meaning.problem or note("reading.doubtful"))
        else:
            self._act(first, stop, meaning.actions)
            if meaning.problem:
                self.ask(first, stop, meaning.problem)
        return meaning.stop

    def _act(self, first: int, stop: int, actions: Sequence[Action]) -> None:
        line, text = self._passage.line_of(first), self._passage.summary(first, stop)
        self.understood += [Understood(line, text, action) for action in actions]
        self._context.meet_actions(actions)
        self._count()

    def ask(self, first: int, stop: int, why: Note) -> None:
        text = self._passage.summary(first, max(stop, first + 1))
        self.unclear.append(Unclear(self._passage.line_of(first), text, why))
        self._count()

    def _count(self) -> None:
        if len(self.understood) + len(self.unclear) > MAX_ACTIONS:
            raise Refusal("reading.too_many", limit=MAX_ACTIONS)

    def without_earlier_votes(self, meaning: Meaning) -> Meaning:
        """ "The rest" leaves out what this letter has already voted on."""
        earlier = [item.action for item in self.understood]
        named = tuple(a.proposal for a in earlier if isinstance(a, Vote) and a.proposal != "all")
        votes = [
            replace(vote, excluding=vote.excluding + named)
            for vote in meaning.actions
            if isinstance(vote, Vote)
        ]
        return Meaning(meaning.stop, votes, meaning.problem)
