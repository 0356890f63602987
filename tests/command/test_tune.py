"""polygpu tune, and the results that it and bench keep. Most of these run on the mocks."""

import gzip
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import BUILD, MOCKS, ROOT, environment, need, polygpu, start

SPACE = ["k.pgpu", "k", "--grid=1", "--block=B", "-DB=1..8", "-DA=1..5", "--where=A*B!=4"]


@pytest.fixture(autouse=True)
def _kernel(_own_folder):
    Path("k.pgpu").write_text("PGPU_KERNEL void k() {}")


def read(path):
    return json.loads(Path(path).read_text())["results"]


def labels(results):
    return [one["label"] for one in results]


def tune(*words, **checks):
    return json.loads(polygpu("tune", *words, "--json", **MOCKS | checks).stdout)["results"]


def test_a_budget_bounds_the_search_and_a_larger_one_goes_on_from_its_file():
    first = tune(*SPACE, "--evaluations=12")
    (file,) = Path().glob("k-*.json")
    assert len(set(labels(first))) == 12
    assert read(file) == first
    assert sum("finalist" in one for one in first) == 5
    assert tune(*SPACE, "--evaluations=12", POLYGPU_TRACE="trace") == first
    assert "cuLaunchKernel" not in Path("trace").read_text()
    everything = tune(*SPACE, says="going on from 12 earlier results")
    assert labels(everything)[:12] == labels(first)
    assert len(set(labels(everything))) == len(everything) == 37
    Path("k.pgpu").write_text("PGPU_KERNEL void k() { }")
    assert len(tune(*SPACE, "--evaluations=1")) == 1
    assert len(list(Path().glob("k-*.json"))) == 2


def test_a_search_of_a_vast_space_ends_when_its_seconds_do():
    vast = [f"-D{name}=1..99999" for name in "ABC"]
    assert tune("k.pgpu", "k", "--grid=1", "--block=1", *vast, "--seconds=1.5")
    words = ["tune", "k.pgpu", "k", "--grid=1", "--block=1", *vast, "--where=(A^B^C)<0"]
    polygpu(*words, "--seconds=0.1", status=1, says="was found in 0.1 s", **MOCKS)
    polygpu(*words, "--problem=N=3", "--where=N%2==0", status=1, says="no configuration meets")


@pytest.mark.parametrize("command", ["bench", "tune"])
def test_after_sigkill_the_same_command_goes_on(command):
    words = [command, *SPACE, "--results=r.json", "--jobs=1", "--iterations=1000"]
    with start(*words, **MOCKS) as search:
        shown = [search.stderr.readline() for _ in range(3)]
        os.killpg(search.pid, signal.SIGKILL)
    assert shown[2].startswith(b"[3/37]")
    kept = json.loads(polygpu("report", "r.json", "--json").stdout)["results"]
    assert 3 <= len(kept) < 37
    polygpu(*words[:-1], says=f"[{len(kept) + 1}/37]", **MOCKS)
    assert labels(read("r.json"))[: len(kept)] == labels(kept)
    assert len(set(labels(read("r.json")))) == len(read("r.json")) == 37


def test_a_torn_or_reformatted_file_is_continued_and_a_damaged_one_is_left():
    words = ["bench", *SPACE, "--results=r.json"]
    polygpu(*words, "--sample=4", **MOCKS)
    whole = Path("r.json").read_text()
    pretty = "\ufeff" + json.dumps(json.loads(whole), indent=2).replace("\n", "\r\n")
    for text, kept in [(whole[:-40], 3), (whole[:-4] + ",]}\n", 4), (pretty, 4), ("", 0)]:
        Path("r.json").write_text(text)
        done = polygpu(*words, "--sample=5", **MOCKS)
        assert done.stderr.count("/5]") == 5 - kept
        assert len(read("r.json")) == 5
    for text in [whole.replace('"label"', "label", 1), "[1]", "notes"]:
        Path("r.json").write_text(text)
        polygpu(*words, status=1, says="cannot be continued", **MOCKS)
        assert Path("r.json").read_text() == text


