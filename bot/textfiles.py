"""An operator's file as text."""

import json
import logging

# Its warning about undecodable bytes names no file, and would land among a command's output.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def file_text(data: bytes) -> str:
    """Reads UTF-8, UTF-16 and Windows-1252, with or without a BOM."""
    from bs4 import UnicodeDammit  # Slow to import, and mail seldom needs it.

    # Naming the candidates keeps the result the same whichever charset guessers are installed.
    candidates = [json.detect_encoding(data), "windows-1252"]
    return UnicodeDammit(data, user_encodings=candidates).unicode_markup or ""
