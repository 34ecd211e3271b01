"""Two short games with something of everything in them, hostile text included."""

from html.parser import HTMLParser

from tests.table import REFEREE, address, flat

HOSTILE = "<script>alert(1)</script> <img src=x onerror=alert(2)> &amp; [red]x[/red]"
NAME = "O'Hara&Sons"
LONG_WORD = "Lamp" * 40


def with_config(*lines, game=()):
    """For Table's `more`: lines for the top of the config, and for the game's table."""
    return lambda text: "\n".join([*lines, text.replace("pictures = false", ""), *game, ""])


def propose(table, who, title, text):
    return table.do(who, f'I propose "{title}":\n{{\n{text}\n}}')


def play_nomic(table):
    """Up to the ballot of nweek 3."""
    table.join(3)

    propose(
        table,
        "Moth",
        "Open doors",
        'In rule 1-2, replace "may forfeit at any time" with "may leave between Votings".',
    )
    propose(table, "Quill", HOSTILE, f"Create a rule: {{ {HOSTILE} {LONG_WORD} }}")
    propose(table, "Tansy", "Complaints", f"Create a rule: {{ Write to {address('Tansy')}. }}")
    propose(table, "Tansy", "No clock", "Repeal rule 1-4.")
    for name in ("Moth", "Quill", "Tansy"):
        table.do(name, "I stand for Oracle.")
    table.do("Moth", 'I call for judgment: "Rule 1-2 lets a lamp join."')
    table.do(table.view.judgments[0].judge, "I judge 1 FALSE, because lamps cannot write.")
    table.rule("Change the setting points to on.")
    table.deadline()
    table.do("Moth", "I vote FOR 1-3.\nI vote for Oracle: Moth > Tansy > Quill")
    table.do("Quill", "I vote FOR 1-2.\nI vote AGAINST 4.\nI vote for Oracle: Tansy > Quill")
    table.do("Tansy", "I vote AGAINST 1.\nI vote for Oracle: Tansy > Moth")
    table.deadline()
    table.rule("Roll 2d6 for the weather.")
    table.adopt(f'In rule 1-2, replace "Anyone" with "Anyone known to {address("Quill")}".', "Ask")
    table.do("hara@example.org", f"I join as {NAME}.")
    propose(
        table,
        "Quill",
        "Lamp Tax",
        "Create a rule: {\nAt the end of each nweek, every Player who left a lamp burning pays\n"
        "one point to the Rulekeeper, who spends it on oil.\n\n[[This is not a joke.]]\n}",
    )
    propose(table, "Moth", "A quorum", "Change the setting quorum to 2.")
    for name in ("Moth", "Quill"):
        table.do(name, "I stand for Rulekeeper.")
    table.deadline()


def play_dipnomicy(table):
    """Up to turn 4, with centres changing hands from turn 3."""
    table.start()
    table.order(
        France="A Par - Bur\nA Mar - Spa\nF Bre - Mao",
        Germany="A Mun - Bur\nF Kie - Den\nA Ber - Kie",
        England="F Lon - Nth\nF Edi - Nwg\nA Lvp - Yor",
        Russia="F Sev - Bla\nA War - Gal\nA Mos - Ukr",
        Austria="A Bud - Ser\nA Vie - Gal\nF Tri - Alb",
    )
    propose(table, "Moth", "Conquest", "Change the setting capture to each_turn.")
    propose(table, "Quill", HOSTILE, f"Create a rule: {{ {HOSTILE} {LONG_WORD} }}")
    propose(table, "Tansy", "Complaints", f"Create a rule: {{ Write to {address('Umber')}. }}")
    table.deadline()
    for name in table.view.players:
        table.do(name, "I vote FOR all proposals.")
    table.order(England="A Yor - Nwy\nF Nth C Yor - Nwy", Turkey="A Con - Bul")
    table.do(REFEREE, f"Clarify rule 22: Ask {address('Moth')} about <b>swaps</b>.")
    table.deadline()
    table.order(France="F Mao - Por\nA Par - Bur", Germany="A Kie - Hol\nA Mun - Bur")
    propose(table, "Wren", "Support", "Change the setting support to on.")
    table.deadline()


class Page(HTMLParser):
    """`tags` holds each tag with its attributes, and `text` what a reader sees."""

    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self._pieces = html, [], []
        self.feed(html)
        self.text = flat("".join(self._pieces))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self._pieces.append(" " if tag in ("td", "th", "br") else "")

    def handle_data(self, data):
        self._pieces.append(data)

    def has_script(self):
        return any(
            tag == "script" or any(name.startswith("on") for name in attributes)
            for tag, attributes in self.tags
        )
