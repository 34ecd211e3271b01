"""The lines with which mail clients introduce a quote or a forward."""

import re
from typing import Literal, NamedTuple

from bot.mail.quoting.rows import Row, next_filled

LONGEST = 400
_OUTLOOK_RULE = "_" * 32

_VERB = re.compile(
    r"\b(?:wrote|writes|written|schrieb|schreibt|écrit|escribió|escribe|escreveu|escriu"
    r"|escriure|scritto|scrive|schreef|geschreven|skrev|skriver|skrifaði|kirjoitti|kirjutas"
    r"|napisał|napisała|pisze|napsal|napsala|napísal|napísala|napisao|napisala|írta|scris|rašė"
    r"|rakstīja|yazdı|έγραψε|написал|написала|написав|написа|пишет|пише)\b|写道|寫道|작성",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"\b\d\d?:\d\d|\b\d{1,4}[./-]\d\d?[./-]\d{1,4}\b|\b\d\d?(?:\.|th|st|nd"
    r"|rd)? (?:de )?[^\W\d]{3,12}"
    r"\.?,? (?:de )?(?:19|20)\d\d\b|\b[^\W\d]{3,12}\.? \d\d?(?:th|st|nd|rd)?,? (?:19|20)\d\d\b"
    r"|\d{4}年"
)
_COLON_OR_DIGIT = re.compile("[:：0-9]")
_TIME = re.compile(r"\d:\d\d")
_WORD_LEAD = re.compile(
    r"(?:-+ ?)?(?:On|At|Le|Am|El|Il|Op|Den|Em|På|W dniu|Dnia|Dne|Dňa|În|Pe|A|Στις"
    r"|In a message dated"
    r"|In message|Quoting|Zitat von|Citando|在|На)\s"
)
_DATE_LEAD = re.compile(r"\d|[^\W\d]{2,12}\.?,? \d")
_EARLY_GMAIL = re.compile(r"\d{4}[/-]\d\d?[/-]\d\d?,? [^<>]{0,100}<[^<>\s]+@[^<>\s]+>:?")
_ZONED_STAMP = re.compile(
    r"\d{4}-\d\d-\d\d \d\d?:\d\d GMT[+-]\d\d?:?\d\d(?: [^\W\da-z][\w.'’\-]*){1,4}"
    r"(?: <[^<>\s]+>)?:?"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_CLOCK = re.compile(r"(?<![\d.])\d\d?[:.h]\d\d(?!\.?\d)")
_BRACKETED_ADDRESS = re.compile(r"[<(] ?[^<>()\s@]+@[^<>()\s]+ ?[>)]")
_NAME_THEN_VERB = re.compile(r" [^\W\da-z][\w.'’\-]*(?: [^\W\dA-Z]+){1,2} ?:$")
# Games are played in English, so a line without these words was not typed by a player.
_ENGLISH = re.compile(
    r"(?i)(?<![\w@.])(?:the|is|are|was|will|for|against|of|as|on|at|by|from|with|what|that"
    r"|votes?|orders?|wrote|writes|written|quoting|spake)(?![\w@])"
)
_LOTUS_SECOND_LINE = re.compile(
    r"\s*(?:Sent by: ?\S+@\S+|\d\d[./]\d\d[./]\d{4} \d\d:\d\d(?: [AP]M)?)"
)
_BY_DAY = re.compile(
    r"On (?:\w+day|[A-Z]\w\w(?: \d\d?)?),?(?: [^\W\da-z][\w.]*){1,4}(?: <[^<>]+>)? wrote:"
    r"|Am \w+ schrieb [^:]{1,60}:|Le \w+, [^:]{1,60} a écrit ?:"
)
_PROSE = re.compile(r"\b(?:the|is|are|was|will|to|for|against|votes?)\b")
_ADDRESS = re.compile(r"\w@\w|\w at [\w\-]+\.\w")
_ENDS_WITH_ADDRESS = re.compile(r"@[^\s@]{1,200} ?[>)\]] ?:$")
_FIRST_PERSON = re.compile(
    r"(?:^|[ ,])(?:[Ii]|[Ww]e|[Mm]y) (?!\d|dag\b)[a-z]|\b(?:FOR|AGAINST|ABSTAIN)\b"
)
_NAME = r"(?:\"[^\"]{1,60}\"|[^\s:]{1,40}(?: (?:[^\sa-z:][^\s:]{0,40}|via|van|von|de|der)){0,4})"
_BY_NAME = re.compile(
    rf"(?:-+ ?|\* )?{_NAME}(?: ?[<(][^<>]{{1,200}}[>)])? (?:wrote|writes|schrieb|a écrit|escribió"
    rf"|ha scritto|schreef|skrev|escreveu|pisze|kirjoitti|пишет) ?:|(?:Quoting|Zitat von"
    rf"|Thus spake) {_NAME}"
    r"(?: ?[<(][^<>]{1,200}[>)])? ?:"
)
_MUTT = re.compile(r"\* .{1,200} \[[^\[\]]*\d\d:\d\d[^\[\]]*\]:?")
_RUN_ON = re.compile(r"On .{6,200}?@.{1,100}? wrote:(?=\s*\S)")
_RUN_IN = re.compile(
    r"(?:(?<=  )|(?<=[^\s\"'(\[{“‘]))On [A-Z][a-z]{2,8},? [^<>]{6,120}"
    r"<[^<>@]{1,64}@[^<>]{1,99}> wrote:"
    r"|(?<!-)-{4,12} ?(?:Original|Forwarded) [Mm]essage ?-{4,12} ?(?:From:|On )"
)
_BANNERS = (
    r"original (?:message|mail|e-?mail)|reply message|forwarded message|forwarded by .{1,120}"
    r"|(?:begin|start of) forwarded message|forwarded message from .{1,200}|message follows"
    r"|ursprüngliche nachricht|original-?nachricht|weitergeleitete nachricht"
    r"|anfang der weitergeleiteten nachricht|message d['’]origine|(?:message|mail) original"
    r"|message transféré|début du message (?:réexpédié|transféré)|mensaje (?:original|reenviado)"
    r"|inicio del mensaje reenviado|messaggio (?:originale|inoltrato)|inizio messaggio inoltrato"
    r"|(?:oorspronkelijk|origineel|(?:begin )?doorgestuurd) bericht"
    r"|mensagem (?:original|encaminhada|reencaminhada)|(?:ursprungligt|vidarebefordrat) meddelande"
    r"|originalmeddelande|oprindelig meddelelse|opprinnelig melding|videresendt (?:meddelelse"
    r"|melding)"
    r"|alkuperäinen viesti|välitetty viesti|oryginalna wiadomość|wiadomość (?:oryginalna"
    r"|przekazana)"
    r"|původní (?:zpráva|e-mail)|přeposlaná zpráva|eredeti üzenet|mesaj original|αρχικό μήνυμα"
    r"|(?:исходное|пересылаемое|пересланное) сообщение"
)
_BANNER = re.compile(
    rf"[-‐–—_=*]{{2,}} ?(?:{_BANNERS}) ?:? ?[-‐–—_=*]{{2,}}"
    rf"|(?=begin|anfang|début|inicio|inizio|forwarded)(?:{_BANNERS}) ?:",
    re.IGNORECASE,
)
_FORWARD = re.compile(
    r"(?i)forward|weitergel|transféré|réexp|reenvi|inoltr|doorgest|encaminh|vidare|videre|пересы?л"
)
END_OF_FORWARD = re.compile(r"(?i)\s*-{2,} ?end (?:of )?(?:forwarded|original) message ?-{2,}")
_LABELS = {
    "from": "from|von|de|da|van|från|fra|frá|lähettäjä|od|feladó|de la|kimden|από|от|від|от кого"
    "|expéditeur|mittente|nadawca|absender|发件人|差出人",
    "date": "sent|date|gesendet|datum|envoyé|envoyé le|enviado|enviado el|enviada|enviada em|fecha"
    "|inviato|data|verzonden|skickat|sendt|dato|lähetetty|päivämäärä|wysłano|wysłane|odesláno"
    "|odoslané|elküldve|küldve|dátum|trimis|gönderildi|tarih|στάλθηκε|ημερομηνία|отправлено|дата"
    "|надіслано|发送时间|送信日時",
    "to": "to|an|à|a|pour|para|aan|till|til|vastaanottaja|do|komu|címzett|către|kime|προς|кому"
    "|收件人|宛先",
    "subject": "subject|betreff|objet|sujet|asunto|oggetto|onderwerp|assunto|ämne|emne|aihe|temat"
    "|předmět|predmet|tárgy|subiect|konu|θέμα|тема|主题|件名",
    "other": "cc|bcc|reply-to|reply to|importance|message-id|kopie|kopia|copie à|dw|kopio|копия"
    "|antwort an|return-path|received|delivered-to|mime-version|content-type|in-reply-to",
}
_KINDS = {label: kind for kind, labels in _LABELS.items() for label in labels.split("|")}
_LABELLED = re.compile(r"\s{0,16}\*{0,2}([^\W\d][^:：*]{0,15}?)\*{0,2} ?[:：]")


class Intro(NamedTuple):
    """`end` is the index after its last row.

    "headers" is a From/Sent/Subject block, and "banner" a line such as "--- Original Message ---".
    A "dated" attribution is a client's; a "named" one, like "Quill wrote:", may have been typed.
    `certain` intros count even inside the sender's braces.
    """

    kind: Literal["headers", "banner", "dated", "named"]
    end: int
    certain: bool = False


def intro_at(rows: list[Row], index: int) -> Intro | None:
    text = rows[index].text.strip()
    if text[-1] not in "-‐–—_=*>" and not _COLON_OR_DIGIT.search(text):
        return None
    if ":" in text or "：" in text:
        if headers := _header_block(rows, index) or _foreign_header_block(rows, index):
            return headers
        ran_on = text.startswith("On ") and _RUN_ON.match(text) and _DATE.search(text, 0, 60)
        if ran_on or (text[0] == "-" and _RUN_IN.match(text)):
            return Intro("headers", index + 1, True)  # the quote goes on in the same line
    if len(text) > LONGEST:
        return None
    if text[-1] in "-‐–—_=*:" and _BANNER.fullmatch(text):
        return Intro("banner", index + 1)
    if text[-1] == ">" and "@" in text and index + 1 < len(rows):
        if _LOTUS_SECOND_LINE.fullmatch(rows[index + 1].text):
            return Intro("headers", index + 2)
        if _EARLY_GMAIL.fullmatch(text) and (
            _marked_quote_follows(rows, index + 1) or _stands_alone(rows, index)
        ):
            return Intro("dated", index + 1)
    if _ZONED_STAMP.fullmatch(text) and _stands_alone(rows, index):
        return Intro("dated", index + 1)
    return _attribution(rows, index, text) or _foreign_attribution(rows, index)


def run_in_quote(text: str) -> int | None:
    """Where a quote begins in mid-line. Yahoo's and Samsung's plain text drop the line break."""
    if "wrote:" not in text and "essage" not in text:
        return None
    match = _RUN_IN.search(text)
    return match.start() if match and text[: match.start()].strip(" -") else None


def announces_forward(text: str) -> bool:
    return len(text) < LONGEST and bool(_BANNER.fullmatch(text.strip()) and _FORWARD.search(text))


def _label_kind(text: str) -> str | None:
    match = _LABELLED.match(text)
    return _KINDS.get(match[1].lower()) if match else None


def _header_block(rows: list[Row], start: int) -> Intro | None:
    first = _label_kind(rows[start].text)
    # "A:" is Italian for "To:", but may as well be an army's order above the block.
    if first in (None, "other") or (first == "to" and "@" not in rows[start].text):
        return None
    kinds: dict[str, str] = {}
    end = position = start
    while position < min(len(rows), start + 24) and position - end < 3:
        row = rows[position]
        if row.depth != rows[start].depth:
            break
        position += 1
        if kind := _label_kind(row.text):
            if kind in kinds and kind != "other":
                break
            if "from" not in kinds and position - start > 1 and not rows[position - 2].text:
                break  # the sender's own "Subject: ..." line, above a real block
            kinds[kind], end = row.text[:LONGEST], position
        elif row.text and not (rows[position - 2].text and ("from" in kinds or "@" in row.text)):
            break  # not the rest of a wrapped header
    if "from" not in kinds:
        return None
    addressed = bool(_ADDRESS.search(kinds["from"]))
    dated = any(character.isdigit() for character in kinds.get("date", ""))
    # "from: {old}" and "to: {new}" are an amendment, and "From: Paris" may be an order.
    count = len(kinds.keys() - {"other"})
    if addressed or dated:
        enough = count >= 2
    else:
        # At the very top and with no date, it is a player's own memo: "From: France".
        below_text = any(row.text for row in rows[max(start - 12, 0) : start])
        enough = count >= 3 and ("date" in kinds or ("subject" in kinds and below_text))
    ruled = first == "from" and start > 0 and rows[start - 1].text == _OUTLOOK_RULE
    return Intro("headers", end, addressed and dated) if enough or ruled else None


def _foreign_header_block(rows: list[Row], start: int) -> Intro | None:
    """In any language: four labelled lines, with an address in the first and a date in the next."""
    if "@" not in rows[start].text:
        return None
    lines = [row.text[:LONGEST] for row in rows[start : start + 4]]
    if len(lines) < 4 or not all(map(_LABELLED.match, lines)):
        return None
    dated = _TIME.search(lines[1]) and re.search(r"20\d\d", lines[1])
    return Intro("headers", start + 4) if dated else None


def _marked_quote_follows(rows: list[Row], start: int) -> bool:
    following = next_filled(rows, start, 3)
    return following is not None and rows[following].depth > 0


def _stands_alone(rows: list[Row], index: int) -> bool:
    """Not one of a list of dated entries, such as a log or a roster."""
    below = next_filled(rows, index + 1)
    above = next((row for row in reversed(rows[max(index - 2, 0) : index]) if row.text), Row(""))
    if below is None or (above.text and rows[index - 1].text):
        return False
    return not any(_DATE.match(row.text) for row in (above, rows[below]) if not row.depth)


def _foreign_attribution(rows: list[Row], index: int) -> Intro | None:
    """In any language, told by its shape. A client may have wrapped it once."""
    text, end = rows[index].text.strip(), index + 1
    stamped = bool(_YEAR.search(text) and _CLOCK.search(text))
    if stamped and not text.endswith((":", "：")) and end < len(rows) and rows[end].role == "own":
        rest = rows[end].text.strip()[:LONGEST]
        if "@" in text + rest and not _YEAR.search(rest):
            text, end = f"{text} {rest}", end + 1
    if not text.endswith((":", "：")) or _ENGLISH.search(text) or _is_a_sentence(text):
        return None
    named = _NAME_THEN_VERB.search(text)
    # "11 March 2025 09:10, France moves:" is a heading. A client's line has words in its date too.
    worded = named and any(word.islower() for word in text[: named.start()].split())
    if stamped and (worded or _BRACKETED_ADDRESS.search(text)):
        return Intro("dated", end)
    return Intro("dated", end) if named and _VERB.search(named[0]) else None


def _is_a_sentence(text: str) -> bool:
    """The sender's own words, unless a time and an address show that they are a display name."""
    return bool(_FIRST_PERSON.search(text)) and not ("@" in text and _TIME.search(text, 0, 60))


def _attribution(rows: list[Row], index: int, text: str) -> Intro | None:
    led = _WORD_LEAD.match(text)
    if (led and "@" in text) or ((led or _DATE_LEAD.match(text)) and _DATE.search(text, 0, 60)):
        joined = text
        for end in range(index + 1, index + 5):
            if _closes_attribution(joined, rows, end):
                return Intro("dated", end)
            if end == len(rows) or rows[end].role != "own":
                break
            following = rows[end].text.strip()
            if not following or len(following) > LONGEST or joined.endswith(("!", "?", ":")):
                break
            if _WORD_LEAD.match(following) and _DATE.search(following):
                break
            if not led and not re.search("[@<]", text + following):
                break
            if _PROSE.search(joined) and len(joined) < 50 and "@" not in joined:
                break  # a sentence of the sender's that happens to begin with a date
            joined = f"{joined} {following}"
    if not text.endswith((":", "]")) or _is_a_sentence(text):
        return None
    if _MUTT.fullmatch(text) or (
        text[-1] == ":" and _VERB.search(text) and _DATE.search(text) and _is_mostly_names(text)
    ):
        return Intro("dated", index + 1)
    if _BY_DAY.fullmatch(text):
        return Intro("dated", index + 1)
    if _BY_NAME.fullmatch(text):
        typed = _ENGLISH.search(text) and not _ADDRESS.search(text)
        return Intro("named" if typed else "dated", index + 1)
    return None


def _is_mostly_names(text: str) -> bool:
    """As in "Quill schrieb am 3. Mai 2026 um 10:00:", where the name comes before the date."""
    verb = _VERB.search(text)
    before = text[: verb.start()].split() if verb else []
    return sum(word.isalpha() and word.islower() for word in before) <= 2


def _closes_attribution(text: str, rows: list[Row], end: int) -> bool:
    if not text.rstrip("- ").endswith((":", "：", " wrote")) or _is_a_sentence(text):
        return False
    if _VERB.search(text) or _ENDS_WITH_ADDRESS.search(text):
        return True
    # In a language that we do not know, an address will do if a marked quote follows.
    return "@" in text and _marked_quote_follows(rows, end)
