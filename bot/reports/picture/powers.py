"""Each power's colour and letter. The letter alone is enough to tell powers apart."""

import colorsys
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, count

from bot.reports.picture.lettering import printable

# After Okabe and Ito's and Paul Tol's palettes for colour-blind readers, in an order that gives the
# standard powers their customary colours.
_COLOURS = (
    "#c8401a",
    "#3b3597",
    "#4aa8e8",
    "#454545",
    "#0b8560",
    "#c777b4",
    "#f0c419",
    "#7a4a1e",
    "#a6cf5a",
    "#882255",
    "#5fd0c5",
    "#f08c3c",
)


@dataclass(frozen=True)
class PowerStyle:
    """`ink` can be read on `colour`; `tint` is the pale wash on the power's centres."""

    letter: str
    colour: str
    ink: str
    tint: str


def _hex(channels: Iterable[float]) -> str:
    return "#" + "".join(f"{round(channel * 255):02x}" for channel in channels)


def _style(index: int, letter: str) -> PowerStyle:
    if index < len(_COLOURS):
        colour = _COLOURS[index]
    else:
        colour = _hex(colorsys.hls_to_rgb(index * 0.618 % 1, 0.3 + index % 2 * 0.35, 0.6))
    red, green, blue = (channel / 255 for channel in bytes.fromhex(colour[1:]))
    light = 0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2 > 0.2
    share = 0.42 if light else 0.32
    tint = _hex(1 - share + share * channel for channel in (red, green, blue))
    return PowerStyle(letter, colour, "#111" if light else "#fff", tint)


def power_styles(powers: Iterable[str]) -> dict[str, PowerStyle]:
    """A power takes its initial, or two letters if an earlier power has taken that."""
    found: dict[str, PowerStyle] = {}
    for index, power in enumerate(dict.fromkeys(powers)):
        name = printable(power).removeprefix("The ").removeprefix("the ")
        letters = [char for char in name if char.isalnum()]
        initial = "".join(letters[:1]).upper()
        choices = chain([initial], (initial + char for char in letters[1:]), map(str, count(1)))
        taken = {"", *(style.letter for style in found.values())}
        found[power] = _style(index, next(mark for mark in choices if mark not in taken))
    return found
