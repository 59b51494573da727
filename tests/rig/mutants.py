"""Damaged copies of a test's own seeds. ASKFIRST_FUZZ=N makes N times as many."""

import os
import random

PIECES = [
    *'{}[]",:\\ \t\r\0-0.eſİ\u212a\ufeff\u2028',
    *["null", "NaN", "1e999", "\\u0061", "\\u0000", "\\ud83d", "/**/"],
    *['"name":"create_draft",', '"method":"ping",', '"arguments":{},', '"__proto__":{"a":1},'],
]


def mutants(seeds, count):
    """The same ones on every run, each one line."""
    dice = random.Random(1)
    for _ in range(count * int(os.environ.get("ASKFIRST_FUZZ", 1))):
        text = dice.choice(seeds)
        for _ in range(dice.randint(1, 2)):
            members = [at + 1 for at, letter in enumerate(text) if letter in "{,"]
            at = dice.choice([dice.randrange(len(text)), dice.choice(members or [0])])
            end = at + dice.randint(1, 6)
            escaped = "".join(f"\\u{ord(letter):04x}" for letter in text[at:end])
            new = dice.choice(["", text[at:end].upper(), escaped, None, None, None])
            text = text[:at] + (
                dice.choice(PIECES) + text[at:] if new is None else new + text[end:]
            )
        yield text.encode() + b"\n"
