"""POLYGPU_TRACE, and the settings of the drop-in mocks."""

import re
from pathlib import Path

import pytest
from conftest import EXAMPLES, MOCKS, polygpu

ADD = ["run", EXAMPLES / "vector_add.pgpu", "vector_add", "--size=4", "--block=4"]
ADD += ["out:f32:4", "rand:f32:4", "rand:f32:4", "i32:4"]


def trace(device, **settings):
    polygpu(*ADD, "--device", device, POLYGPU_TRACE="trace", **settings)
    return Path("trace").read_text()


def assert_stable(device, launch, **settings):
    first = trace(device, **settings)
    assert first == trace(device, **settings)
    assert first.count(f"\n{launch}") == 1
    assert not re.search("0x[0-9a-f]{6}", first)


@pytest.mark.parametrize(
    ("device", "launch"),
    [
        ("cuda", "cuLaunchKernel(function1, 1, 1, 1, 4, 1, 1, 0, stream1"),
        ("hip", "hipModuleLaunchKernel(function1, 1, 1, 1, 4, 1, 1, 0, stream1"),
        ("opencl", "clEnqueueNDRangeKernel(queue1, kernel"),
    ],
)
def test_a_trace_is_the_same_each_time(device, launch):
    assert_stable(device, launch, **MOCKS)


@pytest.mark.usefixtures("_opencl")
def test_so_is_that_of_a_real_driver():
    assert_stable("opencl", "clEnqueueNDRangeKernel(queue1, kernel")


@pytest.mark.usefixtures("_opencl")
@pytest.mark.parametrize("device", ["opencl", "sim-cuda", "sim-hip"])
def test_a_wait_with_a_timeout_leaves_no_polls(device):
    traces = []
    for count in (64, 640000):
        words = [*ADD[:3], f"--size={count}", "--block=64", *ADD[5:], "--timeout=100"]
        polygpu(*words, "--device", device, POLYGPU_TRACE="trace")
        traces.append(re.findall(r"^\w+", Path("trace").read_text(), re.MULTILINE))
    assert traces[0] == traces[1]
    assert any(name.endswith(("EventRecord", "MarkerWithWaitList")) for name in traces[0])


def test_each_process_can_have_its_own_file():
    for _ in range(2):
        polygpu(*ADD, "--device=cuda", POLYGPU_TRACE="trace-%p", **MOCKS)
    one, other = Path().glob("trace-[0-9]*")
    assert one.read_text() == other.read_text()


def test_a_trace_that_cannot_be_written_is_an_error():
    polygpu(*ADD, "--device=cuda", POLYGPU_TRACE="absent/t", status=1, says="absent/t", **MOCKS)


def test_a_mock_setting_that_is_ignored_says_so():
    settings = {"POLYGPU_MOCK_PROFILE": "h1000", "POLYGPU_MOCK_DEVICES": "many"}
    polygpu("info", says=["PROFILE=h1000", "DEVICES=many"], **settings, **MOCKS)
