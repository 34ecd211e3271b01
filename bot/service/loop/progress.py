"""What a batch of work came to."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(slots=True)
class Progress:
    """`more`: call again. `blocked`: a deadline or letter waits for the mailbox to be read."""

    outcomes: Counter[str] = field(default_factory=Counter)
    reasons: Counter[tuple[str, str]] = field(default_factory=Counter)
    stuck: list[str] = field(default_factory=list)
    more: bool = False
    blocked: bool = False
    repeats: int = 0
    mailbox_problem: str | None = None

    def add(self, later: "Progress") -> None:
        self.outcomes += later.outcomes
        self.reasons += later.reasons
        self.stuck, self.more, self.blocked = later.stuck, later.more, later.blocked

    def count(self, outcome: str, reason: str) -> None:
        self.outcomes[outcome] += 1
        if outcome != "accepted":
            self.reasons[outcome, reason] += 1

    def __str__(self) -> str:
        total = self.outcomes.total()
        parts = [f"{self.outcomes['accepted']} accepted"] if self.outcomes["accepted"] else []
        parts += [f"{count} {what} ({why})" for (what, why), count in self.reasons.items()]
        return f"{total} message{'s' * (total != 1)}{': ' * bool(parts)}{', '.join(parts)}"
