"""The script of three turns of Dipnomicy. France and Germany both want Burgundy."""

import re
from datetime import timedelta

from bot.demo.highlights import highlights
from bot.demo.narrator import Narrator
from bot.demo.people import Mail, ScriptedPerson, expect
from bot.demo.running_game import BOT, GameSetup, RunningGame
from bot.demo.script import Script
from bot.game.dipnomicy.view import DipnomicyView

PLAYERS = ("Burdock", "Cress", "Fennel", "Sorrel", "Umber", "Vetch", "Yarrow")
SETUP = GameSetup("Teaspoon Dipnomicy", "dipnomicy", "Secretary", PLAYERS)
LASTS = timedelta(days=22)

JOINS = (
    "I join as {}.",
    "I'd like to play, as {}.",
    "I join the game.",
    "Count me in: I join as {}.",
    "I ask to join under the name {}.",
    "I would like to join.",
    "Is there still room? I join as {}.",
)

TURN_1 = {
    "France": """\
A Par - Bur
A Mar H
F Bre - MAO
I propose "Support": {
Create a rule titled "Support": {
A unit may support a move into a territory that it could enter.
The best supported move into an empty territory succeeds.
}
Set support to on.
}""",
    "Germany": "Army Munich to Burgundy\nArmy Berlin to Kiel\nFleet Kiel to Denmark",
    "England": "Lon--Eng, Edi--Nth, Lvp--Yor",
    "Italy": """\
A Ven -> Tri
A Rom -> Apu
F Nap -> Ion
I propose "Ambush": {
Create a rule: {
An army may ambush an adjacent unit, instead of moving.
If it does, before the moves, that unit holds instead.
}
}""",
    "Austria": """\
F Tri - Ven; A Vie - Gal; A Bud - Ser
I propose "No Swapping": { Set no_swapping to on. }""",
    "Russia": """\
a mos-ukr, a war holds, f sev-rum, f stp-bot
I propose "Loosen Rule 8": { Transmute rule 8. }""",
    "Turkey": """\
A Con - Bul
A Smy - Con
F Ank - Bla
I propose "Turkish Delight": {
Create a rule: { Only Turkey may give orders. }
}""",
}
# A title in angle brackets stands for the number that the player finds beside it in their prompt.
TURN_2 = {
    "England": """\
A Yor - Bre
F Nth C Yor - Bre
F Eng C Yor - Bre
<Support>: FOR
<No Swapping>: AGAINST
<Loosen Rule 8>: FOR
<Ambush>: FOR
I propose "Spoils": { Set capture to each_turn. }""",
    "France": """\
A Par - Bur, A Mar H, F MAO - Por
I vote FOR <Support>, <Ambush> and <Loosen Rule 8>.
I vote AGAINST <No Swapping>.""",
    "Germany": """\
Munich to Burgundy, Kiel to Holland, Denmark holds
<Support> no
<No Swapping> no
<Loosen Rule 8> yes""",
    "Austria": "A Ser - Gre, A Gal H, F Ven H\nI vote FOR all proposals.",
    "Russia": """\
a ukr h, a war h, f rum h, f bot-swe
<Support> for
<Ambush> for
<Loosen Rule 8> for""",
    "Turkey": """\
A Bul H, A Con H, F Bla H
<Support>: AGAINST
<No Swapping>: FOR
<Loosen Rule 8>: AGAINST""",
}
TURN_3 = {
    "France": "A Par - Bur\nA Mar S Par - Bur\nF Por - Spa/sc\n<Spoils>: AGAINST",
    "Germany": "Munich to Burgundy, Holland to Belgium, Denmark holds\n<Spoils> yes",
    "England": "Bre H, Eng--MAO, Nth--Nwy\n<Spoils>: FOR",
    "Austria": "A Gre H, A Gal - Vie, F Ven H\nI vote FOR all proposals.",
    "Italy": "A Tri -> Bud\nA Apu -> Rom\nF Tun H\n<Spoils> for",
    "Russia": "a ukr-sev, f rum h, f swe h\nA War ambushes A Gal\n<Spoils> for",
}
ITALY_WARNS = """\
Anonymous press to Germany:
France means to play A Par - Bur again.
Endpress"""
TURKEY_REMINDED = "Sorry, nearly forgot!\nA Bul - Ser, A Con - Bul, F Bla H\n<Spoils>: AGAINST"


