"""Holds the daemon's replies against schema/openapi.json and the schemas that it refers to."""
import json
import re
from urllib.parse import urlsplit

from jsonschema import Draft202012Validator, RefResolver

from support.paths import ROOT

DOCUMENTS = {path.name: json.loads(path.read_text()) for path in (ROOT / "schema").glob("*.json")}
OPENAPI = DOCUMENTS["openapi.json"]
BASE = "file:///schema/"


def validate(instance, schema):
    """schema is part of the OpenAPI document, or a reference such as {"$ref": "params.schema.json"}."""
    resolver = RefResolver(BASE + "openapi.json", OPENAPI, {BASE + name: text for name, text in DOCUMENTS.items()})
    Draft202012Validator(schema, resolver=resolver).validate(instance)


def find_operation(method, path):
    for template, item in OPENAPI["paths"].items():
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), urlsplit(path).path):
            return item.get(method.lower()) or (item.get("get") if method == "HEAD" else None)
    return None


def check_reply(method, path, reply):
    operation = find_operation(method, path)
    if operation is None:
        assert reply.status in (404, 405), f"{method} {path} is not in openapi.json"
        described = OPENAPI["components"]["responses"]["NotFound"]
    else:
        assert str(reply.status) in operation["responses"], f"{method} {path}: {reply.status} {reply.body[:500]}"
        described = operation["responses"][str(reply.status)]
    if "$ref" in described:
        described = OPENAPI["components"]["responses"][described["$ref"].rpartition("/")[2]]
    for header, rule in described.get("headers", {}).items():
        assert header in reply.headers or rule.get("required") is False, f"{method} {path}: no {header}"
    content = described.get("content")
    if content is None or method == "HEAD":
        assert reply.body == b""
    elif "*/*" not in content and (schema := content[reply.headers.get_content_type()].get("schema")):
        validate(reply.json, schema)
