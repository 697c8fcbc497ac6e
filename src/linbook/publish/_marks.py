"""Punctuation that must stay on a formula's line. A browser would break on either side of one."""

import re


def opening_marks(before: str) -> str:
    return before[len(before.rstrip("(（“")) :]


def closing_marks(after: str) -> str:
    return re.split(r"[^.,;:?)。，；：？）、”]", after, maxsplit=1)[0]
