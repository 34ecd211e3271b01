"""The script in which the Nomic's players make a currency and a shop, with no referee."""

from bot.demo.narrator import Narrator
from bot.demo.people import Mail, expect
from bot.demo.running_game import RunningGame
from bot.demo.script import Script

TRIAL = """\
Try: {
Each player has coins, starting at 20.
Every week, each player shall receive 5 coins.
}"""
MONEY = """\
I propose "Money": {
Create a rule titled "Money": {
Each player has coins, starting at 20.
At the start of each nweek, each player receives 5 coins.
} }"""
SHOP = """\
And something to spend it on. I propose "Hat Shop": {
Create a rule titled "Hat Shop": {
Each player has hats, starting at 0.
A player may buy a hat for 10 coins.
} }"""


class Economy(Script):
    def __init__(self, game: RunningGame, narrator: Narrator) -> None:
        super().__init__(game, narrator)
        self.moth, self.quill, self.tansy, self.wren = game.players

    async def play(self) -> None:
        told_to_referee = len(self._for_referee())
        shop = await self._enact()
        await self._shop(shop)
        await self._pay_more(shop)
        await self._find_it_shut()
        expect(len(self._for_referee()) == told_to_referee, "the referee to have no task")
        self.narrator.say("The Administrator wrote nothing, and was given nothing to do.")

    async def _enact(self) -> str:
        """Returns the number of the shop's rule."""
        self.narrator.scene("Nweek 2: rules that the bot carries out", self.game.now)
        answer = await self.ask(self.quill, "Would this work?", TRIAL)
        self.narrator.mail(answer, answer.find(r"^(WORKS(?s:.*?))\n\nWhat nweek"))
        await self.post(self.quill, "Money", MONEY)
        await self.post(self.tansy, "Hats", SHOP)
        await self._adopt()
        rules = (await self.game.view()).law.rulebook.rules.values()
        return next(rule.number for rule in rules if rule.title == "Hat Shop")

    async def _shop(self, rule: str) -> None:
        self.narrator.scene("Nweek 3: the shop is open", self.game.now)
        await self.post(self.moth, "Shopping", "I buy 2 hats.")
        await self.post(self.wren, "A loan", "I give 3 coins to Moth.")
        await self._holds("Moth", coins=8, hats=2)
        amendment = f'I propose "Dearer Hats": {{ In rule {rule}, replace "10" with "12". }}'
        await self.post(self.wren, "Too cheap", amendment)
        await self._adopt()

    async def _pay_more(self, rule: str) -> None:
        self.narrator.scene("Nweek 4: the new price is in force", self.game.now)
        answer = await self.ask(self.tansy, "A question", "What can I do?")
        self.narrator.mail(answer, answer.find(r"^(\| I buy(?s:.*?))\n\n"))
        await self.post(self.tansy, "Shopping", "I buy a hat.")
        await self._holds("Tansy", coins=18, hats=1)
        await self.post(
            self.quill, "Enough", f'I propose "Closing Time": {{ Repeal rule {rule}. }}'
        )
        await self._adopt()

    async def _find_it_shut(self) -> None:
        self.narrator.scene("Nweek 5: the shop is gone, and the coins stay", self.game.now)
        answer = await self.ask(self.wren, "Too late?", "What can I do?")
        self.narrator.mail(answer, answer.find(r"^(No rule gives you.*)"))
        expect("hats" not in (await self.game.view()).balances, "hats to have gone with their rule")
        await self._holds("Wren", coins=32)

    async def _adopt(self) -> None:
        await self.game.run_clock_to_deadline()
        ballot = [each.number for each in (await self.game.view()).with_status("open")]
        for player in (self.moth, self.quill, self.tansy):
            await self.game.do(
                player, player.reply(player.latest("Ballot"), "I vote FOR all proposals.")
            )
        await self.game.run_clock_to_deadline()
        for proposal in map((await self.game.view()).proposals.__getitem__, ballot):
            expect(proposal.enacted, f"proposal {proposal.number} to take effect")
            self.narrator.decision(proposal)

    async def _holds(self, name: str, **expected: int) -> None:
        balances = (await self.game.view()).balances
        held = {noun: balances[noun][name] for noun in expected}
        expect(held == expected, f"{name} to hold {expected}")
        self.narrator.event(
            "Holdings", f"{name}'s " + ", ".join(f"{n}: {v}" for n, v in held.items())
        )

    def _for_referee(self) -> list[Mail]:
        return [mail for mail in self.game.referee.inbox if "to-do" in mail.subject]
