from datetime import UTC, datetime
from email.message import EmailMessage

from bot.config import ImapConfig, SmtpConfig
from bot.demo.people import Mail
from bot.demo.servers import MailingList, imap_server, mail_system
from bot.transport.imap import Mailbox
from bot.transport.smtp import Sender
from tests.transport.samples import mail

LIST, MOTH = "nomic@lists.example.org", "moth@example.org"
NOON = datetime(2024, 5, 1, 12, tzinfo=UTC)


async def test_a_post_reaches_subscribers_and_the_bots_mailbox(monkeypatch):
    seen = []
    async with imap_server() as imap:
        monkeypatch.setenv("IMAP_PASSWORD", imap.password)
        lists = [MailingList(LIST, "Nomic", [imap.user, MOTH])]
        async with (
            mail_system(imap, lists, lambda: NOON, lambda *given: seen.append(given)) as system,
            Sender(SmtpConfig(**system.settings()), MOTH) as sender,
            Mailbox(ImapConfig(**imap.settings("IMAP_PASSWORD")), 10**6) as mailbox,
        ):
            await sender.send(LIST, mail("Votes", body="Café\r\n"))
            await sender.send("spoonbot+token@example.org", mail("Private"))
            post, private = (await mailbox.fetch()).messages
    assert (post.raw, post.arrived, private.raw) == (dict(seen)[MOTH], NOON, mail("Private"))
    copy = Mail(post.raw)
    assert copy.message["Subject"] == "[Nomic] Votes"
    assert copy.message["List-Id"] == "<nomic.lists.example.org>"
    assert copy.message.get_content().splitlines()[:2] == ["Café", "_" * 47]
    assert [to for to, _ in seen] == [LIST, imap.user, MOTH, "spoonbot+token@example.org"]


def test_a_mime_post_gets_its_footer_as_a_part_and_one_prefix():
    post = EmailMessage()
    post["Subject"] = "Re: [Nomic] Votes"
    post.set_content("plain")
    post.add_alternative("<p>rich</p>", subtype="html")
    copy = Mail(MailingList(LIST, "Nomic").distributed(bytes(post))).message
    original, footer = copy.iter_parts()
    assert copy["Subject"] == "Re: [Nomic] Votes"
    assert original.get_content_type() == "multipart/alternative"
    assert "To unsubscribe" in footer.get_content()
