"""Seeded players, who look at their game and write an ordinary letter. No two letters are alike."""

import itertools
import textwrap
from email.utils import format_datetime
from random import Random

from tests.table import BOT, NAMES, address

PLAYERS = {"nomic": NAMES, "dipnomicy": NAMES[:7]}

# Out of 100 letters.
BEFORE_VOTING = {"chat": 80, "query": 10, "stand": 5, "propose": 3, "revise": 2}
IN_VOTING = {"vote": 65, "rank": 10, "chat": 20, "query": 3, "propose": 2}
IN_A_TURN = {"submit": 77, "chat": 20, "query": 3}

_THINGS = ("lamp", "ledger", "harbour", "bridge", "tariff", "ferry", "garden", "beacon", "market")
_KINDS = ("quiet", "northern", "shared", "crooked", "spare", "royal", "hidden", "narrow", "golden")
_REMARKS = (
    "The {kind} {thing} seems a poor bargain to me.",
    "Has anyone worked out what happens to the {thing} when the {other} is gone?",
    "We tried a {kind} {thing} some {count} weeks ago, and nobody used it.",
    "Sorry to be slow, it has been a long week at the {thing}.",
    "That reading makes the {thing} worth more than the {kind} {other}, which cannot be right.",
    "I think the wording about the {thing} is fine as it is.",
    "If the {kind} {thing} goes through, the {other} will need a new rule.",
    "Good point about the {other}, though it's only true of the {kind} ones.",
)
_LAWS = (
    "Each {kind} {thing} yields {count} tokens to the keeper of the {other}.",
    "No {thing} may stand within {count} leagues of a {kind} {other}.",
    "The keeper of a {thing} shall report on every {kind} {other} in their care.",
    "A {thing} that has been idle for {count} days becomes a {kind} {other}.",
)
_VOTES = (
    "I vote {vote} proposal {number}.",
    "{number}: {vote}",
    "P{number} {vote}",
    "On proposal {number} I vote {vote}.",
)
_MOVES = ("{unit} {at} - {to}", "{unit} {at}-{to}", "{unit} {at} -> {to}", "{unit} {at} to {to}")