def test_a_full_disk_ends_the_search_and_keeps_the_file_whole():
    search = start("bench", *SPACE, "--results=r.json", shell='ulimit -f 4; exec "$@"', **MOCKS)
    printed, said = search.communicate()
    assert (search.returncode, b"cannot write r.json" in said) == (1, True)
    assert 0 < len(read("r.json")) < 37
    assert b"fastest" in printed


def test_a_timeout_under_a_lower_limit_and_a_brief_result_are_measured_again():
    words = ["k.pgpu", "k", "--grid=1", "--block=1", "-DA=1..9", "--results=r.json"]
    tune(*words, "--timeout=5")
    document = json.loads(Path("r.json").read_text())
    document["results"][0] |= {"invalidity": "timeout", "timeouts": [5, 600]}
    Path("r.json").write_text(json.dumps(document))
    assert tune(*words, "--timeout=5")[0]["invalidity"] == "timeout"
    assert {one["invalidity"] for one in tune(*words, "--timeout=6")} == {"correct"}
    assert min(len(one["times"]["runtimes"]) for one in read("r.json")) == 3
    polygpu("bench", *words, **MOCKS)
    assert min(len(one["times"]["runtimes"]) for one in read("r.json")) == 7
    assert len(read("r.json")) == 9


def test_a_final_on_a_device_that_has_slowed_is_short_and_names_a_finalist():
    polygpu("bench", *SPACE, "--results=r.json", **MOCKS)
    document = json.loads(Path("r.json").read_text())
    for index, result in enumerate(document["results"]):
        result["measurements"][0]["value"] = 0.9 + index / 1000
    Path("r.json").write_text(json.dumps(document))
    for _ in range(2):
        printed = polygpu("tune", *SPACE, "--results=r.json", **MOCKS).stdout
        assert f"fastest: {document['results'][0]['label']}, 1 ms" in printed
        assert sum("finalist" in one for one in read("r.json")) == 15


def test_a_file_that_another_search_has_taken_over_is_not_added_to():
    words = ["bench", "k.pgpu", "k", "--grid=1", "--block=1", "--results=r.json"]
    polygpu(*words[:-1], "-DB=1,2", "--results=other.json", **MOCKS)
    with start(*words, "-DA=1..99999999", **MOCKS) as search:
        assert search.stderr.readline().startswith(b"[1/")
        Path("other.json").rename("r.json")
        assert b"another problem" in search.communicate(timeout=60)[1]
    assert sorted(labels(read("r.json"))) == ["B=1", "B=2"]


def test_a_header_that_any_configuration_includes_is_part_of_the_source():
    Path("k.pgpu").write_text("#include H\nPGPU_KERNEL void k() {}")
    words = ["bench", "k.pgpu", "k", "--grid=1", "--block=1", '-DH="a.h","b.h"', "--results=r.json"]
    for name in "a.h", "b.h":
        Path(name).write_text("\n")
    polygpu(*words, **MOCKS)
    Path("b.h").write_text("// saved\n")
    polygpu(*words, status=1, says="another source", **MOCKS)


def test_results_of_another_source_device_or_problem_are_refused():
    np.save("x.npy", np.zeros(2))
    Path("k.pgpu").write_text('#include "k.h"\nPGPU_KERNEL void k() {}')
    Path("k.h").write_text("\n")
    words = ["bench", *SPACE, "--results=r.json", "--sample=2", "in:x.npy"]
    polygpu(*words, **MOCKS)
    before = Path("r.json").read_text()

    def refused(*more, says):
        polygpu(*words, *more, status=1, says=["r.json cannot be continued", says], **MOCKS)
        assert Path("r.json").read_text() == before

    refused("--device=hip", says='another device: "device" is "Mock H100"')
    refused("-DC=1", says='another problem: "parameters"')
    refused("--problem=64", says='"sizes"')
    refused("--fast-math", says='"fast_math"')
    refused("i32:1", says='"arguments"')
    np.save("x.npy", np.ones(2))
    refused(says="an input file differs")
    Path("k.h").write_text("// saved\n")
    refused(says="another source")


