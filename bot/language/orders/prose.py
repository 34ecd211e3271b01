"""Orders written as English sentences, with the words that add nothing taken out."""

from bot.language.orders.words import Word

_ORDERING = frozenset({"MOVE", "ATTACK", "HOLD", "SUPPORT", "CONVOY", "BACKS_IT"})
_UNIT_ENDS = frozenset({"PLACE", "COAST", "UNIT"})
_OBLIGING = frozenset({"should", "must", "is", "needs", "need", "can"})
_ASKING = _OBLIGING | {"could"}


def plainly(words: list[Word], *, submitting: bool) -> list[Word]:
    """ "Berlin should move" is advice, unless the letter is known to be `submitting` orders."""
    words = [word for word in words if word[0] != "IDLE"]
    kept: list[Word] = []
    for index, (kind, text) in enumerate(words):
        ahead = words[index + 1 : index + 3]
        if kind == "AUXILIARY" and _obliges(text.lower(), kept, ahead, submitting=submitting):
            continue
        if text.lower() == "for" and kept and kept[-1][0] == "MOVE":
            kept.append(("TO", text))
        elif text.lower() == "supporting" and not ahead:
            kept.append(("BACKS_IT", text))
        elif not _is_idle((kind, text), kept, ahead):
            kept.append((kind, text))
    return kept


def _obliges(word: str, before: list[Word], ahead: list[Word], *, submitting: bool) -> bool:
    verb = next((kind for kind, _ in ahead if kind != "TO"), "")
    if not before or before[-1][0] not in _UNIT_ENDS or verb not in _ORDERING:
        return False
    if word == "is":
        return ahead[0][0] == "TO" or (submitting and ahead[0][1].lower().endswith("ing"))
    return submitting and word in _OBLIGING


def _is_idle(word: Word, before: list[Word], ahead: list[Word]) -> bool:
    last = before[-1][0] if before else ""
    match word[0], word[1].lower():
        case _, "both":
            return last in ("PLACE", "COAST") and [kind for kind, _ in ahead[:1]] == ["HOLD"]
        case _, "so":
            return last in ("", "SEPARATOR")
        case _, "for":
            return last == "SUPPORT"
        case "SEPARATOR", _:
            return not before
        case "PLACE", _ if last == "HOLD":
            # "The army at Venice will remain in Venice."
            return word == next((each for each in reversed(before) if each[0] == "PLACE"), None)
    return False


def sounds_like_orders(words: list[Word], *, polite: bool) -> bool:
    """Whether a sentence that no grammar reads sends a unit somewhere, or tells it to stay."""
    said = {text.lower() for _, text in words}
    kinds = [kind for kind, _ in words]
    others = {"your", "he", "she", "they", "why"} | (set() if polite else {"you"})
    if said & others or {"CAPTION", "EXAMPLE"} & {*kinds}:
        return False
    if "QUESTION" in kinds and not polite:
        return False
    if any(kind == "AUXILIARY" and text.lower() not in _ASKING for kind, text in words):
        return "i meant" in said and "TO" in kinds and "PLACE" in kinds
    places = [index for index, kind in enumerate(kinds) if kind == "PLACE"]
    if places and kinds[0] in ("BUILD", "DISBAND") and "UNIT" in kinds:
        return True
    return any(
        _ORDERING.intersection(kinds[at + 1 : at + 4])
        or ("TO" in kinds[at + 1 : at + 4] and any(at < other <= at + 5 for other in places))
        for at in places
    )
