"""What the demo's scripts share: showing a letter as it is sent."""

from email.message import EmailMessage

from bot.demo.narrator import Narrator
from bot.demo.people import Mail, ScriptedPerson
from bot.demo.running_game import BOT, RunningGame


class Script:
    """Each method returns the sender's receipt."""

    def __init__(self, game: RunningGame, narrator: Narrator) -> None:
        self.game, self.narrator = game, narrator

    async def do(
        self, person: ScriptedPerson, message: EmailMessage, who: str | None = None
    ) -> Mail:
        """`who` is shown in place of the sender's name."""
        self.narrator.letter(message, who)
        return await self.game.do(person, message)

    async def post(self, player: ScriptedPerson, subject: str, text: str) -> Mail:
        return await self.do(player, player.write(self.game.setup.list_address, subject, text))

    async def ask(self, player: ScriptedPerson, subject: str, text: str) -> Mail:
        question = player.write(BOT, subject, text)
        self.narrator.letter(question)
        return await self.game.ask(player, question)
