"""The package's filtered ICU data gives the same results as the native command's complete data."""
import json
import subprocess

import pytest

from support.package import get_command_path, read_files
from support.paths import DEJAVU, FONTBAKE, find_font


@pytest.mark.parametrize("path, language, text", [
    (find_font("NotoSansThai-Regular.ttf"), "th", "ฉันชอบกินข้าวที่บ้าน"),
    (find_font("NotoSansLao-Regular.ttf"), "lo", "ພາສາລາວພາສາລາວພາສາລາວ"),
    (find_font("NotoSansKhmer-Regular.ttf"), "km", "សូមចុចប៊ូតុងណាមួយដើម្បីចាប់ផ្តើមលេងម្តងទៀត"),
    (find_font("NotoSansMyanmar-Regular.ttf"), "my", "မြန်မာဘာသာစကားကိုလေ့လာပါ"),
    (DEJAVU, "ar-EG", "Wi-Fi غير متصل %d الآن"),
    (DEJAVU, "fa", "Wi-Fi وصل %d نیست e\u0301"),
], ids=["th", "lo", "km", "my", "ar", "fa"])
def test_wrapped_text_has_the_native_bytes(tmp_path, path, language, text):
    params = {"size": 20, "wrap": 70, "target": "love", "charset": {}, "language": language, "strings": {"a": text}}
    for program, name in ((get_command_path(), "npm"), (FONTBAKE, "native")):
        subprocess.run([program, "bake", path, "--params", json.dumps(params), "--out", tmp_path / name], check=True)
    assert read_files(tmp_path / "npm") == read_files(tmp_path / "native")
