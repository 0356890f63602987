"""The files that the command reads and writes, on the mocks and the simulator."""

import io
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import MOCKS, ROOT, polygpu, start

SOURCE = '#include "h.h"\nPGPU_KERNEL void k(PGPU_GLOBAL int *a, PGPU_GLOBAL int *b) { *a = 7; }'
RUN = ["run", "k.pgpu", "k", "--grid=1", "--block=1"]
SIMULATOR = {"POLYGPU_DEVICE": "sim-cuda", "POLYGPU_NVRTC_LIBRARY": "/absent"}


@pytest.fixture(autouse=True)
def _files(_own_folder):
    Path("k.pgpu").write_text(SOURCE)
    Path("h.h").write_text("\n")
    np.save("ref.npy", np.zeros(1, "i4"))
    os.symlink("k.pgpu", "alias")
    os.symlink("y.npy", "dangling")


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["compile", "k.pgpu", "k", "-o", "k.pgpu"], "the source"),
        (["compile", "k.pgpu", "k", "-o", "alias"], "the source"),
        (["compile", "k.pgpu", "k", "--target=sm_90", "-o", "./h.h"], "the source includes"),
        ([*RUN, "out:i32:1:k.pgpu", "out:i32:1"], "the source"),
        ([*RUN, "out:i32:1:y.npy", "out:i32:1:./y.npy"], "another output"),
        ([*RUN, "out:i32:1:y.npy", "inout:ref.npy:dangling"], "another output"),
        (["bench", *RUN[1:], "out:i32:1:ref.npy", "expect:ref.npy"], "a reference"),
    ],
)
def test_an_output_that_would_lose_a_file_is_refused_before_any_work(words, says):
    before = {path: path.read_bytes() for path in Path().iterdir() if path.exists()}
    polygpu(*words, status=2, says=says, **dict.fromkeys(MOCKS, "/absent"))
    assert before == {path: path.read_bytes() for path in Path().iterdir() if path.exists()}


def test_an_output_that_cannot_be_written_is_refused_before_any_work():
    words = [*RUN, "out:i32:1:absent/y.npy", "out:i32:1"]
    polygpu(*words, status=1, says="cannot write absent/y.npy", **dict.fromkeys(MOCKS, "/absent"))


def test_an_input_may_be_updated_in_place():
    polygpu(*RUN, "inout:ref.npy:ref.npy", "in:ref.npy", **SIMULATOR)
    assert np.load("ref.npy") == [7]


def test_a_link_leads_to_the_file_that_is_replaced():
    for size in 2, 3:
        polygpu(*RUN, f"out:i32:{size}:dangling", "out:i32:1", **MOCKS)
        assert Path("dangling").is_symlink()
        assert np.load("y.npy").shape == (size,)


def test_standard_output_is_written_through():
    Path("log").write_bytes(b"earlier\n")
    words = [*RUN, "out:i32:3:/dev/stdout", "in:ref.npy"]
    assert start(*words, shell='"$@" >>log', **MOCKS).communicate()[1] == b""
    assert np.load(io.BytesIO(Path("log").read_bytes().removeprefix(b"earlier\n"))).shape == (3,)
    assert Path("log").read_bytes().startswith(b"earlier\n")


def has_open(process, folder):
    try:
        links = [os.readlink(path) for path in Path(f"/proc/{process.pid}/fd").iterdir()]
    except FileNotFoundError:
        return False
    return any(link.startswith(f"{folder.resolve()}/") for link in links)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_while_an_output_is_written_leaves_no_other_file(number):
    os.mkdir("out")
    with start(*RUN, "out:i32:30000000:out/y.npy", "out:i32:1", **MOCKS) as process:
        while not has_open(process, Path("out")):
            assert process.poll() is None
        process.send_signal(number)
    assert [np.load(path).size for path in Path("out").iterdir()] in ([], [30000000])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_while_the_simulator_compiles_leaves_no_file(number):
    os.mkdir("temporary")
    settings = SIMULATOR | {"TMPDIR": Path("temporary").resolve()}
    with start(*RUN, "out:i32:1", "out:i32:1", **settings) as process:
        while not any(files for _, _, files in os.walk("temporary")):
            assert process.poll() is None
        os.killpg(process.pid, number)
    assert process.returncode == -number
    # After SIGKILL, nobody is left to wait for the removal.
    for _ in range(3000 if number == signal.SIGKILL else 0):
        time.sleep(0.01 if os.listdir("temporary") else 0)
    assert os.listdir("temporary") == []


def test_a_limit_on_the_size_of_files_ends_nothing():
    limited = 'ulimit -f 100000; exec "$@"'
    printed, _ = start("info", "sim-cuda", "--json", shell=limited).communicate()
    assert json.loads(printed)["backends"][0]["available"]
    printed, _ = start(
        *RUN, "out:i32:1", "out:i32:999999", shell=limited, **SIMULATOR
    ).communicate()
    assert b"i32[1] = 7" in printed
    words = [*RUN, "out:i32:9999:y.npy", "out:i32:1"]
    _, said = start(*words, shell='ulimit -f 8; exec "$@"', **MOCKS).communicate()
    assert b"cannot write y.npy: File too large" in said
    assert not Path("y.npy").exists()


def test_text_that_is_not_utf_8_is_replaced_in_json():
    words = ["bench", *RUN[1:], "out:i32:1", "out:i32:1", "-DA=\u00e9\udce9", "--json"]
    (result,) = json.loads(polygpu(*words, **MOCKS).stdout)["results"]
    assert result["configuration"] == {"A": "\u00e9\ufffd"}


def test_dev_shows_its_usage_from_any_folder():
    done = subprocess.run([os.path.relpath(ROOT / "dev")], capture_output=True, check=False)
    assert (done.returncode, done.stderr.startswith(b"./dev demo")) == (2, True)
