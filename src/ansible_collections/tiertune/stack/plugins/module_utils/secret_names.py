"""What a secret's name looks like: readers leave such settings out, and reports mask them."""

import re

SECRET = (
    r"passw|passphrase|(?<![a-z])pass(?![a-z])|pwd|secret|(?<!server)token|credential"
    r"|(?:api|access|private|license|fastopen|rss)[_.-]?key"
)
SECRET_NAME = re.compile(SECRET, re.IGNORECASE)
# Reports spare httpd's ServerTokens. An application's own properties get no such exception.
WITHHELD = rf"{SECRET}|token|api.?key"
WITHHELD_NAME = re.compile(WITHHELD, re.IGNORECASE)
