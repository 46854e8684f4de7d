"""Moving speech with `confirm`."""

import pytest

from tests.shows import NEW_EPISODE


@pytest.mark.parametrize(
    ("decision", "saved"),
    [
        ("@you look frozen=SPEAKER_02", ["sentence 3 of turn 1 of SPEAKER_00 is SPEAKER_02"]),
        ("@0:07-0:11=speaker_02", ["sentences 2 to 3 of turn 1 of SPEAKER_00 are SPEAKER_02"]),
        ("@1-2=Len Dacre", ["turn 1 of SPEAKER_00 is Len Dacre", "turn 2 of SPEAKER_01 is Len Dacre"]),
        ("@2/I mean=nobody", ["sentence 2 of turn 2 of SPEAKER_01 is nobody"]),
        (
            "@Tomas, you look ... disgrace=Len Dacre",
            [
                "sentence 3 of turn 1 of SPEAKER_00 is Len Dacre",
                "sentence 1 of turn 2 of SPEAKER_01 is Len Dacre",
            ],
        ),
    ],
)
def test_a_run_is_chosen_by_quote_time_or_number(wordprint_command, decision, saved):
    done = wordprint_command("confirm", NEW_EPISODE, decision)
    lines = [line for line in done.err.splitlines() if line.startswith("Saved")]
    assert lines == [f"Saved: in 2024-03-22-weather, {each}." for each in saved]


@pytest.mark.parametrize(
    ("decision", "message"),
    [
        ("@Ada=Len Dacre", "quote more of it"),
        ("@purple cows=Len Dacre", "Nobody says"),
        ("@you look frozen!=Len Dacre", "leave the exclamation mark out"),
        ("@9:00-9:30=Len Dacre", "has no labelled turn"),
        ("@9-12=Len Dacre", "a number from 1 to 11"),
        ("@1=Witness A", "is not a person's name"),
        ("@1=SPEAKER_09", "has no label"),
    ],
)
def test_a_run_that_is_not_clear_is_refused(wordprint_command, tmp_path, decision, message):
    done = wordprint_command("confirm", NEW_EPISODE, decision)
    assert (done.code, message in done.err, [*tmp_path.iterdir()]) == (1, True, [])
