"""The examples in the docs, so that tests run them as they stand."""
import re

from support.paths import ROOT


def read_example(page, header):
    """The first block of code under that section header."""
    section = (ROOT / page).read_text().split(f"# {header}\n")[1]
    return re.search(r"```\w*\n(.*?)```", section, re.DOTALL)[1]
