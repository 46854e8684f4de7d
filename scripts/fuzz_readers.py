"""Give every reader damaged files, and report each traceback and each hang.

    python scripts/fuzz_readers.py [--seconds 600] [--seed 0] [READER...]

A reader may refuse a file with a WordprintError. Anything else is a finding, whose input and traceback
are kept under --out. Time is CPU time, so a busy machine makes no false alarm. A seed fixes the inputs. If
the interpreter itself crashes, the input is left in the temporary folder.
"""

import argparse
import faulthandler
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from random import Random

from fuzzing.mutations import mutated
from fuzzing.samples import Sample, samples_for
from fuzzing.targets import TARGETS

from wordprint import WordprintError


class Hang(BaseException):
    """Not an Exception, so that no reader can take it for a damaged file."""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("readers", nargs="*", metavar="READER", help=f"default: {' '.join(TARGETS)}")
    parser.add_argument("--seconds", type=float, default=600, help="CPU seconds for each reader")
    parser.add_argument("--runs", type=int, help="stop a reader after this many inputs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--hang", type=float, default=10, help="CPU seconds for one input; 0 for no limit")
    parser.add_argument("--out", type=Path, default=Path("build/fuzz"), help="where findings are kept")
    options = parser.parse_args()
    if unknown := set(options.readers) - set(TARGETS):
        parser.error(f"there is no reader called {min(unknown)}; choose from {', '.join(TARGETS)}")
    faulthandler.enable()
    return int(sum(fuzz(reader, options) for reader in options.readers or TARGETS) > 0)


def fuzz(reader: str, options: argparse.Namespace) -> int:
    """Returns the number of findings. Those at one place in the code count as one."""
    random, samples = Random(f"{reader} {options.seed}"), samples_for(reader)
    places: set[str] = set()
    for sample in samples:  # this also loads the libraries, whose imports are no hang
        if not any(run(reader, sample, Random(attempt), hang=0) for attempt in range(5)):
            sys.exit(f"{reader} refuses its sample {next(iter(sample))}, so damaging it would show little.")
    start, read = time.process_time(), 0
    for runs in count(1):
        sample = dict(random.choice(samples))
        [name] = random.choices(list(sample), [len(content) ** 0.5 for content in sample.values()])
        sample[name] = mutated(sample[name], random)
        try:
            read += run(reader, sample, Random(random.random()), options.hang)
        except (Exception, Hang) as fault:
            if (place := place_of(fault)) not in places:
                places.add(place)
                folder = options.out / f"{reader}-{options.seed}-{runs}"
                shutil.rmtree(folder, ignore_errors=True)
                save(sample, folder / "input")
                (folder / "traceback.txt").write_text(traceback.format_exc(), "utf-8", "backslashreplace")
                print(f"{folder}: {place}", file=sys.stderr)
        if (spent := time.process_time() - start) >= options.seconds or runs == options.runs:
            break
    figures = f"seed={options.seed} runs={runs} read={read} cpu_seconds={spent:.1f} findings={len(places)}"
    print(reader, figures, flush=True)
    return len(places)


def run(reader: str, sample: Sample, random: Random, hang: float) -> bool:
    """Whether anything was read."""
    with tempfile.TemporaryDirectory(prefix="wordprint-fuzz-") as scratch:
        folder = Path(scratch, "input")
        save(sample, folder)
        with cpu_limit(hang), suppress(WordprintError):
            return TARGETS[reader](folder / next(iter(sample)), Path(scratch, "output"), random)
    return False


def save(sample: Sample, folder: Path) -> None:
    for name, content in sample.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise Hang

    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def place_of(fault: BaseException) -> str:
    """The kind of fault, and the last of wordprint's own functions on the way to it."""
    frames = traceback.extract_tb(fault.__traceback__)
    last = next((frame for frame in reversed(frames) if "/wordprint/" in frame.filename), frames[-1])
    return f"{type(fault).__name__} in {last.name} ({Path(last.filename).name}:{last.lineno})"


if __name__ == "__main__":
    sys.exit(main())