class Traffic:
    def __init__(self, seed):
        self.random = Random(seed)
        # The bot's last prompt to each (game, address): its Message-ID and text.
        self.prompts = {}
        self._numbers = itertools.count(1)
        self._stood = set()

    def ordinary(self, game, state, at, *, acting=False):
        """`game` is its config. With `acting`, the letter is one that earns a receipt."""
        mix = (
            IN_A_TURN if game.kind == "dipnomicy" else IN_VOTING if state.voting else BEFORE_VOTING
        )
        while True:
            who = self.random.choice(PLAYERS[game.kind])
            (sort,) = self.random.choices(list(mix), list(mix.values()))
            if acting and sort == "chat":
                continue
            if not (text := getattr(self, f"_{sort}")(state, who)):
                continue
            if sort == "query":
                return self.private(game, who, text, at)
            if sort == "submit":
                return self._answer_to_prompt(game, who, text, at)
            return self.post(game, who, text, at)

    def post(self, game, who, text, at):
        list_address = game.list_address
        headers = {
            "To": list_address,
            "Subject": f"Re: [{game.name}] The {self._phrase()}",
            "List-Id": f"<{list_address.replace('@', '.')}>",
            "List-Post": f"<mailto:{list_address}>",
            "Precedence": "list",
        }
        footer = f"{'_' * 47}\n{game.name} mailing list -- {list_address}\n"
        return self._letter(who, headers, f"{self._dressed(who, text)}\n{footer}", at)

    def private(self, game, who, text, at):
        headers = {"To": BOT, "Subject": f"[{game.name}] A request"}
        return self._letter(who, headers, f"{text}\n", at)

    def bare(self, game, who, text, at, *, html=False):
        """Just this text, where moves are made: on the list in Nomic, and else in private."""
        fields = {
            "From": address(who),
            "To": game.list_address if game.kind == "nomic" else BOT,
            "Date": format_datetime(at),
            "Message-ID": f"<{next(self._numbers)}@example.org>",
            "Subject": f"Re: [{game.name}] Lamps",
            "Content-Type": f"text/{'html' if html else 'plain'}; charset=utf-8",
        }
        if game.kind == "nomic":
            fields["List-Id"] = f"<{game.list_address.replace('@', '.')}>"
        head = "".join(f"{name}: {value}\n" for name, value in fields.items())
        return f"{head}\n{text}\n".replace("\n", "\r\n").encode()

    def proposal(self, state, changes=None):
        title = f"{self._phrase().title()} {next(self._numbers)}"
        return f'I propose "{title}":\n{{\n{changes or self._change(state)}\n}}'

    def law(self, sentences):
        return self._paragraph(_LAWS, sentences)

    def _answer_to_prompt(self, game, who, text, at):
        message_id, prompt = self.prompts[game.name, address(who)]
        headers = {"To": BOT, "Subject": f"Re: [{game.name}] Your move"}
        headers["In-Reply-To"] = headers["References"] = message_id
        if self.random.random() < 0.5:
            text += f"\n\nOn {at:%a, %d %b %Y at %H:%M}, spoonbot <{BOT}> wrote:\n{_quoted(prompt)}"
        return self._letter(who, headers, f"{text}\n", at)

    def _letter(self, who, headers, text, at):
        number, date = next(self._numbers), format_datetime(at)
        kind = "text/plain; charset=utf-8"
        if self.random.random() < 0.2:
            page = text.replace("<", "&lt;").replace(">", "&gt;").replace("\n", "<br>\n")
            text = (
                f"--b{number}\nContent-Type: {kind}\n\n{text}\n"
                f"--b{number}\nContent-Type: text/html\n\n<div>{page}</div>\n--b{number}--\n"
            )
            kind = f'multipart/alternative; boundary="b{number}"'
        fields = {
            "Received": f"from out.example.org by mx.example.org\n with ESMTPS id {number}; {date}",
            "From": f"{who} <{address(who)}>",
            "Date": date,
            "Message-ID": f"<{number}.{self.random.getrandbits(48):x}@example.org>",
            **headers,
            "MIME-Version": "1.0",
            "Content-Type": kind,
        }
        head = "".join(f"{name}: {value}\n" for name, value in fields.items())
        return f"{head}\n{text}".replace("\n", "\r\n").encode()

    def _dressed(self, who, text):
        chance = self.random.random
        parts = [
            "Hi all," if chance() < 0.3 else "",
            self._paragraph(_REMARKS, 1) if chance() < 0.4 else "",
            text,
            f"-- \n{who}" if chance() < 0.5 else "",
        ]
        if chance() < 0.3:
            earlier = _quoted(self._paragraph(_REMARKS, 3))
            parts.insert(0, f"{self.random.choice(NAMES)} wrote:\n{earlier}")
        return "\n\n".join(filter(None, parts))

    def _phrase(self):
        return f"{self.random.choice(_KINDS)} {self.random.choice(_THINGS)}"

    def _paragraph(self, shapes, sentences):
        pick = self.random.choice
        text = " ".join(
            pick(shapes).format(
                kind=pick(_KINDS),
                thing=pick(_THINGS),
                other=pick(_THINGS),
                count=pick(range(2, 99)),
            )
            for _ in range(sentences)
        )
        return textwrap.fill(text, 72)

    def _chat(self, state, who):
        return self._paragraph(_REMARKS, self.random.randint(1, 6))

    def _query(self, state, who):
        rule = self.random.choice(list(state.law.rulebook.rules))
        return self.random.choice(["status", f"rule {rule}", f"rule {rule}"])

    def _change(self, state):
        """Only rules that players have made are amended, so that the game stays playable."""
        made = [n for n, rule in state.law.rulebook.rules.items() if rule.title.endswith(" Act")]
        text, chance = self.law(self.random.randint(1, 5)), self.random.random()
        if not made or chance < 0.5:
            title = f"{self._phrase().title()} {next(self._numbers)} Act"
            return f'Create a rule named "{title}" in section 4 that reads:\n{{\n{text}\n}}'
        rule = self.random.choice(made)
        return f"Append to rule {rule}:\n{{\n{text}\n}}" if chance < 0.8 else f"Repeal rule {rule}."

    def _propose(self, state, who):
        return self.proposal(state)

    def _revise(self, state, who):
        if mine := [number for number, each in state.live.items() if each.author == who]:
            return f"I revise proposal {self.random.choice(mine)}:\n{{\n{self._change(state)}\n}}"
        return None

    def _stand(self, state, who):
        post = self.random.choice(list(state.posts))
        candidature = (state.name, state.period, who, post)
        if candidature in self._stood:
            return None
        self._stood.add(candidature)
        return f"I stand for {post}."

    def _vote(self, state, who):
        random, ballot = self.random, state.open_proposals()
        shape = random.choice(_VOTES)
        if state.kind == "nomic" and random.random() < 0.25:
            shape = "> Proposal {number}/1: {title}\n\n{vote}\n"
        return "\n".join(
            shape.format(
                number=each.number, title=each.draft.title, vote=random.choice(("FOR", "AGAINST"))
            )
            for each in random.sample(ballot, min(len(ballot), random.randint(1, 4)))
        )

    def _rank(self, state, who):
        elections = [each for each in state.elections.values() if each.status == "open"]
        if not elections:
            return None
        election = self.random.choice(elections)
        ranking = self.random.sample(election.candidates, len(election.candidates))
        return f"I vote for {election.post}: {self.random.choice((', ', ' > ')).join(ranking)}"

    def _submit(self, state, who):
        random, powers = self.random, state.countries(who)
        shape, lines = random.choice(_MOVES), [f"Turn {state.turn}"]
        for unit in state.position.units:
            if unit.power in powers:
                here = state.board.territories[unit.at.partition("/")[0]]
                near = here.army_borders if unit.type == "army" else here.navy_borders[unit.at]
                written = "{unit} {at} holds" if random.random() < 0.2 else shape
                at, to = unit.at.capitalize(), random.choice(near).capitalize()
                lines.append(written.format(unit="AF"[unit.type == "navy"], at=at, to=to))
        if random.random() < 0.4:
            lines.append(self._vote(state, who))
        if random.random() < 0.03:
            lines.append(f"Proposal: {{\nCreate a rule: {{ {self.law(2)} }}\n}}")
        return "\n".join(lines)


def _quoted(text):
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())
