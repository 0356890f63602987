"""Arrays on a device, and those of other libraries."""

import operator
import sys

import numpy as np
import polygpu
import pytest
from conftest import PORTABLE, need, need_module, open_device
from numpy.testing import assert_array_equal

VIEWS = {
    "whole": lambda x: x,
    "transposed": lambda x: x.T,
    "sliced": lambda x: x[1:, ::2],
    "reversed": lambda x: x[::-1, ::-3],
    "new axis": lambda x: x[:, None, 2],
    "scalar": lambda x: x[1, 2, ...],
    "empty": lambda x: x[:0],
    "rows": lambda x: x[1:3].reshape(-1, 4),
}
each_view = pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
TIMES = """PGPU_KERNEL void times(PGPU_ARRAY(T, x), int by, int count)
{ int i = pgpu_global_index(0); if (i < count) PGPU_AT(x, i) *= by; }"""


class Foreign:
    """Hides all of an array but its DLPack."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@each_view
def test_a_view_is_the_same_as_numpys(device, view):
    host = np.arange(24, dtype="i2").reshape(4, 6)
    there = view(device.array(host))
    assert (there.shape, there.dtype, there.nbytes) == (view(host).shape, "i2", view(host).nbytes)
    assert there.ndim == view(host).ndim
    assert_array_equal(there.get(), view(host))
    assert_array_equal(device.array(view(host)).get(), view(host))
    assert_array_equal(device.array(there).get(), view(host))


@pytest.mark.parametrize("kind", ["?", "i1", "u8", "f2", "c16", "i4,f8"])
def test_every_type_comes_back(opencl, kind):
    host = np.arange(6).astype(kind)
    array = opencl.array(host)
    array[4:].fill(host[1])
    array[:1].set(host[3:4])
    assert_array_equal(array.get(), host[[3, 1, 2, 3, 1, 1]], strict=True)


def test_a_view_that_is_not_dense_is_never_taken_for_one(device, scale):
    array = device.zeros((4, 4), "f4")
    for view in (array.T, array[:, :2], array[::-1]):
        with pytest.raises(ValueError, match="index 0"):
            scale(view, array, 1, 1, grid=1, block=1)
        with pytest.raises(ValueError, match="not dense"):
            view.fill(1)
        with pytest.raises(ValueError, match="not dense"):
            view.set(np.ones(view.shape, "f4"))
        with pytest.raises(ValueError, match="not dense"):
            view.reshape(-1)
    with pytest.raises(ValueError, match="cannot be set or filled"):
        array[:, 0] = device.zeros(4, "f4")


def test_assignment_writes_a_view_and_leaves_a_copy_alone(opencl):
    array = opencl.zeros((3, 2), "f4")
    array[...] = 1
    whole, column = array.copy(), array[:, 0].copy()
    array[0] = [2, 3]
    array[1] = array[0]
    array[2, 1] = np.float32(4)
    assert array.get().tolist() == [[2, 3], [2, 3], [1, 4]]
    assert (whole.get().tolist(), column.get().tolist()) == ([[1, 1]] * 3, [1] * 3)


@pytest.mark.parametrize("name", ["eq", "ne", "lt", "le", "gt", "ge"])
def test_a_comparison_is_refused(opencl, name):
    one = opencl.array([1], "f4")[0]
    for pair in [(one, 1), (1, one), (one, one)]:
        with pytest.raises(TypeError, match=r"\.get\(\)"):
            getattr(operator, name)(*pair)


def test_mistakes_with_arrays(opencl, simulator, scale):
    array = opencl.zeros((2, 3), "f4")
    for wrong in (np.zeros((3, 2), "f4"), np.zeros((2, 3), "i4")):
        with pytest.raises(ValueError, match="cannot copy"):
            array.set(wrong)
    with pytest.raises(ValueError, match="cannot copy"):
        opencl.zeros(2, "f4,i4").set(np.ones(2, "i4,f4"))
    assert not array[0, 0]
    for key in ([0, 1], np.array([0]), True, 2):
        with pytest.raises(IndexError):
            array[key]
    with pytest.raises(ValueError, match="negative"):
        opencl.empty((-1, -1), "f4")
    with pytest.raises(MemoryError):
        opencl.empty(1 << 50, "f4")
    other = (simulator if scale.device is opencl else opencl).zeros(1, "f4")
    with pytest.raises(ValueError, match="device"):
        scale(other, other, 1, 1, grid=1, block=1)


@each_view
@pytest.mark.parametrize("is_on_host", [True, False])
def test_an_array_with_only_dlpack_is_changed_in_place_and_let_go(opencl, view, is_on_host):
    wanted = np.arange(24, dtype="i4").reshape(4, 6)
    array = wanted.copy() if is_on_host else opencl.array(wanted)
    part = view(array)
    references = sys.getrefcount(part)
    times = opencl.dispatcher(TIMES, "times", ["T x", "", ""])
    times(Foreign(part), 3, part.size, size=part.size, block=8)
    view(wanted)[...] *= 3
    assert_array_equal(array, wanted)
    assert sys.getrefcount(part) == references


def test_a_shared_array_outlives_its_first_owner(opencl):
    shared = opencl.from_dlpack(Foreign(opencl.array([1, 2, 3], "f4")[1:]))
    opencl.zeros(3, "f4").__dlpack__()
    assert shared.get().tolist() == [2, 3]
    with pytest.raises(ValueError, match="on the host"):
        opencl.from_dlpack(np.zeros(1))


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="DLPack is unversioned")
def test_versioned_dlpack(opencl):
    x, y = np.broadcast_to(np.ones(1, "f4"), 1), np.zeros(1, "f4")
    scale = opencl.compile(PORTABLE)
    scale(Foreign(y), Foreign(x), 7, 1, grid=1, block=1)
    with pytest.raises(ValueError, match="read-only"):
        scale(polygpu.Out(Foreign(x)), x, 7, 1, grid=1, block=1)
    assert np.from_dlpack(opencl.array(y), device="cpu").tolist() == [7]


def test_a_stand_in_shares_no_device_memory(opencl, simulator):
    with pytest.raises(BufferError, match="no other library"):
        simulator.zeros(1, "f4").__dlpack__()
    with pytest.raises(ValueError, match="copy it to the host"):
        simulator.array(Foreign(opencl.zeros(1, "f4")))


def test_an_array_of_jax_on_the_host_is_never_written(opencl):
    jax = need_module("jax", "python-clients")
    scale, y = opencl.compile(PORTABLE), np.zeros(4, "f4")
    x = jax.device_put(np.ones(4, "f4"), jax.devices("cpu")[0])
    scale(y, x, 3, 4, size=4, block=4)
    with pytest.raises(ValueError, match="read-only"):
        scale(x, y, 3, 4, size=4, block=4)
    assert (x.tolist(), y.tolist()) == ([1] * 4, [3] * 4)


# Frameworks on a GPU


@pytest.fixture
def gpu():
    return open_device("cuda")


def test_a_pytorch_tensor_is_changed_in_place_after_its_pending_work(gpu):
    torch = need_module("torch")
    times = gpu.dispatcher(TIMES, "times", ["T x", "", ""])
    tensor = torch.ones(300, 200, device="cuda")
    for view in (tensor, tensor.T):
        times(view, 1, 60000, size=60000, block=256)
    with torch.cuda.stream(torch.cuda.Stream()):
        for view in (tensor, tensor.T):
            tensor += 1
            torch.cuda._sleep(200_000_000)
            tensor += 1
            assert not torch.cuda.current_stream().query()
            times(view, 10, 60000, size=60000, block=256)
        assert (tensor == 320).all()
    with pytest.raises(ValueError, match="index 0"):
        gpu.compile(PORTABLE)(tensor.T, tensor, 1, 1, grid=1, block=1)


def test_a_shared_tensor_runs_on_pytorchs_stream_with_no_wait(gpu):
    torch = need_module("torch")
    scale, theirs = gpu.compile(PORTABLE), torch.cuda.Stream()
    stream, ours = gpu.adopt_stream(theirs), gpu.zeros(1000, "f4")
    tensor = torch.from_dlpack(ours)
    shared = gpu.from_dlpack(tensor)
    scale(shared, ours, 1, 1000, size=1000, block=256, stream=stream)
    with torch.cuda.stream(theirs):
        tensor += 1
        torch.cuda._sleep(400_000_000)
        tensor += 1
        scale(shared, shared, 10, 1000, size=1000, block=256, stream=stream)
        assert not theirs.query()
        tensor += 1
    assert (ours.get() == 21).all()


def test_a_cupy_array_is_changed_in_place_after_its_pending_work(gpu):
    cupy = need_module("cupy")
    slow = cupy.RawKernel(
        'extern "C" __global__ void slow(float *x)'
        "{ for (long long end = clock64() + 200000000; clock64() < end;) {} *x += 2; }",
        "slow",
    )
    times = gpu.dispatcher(TIMES, "times", ["T x", "", ""])
    array = cupy.ones((30, 20), "f4")
    times(array[:, ::2], 1, 300, size=300, block=64)
    for stream in (
        cupy.cuda.Stream(non_blocking=True),
        cupy.cuda.Stream.null,
        cupy.cuda.Stream.ptds,
    ):
        with stream:
            slow((1,), (1,), (array,))
            assert not stream.done
            times(array[:, ::2], 10, 300, size=300, block=64)
    assert cupy.from_dlpack(gpu.array(array))[0, :3].tolist() == [3220, 1, 1000]


def test_jax_arrays_go_in_and_come_out(gpu):
    numpy = need_module("jax").numpy
    x = numpy.arange(1000, dtype="f4") + 1
    need("jax", x.device.platform == "gpu")
    y = gpu.empty(1000, "f4")
    gpu.compile(PORTABLE)(y, x, 2, 1000, size=1000, block=256)
    assert (numpy.from_dlpack(y) == 2 * x).all()
