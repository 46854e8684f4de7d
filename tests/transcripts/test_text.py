"""Dialogue and Otter's headings, as plain text, Markdown and Word documents."""

import io
import zipfile
from datetime import date

import docx
import pytest

from wordprint import WordprintError
from wordprint.transcripts import Recording, Turn, read_transcripts, write_named_copies, write_transcripts


@pytest.mark.parametrize(
    "layout",
    [
        "{}: {}",
        "{} : {}",
        "**{}:** {}",
        "**{}**: {}",
        "[{}]: {}",
        "[00:01:02] {}: {}",
        "{} (01:02): {}",
        "{} [1:02]:\n{}",
        "{}:\n\n{}",
        ">> {}: {}",
        "{}  1:02\n{}",
        "**{}**  1:02  \n{}",
        "00:01:02 {}\n{}",
    ],
)
def test_layouts(said, layout):
    turns = [
        ("Ann Lee", "We start at 10:30."),
        ("Zoé d'Arc", "Here is the thing: it works."),
        ("Ann Lee", "Good."),
    ]
    assert said("a.txt", "\n\n".join(layout.format(*turn) for turn in turns)) == turns


@pytest.mark.parametrize(
    "line", ["Here is the thing: it works.", "Bottom line: we ship.", "Warning: Wet paint."]
)
def test_a_turn_runs_on_over_lines(said, line):
    text = f"Ann: One.\n{line}\nBob: Two.\nAnn: Three.\nBob: Four.\n"
    assert said("a.txt", text)[:2] == [("Ann", f"One. {line}"), ("Bob", "Two.")]


@pytest.mark.parametrize(
    "label",
    [
        "me011",
        "reader-19",
        "ann lee",
        "M. le président",
        "Dr. Ann Lee, Jr.",
        "Q",
        "王伟",
        "Elle",
        "Can",
        "You",
    ],
)
def test_unusual_labels(said, label):
    assert said("a.txt", f"{label}: One.\nBob: Two.\n{label}: Three.")[::2] == [
        (label, "One."),
        (label, "Three."),
    ]


def test_a_bare_line_from_whisperx_is_nobodys(said):
    assert said("a.txt", "[SPEAKER_00]: One.\n25.\n") == [("SPEAKER_00", "One."), (None, "25.")]


def test_a_file_half_renamed_by_hand(said):
    text = "Ann: One.\n[SPEAKER_01]: Two.\nAnn: Three.\n"
    assert said("a.txt", text) == [("Ann", "One."), ("SPEAKER_01", "Two."), ("Ann", "Three.")]


def test_a_reporters_question_is_not_the_spokespersons(said):
    assert said("a.txt", "MS LEE: Yes?\nQUESTION: Why?\nMS LEE: Well.\nAnswer: no.")[1:] == [
        ("QUESTION", "Why?"),
        ("MS LEE", "Well. Answer: no."),
    ]


@pytest.mark.parametrize("title", ["# Tides", "# Night Desk: Tides"])
def test_a_header_is_not_speech(read, title):
    recording = read(
        "a.md", f"{title}\n\nShow: Night Desk\nDate: 1 March 2024\nHost: Ann Lee\n\nAnn: Hi.\nBob: Hello.\n"
    )
    assert (recording.show, recording.date) == ("Night Desk", date(2024, 3, 1))
    assert recording.turns == (Turn("Ann", "Hi."), Turn("Bob", "Hello."))


def test_otter(read):
    text = (
        "Weekly call\nSPEAKERS\nAnn Lee, Speaker 1\n\nAnn Lee  0:03\nWe meet\nAt 10:30\n\n0:09\nHm.\n\n"
        "Speaker 1  1:02:03\nFine.\n\nTranscribed by https://otter.ai\n"
    )
    assert read("a.txt", text).turns == (
        Turn("Ann Lee", "We meet At 10:30", 3.0),
        Turn(None, "Hm.", 9.0),
        Turn("Speaker 1", "Fine.", 3723.0),
    )


