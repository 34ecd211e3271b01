"""Seeded players of both games, who look at the game and their mail, and write their letters."""

import itertools
from datetime import timedelta

from bot.game.games import next_deadline
from tests.bots import DIPNOMICY, KINDS, LISTS, NOMIC, REFEREE, a_move, day
from tests.soak.script import Letter, Scene, Secret, address_of

NAMES = ("Moth", "Wren", "Newt", "Vole", "Crow", "Hare", "Toad")
POSTS = ("Rulekeeper", "Registrar", "Oracle")
MONEY = """Decree: {{ Create a rule titled "Money": {{
Each player has coins, starting at 40.
Each player has hats, starting at 0.
At the start of each {period}, each player receives 20 coins.
A player may buy a hat for 3 coins.
A player may gamble, by paying 1 coin.
If they do, roll a die.
On 5 or 6, the actor gains 4 coins.
A player may fine another player, with 1 support.
If they do, the target loses 2 coins.
}} }}"""
PRESS = ("named", "anonymous", "named to all", "anonymous to all")
# Every prompt shows it, so it cannot be told from a leak.
_EXAMPLE = "A Par - Bur"
_BURST = 4


class Players:
    """`state_of(game)` and `mail()` show the run in which the script is being written."""

    def __init__(self, chance, state_of, mail):
        self._chance, self._state_of, self._mail = chance, state_of, mail
        self._numbers = itertools.count(1)
        self._deeds, self._press = itertools.count(), itertools.cycle(PRESS)
        self._unanswered = []

    def scenes(self, nweeks):
        joins = [self._post(name, f"I join as {name}.", game) for game in KINDS for name in NAMES]
        rulings = [
            self._letter("Referee", MONEY.format(period="nweek"), NOMIC),
            self._letter("Referee", MONEY.format(period="turn")),
            self._letter("Referee", "Start the game."),
        ]
        yield Scene(day(0, 1), (*joins, *rulings))
        for today in range(0, 12 * nweeks, 2):
            # A little later each day. Otherwise an intent would lapse between a letter's arrival
            # and its scene: the letter would be dated before a reading that did not find it.
            at = day(today, 3) + timedelta(seconds=10 * today)
            # The clock moves first, so that the players see what is open today.
            yield Scene(at)
            nomic, dipnomicy = self._state_of(NOMIC), self._state_of(DIPNOMICY)
            letters = [*self._nomic(nomic), *self._replies(), *self._dipnomicy(dipnomicy)]
            self._chance.shuffle(letters)
            *bursts, last = (letters[n : n + _BURST] for n in range(0, len(letters), _BURST))
            for burst in bursts:
                at += timedelta(minutes=80)
                yield Scene(at, tuple(burst))
            # Each turn and Voting ends during an outage, with the last letters in the mailbox.
            back = day(today + 2, 2)
            closing = [dipnomicy, *([nomic] if nomic.voting else [])]
            down = any(next_deadline(state) <= back for state in closing)
            yield Scene(at + timedelta(minutes=80), tuple(last), back if down else None)
        at = day(12 * nweeks, 3)
        yield Scene(at, tuple(self._letter(name, "status", NOMIC) for name in NAMES))

    def _letter(self, name, text, game=DIPNOMICY, **more):
        return Letter(next(self._numbers), name, text, game, **more)

    def _post(self, name, text, game=NOMIC):
        return self._letter(name, text, game, on_list=True)

    def _other(self, *names):
        return self._chance.choice([each for each in NAMES if each not in names])

    def _nomic(self, state):
        chance = self._chance
        for name in chance.sample(NAMES, 4):
            if not state.voting:
                title = f"Tax {next(self._numbers)}"
                rule = f"Create a rule:\n{{\n{title} is law.\n}}"
                yield self._post(name, f'I submit a proposal titled "{title}":\n{{{{\n{rule}\n}}}}')
                yield self._post(name, f"I stand for {chance.choice(POSTS)}.")
                continue
            lines = [
                f"I vote {chance.choice(('FOR', 'FOR', 'AGAINST'))} proposal {proposal.number}."
                for proposal in state.open_proposals()
            ]
            for work in state.elections:
                candidates = list(state.candidates(work))
                chance.shuffle(candidates)
                lines.append(f"For {work} I vote: {', '.join(candidates)}")
            yield self._post(name, "\n\n".join(lines))
        for name in chance.sample(NAMES, 2):
            deeds = (
                f"I intend to fine {self._other(name)}.",
                "I gamble.",
                "I buy a hat.",
                f"I give 2 coins to {self._other(name)}.",
                "I gamble.",
            )
            yield self._post(name, deeds[next(self._deeds) % len(deeds)])
        for intent in state.working.intents.values():
            # Every third is left to lapse.
            if intent.status == "open" and intent.number % 3:
                yield self._post(self._other(intent.player), f"I support intent {intent.number}.")

    def _dipnomicy(self, state):
        chance, report = self._chance, f"Turn {state.turn}: move report"
        for name in chance.sample(NAMES, 4):
            while (order := a_move(state, name, chance.choice)) == _EXAMPLE:
                pass
            lines = [f"Turn {state.turn}", order, chance.choice(("I buy a hat.", "I gamble."))]
            secrets = [Secret("order", order, (REFEREE,), report)]
            lines += [
                f"I vote {chance.choice(('FOR', 'AGAINST'))} P{proposal.number}."
                for proposal in state.open_proposals()
            ]
            if chance.random() < 0.3:
                flag = f"Flag{next(self._numbers)}x"
                lines.append(f"I propose:\n{{\nCreate a rule:\n{{\n{flag} may be flown.\n}}\n}}")
                secrets.append(Secret("proposal", flag, (REFEREE,), report))
            prompt = self._received(name, f"Turn {state.turn}: your submission")
            answers = prompt if chance.random() < 0.6 else None
            yield self._letter(name, "\n\n".join(lines), answers=answers, secrets=tuple(secrets))
        for name in chance.sample(NAMES, 2):
            yield self._new_press(state, name, next(self._press))

    def _new_press(self, state, name, kind):
        reader, word = self._other(name), f"Whisper{next(self._numbers)}x"
        public, anonymous = kind.endswith("all"), kind.startswith("anonymous")
        to = "all" if public else state.countries(reader)[0]
        readers = (LISTS[DIPNOMICY], address_of(reader)) if public else (address_of(reader),)
        unsigned = (name, *state.countries(name)) if anonymous else ()
        text = f"{'Anonymous press' if anonymous else 'Press'} to {to}:\n{word} is the word."
        self._unanswered.append((reader, name, word, readers[0]))
        return self._letter(name, text, secrets=(Secret("press", word, readers, None, unsigned),))

    def _replies(self):
        unanswered, self._unanswered = self._unanswered, []
        for reader, writer, word, sent_to in unanswered:
            press = next(mail for to, mail in self._mail() if to == sent_to and word in mail.text)
            answer = f"Answer{next(self._numbers)}x"
            secret = Secret("press", answer, (address_of(writer),))
            yield self._letter(reader, f"{answer} is mine.", answers=press, secrets=(secret,))

    def _received(self, name, subject):
        mine = (mail for to, mail in self._mail() if to == address_of(name))
        return next(mail for mail in mine if subject in mail.subject)
