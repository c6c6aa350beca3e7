"""XLIFF, Android's string resources, RESX, and what all XML has in common."""
import pytest

from support.translations import TranslationError, read


def make_android_xml(body, prolog=""):
    return f"{prolog}<resources>{body}</resources>"


def test_android_resources():
    file = read("strings.xml", make_android_xml(r"""
        <!-- 用語 --><color name="red">#f00</color><style name="s"><item name="a">注</item></style>
        <string name="shop" translatable="false">Caf\u00e9 &#8364; <b>ü</b></string>
        <string-array name="ranks"><item>@string/shop</item><item><![CDATA[<i>Señor</i>]]></item></string-array>
        <plurals name="days"><item quantity="one"><xliff:g id="n" example="五">%d</xliff:g> día</item></plurals>
        <item type="string" name="shop" product="tablet">Bär</item><item type="id" name="b">注</item>"""))
    assert file.entries == [("shop", "Café € ü", 3), ("ranks[1]", "<i>Señor</i>", 4), ("days[one]", "%d día", 5),
                            ("tablet|shop", "Bär", 6)]
    assert not file.warnings


@pytest.mark.parametrize("raw, text", [
    ("\n  a \n b\u00a0 ", "a b\u00a0"), ('" a  b\'s "', " a  b's "), (r"\"a\'\n\t\\u0041\é", "\"a'\n\t\\u0041é"),
    (r"\@string/a", "@string/a"), (r"\ud83d\uDE00", "😀"), ("???", "???"), ('"a  <b>b  c</b>', "a  b c")])
def test_android_escapes_and_spaces(raw, text):
    assert read("a.xml", make_android_xml(f'<string name="a">{raw}</string>')).texts == {"a": text}


def test_xliff_1():
    file = read("ui.xliff", """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
        <file original="注"><header><note>注</note></header><body><group>
        <trans-unit id="1" resname="quit"><source>終了</source><seg-source>終了</seg-source>
          <target>Wyjd&#x17A;</target><note>Grüße</note><alt-trans><target>注</target></alt-trans></trans-unit>
        <trans-unit id="new"><source>新 <g id="1">a</g><x id="2" equiv-text="{n}"/><ph id="3">%s</ph></source>
          <target state="new"> </target></trans-unit></group></body></file></xliff>""")
    assert file.entries == [("quit", "Wyjdź", 4), ("new", "新 a{n}%s", 5)]
    assert not file.warnings


def test_xliff_2():
    file = read("ui.xlf", """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0"><file id="f">
        <unit id="u"><mtc:matches><mtc:match><source>注</source><target>注</target></mtc:match></mtc:matches>
          <notes><note>注</note></notes>
          <originalData><data id="a">[b]</data><data id="b">[/b]</data><data id="c">%d</data></originalData>
          <segment><source>一</source><target order="3"><pc dataRefStart="a" dataRefEnd="b">ź</pc></target></segment>
          <ignorable><source> </source></ignorable>
          <segment><source>二</source><target order="1"><ph dataRef="c"/><cp hex="1F600"/></target></segment></unit>
        <unit id="2" name="new"><segment><source>新<ph equiv="{n}"/></source></segment></unit></file></xliff>""")
    assert file.entries == [("u", "%d😀 [b]ź[/b]", 5), ("new", "新{n}", 8)]
    assert not file.warnings


def test_resx():
    file = read("Menu.de.resx", r"""<root><xsd:schema id="root"><xsd:element name="注"/></xsd:schema>
        <resheader name="version"><value>2.0</value></resheader><metadata name="m"><value>True</value></metadata>
        <data name="Quit" xml:space="preserve"><value> Schließen\n</value><comment>注</comment></data>
        <data name="Typed" type="System.String, mscorlib"><value>ä</value></data>
        <data name="Logo" type="System.Resources.ResXFileRef, System.Windows.Forms"><value>注.png</value></data>
        <data name="Icon" mimetype="application/x-microsoft.net.object.binary.base64"><value>AAAA</value></data>
        <data name="&gt;&gt;button.Name"><value>button</value></data></root>""")
    assert file.entries == [("Quit", " Schließen\\n", 3), ("Typed", "ä", 4)]
    assert not file.warnings


@pytest.mark.parametrize("root", ["LanguageData", "resources", "root"])
def test_an_unknown_dialect_loses_nothing_and_is_warned_of(root):
    file = read("a.xml", rf'<{root}><!-- 注 --><line hint="ü">Caf\u00e9<b>ñ</b></line></{root}>')
    assert [entry.text for entry in file.entries] == ["ü", "Café", "ñ"]
    assert "<line>" in file.warnings["unknown_xml"]


@pytest.mark.parametrize("stated, codec, text", [
    ("UTF-8", "utf-8-sig", "é"), ("UTF-16", "utf-16", "é😀"), ("UTF-16BE", "utf-16-be", "é"),
    ("windows-1252", "cp1252", "€"), ("Shift_JIS", "shift_jis", "終了")])
def test_the_stated_encoding(stated, codec, text):
    body = f'<string name="a">{text}</string>'
    assert read("a.xml",
                make_android_xml(body, f'<?xml version="1.0" encoding="{stated}"?>').encode(codec)).texts == {"a": text}
    misstated = make_android_xml(body, '<?xml version="1.0" encoding="KOI8-R"?>').encode(codec)
    assert read("a.xml", misstated, encoding=stated).texts == {"a": text}


def test_only_the_files_own_entities_are_read(tmp_path):
    body = '<string name="a">&game;</string>'
    assert read("a.xml", make_android_xml(body, '<!DOCTYPE resources [<!ENTITY game "Zoë">]>')).texts == {"a": "Zoë"}
    other = tmp_path / "other.dtd"
    other.write_text('<!ENTITY game "Zoë">')
    for doctype, message in [(f'[<!ENTITY game SYSTEM "{other}">]', "external entity"),
                             (f'[<!ENTITY % all SYSTEM "{other}"> %all;]', "external entity"),
                             (f'SYSTEM "{other}"', "no DTD is loaded")]:
        with pytest.raises(TranslationError, match=message):
            read("a.xml", make_android_xml(body, f"<!DOCTYPE resources {doctype}>"))


def make_nested_entities(count, uses):
    chain = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * uses}">' for n in range(count))
    return make_android_xml(f'<string name="a">&e{count};</string>', f'<!DOCTYPE resources [<!ENTITY e0 "ha">{chain}]>')


@pytest.mark.parametrize("contents, message", [
    (make_nested_entities(12, 10), "entities expand past the limit"),
    (make_nested_entities(5000, 1), "entities pass the limit of 100"),
    ("<a>" * 5000, "nest past the limit of 100"),
    ('<!DOCTYPE a [<!ATTLIST a b CDATA "c">]><a/>', "ATTLIST"),
    (make_android_xml('\n<string name="a">R & D</string>'), r"line 2, column \d+: not valid XML"),
    (make_android_xml(r'<string name="a">\ud83d</string>'), "surrogate"),
    (make_android_xml("", '<?xml version="1.0" encoding="utf-16"?>'), "says that it is utf-16, and is not"),
    ('<xliff><unit><segment><source><cp hex="D800"/></source></segment></unit></xliff>', "names no character"),
    (f'<xliff><unit><originalData><data id="a">{"x" * 9000}</data></originalData><segment><source>'
     + '<ph dataRef="a"/>' * 900, "inline codes expand past the limit"),
], ids=range(9))
def test_rejections_name_the_cause(contents, message):
    with pytest.raises(TranslationError, match=message):
        read("a.xml", contents)
