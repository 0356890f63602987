"""Sweeps and expressions. Most run on the mocks; those that need answers run on OpenCL."""

import contextlib
import json
import os
import random
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import BUILD, MOCKS, SANITIZE, polygpu, start

ON_OPENCL = pytest.mark.usefixtures("_opencl")


def kernel(parameters="", body=""):
    Path("k.pgpu").write_text(f"PGPU_KERNEL void k({parameters}) {{\n{body}\n}}")
    return ["bench", "k.pgpu", "k"]


def results(*words, **checks):
    return json.loads(polygpu(*words, "--json", **checks).stdout)["results"]


def tried(*words, **checks):
    found = results(*kernel(), "--grid=1", "--block=1", *words, **MOCKS, **checks)
    return sorted(tuple(one["configuration"].values()) for one in found)


def test_each_combination_that_passes_is_tried_once():
    wheres = ["--where", "A*B<=64", "--where=B!=8"]
    wanted = [(a, b, "x,y") for a in (2, 16) for b in range(4, 34, 4) if a * b <= 64 and b != 8]
    assert tried("-DA=2,16", "-D", "B=4..33:4", r"-DC=x\,y", *wheres) == wanted
    assert tried("-DA=-1..1", "-DFLAG") == [(-1, 1), (0, 1), (1, 1)]
    assert tried("-DA=010,10,0x10u", "--where=A!=012") == [(8,), (16,)]


def test_lists_mix_with_ranges_and_powers_and_defines_derive():
    mixed = [(a,) for a in (1, 2, 3, 4, 6, 8, 27, 81, 1024)]
    assert tried("-DA=3, 1..4,4..8:2,3**3..99:*3,2**10") == mixed
    derived = ["-DA=1,3", "-DB:=A*A", "-DH:=B/2.0", "-DT:=B>1?'half':'float'", "--where=H*2==B"]
    assert tried(*derived) == [(1, 1, "0.5", "float"), (3, 9, "4.5", "half")]


def test_conditions_take_words_and_real_numbers():
    words = ["-DT=float,half,int", "-DX=0.5f,1.5,2"]
    assert tried(*words, "--where=T not in ('half', \"int\") and X < 1.6") == [
        ("float", "0.5f"),
        ("float", "1.5"),
    ]
    assert tried(*words, "--where=T == 'int' and not X in [0.5, 1.5] or T == X") == [("int", 2)]


def test_expressions_agree_with_python():
    choose = random.Random(3).choice

    def make(depth):
        if depth == 0:
            return choose(
                ["A", "-B", "2", "1.5", "True", "abs(-A)", "A ** 2", "-2 ** 2", "A ** -1"]
            )
        x, y, z = (make(depth - 1) for _ in range(3))
        operator = choose([*"+-*/%<>", "//", "<=", "==", "!=", "and", "or"])
        special = [f"not {x}", f"{x} if {y} else {z}", f"{x} < {y} == {z}", f"{x} in [{y}, {z}]"]
        special += [f"min({x}, {y}, {z})", f"int({x}) & 6 == 4"]
        return choose([f"{x} {operator} {y}", f"({x} {operator} {y})", f"({choose(special)})"])

    wheres = []
    for text in (make(3) for _ in range(300)):
        with contextlib.suppress(ZeroDivisionError):
            value = float(eval(text, {"A": 5, "B": 9}))
            wheres.append(f"--where=abs(python({text}) - {value!r}) < 1e-9")
    assert len(wheres) > 200
    assert tried("-DA=5", "-DB=9", *wheres, "--where=-7//2==-4 and -7/2==-3 and 2**3**2==512")


def test_a_compilers_option_can_be_a_parameter():
    words = [*kernel(), "--grid=1", "--block=1", "-DR=32", "-DFAST=0"]
    words += ["--option=-D", "--option=V={3}", "--option=-DW={1,2}"]
    words += ["--option=-maxrregcount={2*R}", "--option={FAST ? '--use_fast_math' : ''}"]
    polygpu(*words, POLYGPU_TRACE="trace", **MOCKS)
    assert '"V={3}", "-DW={1,2}", "-maxrregcount=64"]' in Path("trace").read_text()
    polygpu(*words, "--option=-O{LEVEL}", status=2, says="no define LEVEL", **MOCKS)


