"""The members of list items, and the search and filter parameters."""
import time
import unicodedata

import pytest

from support.inputs.bdf import make_bdf
from support.paths import INTER, NOTO_CJK, ROBOTO
from support.service.daemon import wait_until

SMALL = {"size": 8, "charset": {"text": "a"}}


def list_items(daemon, collection, **query):
    return daemon.get(f"/v1/{collection}", **query).expect(200).json["items"]


def search_items(daemon, collection, **query):
    return [item["name"] for item in list_items(daemon, collection, **query)]


def add_font(daemon, font, file_name):
    return daemon.post("/v1/fonts", font, file_name=file_name).json["id"]


def post_file(daemon, path, font, file_name, params=b""):
    header = f'--part\r\nContent-Disposition: form-data; name="font"; filename="{file_name}"\r\n\r\n'
    more = params and b'\r\n--part\r\nContent-Disposition: form-data; name="params"\r\n\r\n' + params
    body = header.encode() + font.read_bytes() + more + b"\r\n--part--\r\n"
    return daemon.post(path, body, {"Content-Type": "multipart/form-data; boundary=part"})


def test_atlases_and_jobs_say_what_they_are(daemon):
    started = int(time.time())
    params = b'{"name": "hud", "type": "sdf", "size": 12.5, "variation": {"wght": 700}, "charset": {"text": "a"}}'
    manifest = post_file(daemon, "/v1/atlases", INTER, "Inter.ttf", params).expect(201).json
    (atlas,), (job,) = list_items(daemon, "atlases"), list_items(daemon, "jobs")
    brief, = list_items(daemon, "atlases", brief="true")
    assert atlas.items() >= manifest.items()
    assert "params" not in brief
    assert "files" not in brief
    assert (brief["glyph_count"], brief["page_count"]) == (manifest["glyph_count"], 1)
    assert brief["first_page"] == manifest["pages"][0]
    for item in (atlas, brief, job):
        assert (item["key"], item["name"], item["type"]) == (manifest["key"], "hud", "sdf")
        assert [size["size"] for size in item["sizes"]] == [12.5]
        assert item["font"] == {"id": manifest["params"]["font"], "file_name": "Inter.ttf", "face": 0,
                                "family": "Inter", "style": "Bold", "variation": {"wght": 700}}
        assert started <= item["created_at"] <= time.time()
    assert job["finished_at"] >= job["created_at"]


def test_labels_have_the_defaults_of_the_schema(daemon):
    manifest = daemon.bake(ROBOTO, {"charset": {"text": "a"}}).expect(201).json
    schema = daemon.get("/v1/params.schema.json").json["properties"]
    job, = list_items(daemon, "jobs")
    assert job["name"] == schema["name"]["default"]
    assert job["type"] == schema["type"]["default"]
    assert job["font"]["face"] == 0
    assert job["sizes"][0]["size"] == manifest["sizes"][0]["size"]


def test_the_style_is_that_of_the_variation(daemon):
    font = daemon.add_font(INTER)
    for variation, style in [({}, "Regular"), ("THIN", "Thin"), ({"weight": 900}, "Black"),
                             ({"wght": 700, "slnt": -10}, "Bold Italic"), ({"wght": 650}, "Weight 650"),
                             ({"wght": 450.5, "slnt": -3}, "Weight 450.5, Slant -3")]:
        daemon.bake(font, {**SMALL, "variation": variation}).expect(201)
        assert list_items(daemon, "atlases")[0]["font"]["style"] == style
        assert list_items(daemon, "jobs")[0]["font"]["style"] == style


def test_a_face_of_a_collection_and_a_failed_job_are_labelled(daemon):
    font = daemon.add_font(NOTO_CJK)
    daemon.bake(font, {**SMALL, "face": 1, "size": [8, 9]}).expect(201)
    daemon.bake(font, {**SMALL, "face": 99, "size": "fit", "page": {"size": [64, 64]}}).expect(422)
    failed, done = list_items(daemon, "jobs")
    assert (done["font"]["family"], done["sizes"]) == ("Noto Sans CJK KR", [{"size": 8}, {"size": 9}])
    assert (failed["font"]["face"], failed["font"]["family"], failed["sizes"]) == (99, None, [{"size": "fit"}])


def test_a_search_takes_text_as_text(daemon):
    file_name = unicodedata.normalize("NFD", "Écran 100% 'q' \"w\" 見出し ЖУК.ttf")
    roboto, inter = add_font(daemon, ROBOTO, file_name), add_font(daemon, INTER, "i.ttf")
    daemon.bake(roboto, {**SMALL, "name": "Menu"}).expect(201)
    key = daemon.bake(inter, {**SMALL, "name": "big_hud", "variation": "bold"}).expect(201).json["key"]
    daemon.request("PUT", "/v1/names/title-ja", f'{{"key": "{key}"}}').expect(201)
    first = ["ROBOTO", "éCRAN", "%", "'", '"w"', "見", "見出", "жук", "bo 100", "ｒｏｂ　見"]
    searches = {**dict.fromkeys([*first, "mEnU"], ["Menu"]),
                **dict.fromkeys(["_", "bold inter", "TITLE-JA", "ja  bold"], ["big_hud"]),
                **dict.fromkeys(["", " ", "t"], ["big_hud", "Menu"]),
                **dict.fromkeys(["m_nu", "m%u", "*", "\\", "' OR 1 --", "menu inter", "title roboto"], [])}
    for search, expected in searches.items():
        assert search_items(daemon, "atlases", q=search) == search_items(daemon, "jobs", q=search) == expected, search
    assert [atlas["names"] for atlas in list_items(daemon, "atlases")] == [["title-ja"], []]
    for search in first:
        assert [font["file_name"] for font in list_items(daemon, "fonts", q=search)] == [file_name], search
    assert list_items(daemon, "fonts", q="_") == []


