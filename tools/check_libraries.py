#!/usr/bin/env python3
"""Runs kernels of two published libraries through relane, and checks their results.

rocRAND 5.3's gfx1030 code is judged by the definitions of its generators. bitsandbytes 0.48's sm_86 code is judged by
its own sm_90 code, which takes such a GPU and CuPy. Needs NumPy.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from bench import ROOT, Outcome, RelaneError, compare, run_natively, run_translated

# isort: split
import launch  # from the folder that `bench` adds to the path

WORD = 0xFFFFFFFF
ROCRAND = "_ZN12rocrand_host6detailL15generate_kernelIj"
THREADS, GROUPS, DRAWS = 256, 2, 16


class Case(NamedTuple):
    name: str
    kernel: str
    groups: int
    threads: int
    args: dict[str, Any]
    tolerance: float = 0.0
    shared_bytes: int = 0

    def settings(self) -> launch.Table:
        def scalar(name: str, value: np.generic) -> launch.Table:
            if isinstance(value, np.void):
                return {"name": name, "type": "bytes", "value": value.tobytes().hex()}
            return {"name": name, "type": f"{value.dtype.kind}{8 * value.itemsize}", "value": value.item()}

        scalars = [scalar(name, value) for name, value in self.args.items() if not value.ndim]
        shape = {"grid": [self.groups], "block": [self.threads], "shared_bytes": self.shared_bytes}
        return {"kernel": self.kernel, "arg": scalars} | shape


def philox(counter: int, key: list[int]) -> list[int]:
    """Philox4x32-10, by Salmon, Moraes, Dror and Shaw."""
    a, b, c, d = (counter >> shift & WORD for shift in range(0, 128, 32))
    for turn in range(10):
        first, second = 0xD2511F53 * a, 0xCD9E8D57 * c
        keys = key[0] + turn * 0x9E3779B9 & WORD, key[1] + turn * 0xBB67AE85 & WORD
        a, b, c, d = second >> 32 ^ b ^ keys[0], second & WORD, first >> 32 ^ d ^ keys[1], first & WORD
    return [a, b, c, d]


def xorwow(state: list[int]) -> Iterator[int]:
    """By Marsaglia."""
    weyl, *words = state
    while True:
        mixed, last, weyl = words[0] ^ words[0] >> 2, words[4], weyl + 362437 & WORD
        words = [*words[1:], (last ^ last << 4 ^ mixed ^ mixed << 1) & WORD]
        yield weyl + words[4] & WORD


def mrg32k3a(state: list[int]) -> Iterator[int]:
    """By L'Ecuyer. rocRAND stretches the results, which run from 1 to the first modulus, over all words."""
    first, second, moduli = state[:3], state[3:], (4294967087, 4294944443)
    while True:
        first = [*first[1:], (1403580 * first[1] - 810728 * first[0]) % moduli[0]]
        second = [*second[1:], (527612 * second[2] - 1370589 * second[0]) % moduli[1]]
        yield int((first[2] - second[2] - 1) % moduli[0] * 1.000000048661607)