@pytest.mark.parametrize(
    "notes",
    [
        "Remember to edit the intro.\nNote: the guest was late.\nTODO: fix levels\n",
        "Title: Tides\nHost: Ann Lee\nGuest: Bob Ray\n\nWe talk about the sea.\n",
        "Microphone: Shure\nStudio: B\n",
        "00:00 Intro\n05:00 Main Topic\nWith a guest.\n",
        "- repo: one\n- repo: two\n",
        "See the [docs].\n\n[docs]: https://example.org\n",
    ],
)
def test_notes_in_a_folder_are_skipped(save, tmp_path, notes):
    path = save("notes.md", notes)
    assert [problem.path for problem in read_transcripts([tmp_path]).skipped] == [path]


def test_a_doubtful_file_is_read_when_asked_for(said):
    assert said("a.txt", "Ann: Hi\nBob: Hello") == [("Ann", "Hi"), ("Bob", "Hello")]


def word_document(*paragraphs):
    document = docx.Document()
    for runs in paragraphs:
        paragraph = document.add_paragraph()
        for number, text in enumerate(runs):
            paragraph.add_run(text).bold = number == 0
    document.add_table(1, 1).cell(0, 0).text = "Speaker 2: In a table."
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def test_word_is_read_and_renamed_across_runs(save, tmp_path):
    path = save(
        "a.docx", word_document(["Spea", "ker 1: I am Speaker 1."], ["Speaker 2:", "\tHi.\nSpeaker 1: Bye."])
    )
    recordings = read_transcripts([path]).recordings
    assert [turn.text for turn in recordings[0].turns] == ["I am Speaker 1.", "Hi.", "Bye.", "In a table."]
    (copy,) = write_named_copies(recordings, {"a": {"Speaker 1": "Ann Lee"}}, tmp_path / "out")
    first, second = docx.Document(str(copy)).paragraphs
    assert [(run.text, run.bold) for run in first.runs] == [("Ann Lee", True), (": I am Speaker 1.", False)]
    assert second.text == "Speaker 2:\tHi.\nAnn Lee: Bye."


def test_a_cut_off_word_document(refusal):
    assert "damaged" in refusal("a.docx", word_document(["Ann: Hi."])[:2000])


def test_a_word_document_that_opens_but_cannot_be_saved_again_is_called_damaged(save, tmp_path):
    whole, damaged = zipfile.ZipFile(io.BytesIO(word_document(["A: Hi.", "B: Hello."]))), io.BytesIO()
    with zipfile.ZipFile(damaged, "w") as file:
        for part in whole.namelist():
            untyped = b'<Relationship Id="x" Target="docProps/app.xml"/></Relationships>'
            content = whole.read(part)
            file.writestr(
                part, content.replace(b"</Relationships>", untyped) if part == "_rels/.rels" else content
            )
    recordings = read_transcripts([save("a.docx", damaged.getvalue())]).recordings
    with pytest.raises(WordprintError, match="damaged"):
        write_named_copies(recordings, {"a": {"A": "Ann Lee"}}, tmp_path / "out")


def test_a_marked_change_of_speaker_ends_a_turn(said):
    assert said("a.txt", ">> ANN: Did you?\n>> I did,\ntwice.\n>> BOB: Oh.\n") == [
        ("ANN", "Did you?"),
        (None, ">> I did, twice."),
        ("BOB", "Oh."),
    ]


def test_a_header_goes_on_below_a_title_with_a_colon(read):
    recording = read("a.txt", "Episode 12: Tides\nDate: 2024-03-01\nHost: Ann Lee\nAnn: Hi.\nBob: Hello.\n")
    assert (recording.date, recording.labels) == (date(2024, 3, 1), ["Ann", "Bob"])


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_list_in_speech_is_no_table_header(said, gap):
    turns = [("Bob", "The date, name, transcript, and so on."), ("Ann", "Well, yes, good.")]
    assert said("a.txt", "".join(f"{label}:{gap}{text}\n" for label, text in turns)) == turns


