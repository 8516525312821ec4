"""What a secret's name looks like: readers leave such settings out, and reports mask them."""

import re

SECRET = (
    r"passw|passphrase|(?<![a-z])pass(?![a-z])|pwd|secret|token|credential"
    r"|(?:api|access|private|license|fastopen|rss)[_.-]?key"
)
SECRET_NAME = re.compile(SECRET, re.IGNORECASE)
WITHHELD = rf"{SECRET}|api.?key"
WITHHELD_NAME = re.compile(WITHHELD, re.IGNORECASE)
