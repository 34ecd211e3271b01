"""What is added below the sender's words: list footers, signatures, adverts and PGP armour."""

import re

from bot.game.notes import Refusal
from bot.mail.quoting.rows import Row, next_filled

LONGEST_FOOTER = 14

RULE = re.compile(r"\s*(?:[-_=~*]{2,}|—+)\s*")
_FOOTER_START = re.compile(
    r"You received this message because you are subscribed to|Groups\.io Links"
    r"|You receive all messages sent to this group|To unsubscribe(?: from this (?:group|list)"
    r"|, e-?mail)"
    r"|Sie erhalten diese Nachricht, weil Sie|Vous recevez ce message,? (?:car|parce que)"
    r"|Has recibido este mensaje porque|Hai ricevuto questo messaggio perché"
    r"|Je (?:hebt dit bericht ontvangen|ontvangt dit bericht) omdat"
    r"|Você recebeu essa mensagem porque"
    r"|An? (?:HTML|non-text|embedded [\w \-]{1,40}) (?:attachment )?was scrubbed"
    r"|-{5,} next part -{5,}|Yahoo! Groups Links"
)
_LIST_NAME = re.compile(r"\S+(?: \S+){0,3} mailing list(?: -- .*| --)?", re.IGNORECASE)
LIST_LINK = re.compile(
    r"(?i)unsubscribe|/listinfo|/postorius/|-leave@|-request@|groups\.google\.com|\bdésabonner"
)
_FOOTER_LINE = re.compile(
    r"(?i)@|https?://|unsubscribe|%\(\w+\)s|^\S+ at \S+\.\w+$|^(?:name|type|size|desc|url) ?: "
)
_ADVERT = re.compile(
    r"(?:sent (?:from|with|via|using) (?:my |a |the )?(?:\w+ ){0,3}?"
    r"(?:i?phone|ipad|ipod|android|galaxy|samsung|blackberry|mobile|smartphone|tablet|outlook|yahoo"
    r"|mail|gmail|\[?proton|tuta|fastmail|aol|sparrow|spark|superhuman|k-9|thunderbird|pixel"
    r"|huawei)"
    r"|(?:get|download) outlook for |yahoo mail: search, organi[sz]e|do you yahoo!\?"
    r"|von meinem .{1,40} gesendet|gesendet (?:von|mit) (?:meinem|der|outlook|mail|proton|yahoo)"
    r"|envoyé (?:de mon|depuis|à partir de) |enviado (?:desde mi|do meu|de meu|desde outlook) "
    r"|inviato da(?:l mio)? (?:iphone|ipad|outlook|smartphone)|verstuurd vanaf mijn "
    r"|verzonden (?:vanaf|vanuit|met) |skickat från min |sendt fra min "
    r"|wysłane z (?:mojego )?i?phone"
    r"|lähetetty (?:minun )?iphone|отправлено (?:с|из) |virus-free\.?\s?(?:www|<)"
    r"|this e?-?mail has been checked for viruses)",
    re.IGNORECASE,
)
_MORE_THAN_AN_ADVERT = re.compile(
    r"(?i)(?<!mail)(?<!search)(?<!organize)(?<!free)(?:[.!,;:)]| [–—-]) +"
    r"(?!(?:so )?(?:please|excuse|sorry|apolog|forgive)|an AT&T|www|http)\w"
    r"|\b(?-i:I|FOR|AGAINST)\b|\b(?:vote|propose)\b|[{}]"
)
_DISCLAIMER = re.compile(
    r"(?i)(?:confidentiality notice|disclaimer:.{0,60}\b(?:e-?mail|message)\b"
    r"|this (?:e-?mail|message)\b.{0,80}\b(?:is|are|may be|may contain) (?:strictly )?confidential)"
)
_POSTSCRIPT = re.compile(r"\s*(?:P\.? ?){1,3}S\b", re.IGNORECASE)
_SIGN_OFF = re.compile(
    r"\s*(?:-- ?|—)(?!(?i:for|against|yes|no|aye|nay|abstain|confirm|help)\b)"
    r"[^\W\d][\w.'’]{0,20}(?: [^\W\da-z][\w.'’]{0,20}){0,2}"
)


def mark_footers(rows: list[Row]) -> None:
    """A row of underscores is a footer only if a list's name or links come next."""
    index = 0
    while index < len(rows):
        row = rows[index]
        end = index + 1
        if row.text and not row.depth:
            if _FOOTER_START.match(row.text):
                _mark(rows, _rules_above(rows, index), end := _paragraph_end(rows, index))
            elif row.text[0] in "-_=~" and (found := _ruled_footer_end(rows, index)):
                _mark(rows, index, end := found)
        index = end


