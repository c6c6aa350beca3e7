"""Using the names of atlases, as a client does."""
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urljoin


def put(client, name, key, headers=None):
    return client.request("PUT", f"/v1/names/{name}", json.dumps({"key": key}), headers)


def make_if_match(key):
    return {"If-Match": f'"{key}"'}


def resolve_name(client, name):
    return client.get(f"/v1/names/{name}").expect(307).json["key"]


def follow_redirect(client, path, **query):
    path = f"/v1/names/{path}"
    return client.get(urljoin(path, client.get(path, **query).expect(307).location))


def bake_keys(client, font, count):
    return [client.bake(font, {"size": 8 + i, "charset": {"text": "ab"}}).json["key"] for i in range(count)]


def run_concurrently(*requests):
    """Makes them all at once, and gives their statuses."""
    start = threading.Barrier(len(requests))

    def run(request):
        start.wait()
        return request().status

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(run, requests))


def check_one_writer_wins(clients, name, keys):
    """Each client tries for its own key: first while the name is free, then while it stands for keys[0]."""
    for headers, success in (({"If-None-Match": "*"}, 201), (make_if_match(keys[0]), 200)):
        statuses = run_concurrently(*(lambda c=client, k=key: put(c, name, k, headers)
                                      for client, key in zip(clients, keys[1:])))
        assert sorted(statuses) == [success] + [412] * (len(clients) - 1)
        assert {resolve_name(client, name) for client in clients} == {keys[1 + statuses.index(success)]}
        put(clients[0], name, keys[0]).expect(200)
