"""The inputs that each target starts from: make_TARGET_seeds yields those of fuzz_TARGET.c."""
import contextlib
import hashlib
import json
import re
import sqlite3
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from support.baked import bake
from support.inputs import icons
from support.inputs.apple_kerning import FORMATS, replace_kerning_table
from support.inputs.small_fonts import make_small_fonts, open_font, serialize_font
from support.paths import ROBOTO, ROOT
from support.service.daemon import Daemon


def make_params_seeds():
    """The manual's examples, and each parameter with each of the values that the schema names."""
    for page in ROOT.glob("docs/**/*.md"):
        for example in re.findall(r"```json\n(.*?)```|'(\{.*?\})'|`(\{.*?\})`", page.read_text(), re.DOTALL):
            yield "".join(example).encode()
    for name, rule in json.loads((ROOT / "schema/params.schema.json").read_text())["properties"].items():
        for value in [rule.get("default"), *rule.get("enum", []), *rule.get("examples", [])]:
            yield json.dumps({name: value}).encode()


def make_charset_seeds():
    for text in ["20, 41-5a, U+2018", "[0x20, 0x7e], 'A', \"b\\\"c\\n\" 65 ['a', 'z']", "0-9, 12", "all",
                 "\ufeffGrüße\r\n\t中😀", '{"a": ["b\\u00e9\\ud83d\\ude00", {"c": 1}]}']:
        yield text.encode()
    yield "text".encode("utf-16")


def make_translations_seeds():
    po = ('msgid ""\nmsgstr "Content-Type: text/plain; charset=EUC-JP\\n"\n#, c-format\nmsgctxt "a"\n'
          'msgid "%<PRIu64>"\nmsgid_plural "b"\nmsgstr[0] "\\244\\xa2" "語%<PRIu64>"\nmsgstr[1] "c"\n'
          '#, fuzzy\nmsgid "d"\nmsgstr "e"\n#~ msgid "f"\n#~ msgstr ""\nmsgid "g"\nmsgstr "h"\n').encode("euc-jp")
    mo = subprocess.run(["msgfmt", "-o", "-", "-"], input=po, stdout=subprocess.PIPE, check=True).stdout
    tree = '{"a": ["語\\u00e9", 1.5, {"@b": "c",},], /* d */ "a": null, "e": "f"} // g'.encode()
    files = [b"a\\u00e9\r\nb", po, mo, tree, tree, b"# a\nb\\ c = \\ud83d\\ude00\\\n  d\ne:f\ne g"]
    files += [text.encode() for text in [
        '--- !u!114 &1\nde: &a {b: "\\uD83D\\uDE00", &k c: [d, ~]}\ne: {<<: [*a], f: *k}\n---\nMonoBehaviour:\n'
        "  m_TableData:\n  - m_Id: 1\n    m_Localized: |\n      {n, plural, one{'#' #} other{'{''}'}}\n",
        '/* a */ "b" = "\\UD83D\\UDE00\\101\\n"; // c\nd;',
        '{"sourceLanguage":"en","strings":{"a":{"localizations":{"de":{"stringUnit":{"value":"%#@n@"},"substitutions":'
        '{"n":{"argNum":1,"variations":{"plural":{"one":{"stringUnit":{"value":"%arg"}}}}}}}}},"b":{}}}',
        '<TS language="de"><context><name>a</name><message id="b"><source>c<byte value="x9"/></source><translation>'
        '<numerusform><lengthvariant>d</lengthvariant></numerusform></translation></message></context></TS>',
        '-a = { $c ->\n *[b] c\n [1] {"\\u00e9"}\n}\n .g = h\nd =\n  { -a(c: "b") } { F($n) }\n'
        ' .e = { -a.g ->\n *[h] { d }\n}',
        "a &amp; \\u{ \\195"]]
    files[5] += b"\nh i = j\nh k = "
    return (bytes([choice]) + files[choice % len(files)] for choice in [*range(2 * len(files)), *range(144, 156)])


