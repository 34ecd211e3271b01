"""An operator's file as text."""

import json

from bs4 import UnicodeDammit


def file_text(data: bytes) -> str:
    """Reads UTF-8, UTF-16 and Windows-1252, with or without a BOM."""
    # Naming the candidates keeps the result the same whichever charset guessers are installed.
    candidates = [json.detect_encoding(data), "windows-1252"]
    return UnicodeDammit(data, user_encodings=candidates).unicode_markup or ""
