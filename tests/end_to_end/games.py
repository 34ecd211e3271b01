"""Games that should go the same way through any list."""

NOMIC_PLAYERS = ("Moth", "Quill", "Tansy", "Umber", "Vetch")
DIPNOMICY_PLAYERS = (*NOMIC_PLAYERS, "Wren", "Yarrow")


def join(community):
    community.post((player, f"I join as {player.name}.") for player in community.players)


def contested_election(community):
    """Moth has the most first preferences, and Tansy the most ranks."""
    moth, quill, tansy, umber, vetch = community.players
    join(community)
    community.post((player, "I stand for Oracle.") for player in (moth, quill, tansy))
    community.post([(umber, 'I propose "No Courts": { Repeal rule 4-1. }')])
    community.rule("Set the clock to nweek 1, nday 9.")

    def vote(player, ranking, choice):
        answers = {"Election for Oracle": ranking, "No Courts": choice}
        ballot = community.read(player, "Ballot for nweek 1")
        return player, player.reply(ballot, inline=answers, to=community.list_address)

    community.do(
        vote(moth, "Moth, Tansy, Quill", "FOR"),
        vote(umber, "Moth > Tansy > Quill", "FOR"),
        vote(vetch, "Moth, Quill", "AGAINST"),
        vote(quill, "Quill, Tansy, Moth", "Yes."),
        vote(tansy, "Tansy, Quill", "ABSTAIN"),
    )
    community.do(vote(vetch, "Tansy, Moth", "AGAINST"))
    assert [each["status"] for each in community.shown()["elections"]] == ["open"]
    community.rule("Set the clock to nweek 2, nday 1.")

    results = community.read(community.subscriber, "Results of nweek 1")
    assert "Tansy is elected Oracle." in results.text
    shown = community.shown()
    assert sorted(player["name"] for player in shown["players"]) == list(NOMIC_PLAYERS)
    assert shown["elections"][0]["ranks"] == {"Moth": 5, "Quill": 3, "Tansy": 7}
    assert {"name": "Oracle", "holder": "Tansy"} in shown["posts"]
    assert [proposal["status"] for proposal in shown["proposals"]] == ["adopted"]
    assert "4-1" not in [rule["number"] for rule in shown["rules"]]


def first_turn(community):
    orders = {
        "France": 'A Par - Bur\nF Bre - MAO\nI propose "Support": { Set support to on. }',
        "Germany": "A Mun - Bur",
        "England": "F Lon - Nth",
    }
    join(community)
    community.rule("Start the game.")
    for player in community.players:
        prompt = community.read(player, "Turn 1: your submission")
        if text := orders.get(prompt.find(r"you play (\w+)")):
            community.do((player, player.reply(prompt, text)))
    assert not any("Par - Bur" in mail.text for mail in community.subscriber.inbox)
    community.rule("Resolve turn 1.")

    report = community.read(community.subscriber, "Turn 1: move report")
    assert report.find(r"A Par - Bur +(\w+)") == "FAILED"
    assert report.find(r"F Lon - Nth +(\w+)") == "succeeded"
    assert report.find(r"^P1: (.*)") == "Support"
    shown = community.shown()
    assert shown["turn"] == 2
    assert {"par", "mun", "nth", "mao"} <= {unit["at"] for unit in shown["units"]}


GAMES = {
    "nomic": (NOMIC_PLAYERS, contested_election),
    "dipnomicy": (DIPNOMICY_PLAYERS, first_turn),
}
