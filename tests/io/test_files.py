import gzip
from itertools import pairwise

import pytest

from embedlab.errors import EmbedlabError
from embedlab.io.files import File, Upload, open_files

NAMES = {
    "cp1250": ["Dvořák", "Šťastný", "Růžička", "Černý"],
    "cp1251": ["Иван", "Пётр", "Мария", "Ольга"],
    "cp1252": ["José", "Zoë", "François", "Müller"],
    "gbk": ["北京", "上海", "广州", "深圳"],
    "shift_jis": ["東京", "大阪", "さいたま", "名古屋"],
    **{name: ["José", "Иван", "北京", "Dvořák"] for name in ("utf-8", "utf-16", "utf-16-le", "utf-32")},
}


def path_of(names):
    return "".join(f"{one},{other}\n" for one, other in pairwise(names))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r", "\r\n"])
def test_encodings_and_line_endings(read, edges, encoding, ending):
    assert edges(read(f"from,to{ending}José,Zoë{ending}".encode(encoding))) == "José-Zoë"


@pytest.mark.parametrize("encoding", NAMES)
def test_the_encoding_is_detected_and_named(read, encoding):
    text = f"source,target\n{path_of(NAMES[encoding])}"
    graph = read(data := text.encode(encoding))
    assert set(graph.ids) == set(NAMES[encoding])
    (note,) = [note for note in graph.report if "encoding" in note]
    assert data.decode(note.split()[-2]) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "cp1252", "gbk"])
def test_the_first_accent_may_come_late(encoding):
    text = "alpha,beta\n" * 300_000 + path_of(NAMES[encoding])
    assert File("edges.csv", text.encode(encoding)).text[-200:] == text[-200:]


@pytest.mark.parametrize("text", ["+AGE-1,+AOk-\n+ZeVnLIqe-,b\n", "a,~{<:Ky~}\n"])
def test_ascii_is_never_taken_for_an_escape_sequence(text):
    assert File("edges.csv", text.encode()).text == text


def test_a_named_encoding_overrules(read, edges):
    assert edges(read("Иван,Пётр".encode("cp1251"), encoding="cp1251")) == "Иван-Пётр"
    assert edges(read("Bērziņš,Jānis".encode("cp1257"), encoding="cp1257")) == "Bērziņš-Jānis"
    with pytest.raises(EmbedlabError, match=r"Line 2 .* not utf-8"):
        read("a,b\nИван,Пётр".encode("cp1251"), encoding="utf-8")


def test_the_head_ends_with_a_whole_line():
    (file,) = open_files(Upload("e.csv.gz", gzip.compress(b"a,b\nb,c\nc,d\n")), head=10)
    assert (file.name, file.data) == ("e.csv", b"a,b\nb,c\n")


def test_a_control_character_is_found_by_its_line(read):
    with pytest.raises(EmbedlabError, match="line 2 has a control character"):
        read(b"source,target\nalpha,be\0ta\n")
