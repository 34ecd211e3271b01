"""HTML as the rows that its reader would see, with each quote at its depth."""

import re
from collections import Counter
from dataclasses import dataclass
from html import escape
from html.parser import HTMLParser

from bot.mail.charsets import clean
from bot.mail.quoting.intros import announces_forward, intro_at
from bot.mail.quoting.rows import Row, next_filled, row_of


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _tags(
    "address article aside blockquote body center dd div dl dt fieldset figure footer form h1 h2 h3"
    " h4 h5 h6 header li main nav ol p pre section table tr ul"
)
_INLINE = _tags(
    "a abbr b big caption cite code col colgroup del em font head html i ins kbd label legend mark"
    " nobr q s samp script small span strike strong style sub sup tbody td template tfoot th thead"
    " title tt u var xml"
)
_VOID = _tags("area base br hr img input link meta source wbr")
_UNSEEN = _tags("script style title template xml del s strike")
_UNSEEN_STYLE = re.compile(r"display:none|visibility:hidden|text-decoration[\w-]*:line-through")
_FORWARD_CLASS = re.compile(r"gmail_quote|moz-forward-container")
_OUTLOOK_HEADER = re.compile(r"(?<!\w)divRplyFwdMsg")
_REPLY_SECTION = re.compile(
    r"messageReplySection|OLK_SRC_BODY_SECTION|mail-editor-reference-message-container"
    r"|protonmail_quote|zmail_extra\b"
)
# Not Apple's or Outlook's "Signature", where the sender's words often end up.
_SIGNATURE = re.compile(
    r"\b(?:gmail_signature|moz-signature|messageSignatureSection|protonmail_signature_block"
    r"|ms-outlook-mobile-signature)\b"
)
_SPACE = re.compile(r"[ \t\n\r\f]+")
# Anything else that starts with "<" is text: an address, a player's own tag, or a broken tag, on
# each of which the parser would search to the end of the message.
_MARKUP = re.compile(
    r"<!--(?:.*?-->|.*)|<[!?][^<>]*+>"
    r"|</?([a-zA-Z][\w:\-]*+)"
    r"""(?:[\s/](?:=\s*+"(?:[^"<]|<[^"<>]*+>)*+"|=\s*+'[^'<]*+'|[^<>])*+)?>|<""",
    re.DOTALL,
)
_OVERLONG_ENTITY = re.compile(r"&(?=#\d{20})")  # the parser raises on thousands of digits
_ATTRIBUTE = re.compile(
    r"""\s(class|id|name|style|type|start|value|hidden)\b(?:\s*=\s*(?:"([^"]*)"|'([^']*)'"
    r"|([^\s>]*)))?""",
    re.IGNORECASE,
)


def html_rows(html: str) -> list[Row]:
    page = _Page()
    page.feed(_OVERLONG_ENTITY.sub("&amp;", _MARKUP.sub(_tidy, html)))
    page.close()
    page.end_line()
    for section in page.reply_sections:
        _quote_if_unmarked(section)
    return page.rows


def _quote_if_unmarked(section: list[Row]) -> None:
    """Where the client's section for the quote has marks of its own, answers may stand between."""
    first = next_filled(section, 0, len(section))
    if first is None or any(row.depth for row in section) or intro_at(section, first):
        return
    for row in section:
        row.role, row.depth = "quoted", 1


def _tidy(markup: re.Match[str]) -> str:
    """Each tag in a plain form, with only the attributes that matter here."""
    if markup[1] is None:
        return "&lt;" if markup[0] == "<" else ""
    name = markup[1].lower()
    if name not in _BLOCKS and name not in _INLINE and name not in _VOID:
        foreign = ":" in name or "-" in name or "=" in markup[0]
        return "" if foreign else escape(markup[0])
    if markup[0][1] == "/":
        return "<br>" if name == "br" else f"</{name}>"
    attributes = "".join(
        f' {key}="{"".join(value).replace(chr(34), "")}"'
        for key, *value in _ATTRIBUTE.findall(markup[0])
    )
    closed = markup[0].endswith("/>") and name in _UNSEEN
    return "" if closed else f"<{name}{attributes}>"


