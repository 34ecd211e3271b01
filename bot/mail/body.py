"""From MIME parts to numbered lines: the body, then attached text, then forwarded mail."""

import re

from bot.game.notes import Refusal
from bot.mail.charsets import clean, decode
from bot.mail.fields import words
from bot.mail.letter import Line
from bot.mail.links import without_targets
from bot.mail.mime import ATTACHED_MAIL, MimePart
from bot.mail.quoting import tails
from bot.mail.quoting.intros import announces_forward
from bot.mail.quoting.roles import assign_roles
from bot.mail.quoting.rows import Row, flowed_rows, plain_rows

MAX_TEXT = 2 * 1024 * 1024
MAX_LINES = 50_000

_TEXT_TYPES = ("text/plain", "text/markdown", "text/x-markdown")
_TEXT_SUFFIXES = (".txt", ".text", ".md")
_NO_MESSAGE = re.compile(r"signature|pgp-keys|vcard|delivery-status|rfc822-headers|notification")
_HTML_START = re.compile(
    r"(?i)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body|div|p|meta|font|span|table"
    r"|blockquote)[\s>]"
)
_HTML_QUOTE = re.compile(r"(?i)<blockquote[^<>]*(?:cite|gmail_quote)")
_MARKING_CLIENT = re.compile(r"Mutt|Thunderbird|Gnus|Alpine|Evolution|KMail|mu4e")
_HTML_CHARSET = re.compile(rb"(?i)<meta[^<>]{0,200}charset=[\"']?([\w\-]+)")
_PLACEHOLDER = re.compile(
    r"(?i)\s*(?:this|your|please|to view)\b.{0,100}\bhtml\b.{0,100}\s*", re.DOTALL
)


