"""POST /v1/imports."""
from support.paths import ROBOTO

HIERO = b"font.name=Roboto\nfont.size=32\nglyph.text=AB\npad.advance.y=0\n"


def test_settings_alone_name_their_font(daemon):
    reply = daemon.post("/v1/imports", HIERO).expect(200).json
    assert reply["font"] == {"family": "Roboto", "file": None, "bold": False, "italic": False}
    assert [(note["setting"], note["line"]) for note in reply["notes"]] == [("pad.advance.y", 4)]


def test_with_the_font_they_give_parameters_that_bake(daemon):
    reply = daemon.post_parts("/v1/imports", [("settings", HIERO), ("font", ROBOTO)]).expect(200).json
    assert (reply["params"]["base"], reply["notes"]) == (30, [])  # Roboto's ascent is 1900 of 2048.
    daemon.bake(ROBOTO, reply["params"])


def test_bad_files_are_rejected(daemon):
    daemon.post("/v1/imports", b"no settings").expect(400)
    daemon.post("/v1/imports", b"fontSize=big").expect(422)
    daemon.post_parts("/v1/imports", [("font", ROBOTO)]).expect(400)
    daemon.post_parts("/v1/imports", [("settings", HIERO), ("font", b"no font")]).expect(422)


def test_a_stored_font_serves_as_the_part_does(daemon):
    font_id = daemon.post("/v1/fonts", ROBOTO.read_bytes()).json["id"]
    assert daemon.post(f"/v1/imports?font={font_id}", HIERO).expect(200).json["params"]["base"] == 30
    daemon.post(f"/v1/imports?font={'0' * 64}", HIERO).expect(404)
    daemon.post_parts(f"/v1/imports?font={font_id}", [("settings", HIERO), ("font", ROBOTO)]).expect(400)