def test_rtf_is_not_read_as_plain_text(refusal):
    assert "is RTF" in refusal("a.rtf", "{\\rtf1\\ansi\n\\f0 Ann: Hi.\\\nBob: Hello.\\\nBob: Yes.}")


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Ann Lee:\n>> Welcome.\n\nBob Ray:\n>> Thanks.\n", ["Ann Lee", "Bob Ray"]),
        ("[00:00:01] Ann: Did you?\n[00:00:05] >> I did.\n[00:00:09] Ann: Oh.\n", ["Ann", None, "Ann"]),
        ("Ann Lee  0:03\n>> Did you?\n>> I did.\nBob Ray  0:09\nOh.\n", ["Ann Lee", None, "Bob Ray"]),
        ("# Episode 12: Tides\nHost: Hello Bob\nGuest: Hi Ann\nHost: Go on.\n", ["Host", "Guest", "Host"]),
    ],
)
def test_whose_turns_they_are(said, text, speakers):
    assert [speaker for speaker, _ in said("a.txt", text)] == speakers


@pytest.mark.parametrize(
    "table",
    [
        "Time (hh:mm:ss),Speaker,Text\n0:00:01,Ann,Hello\n",
        "Speaker:,Text:\nAnn,Hello\n",
        "Speaker;Text;Checked?\nAnn;Hello;\n",
        "| Time (mm:ss) | Speaker | Text |\n|---|---|---|\n| 0:01 | Ann | Hello |\n",
    ],
)
def test_a_header_that_looks_like_speech_is_known_by_its_rows(said, table):
    assert said("a.txt", table) == [("Ann", "Hello")]


@pytest.mark.parametrize(
    ("line", "speaker"),
    [
        ("Bob Ray [laughing]: In a cellar.", "Bob Ray"),
        ("**Bob Ray** [on the phone] [00:12]: In a cellar.", "Bob Ray"),
        ("12  Bob Ray: In a cellar.", "Bob Ray"),
        ("12\tBob Ray: In a cellar.", "Bob Ray"),
        ("Ann's daughter: In a cellar.", "Ann's daughter"),
        ("Bob Ray [Laughing]: In a cellar.", "Bob Ray"),
        ("???: In a cellar.", "???"),
    ],
)
def test_a_label_in_an_unusual_dress_keeps_its_words(said, line, speaker):
    assert said("a.txt", f"Ann Lee: Where?\n{line}\nAnn Lee: Really?\n")[1] == (speaker, "In a cellar.")


@pytest.mark.parametrize("cue", ["", "00:00:01,000 --> 00:00:02,000\n"])
def test_a_change_of_speaker_within_a_line(read, cue, tmp_path):
    text = cue + ">> S1: Is 8 >> 1 four? >> S2 [laughing]: Yes. >> No.\n>> S1: Oh.\n"
    recording = read("a.srt" if cue else "a.txt", text)
    assert [turn.speaker for turn in recording.turns] == ["S1", "S2", None, "S1"]
    [copy] = write_named_copies([recording], {"a": {"S2": "Bob Ray"}}, tmp_path / "out")
    assert copy.read_text() == text.replace("S2", "Bob Ray")


@pytest.mark.parametrize("heading", ["Editor's note", "Today's guest", "Murphy's law", "Ann's note"])
def test_a_possessive_heading_is_no_speaker(read, heading):
    text = f"Ann Lee: Where?\n{heading}: It ends here.\nBob: There.\nAnn Lee: Really?\nBob: Yes.\n"
    assert read("a.txt", text).labels == ["Ann Lee", "Bob"]


def test_square_brackets_tell_speakers_apart_as_round_ones_do(read, tmp_path):
    recording = read("a.txt", "Alex [Acme]: One.\nAlex [Initech]: Two.\n")
    [copy] = write_named_copies([recording], {"a": {"Alex (Acme)": "Al Ng"}}, tmp_path / "out")
    assert read_transcripts([copy]).recordings[0].labels == ["Al Ng", "Alex"]
    assert recording.labels == ["Alex (Acme)", "Alex (Initech)"]


@pytest.mark.parametrize("to", ["txt", "srt"])
def test_a_mark_in_the_speech_of_a_turn_is_written_so_that_it_reads_back(said, to):
    turn = Turn("Ann Lee", "Hello there. >> Fine.", 0, 1)
    assert said(f"a.{to}", write_transcripts([Recording("a", (turn,))], to)) == [(turn.speaker, turn.text)]
