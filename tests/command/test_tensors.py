"""Real NumPy, PyTorch and CuPy arrays, through the example in Python; and the one with MPI."""

import ctypes as c
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import BUILD, ROOT, backend, need

sys.path.append(str(ROOT / "examples"))
from from_python import Scaler

pytestmark = pytest.mark.skipif(
    bool(os.environ.get("POLYGPU_TEST_CFLAGS")), reason="Python and MPI are not sanitized"
)
LIBRARY = str(BUILD / "src/libpolygpu.so")
VERSIONED = np.lib.NumpyVersion(np.__version__) >= "2.1.0"
NEW_CAPSULE = c.PYFUNCTYPE(c.py_object, c.c_void_p, c.c_char_p, c.c_void_p)(
    ("PyCapsule_New", c.pythonapi)
)
VIEWS = {
    "whole": lambda x: x,
    "transposed": lambda x: x.T,
    "sliced": lambda x: x[1:, ::2],
    "reversed": lambda x: x[::-1, ::-3],
    "new axis": lambda x: x[:, None, 2],
    "scalar": lambda x: x[1, 2, ...],
    "empty": lambda x: x[:0],
}


class Exported:
    """Hands a tensor to another library, and releases it."""

    def __init__(self, scaler, tensor, device=(1, 0)):
        self.scaler, self.tensor, self.device = scaler, tensor, device

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, max_version=None, **_):
        function = "pgpu_tensor_export" if max_version else "pgpu_tensor_export_legacy"
        managed = self.scaler.make(function, self.tensor)
        self.scaler.library.pgpu_tensor_release(self.tensor)
        return NEW_CAPSULE(managed, b"dltensor_versioned" if max_version else b"dltensor", None)


@pytest.fixture(scope="module")
def scaler(_opencl):
    made = Scaler(LIBRARY, "opencl")
    yield made
    made.close()


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_numpy_view_is_scaled_in_place(scaler, view):
    numbers = np.arange(24, dtype="i4").reshape(4, 6)
    wanted = numbers.copy()
    view(wanted)[...] *= 3
    scaler.scale(view(numbers), 3)
    np.testing.assert_array_equal(numbers, wanted)


@pytest.mark.parametrize("device", ["sim-cuda", "sim-hip"])
def test_the_example_runs_on_a_simulator(device):
    need(device, backend(device)["available"])
    words = [sys.executable, ROOT / "examples/from_python.py", LIBRARY]
    printed = subprocess.check_output(words, env=os.environ | {"POLYGPU_DEVICE": device}, text=True)
    wanted = np.arange(12, dtype="f4").reshape(3, 4)
    wanted[:, ::2] *= 10
    assert printed == f"{wanted}\n"


@pytest.mark.parametrize("kind", ["i1", "u2", "i8", "f2", "f4", "f8", "c8", "c16"])
def test_numpy_tensors_round_trip_and_are_let_go(scaler, kind):
    for view in VIEWS.values():
        array = view(np.arange(24).astype(kind).reshape(4, 6))
        references = sys.getrefcount(array)
        back = np.from_dlpack(Exported(scaler, scaler.take(array)))
        assert (back.dtype, back.shape) == (array.dtype, array.shape)
        np.testing.assert_array_equal(back, array)
        assert back.size == 0 or back.ctypes.data == array.ctypes.data
        assert sys.getrefcount(array) == references + 1
        del back
        assert sys.getrefcount(array) == references


@pytest.mark.skipif(not VERSIONED, reason="this NumPy has only legacy DLPack")
def test_a_read_only_array_stays_so(scaler):
    array = np.broadcast_to(np.float32(1), (3, 2))
    with pytest.raises(RuntimeError, match="read-only"):
        scaler.scale(array, 2)
    assert not np.from_dlpack(Exported(scaler, scaler.take(array))).flags.writeable


