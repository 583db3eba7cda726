#!/usr/bin/env python3
"""Times cases of the corpus on an sm_90 GPU: natively from the sm_90 cubin, and through relane from the sm_86 one.

Both sides get the same inputs, from the case's bench.toml, and their outputs must agree. Needs NumPy and CuPy.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "corpus" / "cases"
sys.path.insert(0, str(CASES.parent))

import launch  # noqa: E402


class Outcome(NamedTuple):
    milliseconds: float
    # As the first launch left them.
    buffers: dict[str, launch.Array]
    stats: dict[str, Any]


class RelaneError(Exception):
    pass


def run_natively(cubin: Path, settings: launch.Table, args: dict[str, Any], repeat: int) -> Outcome:
    import cupy

    kernel = cupy.RawModule(path=str(cubin)).get_function(settings["kernel"])
    on_gpu = {name: cupy.asarray(value) if value.ndim else value for name, value in args.items()}
    shape = tuple(settings["grid"]), tuple(settings["block"])

    def time(launches: int) -> float:
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        start.record()
        for _ in range(launches):
            kernel(*shape, tuple(on_gpu.values()), shared_mem=settings.get("shared_bytes", 0))
        end.record()
        end.synchronize()
        return float(cupy.cuda.get_elapsed_time(start, end)) / launches

    time(1)
    buffers = {name: on_gpu[name].get() for name, value in args.items() if value.ndim}
    return Outcome(time(repeat), buffers, {})


def run_translated(command: list[str], settings: launch.Table, args: dict[str, Any]) -> Outcome:
    """relane draws other random values than NumPy does, so each buffer goes to it as a file."""
    scalars = {arg["name"]: arg for arg in settings["arg"] if "value" in arg}
    same = launch.Launch(settings["grid"], settings["block"], args | scalars, settings.get("shared_bytes", 0))
    with tempfile.TemporaryDirectory() as scratch:
        path, out, stats = (Path(scratch, name) for name in ("launch.toml", "out", "stats.json"))
        launch.write(path, settings["kernel"], same)
        files = [f"--launch={path}", f"--out={out}", f"--stats={stats}"]
        done = subprocess.run([*command, *files], capture_output=True, text=True, check=False)
        if done.returncode:
            raise RelaneError(f"exit {done.returncode}: {done.stderr.strip()}")
        buffers = {name: np.load(out / f"{name}.npy") for name in args if name not in scalars}
        figures = json.loads(stats.read_text())
        return Outcome(figures["run_ms"], buffers, figures)


def compare(native: Outcome, translated: Outcome, tolerance: float) -> tuple[bool, str]:
    """Whether the outputs agree, and how well. Any NaN equals any other."""
    identical = True
    for name, wanted in native.buffers.items():
        found, bits = translated.buffers[name], f"u{wanted.itemsize}"
        right = found.view(bits) == wanted.view(bits)
        identical &= bool(right.all())
        if wanted.dtype.kind == "f" and not right.all():
            right |= np.isnan(found) & np.isnan(wanted)
            if tolerance:
                right |= np.isclose(found.astype("f8"), wanted.astype("f8"), rtol=tolerance, atol=tolerance)
        if not right.all():
            first = int(np.argmin(right))
            example = f"[{first}] is {found[first]}, not {wanted[first]}"
            return False, f"DIFFER: {np.count_nonzero(~right)} of {right.size} in {name}; {example}"
    return True, "identical" if identical else f"within {tolerance}" if tolerance else "identical but for NaNs"


def main() -> int:
    known = sorted(path.parent.name for path in CASES.glob("*/bench.toml"))
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options, as --NAME=VALUE, go to `relane run`.")
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(known)} (default: all)")
    parser.add_argument("--relane", default=str(ROOT / "target" / "release" / "relane"), help="the command to time")
    parser.add_argument("--guest", default="sm_86", help="the binary that relane translates (default: %(default)s)")
    parser.add_argument("--repeat", type=int, default=200, help="back-to-back launches (default: %(default)s)")
    options, passed_on = parser.parse_known_args()
    if unknown := set(options.cases) - set(known):
        parser.error(f"no benchmark is named {', '.join(sorted(unknown))}")
    if options.repeat < 1:
        parser.error("--repeat must be at least 1")

    print(f"{'case':<12}{'native ms':>11}{'relane ms':>11}{'ratio':>8}  outputs")
    failures = 0
    for case in (CASES / name for name in options.cases or known):
        settings, args = launch.read(case / "bench.toml")
        tolerance = tomllib.loads((case / "expected" / "expect.toml").read_text()).get("tolerance", 0.0)
        code = next(case.glob(f"{options.guest}.*"), None)
        if code is None:
            print(f"{case.name:<12}has no binary for {options.guest}", flush=True)
            failures += bool(options.cases)
            continue
        command = [options.relane, "run", str(code), "--backend=vulkan", f"--repeat={options.repeat}", *passed_on]
        try:
            translated = run_translated(command, settings, args)
        except (RelaneError, OSError) as error:
            print(f"{case.name:<12}{error}", flush=True)
            failures += 1
            continue
        native = run_natively(case / "sm_90.cubin", settings, args, options.repeat)
        agree, verdict = compare(native, translated, tolerance)
        failures += not agree
        times = f"{native.milliseconds:>11.4f}{translated.milliseconds:>11.4f}"
        print(f"{case.name:<12}{times}{translated.milliseconds / native.milliseconds:>7.2f}x  {verdict}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