@dataclass(slots=True)
class _Element:
    tag: str
    depth: int = 0
    unseen: bool = False
    preformatted: bool = False
    spaced: bool = False
    container: "_Element | None" = None
    forwarded: bool = False
    next_number: int | None = None
    signature: bool = False
    reply_section: list[Row] | None = None


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.reply_sections: list[list[Row]] = []
        self._signing = False
        self._open = [_Element("")]
        self._counts: Counter[str] = Counter()
        self._pieces: list[str] = []
        self._bullet = ""
        self._floor = 0

    def end_line(self, even_if_empty: bool = False) -> None:
        if not self._pieces and not even_if_empty:
            return
        element = self._open[-1]
        text = clean("".join(self._pieces)).replace("\n", " ")
        self._pieces.clear()
        # Gmail puts a reply's quote in a blockquote, but a forward straight into its div.
        if element.container and announces_forward(text):
            element.container.forwarded = True
        if text.strip():
            text, self._bullet = self._bullet + text, ""
        depth = (
            element.depth + self._floor + bool(element.container and element.container.forwarded)
        )
        row = row_of(text, depth, soft=not element.preformatted)
        if element.reply_section is not None:
            element.reply_section.append(row)
        elif element.signature and row.text and not row.depth:
            row.role = "tail"
            # With the dashes of a plain signature, an action typed into it is asked about.
            if not self._signing and row.text != "--":
                self.rows.append(Row("--", role="tail"))
        if row.text:
            self._signing = row.role == "tail" or row.text == "--"
        self.rows.append(row)

    def _blank_line(self) -> None:
        if self.rows and self.rows[-1].text:
            self.end_line(even_if_empty=True)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _VOID:
            if tag in ("br", "hr") and not self._open[-1].unseen:
                self.end_line(even_if_empty=tag == "br")
                if tag == "hr":
                    self._blank_line()
            return
        if tag in ("p", "li", "td") and self._open[-1].tag == tag:
            self.handle_endtag(tag)
        parent = self._open[-1]
        values = {key: value or "" for key, value in attrs}
        style = values.get("style", "").lower().replace(" ", "")
        names = " ".join(values.get(key, "") for key in ("class", "id", "name"))
        element = _Element(
            tag,
            parent.depth + _is_quote(tag, names, style, values.get("type", "")),
            parent.unseen
            or tag in _UNSEEN
            or "hidden" in values
            or bool(_UNSEEN_STYLE.search(style)),
            parent.preformatted or tag == "pre" or "white-space:pre" in style,
            # Word makes a paragraph of every line, with no space between them.
            spaced=tag == "p" and "Mso" not in names and not re.search(r"margin[\w-]*:0", style),
            container=parent.container,
            signature=parent.signature or (tag in _BLOCKS and bool(_SIGNATURE.search(names))),
            reply_section=parent.reply_section,
        )
        if tag in _BLOCKS and parent.reply_section is None and _REPLY_SECTION.search(names):
            element.reply_section = []
            self.reply_sections.append(element.reply_section)
        if (tag in _BLOCKS or element.depth != parent.depth) and not element.unseen:
            self.end_line()
            if element.spaced:
                self._blank_line()
        in_forward = parent.container and parent.container.forwarded
        if tag == "div" and _FORWARD_CLASS.search(names) and not in_forward:
            element.container = element
        if _OUTLOOK_HEADER.search(names) and not element.depth:
            self._floor = 1  # Outlook's quote is no element: it is all that follows
        if tag == "ol":
            element.next_number = _number(values.get("start", ""), 1)
        elif tag == "li" and parent.next_number is not None:
            number = _number(values.get("value", ""), parent.next_number)
            self._bullet, parent.next_number = f"{number}. ", number + 1
        elif tag == "li":
            self._bullet = "- "
        elif tag in ("td", "th") and self._pieces:
            self.handle_data(" ")
        self._open.append(element)
        self._counts[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        # A stray </span> or </font> must not close the quote that it stands in.
        if tag not in _BLOCKS and self._open[-1].tag in _BLOCKS and tag not in ("td", "th"):
            return
        while self._counts[tag]:
            element = self._open[-1]
            if (
                element.tag in _BLOCKS or element.depth != self._open[-2].depth
            ) and not element.unseen:
                self.end_line()
                if element.spaced:
                    self._blank_line()
            if element.tag == "li":
                self._bullet = ""
            self._open.pop()
            self._counts[element.tag] -= 1
            if element.tag == tag:
                return

    def handle_data(self, data: str) -> None:
        element = self._open[-1]
        if element.unseen:
            return
        if element.preformatted:
            *whole, data = data.replace("\r\n", "\n").split("\n")
            for line in whole:
                self._pieces.append(line)
                self.end_line()
        else:
            data = _SPACE.sub(" ", data)
            if not self._pieces or self._pieces[-1].endswith(" "):
                data = data.lstrip(" ")
        if data:
            self._pieces.append(data)


def _number(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else default


def _is_quote(tag: str, names: str, style: str, kind: str) -> bool:
    if tag != "blockquote":
        return "yahoo_quoted" in names
    # The "indent" button of Gmail and Apple Mail makes a blockquote with no border.
    indent = "40px" in style and re.search(
        r"border(?:-style)?:(?:medium)?none|border:medium", style
    )
    return kind.lower() == "cite" or "gmail_quote" in names or not indent
