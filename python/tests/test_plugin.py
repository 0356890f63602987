"""The mocks, and their fixtures for pytest."""

import numpy as np
import polygpu
import pytest
from conftest import PORTABLE

ONE = {"grid": 1, "block": 1}


def test_exact_calls(gpu_mock):
    gpu_mock.define_kernel("scale", "float *y, const float *x, float by, int count")
    device = polygpu.Device()
    scale = device.compile(PORTABLE)
    gpu_mock.forget()
    x = device.array(np.ones(1, "f4"))
    gpu_mock.expect(
        "cuMemAlloc(4) -> $x\ncuMemcpyHtoDAsync($x, <0000803f>, 4, *)\ncuStreamSynchronize(*)"
    )
    for count in (1, 2):
        scale(x, x, 2, count, **ONE)
    gpu_mock.expect(
        "cuLaunchKernel(*&$x, &$x, <00000040>, <01000000>*)\n"
        "cuLaunchKernel(*<00000040>, <02000000>*)",
        exact=False,
    )
    with pytest.raises(ValueError, match="does not fit i32"):
        scale(x, x, 2, 2**31, **ONE)
    x.get()
    assert gpu_mock.count("cuMemcpyDtoHAsync") == 1
    with pytest.raises(AssertionError, match="cuMemcpyDtoHAsync"):
        gpu_mock.expect("cuMemFree(*)")


@pytest.mark.parametrize("gpu_mock", ["h100", "mi250", "opencl"], indirect=True)
def test_faults_on_every_vendor(gpu_mock):
    device = polygpu.Device()
    call = {"cuda": "cuMemAlloc", "hip": "hipMalloc", "opencl": "clCreateBuffer"}[
        device.info.backend
    ]
    gpu_mock.fail(call, nth=2)
    y = device.empty(4, "f4")
    with pytest.raises(MemoryError) as caught:
        device.empty(4, "f4")
    assert caught.value.call == call
    assert caught.value.native_code == (-6 if call == "clCreateBuffer" else 2)
    del caught
    scale = device.compile(PORTABLE)
    with pytest.raises(ValueError, match="needs a type of its own"):
        scale(y, y, 1, 1, **ONE)
    gpu_mock.hang()
    scale(y, y, np.float32(1), np.int32(1), **ONE)
    with pytest.raises(TimeoutError):
        device.wait(0)
    gpu_mock.hang(False)
    gpu_mock.crash_next_kernel()
    with pytest.raises(polygpu.DeviceLostError):
        device.wait()
    assert gpu_mock.totals.launches == 1


@pytest.mark.polygpu("mi300", devices=2)
def test_a_marker_has_the_options(gpu_mock):
    assert polygpu.Device("hip:1").info.architecture.startswith("gfx942")


SAMPLE = """
import contextlib, numpy as np, polygpu, pytest
kept = []
OVERRUN = "__global__ void k(int *y) { y[threadIdx.x] = 1; }"

def launch(threads):
    device = polygpu.Device()
    device.compile(OVERRUN)(device.empty(4, "i4"), grid=1, block=threads)
    return device

@pytest.fixture
def array(gpu_mock):
    return polygpu.Device().zeros(4, "f4")

def test_clean(gpu_simulator):
    launch(4)

def test_fixtures_are_no_leak(array):
    array.device.cycle = array[1:]

@pytest.fixture
def pair(gpu_simulator):
    return launch(4), launch(3)

def test_fixtures_on_a_simulator(pair):
    pair[0].wait()

def test_taken(gpu_simulator):
    launch(5)
    assert [(it.kernel, it.line) for it in gpu_simulator.take_reports()] == [("k", 1)]

def test_report(gpu_simulator):
    launch(5)

def test_leak(gpu_mock):
    kept.append(polygpu.Device().empty(5, "f4"))

def test_misuse(gpu_mock):
    gpu_mock.hang()
    with contextlib.suppress(polygpu.Error):
        launch(4).wait()

def test_a_failure_is_no_leak(array):
    other = array.device.empty(4, "f4")
    assert other.size == 0
"""