def test_what_1_0_and_the_first_format_of_a_problem_stored_still_opens():
    """Never make these files again: they stand for those that users have."""
    old = shutil.copy(ROOT / "tests/formats/results-1.0.json", ".")
    printed = json.loads(polygpu("report", old, "--json").stdout)
    assert printed == json.loads(Path(old).read_text())
    assert labels(tune("k.pgpu", "k", "-DB=64,4096", "--replay", old)) == ["B=64"]
    polygpu("bench", *SPACE, "--results", old, status=1, says="do not say which source", **MOCKS)
    polygpu("compile", "k.pgpu", "k", "-ob", "--tuned", old, status=1, says="do not say how")

    Path("k.pgpu").write_text("PGPU_KERNEL void k() {}\r\n")
    tuned = shutil.copy(ROOT / "tests/formats/problem-1.json", ".")
    words = ["k.pgpu", "k", "-DB=64,2048", "--problem=N=4096", "--where=N>=B", "--block=B"]
    kept = read(tuned)
    assert tune(*words, "--grid=ceil_div(N,B)", "--results", tuned) == kept
    polygpu("compile", "k.pgpu", "k", "-ob", "--tuned", tuned, says="at N=4096: B=64", **MOCKS)


def summary(results):
    return sorted((one["label"], one["invalidity"]) for one in results)


@pytest.mark.parametrize("words", [["bench"], ["bench", "--sample=9"], ["tune"]], ids=" ".join)
def test_four_ranks_equal_one(words):
    need("mpi", shutil.which("mpirun"))
    words = [*words, *SPACE, "--shared=A==5?1<<30:0", "--shard=auto", "--jobs=1"]
    polygpu(*words, "--results=one.json", **MOCKS)
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "4"]
    command = [*launcher, BUILD / "src/cli/polygpu", *words, "--results=four.json"]
    done = subprocess.run(command, env=environment(MOCKS), capture_output=True, check=True)
    assert summary(read("four.json")) == summary(read("one.json"))
    assert done.stderr.count(b"] B=") == len(read("one.json"))


def test_shards_in_files_of_their_own_merge():
    for rank in range(3):
        slurm = {"SLURM_PROCID": rank, "SLURM_NTASKS": 3}
        shard = "auto" if rank else "0/3"
        polygpu("bench", *SPACE, "--shard", shard, f"--results={rank}.json", **MOCKS, **slurm)
    assert [len(read(f"{rank}.json")) for rank in range(3)] == [13, 12, 12]
    polygpu("report", "0.json", "1.json", "1.json", "-o", "all.json")
    polygpu("report", "2.json", "-o", "all.json")
    assert "[" not in polygpu("bench", *SPACE, "--results=all.json", **MOCKS).stderr
    assert len(set(labels(read("all.json")))) == len(read("all.json")) == 37
    polygpu("bench", *SPACE, "--shard=40/41", "--results=hip.json", "--device=hip", **MOCKS)
    polygpu("report", "0.json", "hip.json", "--json", status=1, says="another device")
    polygpu("report", "hip.json", "-o", "all.json", status=1, says="another device")
    polygpu("report", "0.json", "-o", "k.pgpu", status=2, says="ends in .html or .json")
    polygpu("compile", "k.pgpu", "k", "-o", "all.json", status=2, says="a bundle is no JSON")
    assert len(read("all.json")) == 37