@pytest.mark.parametrize("collection", ["atlases", "jobs"])
def test_a_search_has_pages(daemon, collection):
    font = daemon.add_font(ROBOTO)
    for number in range(6):
        daemon.bake(font, {**SMALL, "name": f"{'odd' if number % 2 else 'even'}{number}"}).expect(201)
    first = daemon.get(f"/v1/{collection}", q="odd", limit=2).json
    last = daemon.get(f"/v1/{collection}", q="odd", limit=2, cursor=first["next"]).json
    assert [item["name"] for item in first["items"] + last["items"]] == ["odd5", "odd3", "odd1"]
    assert not last["next"]


def test_jobs_are_filtered_by_state(start_daemon, mock_worker):
    daemon = start_daemon("--workers", "1", program=mock_worker.program)
    font = daemon.add_font(ROBOTO)
    daemon.bake(font, {**SMALL, "name": "done"}).expect(201)
    daemon.bake(font, {**SMALL, "name": "failed", "face": 3}).expect(422)
    mock_worker.hold()
    daemon.bake(font, {**SMALL, "name": "running"}, wait=0).expect(202)
    wait_until(lambda: search_items(daemon, "jobs", state="running"))
    daemon.bake(font, {**SMALL, "name": "queued"}, wait=0).expect(202)
    daemon.delete(daemon.bake(font, {**SMALL, "name": "cancelled"}, wait=0).location).expect(200)
    for state in ("queued", "running", "done", "failed", "cancelled"):
        assert search_items(daemon, "jobs", state=state, limit=1) == [state]
    assert search_items(daemon, "jobs", state="done,running,queued") == ["queued", "running", "done"]
    assert search_items(daemon, "jobs", state="failed,running", q="fail") == ["failed"]
    mock_worker.release()


@pytest.mark.parametrize("target", ["jobs?state=run", "jobs?state=done,,failed", "atlases?state=done", "atlases?q=%ff",
                                    "atlases?brief=maybe", "fonts?q=" + "a" * 257])
def test_a_bad_filter_is_rejected(daemon, target):
    daemon.get(f"/v1/{target}").expect(400, "bad_query")


def test_a_font_keeps_the_first_file_name_that_it_is_sent_with(daemon):
    font = daemon.add_font(ROBOTO)
    daemon.bake(font, SMALL).expect(201)
    assert "file_name" not in daemon.get(f"/v1/fonts/{font}").json
    assert post_file(daemon, "/v1/fonts", ROBOTO, "fonts/Body <b>.ttf").json["file_name"] == "Body <b>.ttf"
    assert daemon.post("/v1/fonts", ROBOTO, file_name="other.ttf").json["file_name"] == "Body <b>.ttf"
    daemon.restart()
    assert daemon.get(f"/v1/fonts/{font}").json["file_name"] == "Body <b>.ttf"
    assert [atlas["font"]["file_name"] for atlas in list_items(daemon, "atlases", q="body")] == ["Body <b>.ttf"]
    assert daemon.post("/v1/fonts", make_bdf(), file_name=b"C:\\a\\b\xff\n.bdf").json["file_name"] == "b??.bdf"


def test_nodes_agree_on_a_file_name(start_node):
    first, second, third = start_node(), start_node(), start_node()
    font = add_font(first, ROBOTO, "Body.ttf")
    assert second.get(f"/v1/fonts/{font}").json["file_name"] == "Body.ttf"
    assert third.post("/v1/fonts", ROBOTO, file_name="other.ttf").json["file_name"] == "Body.ttf"
    first.delete(f"/v1/fonts/{font}").expect(204)
    assert "file_name" not in first.post("/v1/fonts", ROBOTO).json


def test_lost_labels_are_made_again(daemon):
    daemon.bake(ROBOTO, SMALL).expect(201)
    before = list_items(daemon, "atlases")
    daemon.execute_sql("DELETE FROM atlas_labels")
    assert [atlas["key"] for atlas in list_items(daemon, "atlases")] == [before[0]["key"]]
    daemon.restart()
    assert list_items(daemon, "atlases", q="roboto") == before


@pytest.mark.parametrize("collection", ["atlases", "jobs"])
def test_a_search_finds_the_key_type_and_size(daemon, collection):
    key = daemon.bake(ROBOTO, {"type": "mono", "size": 17}).json["key"]
    daemon.bake(ROBOTO, {"size": 19})
    for query in (key[:8].upper(), key, "mono", "17 px"):
        assert [item["key"] for item in list_items(daemon, collection, q=query)] == [key], query


def test_the_latest_failure_is_listed_first(start_daemon, mock_worker):
    daemon = start_daemon("--workers", "1", program=mock_worker.program)
    font = daemon.add_font(ROBOTO)
    mock_worker.hold()
    daemon.bake(font, {**SMALL, "name": "failed", "face": 3}, wait=0).expect(202)
    wait_until(lambda: search_items(daemon, "jobs", state="running"))
    daemon.delete(daemon.bake(font, {**SMALL, "name": "cancelled"}, wait=0).location).expect(200)
    mock_worker.release()
    wait_until(lambda: search_items(daemon, "jobs", state="failed"))
    assert search_items(daemon, "jobs") == ["failed", "cancelled"]
