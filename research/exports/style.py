"""The colours and fonts of pictures and printed documents. The install brings every font."""

from importlib.metadata import distribution
from pathlib import Path

INK, FAINT, RULE, PANEL = "#1c2430", "#5b6675", "#d9ddd8", "#f3f5f3"
ACCENT, CAUTION, ALERT = "#0d6b6b", "#fdf3dc", "#a35a00"


def _locate_package_file(package: str, file: str) -> Path:
    return Path(str(distribution(package).locate_file(f"{package}/{file}")))


REGULAR = _locate_package_file("font_source_sans_pro", "files/SourceSansPro-Regular.ttf")
BOLD = _locate_package_file("font_source_sans_pro", "files/SourceSansPro-Semibold.ttf")
MONO = _locate_package_file("matplotlib", "mpl-data/fonts/ttf/DejaVuSansMono.ttf")
SYMBOLS = _locate_package_file("matplotlib", "mpl-data/fonts/ttf/DejaVuSans.ttf")
CJK = _locate_package_file("noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf")
SCRIPTS = {
    f"Noto Sans {name}": _locate_package_file("manimgx_fonts", f"NotoSans{name}[wght].ttf")
    for name in (
        "Arabic", "Hebrew", "Thai", "Lao", "Khmer", "Myanmar", "Devanagari", "Bengali", "Gujarati",
        "Gurmukhi", "Kannada", "Malayalam", "Oriya", "Sinhala", "Tamil", "Telugu", "Ethiopic",
    )
}  # fmt: skip
