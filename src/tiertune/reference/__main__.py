"""Rewrites the generated files of the checkout in the working folder."""

import sys
from pathlib import Path

from tiertune.reference import FOLDER, generate

if not Path("catalogue").is_dir():
    sys.exit("run this from the root of a tiertune checkout")
files = {Path(path): text for path, text in generate().items()}
Path(FOLDER).mkdir(parents=True, exist_ok=True)
for stale in set(Path(FOLDER).glob("*.md")) - set(files):
    stale.unlink()
for path, text in files.items():
    path.write_text(text, encoding="utf-8")
