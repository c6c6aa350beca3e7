"""`wrap` in the sandbox, where ICU can open no file."""
import json

import pytest

from support.baked import bake
from support.paths import find_font

THAI = find_font("NotoSansThai-Regular.ttf")
TEXT = "ฉันชอบกินข้าวที่บ้าน"


@pytest.mark.parametrize("params", [
    {"wrap": 90, "strings": {"a": TEXT}}, {"strings": {"a": {"text": TEXT, "wrap": 90}}}])
def test_the_service_wraps_thai_as_the_command_does(daemon, params):
    params = {"charset": {}, "size": 20, **params}
    served = daemon.bake_files(THAI, params)
    assert len(json.loads(served.files["atlas.strings.json"])["strings"]["a"]["lines"]) == 2
    assert served.files == bake(THAI, params).files