def test_a_sample_of_a_vast_space_is_seeded_and_has_no_repeats():
    vast = [f"-D{name}=1..10000" for name in "ABCD"] + ["--where=A<B", "--sample=20"]
    first = tried(*vast, "--seed=1")
    assert len(set(first)) == 20
    assert all(a < b for a, b, _, _ in first)
    assert max(one[3] for one in first) > 5000
    assert first == tried(*vast, "--seed=1") != tried(*vast, "--seed=2")
    assert tried("-DA=1..7", "--sample=100") == [(a,) for a in range(1, 8)]


def test_expressions_agree_with_the_c_compiler():
    choose = random.Random(8).choice

    def make(depth):
        if depth == 0:
            return choose(["A", "-B", "!A", "~B", "3", "0x10", "+7"])
        x, y, z = (make(depth - 1) for _ in range(3))
        operator = choose([*"+-*&|^<>", "<=", ">=", "==", "!=", "&&", "||"])
        plain = f"{x} {operator} {y}"
        if operator[0] in "<>=!":
            # A chain of comparisons does not mean what it does in C.
            return f"({plain})"
        special = [f"({x}) / ({y} | 1) % 5" if depth == 1 else f"({x} ? {y} : {z})", f"({x}) >> 2"]
        return choose([plain, plain, f"({plain})", f"({choose(special)})"])

    texts = [make(3) for _ in range(200)]
    lines = "".join(f'printf("%lld\\n", (long long)({text}));\n' for text in texts)
    Path("a.c").write_text(f"#include <stdio.h>\nint main() {{ long long A = 5, B = 9; {lines} }}")
    printed = subprocess.check_output("cc -w a.c && ./a.out", shell=True, text=True).split()
    wheres = [f"--where=({text}) == {value}" for text, value in zip(texts, printed, strict=True)]
    wheres += ["--where=ceil_div(7,2)==4 && ceil_div(-7,2)==-3 && min(A,B)+max(A,B)<<1==28"]
    assert tried("-DA=5", "-DB=9", *wheres, "--where=A || 1/0", "--where=!A ? 1/0 : 1") == [(5, 9)]


def test_comparisons_chain_as_in_mathematics():
    assert tried("-DB=2,4,16,32", "--where=4 <= B <= 16") == [(4,), (16,)]
    assert tried("-DB=0..9", "--where=9 > B > 0 < 8/B < 3") == [(b,) for b in range(3, 9)]
    assert tried("-DA=1,2", "-DB=1,2", "--where=A == B == 2") == [(2, 2)]
    assert tried("-DA=1,2", "--where=(A < 2) == 1") == [(1,)]


@pytest.mark.parametrize(
    ("word", "says"),
    [
        ("--where=A+", "missing"),
        ("--where=(A", "')' is missing"),
        ("--where=A A", "left over"),
        ("--where=A<2==1", "'==' after '<' is ambiguous"),
        ("-DB=1,000,000", "ambiguous"),
        ("--where=NONE", "no define NONE"),
        ("--where=T", "T is 'float'"),
        ("--where=4/(A-2)", "at A=2: it divides by zero"),
        ("--where=A<<62", "overflows"),
        ("--where=A<<64", "shifts"),
        ("--where=99999999999999999999", "64 bits"),
        ("--where=" + "(" * 9999, "nested"),
        ("--shared=B", "no define B"),
        ("-DB=9..1", "rises"),
        ("-DB=1..9:0", "rises"),
        ("-DB=0..8:*2", "rises"),
        ("-DB=0.1..0.5:0.1", "a range is of whole numbers"),
        ("-DB=range(1,9)", "a list has no brackets"),
        ("--where=A=2", "compare with =="),
        ("-DB=0,1..99999", "over 65536 values"),
        ("-DB:=C", "no define C"),
        ("-DB:=1/(A-1)", "at A=1: it divides by zero"),
        ("--where=T=='float", "not closed"),
        ("--where=A+" + "+A" * 4096, "4096 parts"),
        ("--problem=N=1,024", "sizes of at least 1"),
        ("--shard=2/2", "--shard is auto, or I/N"),
        ("--objective=joy", "time or energy"),
        ("fill:u8:4:256", "a value that fits"),
        ("check:out:f32:4", "check: takes an array"),
        ("-DB=1,,2", "empty value"),
        ("-DA=3", "defined twice"),
        ("-DB=0..9223372036854775807", "2^62"),
        ("--sample=0", "at least 1"),
        ("out:f32:1:y.npy", "writes no files"),
    ],
    ids=lambda text: text[:20],
)
def test_wrong_usage_is_found_before_anything_runs(word, says):
    words = [*kernel(), "--grid=1", "--block=1", "-DA=1,2", "-DT=float", word]
    assert not polygpu(*words, status=2, says=says, **MOCKS).stdout


