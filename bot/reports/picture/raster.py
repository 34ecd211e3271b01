"""SVG to a small PNG."""

import io

import font_roboto
import resvg_py
from PIL import Image

FONTS = [font_roboto.font_files[name] for name in ("RobotoMedium", "RobotoBold")]


def render(svg: str, zoom: float, crisp: bool = False) -> Image.Image:
    png = resvg_py.svg_to_bytes(
        svg_string=svg,
        zoom=zoom,
        background="#fff",
        skip_system_fonts=True,
        font_files=FONTS,
        font_family="Roboto",
        sans_serif_family="Roboto",
        shape_rendering="crisp_edges" if crisp else "geometric_precision",
    )
    return Image.open(io.BytesIO(png)).convert("RGB")


def rasterise(svg: str, max_bytes: int | None) -> bytes | None:
    out = io.BytesIO()
    render(svg, 1).quantize(128, Image.Quantize.FASTOCTREE).save(out, "PNG")
    return out.getvalue() if max_bytes is None or out.tell() <= max_bytes else None