def make_font_seeds():
    return (bytes([bake]) + data for data in make_small_fonts().values() for bake in range(4))


def make_markup_seeds():
    for pattern in ["", r"@\w+@|«[^ ]*»", r"\{/?(?:b|[c-e]+)\}.?"]:
        for text in ["אב <b>%s x</b> %*d%% [i]م{}\nر[/i] {{ @a@", "<a href='%s'>a{b}\r\n{/b}</a><br><sprite=1>{0:N}",
                     "{n, plural, one {#}} [img]a[/img]"]:
            yield f"{pattern}\n{text}".encode()


def make_kerning_seeds():
    fonts = make_small_fonts()
    yield from (fonts[name] for name in ("truetype", "cff", "hinted", "contexts", "arabic", "variable", "kern"))
    yield from (serialize_font(replace_kerning_table(open_font(fonts["truetype"]), tag, kind, "A", "V"))
                for tag, kind in FORMATS)


def make_layout_seeds():
    """The layout file is served by no route, so it is read from a store."""
    with tempfile.TemporaryDirectory() as directory:
        daemon = Daemon(Path(directory)).start()
        try:
            pages = [daemon.bake_files(ROBOTO, {"size": 8, "charset": {"text": "AV fé"}, **more}).files["atlas_0.png"]
                     for more in ({"size": [8, 12], "notdef": True}, {"type": "msdf"}, {"type": "mono"},
                                  {"type": "sdf", "strings": {"a": "AV\nf", "b": "é"}, "preshape": False})]
        finally:
            daemon.stop()
        store = sqlite3.connect(next(daemon.data.glob("*.db")))
        layouts = [value for line in store.iterdump() for value in re.findall(r"X'(46424C59\w+)'", line)]
        store.close()
    return [bytes.fromhex(value) + page for value, page in zip(layouts, pages, strict=True)]


def make_lock_seeds():
    for more in ({}, {"size": [8, 12.5], "notdef": True, "mipmaps": 1}, {"page": {"size": [24, 24]}, "spacing": 0}):
        yield bake(ROBOTO, {"stable": True, "size": 12, "charset": {"text": "AV fé.Wij"}, **more}).files["atlas.lock"]
    yield bake(ROBOTO, {"stable": True, "preshape": True, "charset": {},
                        "strings": {"a": "q\u0301"}}).files["atlas.lock"]


def make_settings_seeds():
    yield (b'fontName=A\r\nfontSize=-20\naa=2\nchars=32-126,196\nuseUnicode=0\noutBitDepth=32\ninvA=1\nalphaChnl=0\n'
           b'outlineThickness=1\npaddingUp=1\nscaleH=90\nicon="a\\b.png",57344,1,2,3\n')
    for effect in ("Color", "Gradient", "Outline", "Shadow", "DistanceField"):
        yield (f"font.size=20\npad.top=2\nrender_type=0\nfont.gamma=1.8\nglyph.text=é\\n\n"
               f"effect.class=a.{effect}Effect\n"
               "effect.Color=ff0000\neffect.Width=2.0\neffect.Blur kernel size=3\neffect.Spread=4\n").encode()


def make_png_seeds():
    image = Image.fromarray(icons.make_noise(5, 4))
    return [icons.encode_png(image.quantize(4), bits=2),
            *(icons.encode_png(image.convert(mode)) for mode in ("RGBA", "LA", "1"))]


def make_reply_seeds():
    def make_entry(name, role, data):
        return {"name": name, "media_type": "image/png", "sha256": hashlib.sha256(data).hexdigest(), "role": role,
                "size": len(data)}

    for header, body in [({"files": [make_entry("a.json", 0, b"{}"), make_entry("b", 1, b""),
                                     make_entry("c", 2, b"x")]}, b"{}x"),
                         ({"error": {"code": 2, "field": "/size", "message": "too large"}}, b"")]:
        yield json.dumps({"engine": "0" * 64, **header}).encode() + b"\n" + body