def test_what_stops_the_whole_sweep():
    words = [*kernel(), "--grid=1", "--block=1", "-DA=1..50"]
    polygpu(*words, "--where=0", status=1, says="no configuration meets", **MOCKS)
    polygpu(*words, "--device=cuda:9", status=1, says="cuda:9", **MOCKS)
    assert "[1/" not in polygpu(*words, "in:no.npy", status=1, says="no.npy", **MOCKS).stderr
    polygpu(*words, "--shared=A<<30", status=1, says="no configuration is valid", **MOCKS)


def test_the_table_ranks_with_bars_and_names_the_fastest():
    words = [*kernel(), "--size=4096", "--block=B*50", "-DB=1..23", "-DN=1", "--flops=N*1000000"]
    done = polygpu(*words, "--jobs=3", says=["[23/23]", "B=21: "], POLYGPU_CACHE_LIMIT=0, **MOCKS)
    assert "20 of 23 configurations are valid" in done.stdout
    assert "no answers were checked" in done.stdout
    assert "3 exceeded a limit" in done.stdout
    assert len(re.findall(r"^ +\d+  B=\d+ +1 ms  #{30}$", done.stdout, re.MULTILINE)) == 20
    assert re.search(r"^fastest: B=\d+, 1 ms, 1 GFLOP/s$", done.stdout, re.MULTILINE)
    assert not Path("cache").exists()


@ON_OPENCL
def test_unequal_times_are_ranked_from_the_fastest():
    words = kernel("volatile PGPU_GLOBAL int *y", "for (int i = 0; i < N; i++) *y = i;")
    words += ["out:i32:1", "-DN=1000000,1,4000000", "--device=opencl", "--grid=1", "--block=1"]
    printed = polygpu(*words).stdout
    rows = re.findall(r"^ +\d+  (N=\d+) +(\S+) ms  (#+)$", printed, re.MULTILINE)
    labels, times, bars = zip(*rows, strict=True)
    assert float(times[0]) <= float(times[1]) <= float(times[2])
    assert len(bars[0]) < len(bars[2])
    assert f"fastest: {labels[0]}, {times[0]} ms" in printed


@ON_OPENCL
def test_each_kind_of_failure_is_recorded_and_the_sweep_goes_on():
    body = """#if M == 1
              nonsense
              #endif
              if (M == 4) y[1L << 45] = 1;
              while (M == 5 && *y == 0) {}
              if (M != 3 && M != 7) *y += 7;"""
    np.save("seven.npy", np.array([7], "i4"))
    words = [*kernel("volatile PGPU_GLOBAL int *y", body), "expect:seven.npy", "-DM=0..8"]
    words += ["--device=opencl", "--grid=1", "--block=M==2?99999:1", "--timeout=5"]
    found = {one["configuration"]["M"]: one for one in results(*words, POCL_DEVICES="pthread")}
    kinds = "correct compile constraints correctness runtime timeout correct correctness correct"
    assert [found[m]["invalidity"] for m in range(9)] == kinds.split()
    assert "nonsense" in found[1]["message"]
    assert "got 0, expected 7" in found[7]["message"]
    assert "worker" in found[4]["message"]


