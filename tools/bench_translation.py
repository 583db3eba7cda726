#!/usr/bin/env python3
"""Times the translation of the latency shaders to SPIR-V, and the command's start."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "tests" / "corpus"
S_ENDPGM = (0xBF810000).to_bytes(4, "little")


class Timing(NamedTuple):
    # For each instruction.
    microseconds: float
    instructions: int
    peak_bytes: int


def translate(command: list[str], code: Path, repeat: int, scratch: Path) -> Timing:
    stats = scratch / "stats.json"
    options = [f"--launch={CORPUS / 'latency' / 'launch.toml'}", "--profile=amd", f"--repeat={repeat}"]
    process = subprocess.Popen([*command, str(code), *options, f"--stats={stats}"])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"relane could not translate {code}")
    figures = json.loads(stats.read_text())
    count = figures["guest_instructions"]
    return Timing(figures["translate_us"] / count, count, usage.ru_maxrss << 10)


def copy_user_data(source: int, destination: int) -> bytes:
    s_mov_b32 = 0xBE800300
    return b"".join((s_mov_b32 | destination + word << 16 | source + word).to_bytes(4, "little") for word in range(8))


def shaders(scratch: Path) -> list[Path]:
    """The largest are ten of the next in a row. Each of those starts with the user data, which it may overwrite."""
    kinds = ["flat", "branch"]
    for kind in kinds:
        body, end, rest = (CORPUS / "latency" / f"{kind}5000.bin").read_bytes().rpartition(S_ENDPGM)
        (scratch / f"{kind}50000.bin").write_bytes(
            copy_user_data(0, 96) + 10 * (body + copy_user_data(96, 0)) + end + rest
        )
    given = [CORPUS / "latency" / f"{kind}{size}.bin" for size in (50, 500, 5000) for kind in kinds]
    return given + [scratch / f"{kind}50000.bin" for kind in kinds]


def whole_run(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run([*command, str(CORPUS / "cases" / "saxpy" / "sm_86.cubin")], check=True)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options, as --NAME=VALUE, go to relane.")
    parser.add_argument("--relane", default=str(ROOT / "target" / "release" / "relane"), help="the command to time")
    parser.add_argument("--rounds", type=int, default=5, help="of which the best counts (default: %(default)s)")
    options, passed_on = parser.parse_known_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    with tempfile.TemporaryDirectory() as folder:
        scratch, rounds = Path(folder), range(options.rounds)
        command = [options.relane, "translate", "--target=spirv", f"--out={scratch / 'out.spv'}", *passed_on]
        print(f"{'shader':<13}{'instructions':>12}{'µs each':>9}{'in a new process':>18}{'peak MB':>9}")
        repeats = {code: 4 if code.parent == scratch else 30 for code in shaders(scratch)}
        # The shaders take turns, so that a busy spell of the machine spoils few rounds of any one.
        runs = [(code, times) for code, repeat in repeats.items() for times in (repeat, 0)]
        timings = [{run: translate(command, *run, scratch) for run in runs} for _ in rounds]
        for code, repeat in repeats.items():
            warm, cold = (min(each[code, times] for each in timings) for times in (repeat, 0))
            times = f"{warm.microseconds:>9.1f}{cold.microseconds:>18.1f}"
            print(f"{code.stem:<13}{warm.instructions:>12}{times}{cold.peak_bytes / 1e6:>9.0f}", flush=True)
        print(f"saxpy, from start to exit: {statistics.median(whole_run(command) for _ in range(31)):.1f} ms")


if __name__ == "__main__":
    main()
