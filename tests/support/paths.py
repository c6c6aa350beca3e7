"""Where the programs under test and Debian's fonts are."""
import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FONTBAKE_BUILD", ROOT / "build"))
FONTBAKE = BUILD / "fontbake"
FONTBAKED = BUILD / "fontbaked"


def find_font(name):
    """The installed font file of that name."""
    found = sorted(Path("/usr/share/fonts").rglob(name))
    assert found, f"{name} is not installed; `make test` installs it"
    return found[0]


ROBOTO = find_font("Roboto-Regular.ttf")
DEJAVU = find_font("DejaVuSans.ttf")
INTER = find_font("Inter.var.ttf")
LIBERTINE = find_font("LinLibertine_R.otf")
NOTO_SANS = find_font("NotoSans-Regular.ttf")
NOTO_ARABIC = find_font("NotoSansArabic-Regular.ttf")
NOTO_CJK = find_font("NotoSansCJK-Regular.ttc")
EMOJI = find_font("NotoColorEmoji.ttf")
LATO = find_font("Lato-Regular.ttf")
LATO_HAIRLINE = find_font("Lato-Hairline.ttf")
ZEN_HEI = find_font("wqy-zenhei.ttc")
TERMINUS = find_font("terminus-normal.otb")