class Body:
    """The text of one message. `unread` names its attachments that are not text."""

    def __init__(
        self, message: MimePart, forwarded: bool = False, parent: "Body | None" = None
    ) -> None:
        self.unread: list[str] = []
        self._root: Body = parent._root if parent else self
        self._characters = self._lines = 0
        self._from_list = "list-id" in message.fields or "list-post" in message.fields
        self._main: list[Row] = []
        self._files: list[list[Row]] = []
        self._enclosed: list[Row] = []
        self._encrypted = self._damaged = False
        self._wrong_charset = ""
        self._collect(message)
        forwarded = forwarded or any(
            "---" in row.text and row.depth <= row.soft and announces_forward(row.text)
            for row in (self._main if self._files else ())
        )
        assign_roles(self._main, bool(_MARKING_CLIENT.search(message.get("user-agent"))))
        for rows in self._files:
            assign_roles(rows)
            if forwarded:  # a forward brings the other person's attachments with it
                _quote_all(rows)
        self.rows: list[Row] = []
        for rows in (self._main, *self._files, self._enclosed):
            _append(self.rows, rows)

    def lines(self) -> tuple[Line, ...]:
        return tuple(
            Line(number, row.text, row.role, row.depth) for number, row in enumerate(self.rows, 1)
        )

    def refuse_if_unreadable(self) -> None:
        if self._encrypted:
            raise Refusal("mail.encrypted")
        tails.refuse_if_encrypted(self.rows)
        if self._damaged:
            raise Refusal("mail.damaged")
        if self._wrong_charset and any(
            row.role == "own" and "\ufffd" in row.text for row in self.rows
        ):
            raise Refusal("mail.wrong_charset", charset=self._wrong_charset)

    def _collect(self, part: MimePart) -> None:
        kind = part.media_type
        if kind == "multipart/encrypted" or (kind.endswith("pkcs7-mime") and not part.children):
            self._encrypted = True
        elif kind in ATTACHED_MAIL and part.children:
            rows = Body(part.children[0], parent=self).rows
            _quote_all(rows)
            _append(self._enclosed, rows)
        elif kind == "multipart/alternative":
            self._collect(_best_alternative(part.children))
        elif part.children and not kind.startswith("message/"):
            for child in part.children:
                self._collect(child)
        else:
            self._collect_leaf(part)

    def _collect_leaf(self, part: MimePart) -> None:
        kind, name = part.media_type, words(part.filename)[:200]
        textual = kind in _TEXT_TYPES and not name.lower().endswith((".asc", ".sig", ".vcf"))
        if (name or part.is_attachment) and (textual or name.lower().endswith(_TEXT_SUFFIXES)):
            self._files.append(self._rows(part))
        elif not name and (textual or kind in ("text/html", "text/enriched")):
            rows = self._rows(part)
            if self._main and self._from_list and _is_footer_part(part, rows):
                for row in rows:
                    row.role = "tail"
            _append(self._main, rows)
        elif (
            not _NO_MESSAGE.search(kind)
            and kind not in _TEXT_TYPES
            and not (kind.startswith("image/") and "content-id" in part.fields)
        ):
            self.unread.append(name or kind)

    def _rows(self, part: MimePart) -> list[Row]:
        content, charset = part.content, part.parameter("charset")
        if part.media_type == "text/html" and not charset:
            declared = _HTML_CHARSET.search(content, 0, 2000)
            charset = declared[1].decode() if declared else ""
        text = decode(content, charset)
        self._spend(len(text), 0)
        self._damaged |= part.damaged
        if "\ufffd" in text and "\ufffd".encode() not in content:
            self._wrong_charset = words(charset[:40]) or "UTF-8"
        if part.media_type == "text/html" or (
            "content-type" not in part.fields and _HTML_START.match(text)
        ):
            from bot.mail.quoting.htmltext import html_rows

            rows = html_rows(text)
            self._spend(0, len(rows))
            return rows
        text = without_targets(clean(text))
        self._spend(0, text.count("\n"))
        if part.parameter("format").lower() == "flowed":
            return flowed_rows(text, part.parameter("delsp").lower() == "yes")
        return plain_rows(text)

    def _spend(self, characters: int, lines: int) -> None:
        root = self._root
        root._characters += characters
        root._lines += lines
        if root._characters > MAX_TEXT or root._lines > MAX_LINES:
            raise Refusal("mail.too_much_text", limit_kb=MAX_TEXT // 1024, lines=MAX_LINES)


def _append(rows: list[Row], more: list[Row]) -> None:
    """Add rows without their trailing blanks, after one blank row."""
    while more and not more[-1].text:
        more.pop()
    if rows and more:
        rows.append(Row(""))
    rows += more


def _quote_all(rows: list[Row]) -> None:
    for row in rows:
        row.role, row.depth = "quoted", row.depth + 1


def _is_footer_part(part: MimePart, rows: list[Row]) -> bool:
    """Lists add their footer, in whatever words the owner chose, as a short inline part."""
    return (
        part.get("content-disposition").lower() == "inline"
        and len(rows) <= tails.LONGEST_FOOTER
        and any(tails.LIST_LINK.search(row.text) for row in rows)
    )


def _best_alternative(choices: list[MimePart]) -> MimePart:
    """Plain text, unless it is missing or has lost the quoting that the HTML shows."""
    plain = html = None
    for choice in choices:
        kinds = {part.media_type for part in choice.walk()}
        if "text/html" in kinds:
            html = choice
        elif "text/plain" in kinds:
            plain = plain or choice
    if plain is None or html is None:
        return plain or html or choices[0]
    text = "".join(part.text() for part in plain.walk() if part.media_type == "text/plain")
    if not clean(text[:1000]).strip() or (len(text) < 250 and _PLACEHOLDER.fullmatch(text)):
        return html
    page = "".join(part.text() for part in html.walk() if part.media_type == "text/html")
    # Yahoo's plain text marks no quotes and runs lines together.
    if "yahoo_quoted" in page or "yahoo-style-wrap" in page:
        return html
    unmarked = "\n>" not in text and not text.startswith(">")
    return html if unmarked and _HTML_QUOTE.search(page) else plain
