"""The one place where users' files become text, and text becomes files."""

from __future__ import annotations

import codecs
import os
import shutil
from pathlib import Path

from .errors import Origin, TiertuneError

MEGABYTE = 2**20


def read_text(path: str | Path, limit: int, errors: str = "strict") -> str:
    """UTF-8 with or without a BOM, or UTF-16 with one; any line ends come back as newlines."""
    origin = Origin(str(path))
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise TiertuneError(f"cannot be read: {error.strerror}", origin) from error
    if len(data) > limit:
        raise TiertuneError(f"is larger than {limit // MEGABYTE} MB", origin)
    try:
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if wide else "utf-8-sig", errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise TiertuneError("is not UTF-8 or UTF-16 text; save it as UTF-8", Origin(str(path), line)) from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: str | Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8", "backslashreplace"))


def write_bytes(path: str | Path, data: bytes) -> None:
    """Whoever reads the file meanwhile sees the old content or the new, never half."""
    target = Path(path).expanduser()
    partial = target.parent / f".tiertune-{os.getpid()}"
    try:
        if target.is_symlink() or (target.exists() and not (target.is_file() and os.access(target.parent, os.W_OK))):
            target.write_bytes(data)  # such as /dev/stdout
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, partial)
                file.write(data)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise TiertuneError(f"cannot write {path}: {error.strerror}") from error
