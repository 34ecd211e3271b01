"""The state of a game of Nomic."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from bot.game.notes import Note
from bot.game.records import Candidature, Draw, Win
from bot.game.state import Game


@dataclass(frozen=True)
class Clock:
    """`ends` is when this nday does, or None while the clock is stopped."""

    nweek: int
    nday: int
    ends: datetime | None

    @property
    def ndate(self) -> str:
        return f"{self.nweek}.{self.nday}"


@dataclass(frozen=True)
class Post:
    """`term` is in nweeks, and `since` is the era in which the holder took office."""

    name: str
    holder: str | None = None
    term: int | None = None
    since: int = 0


@dataclass(frozen=True)
class RunoffRound:
    """`tied` are those who shared last place, if one of them had to be picked to go `out`."""

    totals: dict[str, int]
    out: tuple[str, ...] = ()
    tied: tuple[str, ...] = ()


@dataclass(frozen=True)
class Election:
    """`candidates` are in the order in which they stood. The rest is filled in by the count.

    `ranks` has each Candidate's score by the `method`. Those `tied` shared the lead.
    `other_leaders` is who would lead under the other reading of "ranked below", if that differs.
    An instant runoff has `rounds`. For Schulze, `pairwise` has how many prefer one Candidate to
    another, and `paths` the strongest paths.
    """

    post: str
    ndate: str
    candidates: tuple[str, ...]
    commitment: str
    status: Literal["open", "resolved"] = "open"
    votes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    unlisted_rank_below: bool = True
    ranks: dict[str, int] = field(default_factory=dict)
    winner: str | None = None
    draw: Draw | None = None
    other_leaders: tuple[str, ...] = ()
    method: str = "borda"
    tied: tuple[str, ...] = ()
    rounds: tuple[RunoffRound, ...] = ()
    pairwise: dict[str, dict[str, int]] = field(default_factory=dict)
    paths: dict[str, dict[str, int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Ruling:
    """An answer that an appeal has set aside."""

    judge: str | None
    answer: str
    reasons: str
    appellant: str
    grounds: str = ""


@dataclass(frozen=True)
class Judgment:
    """No `judge` means the Administrator. `rules` are the numbers that it cites.

    `answered_in` is an nweek.
    """

    number: int
    statement: str
    caller: str
    judge: str | None
    ndate: str
    rules: tuple[str, ...] = ()
    draw: Draw | None = None
    answer: str | None = None
    reasons: str = ""
    answered_in: int | None = None
    former_judges: tuple[str, ...] = ()
    appealed: Ruling | None = None


@dataclass(frozen=True)
class Results:
    """What one Voting period decided."""

    nweek: int
    at: datetime
    elections: tuple[Election, ...]
    proposals: tuple[int, ...]
    remarks: tuple[Note, ...]
    balances: dict[str, dict[str, int]]
    wins: tuple[Win, ...]


@dataclass(frozen=True, kw_only=True)
class Nomic(Game):
    kind = "nomic"
    referee_title = "Administrator"

    clock: Clock
    voting: bool = False
    posts: dict[str, Post] = field(default_factory=dict)
    elections: dict[str, Election] = field(default_factory=dict)
    judgments: dict[int, Judgment] = field(default_factory=dict)
    judgments_called: int = 0
    results: tuple[Results, ...] = ()

    def candidates(self, post: str) -> tuple[str, ...]:
        """Those whose Candidature stands, earliest first."""
        stood = [
            (entry.arrival, player)
            for player in self.players()
            for entry in self.file.get(player, {}).values()
            if entry.item == Candidature(post)
        ]
        return tuple(player for _, player in sorted(stood, key=lambda pair: pair[0]))

    def has_a_part(self, player: str) -> bool:
        return any(post.holder == player for post in self.posts.values())

    def post_holders(self) -> dict[str, str | None]:
        return {name: post.holder for name, post in self.posts.items()}

    def calendar(self) -> dict[str, int]:
        return {"nweek": self.clock.nweek, "nday": self.clock.nday}

    def voters(self) -> set[str]:
        """Between Votings, those who voted in the last."""
        return super().voters() if self.voting else set(self.working.voted)

    def proposers(self) -> set[str]:
        """Those with a proposal on the ballot. Between Votings, on the last."""
        on_ballot = [proposal.number for proposal in self.open_proposals()]
        last = self.results[-1].proposals if self.results else ()
        return {self.authors[n] for n in (on_ballot if self.voting else last) if n in self.authors}

    def win_ends_game(self) -> bool:
        return bool(self.setting("win_ends_game"))

    def progress(self) -> int:
        return super().progress() + self.voting

    def nday_name(self, nday: int) -> str:
        names = str(self.setting("nday_names")).split(", ")
        return names[nday - 1] if nday <= len(names) else ""

    @property
    def last_voting_day(self) -> int:
        return min(self.number("voting_ends"), self.number("nweek_length"))

    @property
    def last_candidature_day(self) -> int:
        return min(self.number("candidatures_close"), self.number("voting_starts") - 1)