@ON_OPENCL
def test_geometry_sizes_and_scalars_follow_the_defines():
    body = """int i = pgpu_global_index(0);
              if (i == N * 3 - 1) *ok = n == N * 3 && z[i] == 0 && pgpu_block_size(0) == B;"""
    np.save("one.npy", np.array([1], "i4"))
    words = kernel("PGPU_GLOBAL int *ok, PGPU_GLOBAL int *z, int n", body)
    words += [
        "expect:one.npy",
        "out:i32:Nx3",
        "i32:3*N",
        "-DN=5,4000",
        "-DB=2,4",
        "--device=opencl",
    ]
    found = results(*words, "--grid=ceil_div(N*3,B)", "--block=min(B,8),1", "--restore")
    assert [one["invalidity"] for one in found] == ["correct"] * 4
    assert all(one["times"]["compilation_time"] > 0 for one in found)


@ON_OPENCL
def test_a_compile_that_hangs_is_recorded():
    os.mkfifo("never.h")
    words = [*kernel(body='#include "never.h"'), "--grid=1", "--block=1", "-DA=1,2"]
    words += ["--compile-timeout=0.3", "--device=opencl"]
    found = results(*words, status=1, says="more than 0.3 s")
    assert [one["invalidity"] for one in found] == ["timeout"] * 2


@ON_OPENCL
def test_only_a_fresh_worker_can_fail_a_configuration():
    np.save("one.npy", np.array([1], "i4"))
    words = kernel("PGPU_GLOBAL int *y", '*y = M == 0; if (M) printf("ran %d\\n", M);')
    words += ["expect:one.npy", "-DM=0..2", "--device=opencl", "--grid=1", "--block=1", "--jobs=1"]
    done = polygpu(*words)
    assert "1 of 3" in done.stdout
    assert [done.stderr.count(f"ran {m}") for m in (1, 2)] == [2, 1]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, "closed pipe"])
def test_an_interrupted_sweep_keeps_its_results_and_leaves_nothing(how):
    os.mkdir("temporary")
    words = [*kernel(), "--grid=1", "--block=1", "-DA=1..99999999", "--json"]
    settings = MOCKS | {"TMPDIR": Path("temporary").resolve(), "POLYGPU_CACHE_LIMIT": 0}
    with start(*words, **settings) as sweep:
        assert sweep.stderr.readline().startswith(b"[1/99999999]")
        if how == "closed pipe":
            sweep.stderr.close()
        else:
            os.killpg(sweep.pid, how)
        report = json.loads(sweep.communicate()[0])
    assert (sweep.returncode, report["metadata"]["interrupted"]) == (0, True)
    assert {one["invalidity"] for one in report["results"]} == {"correct"}
    assert os.listdir("temporary") == []
    with pytest.raises(ProcessLookupError):
        os.killpg(sweep.pid, 0)


def test_a_sweep_needs_no_standard_error():
    words = [*kernel(), "--grid=1", "--block=1", "-DA=1..3", "--json"]
    printed, _ = start(*words, shell='exec "$@" 2>&- <&-', **MOCKS).communicate()
    assert [one["invalidity"] for one in json.loads(printed)["results"]] == ["correct"] * 3


def test_a_cpu_device_runs_code_as_soon_as_it_has_some():
    words = [*kernel(), "--grid=1", "--block=1", "-DA=1..60", "--jobs=2", "--device=sim-cuda"]
    with start(*words, POLYGPU_NVRTC_LIBRARY="/absent") as sweep:
        assert sweep.stderr.readline().startswith(b"[1/60]")
        compiled = json.loads(polygpu("cache", "--json").stdout)["entries"]
        os.killpg(sweep.pid, signal.SIGINT)
    assert 0 < compiled < 30


