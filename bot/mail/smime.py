"""The text inside an opaque S/MIME signature. The signature proves nothing to the bot."""

_SIGNED_DATA = bytes.fromhex("06092a864886f70d010702")
_DATA = bytes.fromhex("06092a864886f70d010701")
_OCTETS, _CHUNKED_OCTETS, _EXPLICIT = 0x04, 0x24, 0xA0


def signed_content(der: bytes) -> bytes | None:
    """None if the content is encrypted, or the structure (RFC 5652, section 5) is broken."""
    label = der.find(_DATA, 0, 400)
    if _SIGNED_DATA not in der[:32] or label < 0:
        return None
    tag, position, _ = _element(der, label + len(_DATA))
    if tag != _EXPLICIT:
        return None
    tag, start, end = _element(der, position)
    if tag == _OCTETS:
        return der[start:end]
    if tag != _CHUNKED_OCTETS:
        return None
    chunks = []
    while start < end:
        tag, first, start = _element(der, start)
        if tag != _OCTETS:
            break
        chunks.append(der[first:start])
    return b"".join(chunks)


def _element(der: bytes, position: int) -> tuple[int, int, int]:
    """The tag at a position, and where its value starts and ends."""
    if position + 2 > len(der):
        return 0, len(der), len(der)
    tag, length = der[position : position + 2]
    start = position + 2
    if length == 0x80:  # indefinite: it runs until a zero tag
        return tag, start, len(der)
    if length > 0x80:
        start += length - 0x80
        length = int.from_bytes(der[position + 2 : start])
    return tag, start, min(start + length, len(der))
