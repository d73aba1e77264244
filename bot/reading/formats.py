"""Files that are not lists: say what each is, and what to send instead."""

import re
from pathlib import PurePosixPath

from bot.core.refusals import Malformed

_PASTE = "Copy its text into a message, or send a .txt, .csv or .xlsx file."
_PHOTO = "a photo or picture", "Type the list into a message, or send a .txt, .csv or .xlsx file."
_SAVE = "Save it as .xlsx or .csv with no password, or copy its cells into a message."
_ARCHIVE = "a compressed archive", "Unpack it and send the .txt, .csv or .xlsx file inside."
_PDF = "a PDF", _PASTE
_WORD = "a Word document", _PASTE
_OLD_EXCEL = "an old (.xls) or password-protected Excel workbook", _SAVE

_SIGNATURES = [
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|BM....\x00{4}", _PHOTO),
    (rb"....ftyp(?:hei|hev|mif|avi)", _PHOTO),
    (rb"....ftyp|OggS\x00|ID3[\x02-\x04]|RIFF....(?:WAVE|AVI )", ("a recording", _PHOTO[1])),
    (rb"\s{0,9}%PDF-", _PDF),
    (rb"\{\\rtf", ("a rich text (.rtf) document", _PASTE)),
    (rb"\xd0\xcf\x11\xe0.*W\x00o\x00r\x00d\x00D\x00o\x00c\x00", _WORD),
    (rb"\xd0\xcf\x11\xe0", _OLD_EXCEL),
    (rb"PK\x03\x04.*opendocument\.spreadsheet", ("an OpenDocument (.ods) spreadsheet", _SAVE)),
    (rb"PK\x03\x04.*opendocument\.", ("an OpenDocument file", _PASTE)),
    (rb"PK\x03\x04.*word/document", _WORD),
    (rb"PK\x03\x04.*xl/workbook\.bin", ("a binary (.xlsb) Excel workbook", _SAVE)),
    (rb"PK\x03\x04.*Index/Document\.iwa", ("an Apple Numbers or Pages file", _PASTE)),
    (rb"PK\x03\x04|PK\x05\x06|\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY", _ARCHIVE),
    (rb"(?:\xef\xbb\xbf)?\s{0,99}(?i:<!doctype|<html|<\?xml)", ("a web page or XML file", _PASTE)),
]
_SUFFIXES = {
    **dict.fromkeys([".jpg", ".jpeg", ".png", ".gif", ".webp", ".heic", ".bmp"], _PHOTO),
    **dict.fromkeys([".doc", ".docx"], _WORD),
    ".pdf": _PDF,
    ".xls": _OLD_EXCEL,
    ".xlsx": ("a damaged workbook", _SAVE),
}


def is_workbook(content: bytes) -> bool:
    # A zip keeps its members' names in the clear.
    return content.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in content


def refuse_other_formats(content: bytes) -> None:
    for signature, kind in _SIGNATURES:
        if re.match(signature, content, re.DOTALL):
            raise _refusal(*kind)


def not_text(filename: str) -> Malformed:
    """Return the refusal for bytes with no known signature that are not text either."""
    suffix = PurePosixPath(filename).suffix.lower()
    return _refusal(*_SUFFIXES.get(suffix, ("a binary file", "Send text, or a .txt, .csv or .xlsx file.")))


def _refusal(what: str, instead: str) -> Malformed:
    return Malformed(f"That is {what}, which Picket cannot read. {instead}")