@ON_OPENCL
def test_a_sweep_reads_each_file_once():
    Path("value.h").write_text('#include "far.h"\n')
    os.mkdir("far")
    Path("far/far.h").write_text("#define VALUE 1\n")
    np.save("one.npy", np.array([1], "i4"))
    np.save("zero.npy", np.array([0], "i4"))
    words = kernel("PGPU_GLOBAL int *y, PGPU_GLOBAL int *z", '#include "value.h"\n*y += VALUE;')
    words += ["inexpect:zero.npy:one.npy", "out:i32:N", "-DN=1..5", "--grid=1", "--block=1"]
    with start(*words, "--option=-Ifar", "--jobs=1", "--device=opencl", "--json") as sweep:
        assert sweep.stderr.readline().startswith(b"[1/5]")
        for name in "value.h", "far/far.h", "k.pgpu", "one.npy", "zero.npy":
            Path(name).write_text("#error saved")
        report = json.loads(sweep.communicate()[0])
    assert [one["invalidity"] for one in report["results"]] == ["correct"] * 5


def test_a_sweep_stops_if_a_header_that_it_cannot_hold_is_saved():
    Path("value.h").write_text("#pragma once\n")
    words = kernel(body='#define NAME "value.h"\n#include NAME')
    with start(*words, "--grid=1", "--block=1", "-DA=1..99999999", **MOCKS) as sweep:
        assert sweep.stderr.readline().startswith(b"[1/99999999]")
        Path("value.h").write_text("#pragma once\n#define OTHER")
        printed, said = sweep.communicate(timeout=60)
    assert (sweep.returncode, b"fastest" in printed) == (1, True)
    assert b"value.h has changed" in said


@pytest.mark.skipif(bool(SANITIZE), reason="a sanitizer's library must be loaded first")
def test_workers_keep_what_is_preloaded():
    settings = {"LD_PRELOAD": f"{MOCKS['POLYGPU_CUDA_LIBRARY']} {MOCKS['POLYGPU_NVRTC_LIBRARY']}"}
    found = results(*kernel(), "--grid=1", "--block=1", "-DA=1,2", "--device=cuda", **settings)
    assert [one["invalidity"] for one in found] == ["correct"] * 2


def test_the_options_of_timing_reach_the_library():
    words = [*kernel(), "--grid=1", "--block=1", "--iterations=2", "--warm-up=0.005", "--cold"]
    settings = MOCKS | {"POLYGPU_NVML_LIBRARY": BUILD / "tests/library/libfake-nvml.so"}
    printed = polygpu(*words, "--sensors", "--noise=0.1", "--budget=999", **settings).stdout
    assert "6 samples" in printed
    assert "650 W, 1410 MHz, 83 C, THROTTLED" in printed


@pytest.mark.parametrize(
    ("option", "call"),
    [
        ("--warm-up=2", "cuLaunchKernel"),
        ("--budget=2", "cuLaunchKernel"),
        ("--cold", "cuMemsetD8Async"),
        ("--restore", "cuMemcpyHtoDAsync"),
    ],
)
def test_an_option_of_timing_adds_its_calls(option, call):
    words = [*kernel("int *x"), "rand:i32:1", "--grid=1", "--block=1", "--iterations=1"]
    counts = []
    for more in ([], [option]):
        polygpu(*words, "--no-gate", *more, POLYGPU_TRACE="trace", **MOCKS)
        counts.append(Path("trace").read_text().count(call))
    assert counts[0] < counts[1]


@ON_OPENCL
def test_large_arrays_on_a_cpu_are_restored_and_outlast_their_worker():
    given = np.arange(1 << 24, dtype="u4")
    np.save("x.npy", given)
    given[[0, -1]] += 1
    np.save("y.npy", given)
    body = "x[0] += M == 1 ? 2 : 1; x[(1 << 24) - 1] += 1;"
    words = [*kernel("PGPU_GLOBAL unsigned *x", body), "inexpect:x.npy:y.npy", "-DM=0..3"]
    with start(
        *words, "--grid=1", "--block=1", "--device=opencl", "--iterations=2", "--jobs=1", "--json"
    ) as sweep:
        assert sweep.stderr.readline().startswith(b"[1/4]")
        Path("x.npy").write_text("saved")
        found = json.loads(sweep.communicate()[0])["results"]
    assert sorted(one["configuration"]["M"] for one in found if one["correctness"]) == [0, 2, 3]
