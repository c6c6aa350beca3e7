"""What each target sets, and what it rejects."""
import pytest

from support.baked import bake, get_bake_error
from support.paths import DEJAVU, ROBOTO

ASTRAL = {"charset": {"text": "a\U0001d538"}}


@pytest.mark.parametrize("target, kind, descriptors, channels, warnings", [
    ("pixi", "bitmap", ["fnt", "xml"], 4, []), ("pixi", "msdf", ["xml"], 3, []), ("pixi", "sdf", ["xml"], 1, []),
    ("Phaser", "mono", ["xml"], 4, []), ("godot", "bitmap", ["fnt"], 4, []), ("libgdx", "sdf", ["fnt"], 4, []),
    ("love", "sdf", ["fnt"], 4, ["needs_shader"]), ("libgdx", "msdf", ["fnt"], 3, ["needs_shader"]),
    ("raylib", "bitmap", ["fnt"], 4, ["kerning_lost"]), ("three", "sdf", ["fnt.json"], 4, ["needs_shader"])])
def test_a_target_gives_the_files_that_its_engine_loads(target, kind, descriptors, channels, warnings):
    baked = bake(ROBOTO, {"target": target, "type": kind, "charset": {"text": "AV"}})
    assert set(baked.files) == {"atlas_0.png", "atlas.manifest.json", *(f"atlas.{end}" for end in descriptors)}
    assert baked.read_pages()[0].shape[2] == channels
    assert list(baked.warnings) == warnings
    assert (baked.manifest["kerning_count"] == 0) == (target == "raylib")
    assert bake(ROBOTO, baked.manifest["params"]).files == baked.files


def test_a_targets_defaults_spelled_out_change_no_key_and_can_be_overridden():
    spelled = {"target": "raylib", "type": "sdf", "formats": ["fnt"], "pixels": "rgba", "kerning": False,
               "page": {"max_count": 1}}
    assert bake(ROBOTO, spelled).files == bake(ROBOTO, {"target": "raylib", "type": "sdf"}).files
    overridden = bake(ROBOTO, {"target": "raylib", "kerning": True, "formats": ["fnt", "json"]})
    assert overridden.read_layout()["kerning"]
    assert "kerning_ignored" in overridden.warnings
    assert bake(ROBOTO, overridden.manifest["params"]).files == overridden.files


@pytest.mark.parametrize("target, params, cause", [
    ("pixi", {"type": "mtsdf"}, "hairlines"), ("pixi", {"type": "msdf", "formats": ["fnt"]}, "xml format"),
    ("pixi", {"type": "msdf", "range": 2.5}, "choose 3"), ("pixi", {"alpha": "premultiplied"}, "twice"),
    ("phaser", {"type": "sdf"}, "distance fields"), ("phaser", {"formats": ["fnt"]}, "xml format"),
    ("phaser", {"page": {"size": [64, 64]}}, "Phaser loads one page"), ("phaser", ASTRAL, "U+1D538"),
    ("raylib", {"page": {"max_count": 2}}, "raylib loads one page"), ("raylib", {"page": {"max_size": 64}}, "one page"),
    ("love", {"pixels": "gray"}, "boxes"), ("godot", {"type": "sdf"}, "choose mtsdf"),
    ("libgdx", {"charset": "all"}, "above U+FFFF"), ("three", {"type": "sdf", "pixels": "gray"}, "from alpha"),
    ("three", ASTRAL, "U+1D538"), ("godto", {}, "godot")])
def test_what_an_engine_cannot_load_is_rejected_with_the_reason(target, params, cause):
    assert cause in get_bake_error(DEJAVU, {"target": target, **params})
