"""What mail clients do with the bot's HTML: follow a link, or quote it in a reply."""

import itertools
import re
import textwrap
from email.message import EmailMessage
from html import escape, unescape
from urllib.parse import unquote, urlsplit

from bot.mail.quoting.htmltext import html_rows
from tests.table import BOT, address

_LINK = re.compile(r'<a href="(mailto:[^"]*)"[^>]*>(.*?)</a>')
_INTRO = "On Sun, 9 Mar 2025 at 00:00, spoonbot &lt;bot@example.org&gt; wrote:"
_HEADERS = (
    "<b>From:</b> spoonbot &lt;bot@example.org&gt;<br><b>Sent:</b> Sunday, March 9, 2025 12:00 AM"
    "<br><b>To:</b> a player<br><b>Subject:</b> [Lamp] your submission"
)
# How each quotes HTML, and how its plain part gives a link's words and target.
CLIENTS = {
    "gmail": (f'<div>{_INTRO}</div><blockquote class="gmail_quote">{{}}</blockquote>', "{} <{}>"),
    "apple": (f'<blockquote type="cite"><div>{_INTRO}</div><br>{{}}</blockquote>', "{} <{}>"),
    "outlook": (f'<hr><div id="divRplyFwdMsg">{_HEADERS}<div>&nbsp;</div></div>{{}}', "{}<{}>"),
}
_ids = itertools.count()


def html_of(mail):
    part = mail.message.get_body(("html",))
    return part.get_content().replace("\r\n", "\n") if part else ""


def links(mail, label=""):
    found = _LINK.findall(html_of(mail))
    return [unescape(href) for href, words in found if unescape(words).startswith(label)]


def opened(href):
    """Its To, Subject and body, by RFC 6068. Like many clients, this knows no other field."""
    url = urlsplit(href)
    fields = {k: unquote(v) for k, v in (each.split("=") for each in url.query.split("&"))}
    return unquote(url.path), fields["subject"], fields["body"].replace("\r\n", "\n")


def tap(table, who, href, edit=lambda text: text, *, to=None):
    """With no proof but what the link gives, and a phone's signature."""
    recipient, subject, text = opened(href)
    to = to or recipient
    headers = [] if to == BOT else [("List-Post", f"<mailto:{to}>")]
    text = f"{edit(text)}\nSent from my iPhone\n"
    return table.mail(who, text, to=to, subject=subject, headers=headers, trusted=False)


def reply(table, who, mail, client, *, top="", edits=(), parts="both", to=BOT):
    """`edits` are pairs of old and new words, changed inside the quote."""
    html = re.search(r"<body>(.*)</body>", html_of(mail), re.DOTALL)[1]
    for old, new in edits:
        assert f">{old}<" in html
        html = html.replace(f">{old}<", ">" + escape(new).replace("\n", "<br>") + "<", 1)
    own = "".join(f"<div>{escape(line)}</div>" for line in top.splitlines())
    html = f"{own}<div><br></div>" + CLIENTS[client][0].format(html)
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = address(who), to, f"Re: {mail.subject}"
    message["Message-ID"], message["References"] = f"<client.{next(_ids)}@example.org>", mail.id
    if to != BOT:
        message["List-Post"] = f"<mailto:{to}>"
    if parts == "html":
        message.set_content(html, subtype="html")
    else:
        message.set_content(_as_text(html, client))
        if parts == "both":
            message.add_alternative(html, subtype="html")
    return table.deliver(bytes(message))


def _as_text(html, client):
    def spelt_out(link):
        target = link[1].removeprefix("mailto:") if client == "gmail" else link[1]
        return escape(CLIENTS[client][1].format(unescape(link[2]), unescape(target)))

    html = _LINK.sub(spelt_out, html)
    if client == "gmail":
        html = re.sub(r"</?b\b[^>]*>", "*", html)
    return "\n".join(
        ("> " * row.depth * (client != "outlook") + line).rstrip()
        for row in html_rows(html)
        for line in textwrap.wrap(row.text, 72, break_long_words=False, break_on_hyphens=False)
        or [""]
    )
