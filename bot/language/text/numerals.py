"""The values of the number words that the grammars accept."""

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
_SMALL += "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"

_VALUES = {word: n for n, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_VALUES |= {word: n for n, word in enumerate(_ORDINALS.split(), 1)}
_VALUES |= {"a": 1, "an": 1, "once": 1, "twice": 2, "thrice": 3, "quarter": 4}
_MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 1000}


def value_of(written: str) -> int:
    """Of "1,000", "3rd", "twenty-five", "a dozen", "twice" or "fifth"."""
    if written[0].isdigit():
        return int("".join(filter(str.isdigit, written)))
    total = 0
    for word in written.lower().replace("-", " ").split():
        total = total * _MULTIPLIERS[word] if word in _MULTIPLIERS else total + _VALUES[word]
    return total


def count_in(word: str) -> int | None:
    """The value of one word, if it is a plain number."""
    digits = word.replace(",", "")
    if digits.isascii() and digits.isdigit() and len(digits) <= 18:
        return int(digits)
    cardinals = {*_SMALL.split(), *_TENS.split()}
    return value_of(word) if set(word.lower().split("-")) <= cardinals else None
