"""From bytes to text."""


def encoding_of(content: bytes, legacy: str = "windows-1252") -> str:
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(content or b" ", user_encodings=["utf-8", legacy, "latin-1"]).original_encoding or "utf-8"
