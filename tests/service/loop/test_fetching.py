"""Mail that is not simply in the inbox for the taking."""

from datetime import timedelta

from tests.bots import BALLOT, START, day, join


def test_a_withheld_message_stops_nothing_and_counts_once_it_is_given(lone_bot, imap, user):
    bot = lone_bot.configure(imap=imap.settings(user))
    imap.append(join("Wren"), user=user, arrived=day(1))
    unreadable = imap.withhold(join("Moth"), user)
    assert bot.once(BALLOT) == bot.once(BALLOT) == []
    assert (list(bot.state().people), bot.state().period > 0) == (["Wren"], True)
    assert sum(b"UID 2 in the folder" in b" ".join(m.raw.split()) for m in bot.unsent("alert")) == 1
    assert "withholds the message with UID 2" in bot.command("health").output
    unreadable.chmod(0o600)
    bot.once(BALLOT)
    assert list(bot.state().people) == ["Wren", "Moth"]
    assert "withholds" not in bot.command("health").output


def test_a_junk_folder_first_found_in_mid_game_is_read_from_a_day_back(lone_bot, imap, user):
    bot = lone_bot.configure(imap=imap.settings(user))
    bot.once(START)
    with imap.client(user) as client:
        client.create("Spam")
    imap.append(join("Moth"), user=user, arrived=day(1), folder="Spam")
    imap.append(join("Wren"), user=user, arrived=day(5) - timedelta(hours=1), folder="Spam")
    bot.configure(imap=imap.settings(user, junk_folder="Spam", read_junk=False)).once(day(5))
    assert bot.statuses() == []
    bot.configure(imap=imap.settings(user, junk_folder="Spam")).once(day(5))
    assert bot.statuses() == ["discarded", "held"]
