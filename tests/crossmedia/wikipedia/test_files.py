"""Biographies from dumps, folders and JSON Lines."""

import bz2
import gzip
import json
import tracemalloc
from xml.sax.saxutils import escape

import pytest

from wordprint import WordprintError
from wordprint.crossmedia.wikipedia.files import read_dump


def life(what):
    return f"He {what}.\n[[Category:Living people]]"


def xml(pages, revision=7):
    listed = "".join(
        f"<page><title>{escape(title)}</title><ns>0</ns><id>1</id><revision><id>{revision}</id>"
        f"<contributor><id>99</id></contributor><text>{escape(text)}</text></revision></page>"
        for title, text in pages.items()
    )
    site = "<siteinfo><base>https://en.wikipedia.org/wiki/Main_Page</base></siteinfo>"
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{site}{listed}</mediawiki>'.encode()


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / "in" / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(content, list):
            content = "\n".join(row if isinstance(row, str) else json.dumps(row) for row in content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


SMITHS = {
    "Adam Smith": life("wrote on wealth"),
    "Adam Smith (politician)": life("sits in Congress"),
    "Peter Roskam": life("is from Illinois"),
    "Pete Roskam": "#REDIRECT [[Peter Roskam]]",
    "Berlin": "A city.",
}


@pytest.mark.parametrize(
    ("suffix", "pack"),
    [("xml", bytes), ("xml-p1p41242", bytes), ("xml.gz", gzip.compress), ("xml-p1p9.bz2", bz2.compress)],
)
def test_a_dump_gives_its_people_and_keeps_namesakes_apart(wiki, add, kept, write, suffix, pack):
    report = add(paths=[write(f"dump.{suffix}", pack(xml(SMITHS)))])
    assert list(kept()) == ["Adam Smith", "Adam Smith (politician)", "Peter Roskam"]
    it = kept()["Adam Smith (politician)"]
    assert (it.revision, it.url, it.language) == (
        7,
        "https://en.wikipedia.org/wiki/Adam_Smith_(politician)",
        "en",
    )
    assert report.other_pages == 2
    assert not report.doubts
    assert not wiki.requests


@pytest.mark.parametrize("titles", [["Adam Smith", "Adam Smith (politician)"], ["Adam Smith (politician)"]])
def test_a_speaker_gets_no_namesakes_page(add, kept, write, heard, titles):
    heard("Adam Smith", "Peter Roskam")
    dump = write("dump.xml", xml({title: SMITHS[title] for title in [*titles, "Peter Roskam"]}))
    report = add(paths=[dump])
    assert [(doubt.name, list(doubt.choices)) for doubt in report.doubts] == [("Adam Smith", titles)]
    assert [(match.name, match.opening) for match in report.matches] == [
        ("Peter Roskam", "He is from Illinois.")
    ]
    assert list(kept()) == ["Peter Roskam"]

    add("Adam Smith=Adam Smith (politician)", paths=[dump])
    assert add(paths=[dump]).changes == {"unchanged": 2}
    assert kept()["Adam Smith"].text == "He sits in Congress."


@pytest.mark.parametrize("name", ["Pete Roskam", "pete roskam"])
def test_names_pick_pages_from_a_dump_through_redirects(add, kept, write, name):
    report = add(name, "Berlin", "Ada Okafor", paths=[write("dump.xml", xml(SMITHS))])
    assert [(it.name, it.title) for it in kept().values()] == [(name, "Peter Roskam")]
    assert [doubt.name for doubt in report.doubts] == ["Berlin", "Ada Okafor"]


def test_a_pin_takes_over_the_page_that_stood_in_for_its_person(add, kept, write):
    dump = write("dump.xml", xml({"Adam Smith (politician)": life("sits in Congress")}))
    add(paths=[dump])
    add("Adam Smith=Adam Smith (politician)", paths=[dump])
    add(paths=[dump])
    assert list(kept()) == ["Adam Smith"]


def test_a_dump_overwrites_neither_notes_nor_a_newer_revision(add, kept, write):
    add(
        paths=[write("Adam Smith.txt", "Our own notes."), write("new.xml", xml({"Al Ng": life("is new")}, 9))]
    )
    old = write("old.xml", xml({"Adam Smith": life("wrote on wealth"), "Al Ng": life("is old")}))
    assert "--replace" in add(paths=[old]).doubts[0].reason
    assert [it.text for it in kept().values()] == ["Our own notes.", "He is new."]
    assert add(paths=[old], replace=True).changes == {"replaced": 2}


def test_a_folder_of_wikitext_and_plain_text(add, kept, write):
    write("zoe-roux.wiki", "'''Zoé Roux''', née le 3 mai 1970, anime [[Soir 3]].")
    write("John_F._Okafor.txt", "Présente le journal télévisé.\r\n\r\nÀ Lagos.".encode("cp1252"))
    write("README.txt", "Biographies.")
    folder = write("photo.jpg", b"\xff\xd8").parent
    report = add(paths=[folder], language="fr", encoding="cp1252")  # one line is too little to detect it by
    assert {name: (it.text, it.language) for name, it in kept().items()} == {
        "John F. Okafor": ("Présente le journal télévisé.\nÀ Lagos.", "fr"),
        "Zoé Roux": ("Zoé Roux, née le 3 mai 1970, anime Soir 3.", "fr"),
    }
    assert not report.failures
    assert not report.doubts


def test_json_lines_say_whose_page_it_is_and_a_bad_line_costs_no_other(add, kept, write, heard):
    heard("Adam Smith")
    smith = {"speaker": "Adam Smith", "lang": "en", "format": "wikitext"}
    rows = [
        smith | {"title": "Adam Smith (politician)", "text": "{{other people}}He sits in [[Congress]]."},
        smith | {"title": "Adam Smith", "text": "He wrote on wealth."},
        "{broken",
        {"speaker": "Al Ng"},
        {"Name": "Ada Okafor", "Text": "She hosts.", "revision": 12, "url": "https://example.org/ada"},
    ]
    report = add(paths=[write("people.jsonl", rows)])
    assert {name: it.text for name, it in kept().items()} == {
        "Ada Okafor": "She hosts.",
        "Adam Smith": "He sits in Congress.",
    }
    assert kept()["Adam Smith"].url == "https://en.wikipedia.org/wiki/Adam_Smith_(politician)"
    assert [doubt.name for doubt in report.doubts] == ["Adam Smith"]
    assert "line 3" in report.failures[0]
    assert "line 4" in report.failures[1]


def test_a_name_finds_its_row_whatever_the_title(add, kept, write):
    rows = [
        {"speaker": "Bob Ng", "title": "Robert Ng (poet)", "text": "Verse."},
        {"name": "Al Ng", "text": "No."},
    ]
    add("Bob Ng", paths=[write("people.jsonl", rows)])
    assert {name: it.title for name, it in kept().items()} == {"Bob Ng": "Robert Ng (poet)"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.xml.bz2", bz2.compress(xml(SMITHS))[:-30], "cut short"),
        ("other.xml", b"<Trans/>", "no MediaWiki dump"),
        ("entities.xml", b'<!DOCTYPE m [<!ENTITY a "b">]><mediawiki>&a;</mediawiki>', "damaged"),
        ("huge.xml.gz", gzip.compress(xml({"Al Ng": "a" * 5_000_000})), "over the limit"),
        ("turns.jsonl", [{"recording": "ep-1", "speaker": "Al Ng", "text": "Hi."}], "wordprint index"),
        ("notes.pdf", b"%PDF", "no biographies"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_makes_no_archive(add, archive, write, name, content, message):
    [failure] = add(paths=[write(name, content)]).failures
    assert name in failure
    assert message in failure
    assert not archive.folder.exists()


def test_a_dump_that_is_cut_short_keeps_the_pages_before_the_cut(add, kept, write):
    assert add(paths=[write("dump.xml", xml(SMITHS)[:-60])]).failures
    assert len(kept()) == 3


def test_a_dump_is_read_in_constant_memory(write):
    dump = write("dump.xml.bz2", bz2.compress(xml({f"Page {n}": f"word {n} " * 400 for n in range(2000)}), 1))
    tracemalloc.start()
    count = sum(1 for _ in read_dump(dump))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2000
    assert peak < 2_000_000


def test_real_dumps(add, kept, data):
    report = add(paths=[data / "wikipedia" / "xml"])
    assert set(kept()) == {
        "Angela Merkel", "Antoine Meillet", "Arthur Schopenhauer", "Ferdinand Piëch",
        "Jim Pewter", "Marian Breland Bailey",
    }  # fmt: skip
    assert kept()["Angela Merkel"].revision == 1059068719
    assert not report.failures


@pytest.mark.parametrize("encoding", ["x", "shift_jis", "idna", "rot13"])
def test_a_dump_in_an_encoding_that_expat_lacks(write, encoding):
    with pytest.raises(WordprintError, match="save it as UTF-8"):
        list(read_dump(write("a.xml", f'<?xml version="1.0" encoding="{encoding}"?><mediawiki/>')))


def test_a_tag_that_never_ends(write):
    with pytest.raises(WordprintError, match="over the limit"):
        list(read_dump(write("a.xml", '<mediawiki a="' + "a" * 13_000_000)))


def test_people_whose_rows_share_a_title_keep_their_own_text(add, kept, write):
    texts = {"Ada Okafor": "She hosts.", "Al Ng": "He reads."}
    rows = [{"name": name, "title": "Presenter", "text": text} for name, text in texts.items()]
    both = write("both.jsonl", rows)
    assert add(*texts, paths=[both]).changes == {"added": 2}
    assert add(*texts, paths=[both]).changes == {"unchanged": 2}
    assert not add("Ada Okafor", paths=[write("al.jsonl", rows[1:])]).changes
    assert {name: it.text for name, it in kept().items()} == texts


def test_a_pin_to_the_row_of_another_name_outlasts_renewal(add, write):
    path = write("people.jsonl", [{"name": "Robert Ng", "text": "Verse."}])
    add("Bob Ng=Robert Ng", paths=[path])
    assert add("Bob Ng", paths=[path]).changes == {"unchanged": 1}


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_files_does_not_choose_a_page(add, kept, write, order):
    old, new = (write(f"{n}.xml", xml({"Al Ng": life(f"is at {n}")}, n)) for n in (7, 9))
    moved = write("moved.xml", xml({"Al Ng": "#REDIRECT [[Albert Ng]]", "Albert Ng": life("is elsewhere")}))
    for dump in (new, moved):
        [doubt] = add("Al Ng", paths=[write("Al Ng.txt", "Our own notes."), dump][::order]).doubts
        assert "different pages" in doubt.reason
    add("Al Ng", paths=[old, new][::order])
    assert kept()["Al Ng"].text == "He is at 9."


def test_an_old_name_does_not_become_a_person_again(add, kept, write, archive):
    path = write("people.jsonl", [{"name": "Al Ng", "text": "He reads."}])
    add(paths=[path])
    archive.people.rename("Al Ng", "Albert Ng")
    assert add(paths=[path]).changes == add("Al Ng", paths=[path]).changes == {"unchanged": 1}

    dump = write("dump.xml", xml({"Al Ng": life("writes verse")}))
    assert "Albert Ng=Al Ng" in add(paths=[dump]).doubts[0].reason
    add("Al Ng=Al Ng", paths=[dump])
    assert add(paths=[dump]).changes == {"unchanged": 1}
    assert {name: it.text for name, it in kept().items()} == {"Albert Ng": "He writes verse."}


def test_a_dump_does_not_bring_a_forgotten_person_back_under_their_page_s_title(add, kept, write, archive):
    dump = write("dump.xml", xml({"Al Ng (poet)": life("writes verse")}))
    add("Al Ng=Al Ng (poet)", paths=[dump])
    archive.people.forget("Al Ng")
    assert add(paths=[dump]).forgotten == ["Al Ng (poet)"]
    assert not kept()
    assert add("Al Ng (poet)", paths=[dump]).changes == {"added": 1}


def test_nor_under_a_title_that_is_unlike_their_name(add, kept, write, archive):
    dump = write("dump.xml", xml({"Albert Wu": life("writes verse")}))
    add("Al Ng=Albert Wu", paths=[dump])
    archive.people.forget("Al Ng")
    assert add(paths=[dump]).forgotten == ["Albert Wu"]
    assert not kept()
    archive.people.allow("Al Ng")
    assert add(paths=[dump]).changes == {"added": 1}


def test_a_row_is_not_looked_up_for_one_name_when_another_has_its_page(add, write):
    add(paths=[write("dump.xml", xml({"Robert Ng": life("writes verse")}))])
    row = {"name": "Bob Ng", "title": "Robert Ng", "lang": "en", "text": life("writes verse")}
    [doubt] = add("Bob Ng", paths=[write("people.jsonl", [row])]).doubts
    assert "already the biography of Robert Ng" in doubt.reason
