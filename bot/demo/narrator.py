"""The demo's voice on the terminal."""

from datetime import datetime
from email.message import EmailMessage

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from bot.demo.people import Mail
from bot.game.records import Amendment, Proposal

_WIDTH = 80


def _fate(amendment: Amendment) -> str:
    if amendment.after.repealed:
        return "repealed"
    return "rewritten" if amendment.before else "created"


class Narrator:
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._console.width = min(self._console.width, _WIDTH)

    def title(self, text: str) -> None:
        self._console.print()
        self._console.rule(Text(text, "bold magenta"), style="magenta")

    def scene(self, text: str, at: datetime) -> None:
        self._console.print()
        self._console.print(Text.assemble((text, "bold cyan"), (f"  {at:%a %d %b}", "dim")))

    def say(self, text: str) -> None:
        self._print(Text(text))

    def event(self, label: str, text: str) -> None:
        self._row(Text(label, "bold green"), Text(text))

    def letter(self, message: EmailMessage, who: str | None = None) -> None:
        """What the sender typed, and the line that each inline answer stands under."""
        shown: list[Text] = []
        above = ""
        for line in message.get_content().splitlines():
            if line.startswith(">"):
                above = line
            elif line.strip() and not line.endswith(" wrote:"):
                shown += [Text(above, "dim")] if above else []
                shown.append(Text(line))
                above = ""
        name = who or message["From"].addresses[0].display_name
        self._row(Text(name, "bold yellow"), Text("\n").join(shown))

    def mail(self, mail: Mail, excerpt: str) -> None:
        title = Text(f"To {mail.header('To')}: {mail.subject.rpartition('] ')[2]}")
        panel = Panel(
            Text(excerpt.strip("\n")), title=title, title_align="left", border_style="blue"
        )
        self._print(panel)

    def decision(self, proposal: Proposal) -> None:
        text = f'Proposal {proposal.number}, "{proposal.draft.title}"'
        if tally := proposal.tally:
            text += f": {tally.in_favour} for, {tally.against} against"
            if tally.threshold == "unanimous" and not tally.passed:
                text += ", but a transmutation needs everyone"
        text += "." + "".join(
            f" Rule {each.after.number} is {_fate(each)}." for each in proposal.amendments
        )
        self.event(proposal.status.capitalize(), text)

    def place(self, label: str, where: str) -> None:
        """On one line however long, so that it can be copied or clicked."""
        self._console.print(Text.assemble((f"  {label:<16}", "bold"), where), soft_wrap=True)

    def _row(self, label: Text, text: Text) -> None:
        row = Table.grid(padding=(0, 1))
        row.add_column(width=10)
        row.add_row(label, text)
        self._print(row)

    def _print(self, item: RenderableType) -> None:
        self._console.print(Padding(item, (0, 0, 0, 2), expand=False))