def test_the_teardown_fails_for_each_kind_of_problem(pytester, simulator):
    pytester.makepyfile(SAMPLE)
    done = pytester.runpytest_subprocess()
    done.assert_outcomes(passed=7, failed=1, errors=3)
    done.stdout.fnmatch_lines(
        [
            "*teardown of test_report*",
            "E*thread (4, 0, 0), at kernel.cu:1*outside*",
            "*teardown of test_leak*",
            "E*leaked*cuMemAlloc(20)*",
            "*teardown of test_misuse*",
        ]
    )


def test_an_adopted_stream_is_released_before_its_owner(gpu_mock):
    class Owner:
        stream = None

        def __index__(self):
            return self.stream.native

    device, owner = polygpu.Device(), Owner()
    owner.stream = device.stream()
    adopted = device.adopt_stream(owner)
    with pytest.raises(ValueError, match="no CUDA streams"):
        device.adopt_stream(adopted)
    del owner, adopted
    gpu_mock.verify(leaks=False)


def test_a_bad_configuration_spoils_no_other_on_the_simulator(gpu_simulator):
    source = (
        "__global__ void k(int *y, int *none) { y[threadIdx.x / D] = threadIdx.x + !none + ADD; }"
    )
    arguments = [np.zeros(64, "i4"), None]
    rows = polygpu.tune(
        source,
        "k",
        arguments,
        {"D": [2, 1]},
        grid=1,
        block=64,
        strategy="in-order",
        defines={"ADD": 1},
    )
    assert [(row["D"], row["verdict"]) for row in rows] == [(1, "correct"), (2, "runtime")]


ORDER = """
import polygpu, pytest

@pytest.fixture
def device():
    return polygpu.Device()

@pytest.fixture(autouse=True)
def automatic():
    return polygpu.Device()

@pytest.fixture(scope="module")
def shared():
    return polygpu.Device()

@pytest.mark.parametrize("gpu_simulator", ["mi250"], indirect=True)
def test_simulator(device, automatic, gpu_simulator):
    assert device.info.backend == automatic.info.backend == "hip"

def test_mock(device, gpu_mock):
    device.empty(5, "f4")
    assert gpu_mock.count("cuMemAlloc(20)") == 1

def test_wider(shared, gpu_mock):
    assert "simulated" in shared.info.features

@pytest.mark.polygpu("mi250")
def test_marker():
    assert False

def test_both(gpu_mock, gpu_simulator):
    assert False
"""


@pytest.mark.usefixtures("simulator")
def test_no_test_misses_its_mock_in_silence(pytester, monkeypatch):
    monkeypatch.setenv("POLYGPU_DEVICE", "sim-cuda")
    pytester.makepyfile(ORDER)
    done = pytester.runpytest_subprocess()
    done.assert_outcomes(passed=3, errors=2, warnings=1)
    done.stdout.fnmatch_lines(
        [
            "*setup of test_marker*",
            "*needs the fixture gpu_mock or gpu_simulator",
            "*setup of test_both*",
            "*not both",
            "*the fixture shared was made before gpu_mock*",
        ]
    )


@pytest.mark.parametrize(
    ("gpu_simulator", "own", "other"),
    [("h100", "sim-cuda", "sim-hip"), ("mi250", "sim-hip", "sim-cuda")],
    indirect=["gpu_simulator"],
)
def test_a_simulator_answers_to_its_own_name(gpu_simulator, own, other):
    polygpu.Device(own).array(np.ones(5, "f4"))
    assert gpu_simulator.totals.bytes_uploaded == 20
    with pytest.raises(polygpu.BadArgumentError, match=f"{other} cannot .* which is {own}"):
        polygpu.Device(other)


def test_what_cannot_be_simulated_says_so(gpu_mock):
    with pytest.raises(polygpu.BadArgumentError, match="which runs no kernels"):
        polygpu.Device("sim-cuda")
    with pytest.raises(polygpu.BadArgumentError, match="only CUDA and HIP are simulated"):
        polygpu.Mock("opencl", execute=True)
    for options in ({"devices": 2}, {"real_compiler": True}):
        with pytest.raises(polygpu.BadArgumentError, match="a simulator has one device"):
            polygpu.Mock(execute=True, **options)