def test_a_replay_runs_nothing_and_counts_the_recorded_time():
    def record(a, x):
        value = abs(a - 7) + x if a != 3 else "RuntimeFailedConfig"
        return {
            "configuration": {"A": a, "X": x, "FIXED": True},
            "times": {"compilation": 10, "runtimes": []},
            "invalidity": "correct" if a != 3 else "runtime",
            "measurements": [{"name": "time", "value": value}],
        }

    records = [record(a, x) for a in range(1, 21) for x in (0.5, 1.5)]
    document = {"metadata": {"timeunit": "seconds"}, "results": records}
    Path("t4.json.gz").write_bytes(gzip.compress(json.dumps(document).encode()))
    words = ["absent.cu", "k", "--replay=t4.json.gz", "-DA=1..99", "-DX=0.50,1.5f", "-DFIXED=1"]
    printed = polygpu("tune", *words, "--evaluations=20", POLYGPU_DEVICE="cuda:9").stdout
    assert "fastest: A=7 X=0.50, 500 ms" in printed
    assert len(tune(*words, "--seconds=55")) == 6
    assert tune(*words, "--seed=1", "--evaluations=9") != tune(*words, "--evaluations=9")
    assert "38 of 40" in polygpu("bench", *words).stdout
    assert sorted(os.listdir()) == ["k.pgpu", "t4.json.gz"]
    polygpu("tune", *words[:-1], "-DFIXED=0", status=1, says="another value of FIXED")
    polygpu("tune", *words[:-2], status=1, says="differ only in parameters that the space lacks")


def test_energy_is_an_objective_where_there_is_a_sensor():
    words = ["k.pgpu", "k", "--grid=1", "--block=1", "-DA=1,2", "--objective=energy"]
    words += ["--budget=0.002"]
    found = tune(*words, POLYGPU_NVML_LIBRARY=BUILD / "tests/library/libfake-nvml.so")
    assert {"name": "energy", "value": 0.6505, "unit": "J"} in found[0]["measurements"]
    assert found[0]["objectives"] == ["energy"]
    polygpu("tune", *words, "--results=r.json", status=1, says="NVML gives no power", **MOCKS)


def test_a_reference_in_another_file_and_a_sum_need_no_answer_file():
    Path("plain.cu").write_text("__global__ void total(int *y, int *x, int n) { *y += x[0] * n; }")
    Path("k.cu").write_text(
        "__global__ void k(int *y, int *x, int n) { y[threadIdx.x] = x[0] * (n / B); }"
    )
    words = ["k.cu", "k", "--device=sim-cuda", "--grid=1", "--block=B", "-DB=2,3", "sum:i32:B"]
    words += ["fill:i32:1:7", "i32:8", "--reference=plain.cu:total,B=1"]
    found = json.loads(polygpu("tune", *words, "--json").stdout)["results"]
    assert summary(found) == [("B=2", "correct"), ("B=3", "correctness")]
    assert "reference with B=1: the sum is 42, expected 56" in "".join(
        one.get("message", "") for one in found
    )


def test_a_sum_and_raw_bytes_are_compared_with_files():
    np.save("total.npy", np.float64(0))
    np.zeros(3, "i2").tofile("three.bin")
    words = ["run", "k.pgpu", "k", "--grid=1", "--block=1"]
    same = polygpu(*words, "check:fill:i16:3:0=>raw:i16:3:three.bin", **MOCKS).stdout
    assert "argument 0 matches its answer" in same
    assert "matches total.npy" in polygpu(*words, "sum:f32:9:total.npy", **MOCKS).stdout
    np.save("total.npy", np.float64(1e-30))
    polygpu(*words, "sum:f32:9:total.npy", status=1, says="the sum is 0, expected 1e-30", **MOCKS)
    polygpu(*words, "raw:i16:4:three.bin", status=1, says="8 bytes, but the file has 6", **MOCKS)


def test_the_example_is_tuned_on_two_devices_and_runs_each_ones_winner():
    settings = environment({"PATH": f"{BUILD}/src/cli:{os.environ['PATH']}"})

    def run(*words, **more):
        return subprocess.check_output(words, env=settings | more, text=True)

    script = ROOT / "examples/tuned.sh"
    mocks = {name: str(path) for name, path in MOCKS.items()}
    run(
        script, "sim-cuda", "20", "--where=BX==4 and BY==2 and TX*TY*STEP==1024 and TX==4 and TY==8"
    )
    run(script, "cuda", "2048", "--evaluations=4", **mocks)
    run(script, "bundle", **mocks)
    printed = run(BUILD / "examples/tuned", "matmul.bundle", "sim-cuda", "37")
    assert "BX=4 BY=2 TX=4 TY=8 STEP=32, tuned on this device at N=20\nright" in printed
