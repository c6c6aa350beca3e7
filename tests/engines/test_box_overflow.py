"""The overflows that a bake reports are those that LÖVE and PixiJS measure, for a seeded sample of GTK's catalogues."""
import json
import random

import pytest

from support.oracles import box_overflow, catalogs

pytestmark = pytest.mark.plain


@pytest.mark.parametrize("target, language", [("love", "de"), ("love", "ml"), ("love", "ja"), ("pixi", "fr"),
                                              ("pixi", "ar")])
def test_no_overflow_is_missed_or_false(target, language, tmp_path):
    entries = [entry for entry in catalogs.read_catalog(catalogs.get_catalog_path(language, "gtk30"))[1:]
               if "msgstr" in entry and "%" not in entry["msgid"].replace("%s", "")]
    path = tmp_path / f"{language}.json"
    path.write_text(json.dumps({entry["msgid"]: entry["msgstr"] for entry in random.Random(1).sample(entries, 300)}))
    results = box_overflow.compare_overflows(target, path)
    assert 20 <= sum(result[-1] for result in results) <= len(results) - 20
    assert box_overflow.list_disagreements(results) == []
