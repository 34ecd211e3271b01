"""SVG to a palette PNG, as fine as its allowance of bytes permits. Slow to import."""

import io
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import font_roboto
import resvg_py
from PIL import Image

FONTS = [font_roboto.font_files[name] for name in ("RobotoMedium", "RobotoBold")]
# Without smoothing, fine detail is noise and a line under a pixel wide has gaps.
COARSE = ".fine{display:none}.outlines{stroke-width:1.8}"


class Quality(NamedTuple):
    """`weight` is the size to expect, against that of the last and smallest quality."""

    zoom: float
    smooth: bool
    weight: float


# Smooth edges double the size. Below half scale, labels are under ten pixels and cannot be read.
QUALITIES = (
    Quality(1, True, 6),
    Quality(0.75, True, 4.2),
    Quality(1, False, 2.4),
    Quality(0.8, False, 1.8),
    Quality(0.7, False, 1.5),
    Quality(0.6, False, 1.24),
    Quality(0.55, False, 1.11),
    Quality(0.5, False, 1),
)

# Strips overlap by this many pixels, so that a label or a unit is whole in one of them.
_OVERLAP = 40


def draw_png(svg: str, max_bytes: int | None = None) -> bytes | None:
    """The best PNG within `max_bytes`, or None if no legible one is that small."""
    if max_bytes is None:
        return _png(svg, QUALITIES[0])
    smallest = _png(svg, QUALITIES[-1])
    if len(smallest) > max_bytes:
        return None
    hopeful = (each for each in QUALITIES[:-1] if len(smallest) * each.weight <= max_bytes)
    pngs = (_png(svg, quality) for quality in hopeful)
    return next((png for png in pngs if len(png) <= max_bytes), smallest)


def draw_strips(svg: str, max_bytes: int, most: int) -> list[bytes]:
    """The fewest strips, from the top down, that are each within `max_bytes`; or none at all."""
    if whole := draw_png(svg, max_bytes):
        return [whole]
    image = _image(svg, QUALITIES[-1])
    for count in range(2, most + 1):
        edges = [image.height * n // count for n in range(count + 1)]
        boxes = [
            (0, top, image.width, min(bottom + _OVERLAP, image.height))
            for top, bottom in pairwise(edges)
        ]
        strips = [_saved(image.crop(box), QUALITIES[-1]) for box in boxes]
        if max(map(len, strips)) <= max_bytes:
            return strips
    return []


def _png(svg: str, quality: Quality) -> bytes:
    return _saved(_image(svg, quality), quality)


def _saved(image: Image.Image, quality: Quality) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=6 if quality.smooth else 9)
    return file.getvalue()


# A map is tried in its report, then alone, then in strips, each time starting from the smallest.
@lru_cache(maxsize=1)
def _image(svg: str, quality: Quality) -> Image.Image:
    drawn = resvg_py.svg_to_bytes(
        svg_string=svg,
        zoom=quality.zoom,
        background="#fff",
        skip_system_fonts=True,
        font_files=FONTS,
        font_family="Roboto",
        sans_serif_family="Roboto",
        style_sheet=None if quality.smooth else COARSE,
        shape_rendering="geometric_precision" if quality.smooth else "crisp_edges",
        text_rendering="optimize_legibility" if quality.smooth else "optimize_speed",
    )
    image = Image.open(io.BytesIO(drawn)).convert("RGB")
    # The commonest colours exactly, so that each power keeps the colour that the legend gives it.
    counted = sorted(image.getcolors(image.width * image.height) or (), reverse=True)
    distinct: dict[tuple[int, ...], tuple[int, ...]] = {}
    for _, colour in counted:
        if isinstance(colour, tuple):
            distinct.setdefault(tuple(channel // 16 for channel in colour), colour)
    commonest = list(distinct.values())[:256]
    palette = Image.new("P", (1, 1))
    palette.putpalette([channel for colour in commonest for channel in colour])
    return image.quantize(palette=palette, dither=Image.Dither.NONE)
