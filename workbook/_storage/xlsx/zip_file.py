"""The zip that a workbook is kept in: read within the limits, and saved with untouched parts as they were."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree

from ..._errors import UnusableError
from ..._sheets import limits

CHUNK = 1 << 20

_SAVE_AS = "请用 Excel 或 WPS 打开，另存为 .xlsm 或 .xlsx 格式后再试。"
_ENCRYPTED = "设了打开密码，程序读不了。请在 Excel 或 WPS 里去掉密码，保存后再试。"
OTHER_FORMAT = "不是 .xlsx 或 .xlsm 格式的工作簿。" + _SAVE_AS


def too_large(what: str) -> UnusableError:
    return UnusableError(f"太大了：{what}。请把与本局无关的内容、图片和多余的空行删掉，保存后再试。")


def check_content(size: int, tags: int = 0) -> None:
    if size > limits.CONTENT_BYTES or tags > limits.TAGS:
        raise too_large("表里的文字或格式超过了上限")


def count_tags(xml: bytes) -> int:
    return xml.count(b"<") + xml.count(b"=") // 2


def parsed(xml: bytes) -> ElementTree.Element:
    check_content(len(xml), count_tags(xml))
    if b"<!DOCTYPE" in xml or b"\0" in xml:  # entities could grow past any limit, and no spreadsheet writes them
        raise ValueError("not plain XML")
    return ElementTree.fromstring(xml)


class ZipParts:
    """Part names are compared without case, as the format demands."""

    def __init__(self, data: bytes) -> None:
        _check_outside(data)
        self._data = data
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self._zip.infolist()}
        self._changes: dict[str, tuple[str, bytes | None]] = {}
        entries = self._entries.values()
        if sum(entry.file_size for entry in entries) > limits.UNPACKED_BYTES:
            raise too_large(f"解压后超过 {limits.UNPACKED_BYTES // 1_000_000} MB")
        if any(entry.flag_bits & 1 for entry in entries):
            raise UnusableError(_ENCRYPTED)
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise UnusableError(OTHER_FORMAT)

    def __contains__(self, part: str) -> bool:
        key = part.lower()
        return self._changes[key][1] is not None if key in self._changes else key in self._entries

    @property
    def changed(self) -> bool:
        return bool(self._changes)

    def chunks(self, part: str) -> Iterator[bytes]:
        """The part in pieces, so that a size declared falsely costs no memory."""
        if part.lower() in self._changes:
            yield self._changes[part.lower()][1] or b""
            return
        with self._zip.open(self._entries[part.lower()]) as stream:
            chunk = stream.read(CHUNK)
            if chunk.startswith((b"\xff\xfe", b"\xfe\xff")):
                text = (chunk + stream.read(limits.CONTENT_BYTES)).decode("utf-16")
                chunk = (text.partition("?>")[2] if text.startswith("<?") else text).encode()
            while chunk:
                yield chunk
                chunk = stream.read(CHUNK)

    def read(self, part: str) -> bytes:
        whole = io.BytesIO()
        whole.writelines(self.chunks(part))
        return whole.getvalue()

    def read_small(self, part: str) -> bytes:
        """A part that will be parsed whole."""
        if entry := self._entries.get(part.lower()):
            check_content(entry.file_size)
        return self.read(part)

    def write(self, part: str, content: bytes) -> None:
        entry = self._entries.get(part.lower())
        if entry and zlib.crc32(content) == entry.CRC and self._zip.read(entry) == content:
            self._changes.pop(part.lower(), None)
        else:
            self._changes[part.lower()] = part, content

    def remove(self, part: str) -> None:
        self._changes[part.lower()] = part, None

    def saved(self) -> bytes:
        """The whole file. Unpacking each part checks it, so a damaged file is never written to."""
        if not self._changes:
            return self._data
        out = io.BytesIO()
        # The fastest level, since zipfile packs even the untouched parts afresh.
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
            for key in self._entries | self._changes:
                if key not in self._changes:
                    entry = self._entries[key]
                    with self._zip.open(entry) as source, packed.open(entry.filename, "w") as target:
                        shutil.copyfileobj(source, target, CHUNK)
                elif key in self:
                    name, content = self._changes[key]
                    with packed.open(name, "w") as target:  # unlike writestr, it does not stamp the time
                        target.write(content or b"")
        _check_outside(out.getvalue())
        return out.getvalue()


def _check_outside(data: bytes) -> None:
    if len(data) > limits.FILE_BYTES:
        raise too_large(f"文件超过 {limits.FILE_BYTES // 1_000_000} MB")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        encrypted = "EncryptedPackage".encode("utf-16-le") in data
        raise UnusableError(_ENCRYPTED if encrypted else "是旧的 .xls 或 .et 格式，或者设了密码。" + _SAVE_AS)
    if not data.startswith(b"PK"):
        raise UnusableError("已损坏，或者" + OTHER_FORMAT if data else "是个空文件。请从备份里取回，或重新拷贝一份。")
    if data.count(b"PK\1\2") > limits.PARTS:
        raise too_large(f"里面有超过 {limits.PARTS} 个部件")