class Turns(Script):
    def __init__(self, game: RunningGame, narrator: Narrator) -> None:
        super().__init__(game, narrator)
        self.holders: dict[str, ScriptedPerson] = {}

    async def play(self) -> None:
        await self._start()
        await self._first_turn()
        await self._second_turn()
        await self._third_turn()

    async def _start(self) -> None:
        self.narrator.scene("Seven players join, and the referee starts the game", self.game.now)
        for player, words in zip(self.game.players, JOINS, strict=True):
            await self.game.do(
                player, player.write(SETUP.list_address, "Joining", words.format(player.name))
            )
        await self._rule("Start the game.")
        for player in self.game.players:
            self.holders[self._prompt(player, 1).find(r"you play (\w+)")] = player
        dealt = (f"{country} to {player.name}" for country, player in sorted(self.holders.items()))
        self.narrator.event("Drawn", f"{', '.join(dealt)}.")

    async def _first_turn(self) -> None:
        self.narrator.scene(
            "Turn 1: each replies to a private prompt, with no password", self.game.now
        )
        for country, text in TURN_1.items():
            await self._submit(country, 1, text)
        await self._forge()
        report = await self._resolve(1, {"Bounce", "Swap"})
        self.narrator.say("The report prints the proposals in random order, with no authors:")
        self.narrator.mail(report, "\n".join(re.findall(r"(?m)^P\d+: .*", report.text)))

    async def _forge(self) -> None:
        germany = self.holders["Germany"]
        forgery = ScriptedPerson(germany.name).write(BOT, "Change of plan", "A Mun H")
        self.narrator.say(f"Someone who wants Burgundy forges {germany.name}'s address:")
        self.narrator.letter(forgery, "Forger")
        warning = await self.game.ask(germany, forgery)
        expect("HELD (" in warning.text, "the forgery to be held")
        self.narrator.event("Held", f"It has no proof, and only the real {germany.name} is told.")

    async def _second_turn(self) -> None:
        await self._scene("Turn 2: orders, and votes on the proposals")
        report = self.game.referee.latest("Turn 1: move report")
        await self._rule(_with_numbers("Veto <Turkish Delight>.", report))
        vetoed = (await self._view()).with_status("vetoed")
        expect(vetoed, "a veto")
        self.narrator.decision(vetoed[0])
        await self._press()
        for country, text in TURN_2.items():
            await self._submit(country, 2, text)

        form = self._prompt(self.holders["Italy"], 2).find(r"^(--- submission(?s:.*?)--- end ---)")
        form = form.replace("F Ion H", "F Ion - Tun")
        for title, vote in (
            ("Support", "FOR"),
            ("No Swapping", "AGAINST"),
            ("Loosen Rule 8", "FOR"),
            ("Ambush", "FOR"),
        ):
            number = _with_numbers(f"<{title}>", report)
            form = form.replace(f"{number}: ABSTAIN", f"{number}: {vote}")
        form = re.sub(rf"(?m)^P{vetoed[0].number}: .*\n", "", form)
        self.narrator.say("Italy fills in the form that came with the prompt:")
        await self._submit("Italy", 2, form)

        await self._resolve(2, {"Bounce", "Convoy", "Adopted", "Rejected"})
        expect((await self._view()).law.settings["support"], "support to have been voted in")
        self.narrator.event("Setting", "support is on from the next turn, with no change of code.")

    async def _press(self) -> None:
        italy, germany = self.holders["Italy"], self.holders["Germany"]
        warning = italy.reply(self._prompt(italy, 2), ITALY_WARNS)
        self.narrator.say("Italy writes to Germany through the bot, with no name:")
        await self.do(italy, warning, "Italy")
        press = germany.latest("Anonymous press")
        expect(italy.name.lower() not in press.raw.decode().lower(), "no trace of the sender")
        self.narrator.mail(press, press.find(r"^(Anonymous press(?s:.*?))\n\nA reply"))
        answer = germany.reply(press, "Thank you, whoever you are. I will be there too.")
        await self.do(germany, answer, "Germany")
        expect("whoever you are" in italy.latest("Press from Germany").text, "an answer to press")
        self.narrator.event("Press", "The reply reaches Italy, and Germany never learns who wrote.")

    async def _third_turn(self) -> None:
        await self._scene("Turn 3: France uses support, and Russia an invented order")
        for country, text in TURN_3.items():
            await self._submit(country, 3, text)
        await self.game.run_clock_to_deadline(less=timedelta(hours=20))
        expect("Reminder" in self._prompt(self.holders["Turkey"], 3).subject, "a reminder")
        self.narrator.say("A day before the deadline, the bot reminds Turkey:")
        await self._submit("Turkey", 3, TURKEY_REMINDED)
        report = await self._resolve(3, {"Support", "Invented"})
        self.narrator.mail(report, report.find(r"^(France \((?s:.*?))\n\nItaly \("))

    async def _view(self) -> DipnomicyView:
        view = await self.game.view()
        assert isinstance(view, DipnomicyView)
        return view

    async def _scene(self, title: str) -> None:
        await self.game.run_clock_to(self.game.now + timedelta(days=1))
        self.narrator.scene(title, self.game.now)

    def _prompt(self, player: ScriptedPerson, turn: int) -> Mail:
        return player.latest(f"Turn {turn}: your submission")

    async def _rule(self, command: str) -> None:
        referee = self.game.referee
        message = referee.write(BOT, "From the Secretary General", f"{referee.key}\n{command}")
        await self.do(referee, message)

    async def _submit(self, country: str, turn: int, text: str) -> None:
        player = self.holders[country]
        prompt = self._prompt(player, turn)
        message = player.reply(prompt, _with_numbers(text, prompt))
        receipt = await self.do(player, message, country)
        complete = not re.search("Illegal: |Missing: orders", receipt.text)
        expect(complete, f"a legal order for each unit of {country}:\n\n{receipt.text}")

    async def _resolve(self, turn: int, wanted: set[str]) -> Mail:
        """Let the deadline pass, and tell what happened. Returns the move report."""
        await self.game.run_clock_to_deadline()
        self.narrator.scene(f"Turn {turn} resolves at its deadline", self.game.now)
        view = await self._view()
        report, seen = view.reports[-1], set()
        for label, sentence in highlights(view.board, report):
            self.narrator.event(label, sentence)
            seen.add(label)
        for proposal in report.decided:
            self.narrator.decision(proposal)
            seen.add(proposal.status.capitalize())
        expect(wanted <= seen, f"turn {turn} to show: {', '.join(sorted(wanted - seen))}")
        return self.game.referee.latest(f"Turn {turn}: move report")


def _with_numbers(text: str, mail: Mail) -> str:
    return re.sub("<(.+?)>", lambda title: mail.find(rf"^(P\d+): {title[1]}$"), text)
