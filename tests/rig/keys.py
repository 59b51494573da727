"""Made-up keys in well-known formats, and the placeholders that stand for them."""

import re

FILLER = "A1b2C3d4" * 8
GITHUB = "ghp_" + FILLER[:36]
WEB_TOKEN = ".".join(["eyJ" + FILLER[:20], "eyJ" + FILLER[:20], FILLER[:20]])
BEGIN, END = (f"-----{word} PRIVATE KEY-----" for word in ("BEGIN", "END"))
PEM = "\n".join([BEGIN, *[FILLER] * 6, END])
# Every one of them holds this.
TRACE = FILLER[:8]

PLACEHOLDER = re.compile(r"askfirst-masked-[a-z-]+-[0-9a-f]{16}-endofmask")


def blanked(text):
    """The text with a star for each placeholder."""
    return PLACEHOLDER.sub("*", text)