def make_outline_seeds():
    def make_polygon(*corners):
        return b"".join(bytes([index > 0, x, 0, y, 0]) for index, (x, y) in enumerate(corners))

    square = make_polygon((1, 1), (9, 1), (9, 9), (1, 9))
    others = [make_polygon((5, 1), (14, 1), (14, 9), (5, 9)), make_polygon((1, 1), (9, 9), (9, 1), (1, 9)),
              bytes([3, 15, 0, 15, 0, 0, 0, 15, 0, 9, 0, 1, 0, 2, 4, 0, 4, 0, 1, 0, 9, 0])]
    return (bytes([kind]) + square + other for kind in range(4) for other in others)


def make_multipart_seeds():
    nested = "--C\r\nContent-Disposition: file; filename=a\r\n\r\n1\r\n--C--"
    for rest, content in [('filename="=?utf-8?B?w6k=?="\r\nContent-Transfer-Encoding: base64', "Zm9vYg=="),
                          ("filename*=iso-8859-1''%E9\r\nContent-Transfer-Encoding: quoted-printable", "=41=\r\n"),
                          ('filename*0="a\\"";\r\n filename*1*=%41\r\nContent-Type: text/plain; charset=x (y)', ""),
                          ("\r\nContent-Type: multipart/mixed; boundary=C", nested)]:
        part = f"--B \r\nContent-Disposition: form-data; name=text; {rest}\r\n\r\n{content}\r\n"
        yield f'multipart/form-data; boundary="B"\npreamble\r\n{part}{part}--B--\r\nepilogue'.encode()


def make_credentials_seeds():
    fields = {"AccessKeyId": "a", "SecretAccessKey": "b", "Token": "c", "SessionToken": "c",
              "Expiration": "2030-01-31T12:00:00.5+01:00"}
    yield json.dumps(fields).encode()
    yield "".join(f"<{name}>{value}</{name}>" for name, value in fields.items()).encode()


def make_pages_seeds():
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.executescript("PRAGMA page_size = 512; PRAGMA auto_vacuum = INCREMENTAL; CREATE TABLE t (a UNIQUE, b)")
        database.executemany("INSERT INTO t VALUES (?, ?)", [(f"{n:020}", bytes(n % 9 // 8 * 700)) for n in range(20)])
        database.commit()
        yield database.serialize()


def make_plural_forms_seeds():
    return [b"nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : !(n<2 || n>=4*1+0/1-0) ? 1 : 2);", b"nplurals=1;plural=0"]


def make_tables_seeds():
    return (text.encode() for text in [
        'sep=;\r\nTitle\nKey; German(de);Id\na;"b;""\nc";1\n', "de\n\\ud83d\\ude00\\n",
        "keys\t?context\t?plural\tde\t_c\n?pluralrule\na\tb\tc\té\n\t\t\tf\n", ',en,de\na,"b" c,d\n',
        '<?xml version="1.0" encoding="CP1252"?><!DOCTYPE a [<!ENTITY e "f">]><a b="c">&e;<d/>\\u00e9</a>',
        '<resources><string name="a" product="b">"\\u00e9 <b>c</b>" <x:g>%d</x:g></string><plurals name="p">'
        '<item quantity="one"><![CDATA[a]]></item><item>@string/a</item></plurals><color name="c"/></resources>',
        '<root><data name="a" type="System.String, b"><value>c</value><comment>d</comment></data></root>',
        '<xliff><file><trans-unit id="a"><source>b<x equiv-text="c"/></source><target/></trans-unit><unit id="d">'
        '<originalData><data id="e">f</data></originalData><segment><source>g</source><target order="2">'
        '<pc dataRefEnd="e"><cp hex="1B"/></pc></target></segment><ignorable/></unit></file></xliff>'])
