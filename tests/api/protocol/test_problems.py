"""What a problem's detail keeps of the text that it quotes."""
from urllib.parse import quote

import pytest


@pytest.mark.parametrize("lead, shown", [("", "中" * 21 + "?"), ("a", "a" + "中" * 21), ("ab", "ab" + "中" * 20 + "??")])
def test_a_value_truncated_inside_a_character_keeps_the_complete_ones(daemon, lead, shown):
    """The first 64 bytes are quoted, and each of these characters has three."""
    detail = daemon.get("/v1/fonts", limit=lead + "中" * 40).expect(400, "bad_query").json["detail"]
    assert detail.endswith(f'got "{shown}"')


def test_only_the_broken_bytes_and_controls_are_replaced(daemon):
    detail = daemon.get("/" + quote("é\x1b中".encode() + b"\xff" + "文".encode())).expect(404).json["detail"]
    assert "/é?中?文;" in detail
