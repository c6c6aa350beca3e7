"""Boxes over HTTP."""
from api.baking.test_text_parts import QUICK, post
from support.baked import bake
from support.paths import ROBOTO


def test_a_tables_widths_give_the_manifest_of_the_command(daemon, tmp_path):
    table = "key,width,de\napply,40,Übernehmen\nlong,60,Einstellungen speichern\nok,60,OK\n"
    params = {"size": 20, "target": "love", "formats": ["fnt", "messages"],
              "boxes": [{"ids": "*", "max_lines": 1}, {"ids": "long", "max_lines": 1, "overflow": "ellipsis"}]}
    (tmp_path / "all.csv").write_text(table)
    offline = bake(ROBOTO, {**QUICK, **params}, "--text-file", tmp_path / "all.csv", "--column", "de",
                   "--width-column", "width").manifest
    warning, = offline["warnings"]
    assert [item["id"] for item in warning["items"]] == ["apply"]
    reply = post(daemon, [("all.csv", table)], {"column": "de", "width_column": "width"}, params).expect(201).json
    assert {name: reply[name] for name in offline} == offline
