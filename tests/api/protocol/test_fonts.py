import hashlib
import json

from fontTools.ttLib import TTFont

from support.baked import run_fontbake
from support.paths import DEJAVU, LATO, LIBERTINE, ROBOTO, ZEN_HEI, find_font


def test_a_font_is_stored_once_under_its_hash_whether_raw_or_multipart(daemon):
    first = daemon.post("/v1/fonts", ROBOTO, {"Content-Type": "application/x-www-form-urlencoded"}).expect(201)
    repeated = daemon.post_parts("/v1/fonts", [("font", ROBOTO)]).expect(200)
    font_id = hashlib.sha256(ROBOTO.read_bytes()).hexdigest()
    assert first.location == repeated.location == f"/v1/fonts/{font_id}"
    assert first.json == repeated.json == daemon.get(first.location).json
    assert first.json == json.loads(run_fontbake("info", ROBOTO).stdout)
    face = first.json["faces"][0]
    assert (face["family"], face["glyph_count"]) == ("Roboto", TTFont(ROBOTO)["maxp"].numGlyphs)
    assert daemon.request("HEAD", f"/v1/fonts/{font_id.upper()}").status == 200
    assert daemon.get_status()["fonts"] == {"count": 1, "bytes": ROBOTO.stat().st_size, "inspections": 1}


def test_an_outline_fonts_own_bitmaps_are_listed(daemon):
    face = daemon.post("/v1/fonts", ZEN_HEI).expect(201).json["faces"][2]
    assert (face["sizes"], face["embedded_sizes"]) == ([], [12, 13, 14, 15, 16])


def test_a_chunked_upload_is_the_same_font(daemon):
    data = LIBERTINE.read_bytes()
    chunks = (data[start:start + 50000] for start in range(0, len(data), 50000))
    assert daemon.request("POST", "/v1/fonts", chunks).expect(201).json["id"] == hashlib.sha256(data).hexdigest()


def test_a_27_mb_font_is_ordinary_input(daemon):
    large = find_font("NotoSerifCJK-Bold.ttc")
    assert large.stat().st_size > 25e6
    sent_along = daemon.bake_files(large, {"face": 0, "charset": {"text": "中文"}})
    assert sent_along.manifest["glyph_count"] == 2
    font_id = daemon.post("/v1/fonts", large).expect(200).json["id"]
    assert daemon.bake_files(font_id, {"face": 0, "charset": {"text": "日本語"}}).manifest["glyph_count"] == 3
    assert not list(daemon.data.glob("spool*"))


def test_deleting_a_font_deletes_its_atlases_and_no_others(daemon):
    kept = daemon.bake(LATO)
    kept_bytes = daemon.get_status()["cache"]["bytes"]
    layout_bytes = kept_bytes - len(kept.body) - sum(file["size"] for file in kept.json["files"])
    assert 0 < layout_bytes - 8 * kept.json["kerning_count"] < 50 * kept.json["glyph_count"]
    to_delete = daemon.bake(ROBOTO)
    daemon.get(f"{to_delete.location}/atlas_0.png").expect(200)
    font_id = to_delete.json["params"]["font"]
    daemon.delete(f"/v1/fonts/{font_id}").expect(204)
    for path in (f"/v1/fonts/{font_id}", to_delete.location, f"{to_delete.location}/atlas_0.png"):
        daemon.get(path).expect(404)
    daemon.delete(f"/v1/fonts/{font_id}").expect(404)
    daemon.bake(font_id).expect(422, "unknown_font")
    atlas, = daemon.list_items("atlases")
    assert atlas.items() >= kept.json.items()
    assert daemon.get_status()["cache"]["bytes"] == kept_bytes


def test_lists_go_newest_first_and_an_addition_does_not_shift_their_pages(daemon):
    ids = [daemon.add_font(path) for path in (ROBOTO, LATO, DEJAVU)]
    keys = [daemon.bake(ids[0], {"size": size}).json["key"] for size in (8, 9, 10)]
    firsts = {name: daemon.get(f"/v1/{name}", limit=2).json for name in ("fonts", "atlases", "jobs")}
    daemon.bake(LIBERTINE).expect(201)
    for name, member, expected in (("fonts", "id", ids), ("atlases", "key", keys), ("jobs", "key", keys)):
        last = daemon.get(f"/v1/{name}", limit=1, cursor=firsts[name]["next"]).json
        assert [item[member] for item in firsts[name]["items"] + last["items"]] == expected[::-1]
        assert last["next"] is None
