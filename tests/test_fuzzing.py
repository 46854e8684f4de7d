import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_a_few_damaged_files_for_each_reader(tmp_path):
    done = subprocess.run(
        [sys.executable, ROOT / "scripts" / "fuzz_readers.py", "--runs=10", "--hang=0", f"--out={tmp_path}"],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr + "".join(
        f.read_text() for f in tmp_path.glob("*/traceback.txt")
    )
    reports = done.stdout.splitlines()
    assert len(reports) > 20
    assert all(" runs=10 " in line and line.endswith(" findings=0") for line in reports)