def generators(random: np.random.Generator) -> Iterator[tuple[Case, list[int]]]:
    """Each with the words that it must give."""
    count = GROUPS * THREADS * DRAWS
    rest = {"out": np.zeros(count, "u4"), "count": np.uint64(count), "distribution": np.uint8(0)}
    # The counter soon carries into its second word.
    start, key = WORD - 100, [0xDEADBEEF, 0x12345678]
    engine = np.void(np.array([start, 0, 0, 0, *philox(start, key), *key, 0, 0], "u4").tobytes())
    kernel = f"{ROCRAND}20uniform_distributionIjEEEvNS0_27philox4x32_10_device_engineEPT_mT0_"
    words = [word for block in range(count // 4) for word in philox(start + block, key)]
    yield Case("Philox", kernel, GROUPS, THREADS, {"engine": engine} | rest), words

    for name, draw, distribution in [("XORWOW", xorwow, "uniform"), ("MRG32k3a", mrg32k3a, "mrg_uniform")]:
        states = random.integers(1, 4294944443, (GROUPS * THREADS, 6)).astype("u4")
        types = [
            f"{len(type_name)}{type_name}" for type_name in (f"{distribution}_distribution", f"{draw.__name__}_engine")
        ]
        kernel = f"{ROCRAND}{types[0]}IjEEEvPN14rocrand_device{types[1]}EjPT_mT0_"
        streams = [draw(state) for state in states.tolist()]
        args = {"engines": states.ravel(), "first": np.uint32(0)} | rest
        yield Case(name, kernel, GROUPS, THREADS, args), [next(stream) for _ in range(DRAWS) for stream in streams]


def quantisers(random: np.random.Generator) -> Iterator[Case]:
    def floats(count: int, low: float = -1, kind: str = "f4") -> launch.Array:
        return random.uniform(low, 1, count).astype(kind)

    def integers(**values: int) -> dict[str, np.int32]:
        return {name: np.int32(value) for name, value in values.items()}

    count, code, null = 3 * 4096 - 100, np.sort(floats(256)), np.uint64(0)
    packed = random.integers(0, 256, 1 << 16).astype("u1")
    args: dict[str, Any] = {"code": code, "values": floats(count), "absmax": np.zeros(3, "f4")}
    args |= {"out": np.zeros(count, "u1"), "noise": null} | integers(noise_offset=0, count=count)
    yield Case("kQuantizeBlockwise", "_Z18kQuantizeBlockwiseIfLi4096ELi4ELi0ELi0EEvPfPT_S0_PhS0_ii", 3, 1024, args)

    args = {"code": code, "packed": packed, "absmax": floats(256, 0), "out": np.zeros(count, "f4")}
    args |= integers(block=32, count=count)
    yield Case("kDequantizeBlockwise", "_Z20kDequantizeBlockwiseIfLi512ELi64ELi8ELi2EEvPfPhS0_PT_ii", 12, 64, args)

    args = {"gradients": floats(count), "weights": floats(count), "first": floats(count), "second": floats(count, 0)}
    rates = {"most": 0, "norm": 0, "beta1": 0.6, "beta2": 0.7, "beta3": 0, "alpha": 0, "epsilon": 1e-8, "decay": 0.01}
    args |= {"norms": null} | {name: np.float32(value) for name, value in rates.items()} | integers(step=3)
    args |= {"rate": np.float32(0.01), "scale": np.float32(1), "skips_zeros": np.uint8(0)} | integers(count=count)
    kernel = "_Z21kOptimizer32bit2StateIfLi0EEvPT_S1_PfS2_S2_ffffffffiffbi"
    # It takes 1 - beta ** step by an approximate logarithm, whose error a beta near 1 would magnify.
    yield Case("kOptimizer32bit2State", kernel, 3, 1024, args, 1e-6)

    rows, depth = 64, 2048
    args = integers(m=rows, n=1, k=depth) | {"a": floats(depth, kind="f2"), "b": packed, "absmax": floats(2048, 0)}
    args |= {"code": code[::16].copy(), "out": np.zeros(rows, "f2")}
    args |= integers(lda=rows, ldb=depth // 2, ldc=rows, block=64)
    kernel = "_Z26kgemm_4bit_inference_naiveI6__halfLi128ELi16EEviiiPT_PhPfPKfS2_iiii"
    yield Case("kgemm_4bit_inference_naive", kernel, rows // 4, 128, args)

    # Small integers make every sum exact, so the generation of the tensor cores does not matter.
    a, b = (random.integers(-2, 3, size).astype("f2") for size in (depth, rows * depth))
    args = integers(m=rows, n=1, k=depth) | {"a": a, "b": b, "out": np.zeros(rows, "f2")}
    args |= integers(lda=depth, ldb=depth, ldc=rows)
    # It writes 32 bytes beyond the shared memory that it declares, which faults on an H100 unless the launch adds them.
    kernel = "_Z11gemm_deviceI6__halfLi16ELi96EEviiiPT_S2_S2_iii"
    yield Case("gemm_device", kernel, rows // 32, 96, args, shared_bytes=32)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options, as --NAME=VALUE, go to `relane run`.")
    parser.add_argument("--rocrand", type=Path, metavar="CODE", help="the library, or its gfx1030 code object")
    parser.add_argument("--bitsandbytes", type=Path, nargs=2, metavar=("SM_86", "SM_90"), help="the library's cubins")
    parser.add_argument("--relane", default=str(ROOT / "target" / "release" / "relane"), help="the command to check")
    options, passed_on = parser.parse_known_args()
    if not options.rocrand and not options.bitsandbytes:
        parser.error("give --rocrand, --bitsandbytes or both")

    def check(case: Case, code: Path, wanted: Outcome) -> bool:
        try:
            found = run_translated([options.relane, "run", str(code), *passed_on], case.settings(), case.args)
            agree, verdict = compare(wanted, found, case.tolerance)
        except (RelaneError, OSError) as error:
            agree, verdict = False, str(error)
        print(f"{case.name:<28}{verdict}", flush=True)
        return agree

    random, verdicts = np.random.default_rng(0), []
    for case, words in generators(random) if options.rocrand else []:
        verdicts.append(check(case, options.rocrand, Outcome(0, {"out": np.array(words, "u4")}, {})))
    for case in quantisers(random) if options.bitsandbytes else []:
        guest, native = options.bitsandbytes
        verdicts.append(check(case, guest, run_natively(native, case.settings(), case.args, 1)))
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
