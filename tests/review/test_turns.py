"""Playing and moving speech, in real Chromium."""

import shutil
import subprocess
import wave
from dataclasses import replace

import docx
import pytest
from playwright.sync_api import expect

from tests.night_desk import saved, weather, words_of
from tests.review.browsing import alert, click, history, press, status, type_name
from wordprint import Decision, read

LINES = [
    ("SPEAKER_00", "How long have you kept bees?"),
    ("SPEAKER_00", "Eleven years in May."),
    ("SPEAKER_00", "And how many hives is that now? Nine. Goodness me."),
    ("SPEAKER_01", "They do most of the work."),
]
SRT = "".join(
    f"{n + 1}\r\n00:00:{n}0,000 --> 00:00:{n}9,000\r\n[{label}]: <i>{text}</i>\r\n\r\n"
    for n, (label, text) in enumerate(LINES)
)


@pytest.fixture
def sound(tmp_path):
    with wave.open(str(tmp_path / "weather.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 8000 * 180))
    return {weather().id: tmp_path / "weather.wav"}


def time_played(page):
    return page.evaluate("document.querySelector('audio').currentTime")


def move_only(page, sentence):
    press(page, "m")
    click(page, "Tick or untick all")
    page.get_by_role("checkbox", name=sentence).check()


def name_both(page):
    for label, name in (("SPEAKER_01", "Bo Ek"), ("SPEAKER_00", "Ann Lee")):
        click(page, label, "option")
        press(page, "n")
        type_name(page, name)


def downloaded(page, folder):
    with page.expect_download() as download:
        press(page, "d")
    download.value.save_as(path := folder / "out" / download.value.suggested_filename)
    return path


def test_p_and_m_take_the_labels_own_turn_and_not_the_hosts(page, visit, archive, sound):
    visit(weather(), audio=sound)
    click(page, "SPEAKER_02", "option")
    first = next(turn for turn in weather().turns if turn.speaker == "SPEAKER_02")
    press(page, "p")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    assert first.start <= time_played(page) < first.end
    press(page, "p", "m")
    type_name(page, "Len Dacre")
    assert history(archive) == ["turn 4 of SPEAKER_02 is Len Dacre"]


def test_a_turn_without_an_end_stops_at_the_next(page, visit, sound):
    turns = tuple(replace(it, start=float(n), end=None) for n, it in enumerate(weather().whole_turns()))
    visit(replace(weather(), turns=turns), audio=sound)
    press(page, "p")
    page.wait_for_function("() => document.querySelector('audio').played.length")
    expect(page.get_by_role("button", name="Stop")).to_have_count(0)
    assert 9 <= time_played(page) < 10


def test_missing_audio_is_called_missing(page, visit, sound):
    visit(weather(), audio=sound)
    sound[weather().id].unlink()
    press(page, "p")
    expect(alert(page)).to_contain_text("weather.wav is missing")


def test_one_line_moves_to_an_unnamed_label_and_the_download_keeps_its_style(page, visit, archive, tmp_path):
    (file := tmp_path / "bees.srt").write_bytes(SRT.encode())
    visit(*read(file))
    move_only(page, "Eleven years")
    page.get_by_role("group", name="Speakers of this recording").get_by_role("button").click()
    expect(status(page)).to_have_text("Saved: in bees, sentence 2 of turn 1 of SPEAKER_00 is SPEAKER_01.")
    for label in ("SPEAKER_00", "SPEAKER_01"):
        expect(page.get_by_role("option", name=label)).to_contain_text("0:18")
    expect(page.get_by_role("img", name="SPEAKER_00 has 2 of 4 turns")).to_contain_text("SPEAKER_010:18")
    name_both(page)
    assert words_of(archive, "Bo Ek") == 10
    expected = SRT.replace("SPEAKER_00]: <i>Eleven", "SPEAKER_01]: <i>Eleven")
    expected = expected.replace("SPEAKER_00", "Ann Lee").replace("SPEAKER_01", "Bo Ek")
    assert downloaded(page, tmp_path).read_bytes() == expected.encode()


def test_selected_text_moves_even_across_turns(page, visit, archive, tmp_path):
    visit(*saved(tmp_path / "bees.txt", "".join(f"{label}: {text}\n" for label, text in LINES)))
    page.evaluate("""() => {
        const [one, other] = document.querySelectorAll("#transcript p");
        getSelection().setBaseAndExtent(one.lastChild, one.lastChild.length - 5, other, 1);
    }""")
    press(page, "m")
    type_name(page, "Cy Dunn")
    assert history(archive) == [
        "sentence 5 of turn 1 of SPEAKER_00 is Cy Dunn",
        "turn 2 of SPEAKER_01 is Cy Dunn",
    ]
    expect(page.get_by_role("img", name="Timeline")).to_contain_text("Cy Dunn")


def test_a_word_download_with_a_moved_sentence_opens_in_libreoffice(page, visit, tmp_path):
    document = docx.Document()
    for label, text in LINES[2:]:
        paragraph = document.add_paragraph(style="Quote")
        paragraph.add_run(f"{label}:").bold = True
        paragraph.add_run(f" {text}")
    document.save(tmp_path / "bees.docx")
    visit(*read(tmp_path / "bees.docx"))
    move_only(page, "Nine")
    page.get_by_role("dialog").get_by_role("button", name="SPEAKER_01").click()
    expect(status(page)).to_contain_text("Saved")
    name_both(page)
    copy = downloaded(page, tmp_path)
    bold = [
        (it.style.name, "".join(run.text for run in it.runs if run.bold))
        for it in docx.Document(copy).paragraphs
    ]
    assert [(style, text.strip()) for style, text in bold] == [("Quote", "Ann Lee:"), ("Quote", "Bo Ek:")] * 2
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = [shutil.which("soffice"), profile, "--headless", "--convert-to", "txt:Text", copy]
    subprocess.run(convert, cwd=tmp_path, check=True, capture_output=True, timeout=120)
    assert (tmp_path / "bees.txt").read_text("utf-8-sig").splitlines() == [
        "Ann Lee: And how many hives is that now?",
        "Bo Ek: Nine.",
        "Ann Lee: Goodness me.",
        "Bo Ek: They do most of the work.",
    ]


def test_a_passage_of_the_archive_is_found_and_played(page, visit, archive, sound):
    archive.decisions.confirm(weather(), Decision("SPEAKER_03", "Len Dacre"))
    visit(audio=sound)
    click(page, "Search", "link")
    expect(page.get_by_role("textbox", name="Words to search for")).to_be_focused()
    type_name(page, "<b>lorry")
    expect(page.get_by_text("No passage has all of that.")).to_be_visible()
    page.get_by_role("textbox", name="Words to search for").fill("lorry")
    press(page, "Enter")
    passages = page.get_by_role("list", name="Passages")
    expect(passages).to_contain_text("Len Dacre")
    expect(passages.locator("mark")).to_have_text("lorry")
    click(page, "Play")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    assert time_played(page) >= next(it.start for it in weather().turns if it.speaker == "SPEAKER_03")
