import json

import pytest


@pytest.fixture
def ask(run, archive, lexicon_text, tmp_path):
    (tmp_path / "lexicon.txt").write_text(lexicon_text, encoding="utf-8")
    turns = [
        {"recording": "storm", "speaker": None, "text": "a storm sank boats in the harbour of Quenby"},
        {"recording": "match", "speaker": None, "text": "the striker scored a goal for the team"},
    ]
    (tmp_path / "heard.jsonl").write_text("\n".join(map(json.dumps, turns)))
    common = (tmp_path / "heard.jsonl", "--archive", archive.folder, "--lexicon", tmp_path / "lexicon.txt")
    return lambda *options: run("vocabulary", *common, *options)


def test_news_adds_the_good_files_once_and_fails_for_the_bad(run, tmp_path):
    (tmp_path / "good.csv").write_text("date,source,text\n2024-03-01,Herald,The storm reached Quenby.\n")
    (tmp_path / "bad.jsonl").write_text('{"text": ')
    archive = ("--archive", tmp_path / "new")
    status, _, messages = run("news", tmp_path / "good.csv", tmp_path / "bad.jsonl", *archive)
    assert status == 1
    assert "bad.jsonl: on line 1" in messages
    assert "1 article added" in messages
    assert run("news", tmp_path / "good.csv", *archive) == (0, "", "0 articles added, 1 already there.\n")
    assert run("news", *archive)[1].split()[-4:] == ["Herald", "1", "2024-03-01", "2024-03-01"]


def test_names_are_printed_in_each_format(ask):
    rows = [json.loads(line) for line in ask("--top", 1, "--format", "jsonl")[1].splitlines()]
    assert [(row["recording"], row["names"][0]["name"]) for row in rows] == [
        ("storm", "Quenby"),
        ("match", "Okonjo"),
    ]
    assert rows[0]["names"][0].keys() == {"name", "score"}
    assert ask("--top", 1, "--format", "csv")[1].startswith("recording,name,score\nstorm,Quenby,0.9")
    assert ask("--source", "herald", "--format", "list")[1] == "Quenby\nOkonjo\n"
    assert "Okonjo, McIlwee" in ask()[1]


def test_an_evaluation_prints_figures_and_writes_plots(ask, tmp_path):
    status, output, _ = ask("--evaluate", "--format", "csv", "--report", tmp_path / "report.html")
    assert status == 0
    assert "default,Recall@1,100.0" in output
    assert "Recall against N" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--lexicon", "absent.txt"), "absent.txt: no such file"),
        (("--since", "01/02/2024"), "ambiguous"),
        (("--archive", "absent"), "make one with `wordprint news`"),
        (("--report", "report.html"), "add --evaluate"),
        (("--method", "lda", "--topics", "0"), "topics is 0"),
        (("--method", "lda", "--seed", "-1"), "seed is -1"),
    ],
)
def test_a_mistake_is_explained(ask, options, message):
    status, output, messages = ask(*options)
    assert (status, output) == (1, "")
    assert message in messages


def test_an_option_that_has_no_effect_is_pointed_out(ask, run, archive):
    status, output, messages = ask("--topics", 300, "--seed", 0)
    assert ask() == (status, output, "")
    assert messages.splitlines() == [
        "--topics is ignored: it is for --method lda.",
        "--seed is ignored: it is for --method lda.",
    ]
    assert "--source is ignored" in run("news", "--source", "Herald", "--archive", archive.folder)[2]