def _mark(rows: list[Row], start: int, end: int) -> None:
    for row in rows[start:end]:
        row.role = "tail"


def _rules_above(rows: list[Row], index: int) -> int:
    for above in range(index - 1, max(index - 4, -1), -1):
        if rows[above].depth or (rows[above].text and not RULE.fullmatch(rows[above].text)):
            break
        index = above
    return index


def _paragraph_end(rows: list[Row], start: int) -> int:
    end = start + 1
    while end < min(len(rows), start + LONGEST_FOOTER) and rows[end].text and not rows[end].depth:
        end += 1
    return end


def _ruled_footer_end(rows: list[Row], rule: int) -> int | None:
    if len(rows[rule].text) < 10 or not RULE.fullmatch(rows[rule].text):
        return None
    lines = [row.text.strip()[:400] for row in rows[rule + 1 : _paragraph_end(rows, rule)]]
    if not lines:
        return None
    linked = any(LIST_LINK.search(line) and re.search("@|https?:", line) for line in lines[:3])
    named = _LIST_NAME.fullmatch(lines[0]) and any(map(_FOOTER_LINE.search, lines[:3]))
    # Mailman's rule is 47 wide, in every language.
    mailman = rows[rule].text == "_" * 47 and linked
    # Webmail adds a slogan and a link. Hotmail's rule is 65 wide.
    advert = (
        len(lines) <= 4
        and re.search("https?://", lines[-1])
        and (rows[rule].text == "_" * 65 or re.search("Yahoo!|MSN|Hotmail", " ".join(lines)))
    )
    if not (named or mailman or advert or (linked and _FOOTER_LINE.search(lines[0]))):
        return None
    last = max((at for at, line in enumerate(lines) if _FOOTER_LINE.search(line)), default=0)
    return rule + last + 2


def strip_armour(rows: list[Row]) -> None:
    """Set aside inline PGP's framing and undo its dash-escaping."""
    state = ""
    for row in rows:
        if row.depth:
            continue
        if row.text.startswith("-----BEGIN PGP "):
            state = "preamble" if "SIGNED MESSAGE" in row.text else "armour"
            if row.text.startswith("-----BEGIN PGP MESSAGE"):
                state = ""
                continue
        elif state == "preamble" and not re.match(r"(?:Hash|Charset|NotDashEscaped):", row.text):
            state = "signed"
        if state in ("preamble", "armour"):
            row.role = "tail"
            state = "" if row.text.startswith("-----END PGP ") else state
        elif state == "signed":
            row.text = row.text.removeprefix("- ")


def refuse_if_encrypted(rows: list[Row]) -> None:
    if any(row.role == "own" and row.text == "-----BEGIN PGP MESSAGE-----" for row in rows):
        raise Refusal("mail.encrypted")


def mark_signatures(rows: list[Row], in_block: list[bool]) -> None:
    """Only rows that are still the sender's own, and outside their braces, are looked at."""
    free = [i for i, row in enumerate(rows) if row.role == "own" and row.text and not in_block[i]]
    dashes = [index for index in free if rows[index].text == "--"]
    for index in dashes:
        if rows[index].role == "own":
            _mark_signature(rows, index, in_block)
    for index in free:
        text = rows[index].text.strip()
        if len(text) < 160 and _ADVERT.match(text) and not _MORE_THAN_AN_ADVERT.search(text):
            rows[index].role = "tail"
        elif rows[index].role == "own" and _DISCLAIMER.match(text):
            for row in rows[index : _paragraph_end(rows, index)]:
                row.role = "tail" if row.role == "own" else row.role
    own = [index for index in free if rows[index].role == "own"]
    if len(own) > 1 and _SIGN_OFF.fullmatch(rows[own[-1]].text):
        # Not the last of a list of bullets, nor the second half of a wrapped order.
        before = rows[own[-2]].text.strip()
        apart = own[-1] - own[-2] > 1 or before[-1] in ".!?}" or "-- " not in rows[own[-1]].text
        if apart and before[0] not in "-—":
            rows[own[-1]].role = "tail"


def _mark_signature(rows: list[Row], start: int, in_block: list[bool]) -> None:
    """A signature runs to the next quote, footer or postscript."""
    end = start + 1
    while end < len(rows) and rows[end].role == "own" and not _POSTSCRIPT.match(rows[end].text):
        # Clients write "-- ". Without the space, it may be a player's divider between actions.
        if not rows[start].spaced and (rows[end].text == "--" or in_block[end] or end > start + 12):
            return
        end += 1
    first = next_filled(rows, start + 1, end - start - 1)
    if not rows[start].spaced and first is not None and re.match(r"I [a-z]", rows[first].text):
        return
    _mark(rows, start, end)