@pytest.mark.usefixtures("_opencl")
def test_four_ranks_on_one_cache_equal_one_rank():
    need("mpi", (BUILD / "examples/heat").exists() and shutil.which("mpirun"))
    line = "mpirun --allow-run-as-root --oversubscribe --mca btl self,vader -n {} {}"
    settings = os.environ | {"POLYGPU_CACHE_DIR": "cache"}
    four, one = (
        subprocess.check_output(line.format(n, BUILD / "examples/heat").split(), env=settings)
        for n in (4, 1)
    )
    assert four == one
    assert len(list(Path("cache").iterdir())) == 1
    for simulator in ["sim-cuda", "sim-hip"]:
        words = [*line.format(2, BUILD / "examples/heat").split(), simulator]
        assert subprocess.check_output(words, env=settings) == one

    plate = np.zeros((50, 66))
    plate[11, 21] = 1000
    for _ in range(100):
        around = plate[:-2, 1:-1] + plate[2:, 1:-1] + plate[1:-1, :-2] + plate[1:-1, 2:]
        plate[1:-1, 1:-1] = around / 4
    assert float(four.split()[1].rstrip(b",")) == pytest.approx(plate.sum(), abs=0.01)


def framework(name):
    need(name, backend("cuda")["available"] and importlib.util.find_spec(name))
    return importlib.import_module(name)


def test_a_pytorch_tensor_is_changed_in_place_after_its_pending_work():
    torch = framework("torch")
    ours = Scaler(LIBRARY, "cuda")
    tensor = torch.ones(300, 200, device="cuda")
    for view in (tensor, tensor.T):
        ours.scale(view, 1)
    with torch.cuda.stream(torch.cuda.Stream()):
        for view in (tensor, tensor.T):
            tensor += 1
            torch.cuda._sleep(200_000_000)
            tensor += 1
            assert not torch.cuda.current_stream().query()
            ours.scale(view, 10)
    back = torch.from_dlpack(Exported(ours, ours.take(tensor), (2, 0)))
    assert back.data_ptr() == tensor.data_ptr()
    del back
    ours.close()
    assert (tensor @ tensor.T == 200 * 320**2).all()


class CudaArray(c.Structure):
    _fields_ = (
        *((name, c.c_uint32) for name in ("struct_size", "version", "flags", "dimensions")),
        ("data", c.c_void_p),
        ("typestr", c.c_char_p),
        *((name, c.POINTER(c.c_int64)) for name in ("shape", "strides", "mask")),
        ("stream", c.c_uint64),
    )


def import_cuda_array(ours, array):
    its = array.__cuda_array_interface__
    shape, strides = (its[key] and (c.c_int64 * 2)(*its[key]) for key in ("shape", "strides"))
    head = (c.sizeof(CudaArray), its["version"], 2, 2, its["data"][0], its["typestr"].encode())
    fields = CudaArray(*head, shape, strides, None, its["stream"])
    return ours.make("pgpu_tensor_import_cuda_array", ours.device, c.byref(fields), None)


@pytest.mark.parametrize("take", [Scaler.take, import_cuda_array])
def test_a_cupy_array_is_changed_in_place_after_its_pending_work(take):
    cupy = framework("cupy")
    slow = cupy.RawKernel(
        'extern "C" __global__ void slow(float *x)'
        "{ for (long long end = clock64() + 200000000; clock64() < end;) {} *x += 2; }",
        "slow",
    )
    ours = Scaler(LIBRARY, "cuda")
    array = cupy.ones((30, 20), "f4")
    ours.scale(array[:, ::2], 1)
    for stream in (
        cupy.cuda.Stream(non_blocking=True),
        cupy.cuda.Stream.null,
        cupy.cuda.Stream.ptds,
    ):
        with stream:
            slow((1,), (1,), (array,))
            assert not stream.done
            ours.run(take(ours, array[:, ::2]), 300, 10)

    tensor = take(ours, array)
    fields = CudaArray(c.sizeof(CudaArray))
    ours.call("pgpu_tensor_export_cuda_array", tensor, None, c.byref(fields))
    assert (fields.data, fields.typestr, fields.shape[:2]) == (array.data.ptr, b"<f4", [30, 20])
    ours.library.pgpu_tensor_release(tensor)
    ours.close()
    assert array[0, :3].tolist() == [3220, 1, 1000]
