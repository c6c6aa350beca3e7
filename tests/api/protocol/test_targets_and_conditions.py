"""Request targets in absolute form, and If-Match."""
import contextlib

from support.paths import ROBOTO


def get_status(daemon, target, *headers):
    """The target and the headers are sent as they are given."""
    with contextlib.closing(daemon.connect()) as connection:
        connection.putrequest("GET", target, skip_host=True)
        for name, value in headers:
            connection.putheader(name, value)
        connection.endheaders()
        return connection.getresponse().status


def test_a_target_may_be_an_absolute_url(daemon):
    assert daemon.post(f"{daemon.url}/v1/fonts", ROBOTO).status == 201
    assert len(daemon.get(f"{daemon.url}/v1/fonts", limit=1).json["items"]) == 1
    daemon.get(f"{daemon.url}/v1/fonts", limit="x").expect(400, "bad_query")
    for target, status in [("HTTPS://localhost/v1/status", 200), ("http://[::1]:80", 200), ("http://localhost?x", 200),
                           ("http://localhost/none", 404), ("http:///v1/status", 400), ("http://a@localhost/", 400),
                           (f"http://{'a' * 300}/", 400), ("ftp://localhost/v1/status", 404)]:
        assert get_status(daemon, target, ("Host", "localhost")) == status, target


def test_the_target_s_host_is_the_one_that_is_checked(daemon):
    assert get_status(daemon, "http://other.example/v1/status", ("Host", "localhost")) == 403
    foreign = ("Host", "other.example")
    assert get_status(daemon, "http://localhost/v1/status", foreign) == 200
    assert get_status(daemon, "http://localhost/v1/status", foreign, ("Origin", "http://localhost")) == 200
    assert get_status(daemon, "http://localhost/v1/status", foreign, ("Origin", "http://other.example")) == 403


def test_a_read_is_compared_with_its_etag(daemon):
    atlas = daemon.bake(ROBOTO, {"size": 12}).expect(201).location
    for path in (f"{atlas}/atlas.fnt", "/"):
        etag = daemon.get(path).expect(200).headers["ETag"]
        for method in ("GET", "HEAD"):
            for tags in (etag, "*", f'"a,b", W/"c",{etag} , "d"'):
                daemon.request(method, path, headers={"If-Match": tags}).expect(200)
            for tags in ('"other"', f"W/{etag}", etag.strip('"'), '"a, * ,b"', ""):
                daemon.request(method, path, headers={"If-Match": tags}).expect(412)
        daemon.get(path, {"If-Match": '"other"', "If-None-Match": etag}).expect(412, "precondition_failed")
        daemon.get(path, {"If-Match": etag, "If-None-Match": etag}).expect(304)
        assert get_status(daemon, path, ("If-Match", '"other"'), ("if-match", etag)) == 200
    daemon.get(f"{atlas}/none.png", {"If-Match": '"other"'}).expect(404)
    daemon.get("/v1/fonts", {"If-Match": '"other"'}).expect(412)
    daemon.get("/v1/fonts", {"If-Match": "*"}).expect(200)


def test_a_change_whose_condition_fails_is_not_made(daemon):
    daemon.post("/v1/fonts", ROBOTO, {"If-Match": '"other"'}).expect(412)
    assert daemon.list_items("fonts") == []
    atlas = daemon.bake(ROBOTO, {"size": 12}).expect(201).location
    for path in (atlas, f"/v1/fonts/{daemon.add_font(ROBOTO)}"):
        daemon.request("DELETE", path, headers={"If-Match": '"other"'}).expect(412, "precondition_failed")
        daemon.get(path).expect(200)
        daemon.request("DELETE", path, headers={"If-Match": "*"}).expect(204)
        daemon.request("DELETE", path, headers={"If-Match": "*"}).expect(404)
