"""The script of the Nomic: one nweek of its own business, and three of an economy."""

from datetime import timedelta

from bot.demo.economy import Economy
from bot.demo.narrator import Narrator
from bot.demo.people import expect
from bot.demo.running_game import GameSetup, RunningGame
from bot.demo.script import Script
from bot.game.nomic.view import NomicView

SETUP = GameSetup("Lamplight Nomic", "nomic", "Administrator", ("Moth", "Quill", "Tansy", "Wren"))
LASTS = timedelta(days=48)

FIRST_DRAFT = """\
The Administrator has enough to do, so I submit a proposal
called "Caretakers":
{{
In rule 3-3, change "The Administrator acts" to "Anyone acts".
}}"""
SECOND_DRAFT = """\
Fair point. I revise my proposal "Caretakers":
{{
Replace the last paragraph of rule 3-3 with:
{ The Registrar acts for a vacant Post, and tells the list. }
}}"""


class Nweek(Script):
    def __init__(self, game: RunningGame, narrator: Narrator) -> None:
        super().__init__(game, narrator)
        self.moth, self.quill, self.tansy, self.wren = game.players

    async def play(self) -> None:
        await self._join()
        await self._propose()
        await self._stand()
        await self._vote()
        await self._count()
        await Economy(self.game, self.narrator).play()

    async def _join(self) -> None:
        await self._scene("four players join, on the list")
        opening = self.moth.latest("Nweek 1 opens")
        await self.do(self.moth, self.moth.reply(opening, "I join as Moth."))
        await self.post(self.quill, "Hello", "Hello, all! I'd like to join as Quill.")
        await self.post(self.tansy, "Room for one more?", "I ask to join, under the name Tansy.")
        await self.post(self.wren, "Me too", "This looks like fun. I join the game.")
        players = (await self._view()).players
        expect(len(players) == 4, "four players")
        self.narrator.event("Joined", f"{', '.join(players)}. Each got a private receipt.")

    async def _propose(self) -> None:
        await self._scene("proposals", days=2)
        await self.post(self.moth, "Caretakers", FIRST_DRAFT)
        chat = self.quill.reply(
            self.quill.latest("Caretakers"), "Anyone? That way lies chaos.", to=SETUP.list_address
        )
        self.narrator.letter(chat)
        await self.game.send(chat)
        receipt = await self.post(self.moth, "Caretakers, take 2", SECOND_DRAFT)
        expect(all(m.answers != chat["Message-ID"] for m in self.quill.inbox), "no reply to chat")
        self.narrator.say("Quill's chat gets no reply. Moth's receipt shows what would change:")
        self.narrator.mail(receipt, receipt.find(r"^( *It would change(?s:.*?))\n+If you did not"))
        await self.post(
            self.wren, "Who needs judges?", 'I propose "No Courts": { Repeal rule 4-1. }'
        )

    async def _stand(self) -> None:
        await self._scene("three stand for one Post", days=3)
        await self.post(self.quill, "Oracle", "I stand for Oracle.")
        await self.post(self.tansy, "Oracle, too", "I submit my Candidature for Oracle.")
        await self.post(self.moth, "A third way", "Why not? I'm running for Oracle.")

    async def _vote(self) -> None:
        await self.game.run_clock_to_deadline()
        await self._scene("the ballot goes out, and players answer inside it")
        election = "Election for Oracle"
        for player, text, inline in (
            (self.moth, "", {"Caretakers": "FOR", "No Courts": "AGAINST", election: "Moth, Tansy"}),
            (
                self.quill,
                "",
                {"Caretakers": "Yes. Much better.", election: "Quill > Tansy > Moth"},
            ),
            (
                self.tansy,
                "I vote FOR proposal 1 and AGAINST proposal 2.\nI vote for Oracle: Tansy, Quill.",
                {},
            ),
            (self.wren, "1 against\n2 for", {election: "Quill, Tansy, Moth"}),
        ):
            await self.do(player, player.reply(player.latest("Ballot"), text, inline))
        await self.game.run_clock_to(self.game.now + timedelta(days=2))
        await self.post(
            self.wren, "Second thoughts", "I change my vote for Oracle to Tansy > Moth > Quill."
        )

    async def _count(self) -> None:
        await self.game.run_clock_to_deadline()
        await self._scene("the results")
        results, view = self.moth.latest("Results of nweek 1"), await self._view()
        self.narrator.mail(results, results.find(r"^(Election for Oracle(?s:.*?))\n\nProposals\n"))
        (election,) = view.results[-1].elections
        holder = next(post.holder for post in view.posts if post.name == election.post)
        expect(holder == election.winner == "Tansy", "Tansy to be elected")
        self.narrator.event("Elected", f"{holder} now holds the Post of {election.post}.")
        for proposal in view.proposals.values():
            self.narrator.decision(proposal)
        statuses = [proposal.status for proposal in view.proposals.values()]
        expect(statuses == ["adopted", "rejected"], "only Caretakers to be adopted")

        answer = await self.ask(self.tansy, "A question", "What does rule 3-3 say?")
        expect("The Registrar acts" in answer.text, "rule 3-3 to have been rewritten")
        self.narrator.mail(answer, answer.find(r"^(Rule 3-3/(?s:.*?))\n+\[end of"))

    async def _view(self) -> NomicView:
        view = await self.game.view()
        assert isinstance(view, NomicView)
        return view

    async def _scene(self, what: str, days: int = 0) -> None:
        await self.game.run_clock_to(self.game.now + timedelta(days=days))
        clock = (await self._view()).clock
        self.narrator.scene(f"Nweek {clock.nweek}, nday {clock.nday}: {what}", self.game.now)
