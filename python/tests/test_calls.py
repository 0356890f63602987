"""Compiling and calling kernels."""

import enum
import gc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polygpu
import pytest
from conftest import PORTABLE, need
from numpy.testing import assert_array_equal

X = np.arange(10, dtype="f4")
ONE = {"grid": 1, "block": 1}


def test_arrays_of_the_host_and_of_the_device_mix(device, scale):
    y = np.zeros_like(X)
    scale(y, X, 2.5, 10, size=10, block=4)
    assert_array_equal(y, 2.5 * X)
    there = device.zeros(10, "f4")
    scale(there, polygpu.In(y), np.float32(2), np.int32(9), grid=(3, 1), block=[4])
    scale(polygpu.Out(y), there, 1, 4, size=4, block=4)
    assert_array_equal(y, [0, 5, 10, 15] + [0] * 6)
    assert_array_equal(there, [*(5 * X[:9]), 0])


def test_a_read_only_array_is_read_and_a_write_to_it_is_an_error(scale):
    y, fixed = np.zeros_like(X), np.frombuffer(X.tobytes(), "f4")
    scale(y, fixed, 2, 10, size=10, block=16)
    assert_array_equal(y, 2 * X)
    with pytest.raises(ValueError, match="written to the argument at index 0, which is read-only"):
        scale(fixed, y, 2, 10, size=10, block=16)
    assert_array_equal(fixed, X)


def test_each_call_sees_its_own_arguments(device, scale):
    x, ys = device.array(X), [device.zeros(10, "f4") for _ in range(8)]
    for i, y in enumerate(ys):
        scale(y, x, i + 0.5, i, size=10, block=32)
    for i, y in enumerate(ys):
        assert_array_equal(y, np.where(i > X, X * (i + 0.5), 0))


def test_threads_share_a_kernel(device, scale):
    x = device.array(X)

    def work(factor):
        y = device.empty(10, "f4")
        for _ in range(20):
            scale(y, x, factor, 10, size=10, block=16)
        return y.get()[1]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == list(range(8))


def test_an_empty_extent_on_any_axis_launches_nothing(scale):
    y = np.ones_like(X)
    for size in [0, (10, 0), (10, 1, 0)]:
        scale(y, X, 2, 10, size=size, block=4)
    assert (y == 1).all()


@pytest.fixture(scope="module")
def numbers():
    need("sim-cuda", any(it.name == "sim-cuda" and it.devices for it in polygpu.backends()))
    kernel = polygpu.Device("sim-cuda").compile(
        "__global__ void k(double *y, bool a, signed char b, unsigned c, size_t d, float e,"
        "double f) { y[0] = a, y[1] = b, y[2] = c, y[3] = d, y[4] = e, y[5] = f; }"
    )

    def run(**changes):
        y = np.zeros(6)
        kernel(y, *({"a": False} | dict.fromkeys("bcdef", 0) | changes).values(), **ONE)
        return y.tolist()

    return run


def test_a_number_takes_its_parameters_type(numbers):
    most = {"a": True, "b": -128, "c": 2**32 - 1, "d": 2**64 - 1, "e": 0.1, "f": 0.1}
    assert numbers(**most) == [1, -128, 2**32 - 1, 2.0**64, float(np.float32(0.1)), 0.1]
    assert numbers(b=True, c=enum.IntEnum("Mode", "A B").B, e=3, f=-(2**40)) == [
        0,
        1,
        2,
        0,
        3,
        -(2**40),
    ]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"b": 128}, "index 2, 128, does not fit i8"),
        ({"c": -1}, "-1, does not fit u32"),
        ({"d": -1}, "-1, does not fit u64"),
        ({"d": 2**64}, "does not fit 64 bits"),
        ({"c": 2.0}, "wrong kind of number for u32"),
        ({"e": 1e39}, "does not fit f32"),
        ({"e": 1j}, "wrong kind of number for f32"),
        ({"e": np.float64(1)}, "is f64, but its parameter is f32"),
        ({"c": np.int64(1)}, "is i64, but its parameter is u32"),
    ],
)
def test_a_number_that_does_not_fit_is_refused(numbers, change, says):
    with pytest.raises(polygpu.BadArgumentError, match=says):
        numbers(**change)


def test_records_and_null_pointers(simulator):
    kernel = simulator.compile(
        "struct pair { int a; float b; };"
        "__global__ void k(pair *y, pair p, float2 v, int *none)"
        "{ y[1] = {p.a + !none, p.b + v.y}; }"
    )
    y = np.array([(3, 0.5), (0, 0)], [("a", "i4"), ("b", "f4")])
    vector = np.array([1, 2], "f4").tobytes()
    kernel(y, y[0], vector, None, **ONE)
    assert y[1].tolist() == (4, 2.5)
    with pytest.raises(polygpu.BadArgumentError, match="index 1 needs a type of its own"):
        kernel(y, 1.0, vector, None, **ONE)


def test_many_arguments_and_local_memory(opencl):
    names = [f"x{i}" for i in range(40)]
    kernel = opencl.compile(
        f"kernel void k(global int *y, local int *t, int {', int '.join(names)})"
        f"{{ *t = {' + '.join(names)}; *y = *t; }}"
    )
    y = np.zeros(1, "i4")
    kernel(y, polygpu.Local(4), *range(40), **ONE)
    assert y[0] == 780


@pytest.mark.parametrize(
    ("change", "error", "says"),
    [
        ({1: X.astype("f8")}, ValueError, "index 1 is f64 array"),
        ({1: X.astype(">f4")}, ValueError, "index 1: .* byte order"),
        ({1: X.astype(object)}, ValueError, "no type for object"),
        ({1: X[::2]}, ValueError, "index 1.* dense"),
        ({1: X[::-1]}, ValueError, "index 1.* dense"),
        ({1: X.reshape(2, 5).T}, ValueError, "index 1"),
        ({1: [1.0]}, TypeError, "index 1: a list is neither"),
        ({0: polygpu.Out(np.broadcast_to(X, 10))}, ValueError, "read-only"),
    ],
)
def test_a_wrong_array_is_refused(scale, change, error, says):
    arguments = dict(enumerate([np.zeros_like(X), X, 1, 5])) | change
    with pytest.raises(error, match=says):
        scale(*arguments.values(), size=5, block=5)


@pytest.mark.parametrize(
    ("geometry", "error", "says"),
    [
        ({}, TypeError, "needs block"),
        ({"block": 4}, TypeError, "either size"),
        ({"block": 4, "size": 4, "grid": 1}, TypeError, "either size"),
        ({"blocks": 4}, TypeError, "has no 'blocks'"),
        ({"block": 4, "size": 2.5}, TypeError, "float"),
        ({"block": 4, "size": (4, -1)}, ValueError, "size cannot be negative"),
        ({"block": (1, 1, 1, 1), "size": 4}, ValueError, "1 to 3 extents"),
        ({"block": (4, 0), "size": 4}, ValueError, "block"),
        ({"block": 1 << 20, "size": 4}, polygpu.ResourceLimitError, "limit"),
        ({"block": 4, "size": 4, "stream": 0}, TypeError, "stream"),
    ],
)
def test_a_wrong_geometry_is_refused(scale, geometry, error, says):
    with pytest.raises(error, match=says):
        scale(np.zeros_like(X), X, 1, 4, **geometry)


def test_a_failed_compile_has_the_log(device):
    with pytest.raises(polygpu.CompileError, match="missing_name") as caught:
        device.compile("PGPU_KERNEL void k(PGPU_GLOBAL int *y) { *y = missing_name; }")
    assert "missing_name" in caught.value.log
    with pytest.raises(polygpu.FileError, match=r"absent\.pgpu"):
        device.compile("absent.pgpu")
    with pytest.raises(ValueError, match="give `language`"):
        device.compile("void f() {}")


def test_files_headers_and_defines(opencl):
    Path("folder é").mkdir()
    Path("folder é/a.h").write_text("#define A 1")
    Path("k.cl").write_text(
        '#include "a.h"\n#include "b.h"\nint far(void);\n'
        "kernel void k(global int *y) { *y = A + B + C + D + far(); }\n"
        "kernel void other(global int *y) {}"
    )
    source = polygpu.Source(
        Path("k.cl"),
        include_folders="folder é",
        headers={"b.h": "#define B 10"},
        defines={"C": 100, "D": True},
        linked=["int far(void) { return 1000; }"],
    )
    program = opencl.compile_program(source)
    assert sorted(program) == ["k", "other"]
    y = np.zeros(1, "i4")
    program["k"](y, **ONE)
    assert y[0] == 1112
    with pytest.raises(polygpu.NotFoundError, match="other"):
        program["absent"]
    with pytest.raises(ValueError, match="other"):
        opencl.compile(source)


def test_constants_and_textures(device):
    if "textures" not in device.info.features:
        pytest.skip("the device has no textures")
    kernel = device.compile(
        """PGPU_CONSTANT(float, gain, 2);
        PGPU_TEXTURE_2D(image);
        PGPU_KERNEL void k(PGPU_GLOBAL float *y
                           PGPU_USES_CONSTANT(gain) PGPU_USES_TEXTURE_2D(image))
        { y[0] = gain[1] * pgpu_read_2d(float, image, 1.0f, 1.5f);
          y[1] = pgpu_read_2d(float, image, -5.0f, 0.5f); }""",
        constants=["gain"],
    )
    with pytest.raises(ValueError, match="f64"):
        kernel.set_constant("gain", np.array([1.0, 2.0]))
    kernel.set_constant("gain", np.array([0, 10], "f4"))
    texture = device.texture(X.reshape(2, 5).T, filter="linear", address="border")
    kernel.bind_texture("image", texture)
    y = np.ones(2, "f4")
    kernel(y, **ONE)
    assert y.tolist() == [35, 0]
    texture.set(device.zeros((5, 2), "f4"))
    assert not texture.get().any()
    with pytest.raises(ValueError, match="border, clamp, mirror, wrap"):
        device.texture(X, address="repeat")


def test_pythons_numbers_take_a_constants_type(device):
    kernel = device.compile(
        """PGPU_CONSTANT(float, w, 2);
        PGPU_CONSTANT(unsigned, n, 1);
        PGPU_KERNEL void k(PGPU_GLOBAL float *y PGPU_USES_CONSTANT(w) PGPU_USES_CONSTANT(n))
        { y[0] = w[0], y[1] = w[1], y[2] = n[0]; }""",
        constants=["w", "n"],
    )
    kernel.set_constant("w", [1 / 9] * 2)
    kernel.set_constant("n", 7)
    for name, values, says in [
        ("n", 1.0, "f64 value 1 does not fit u32"),
        ("n", [-1], "-1 does not fit u32"),
        ("n", 2**32, "does not fit u32"),
        ("n", [2**63 + 1, 1], "u64 value 9223372036854775809 does not fit u32"),
        ("w", [0, 1e39], "does not fit f32"),
        ("w", 1j, "c128 value .* does not fit f32"),
        ("w", np.float64(1), "values are f64; give a NumPy array of the constant's type"),
    ]:
        with pytest.raises(polygpu.BadArgumentError, match=says):
            kernel.set_constant(name, values)
    y = np.zeros(3, "f4")
    kernel(y, **ONE)
    assert y.tolist() == [np.float32(1 / 9), np.float32(1 / 9), 7]


def test_surfaces_channels_and_variables(simulator):
    kernel = simulator.compile(
        "__device__ float seen[2];"
        "__global__ void k(cudaSurfaceObject_t to, cudaTextureObject_t from)"
        "{ seen[1] = tex1D<float2>(from, 2.5f).y; surf1Dwrite(seen[1], to, 4); }"
    )
    target = simulator.texture(np.zeros(2, "f4"), writable=True)
    kernel(target.surface, simulator.texture(X.reshape(5, 2), channels=2), **ONE)
    assert target.get().tolist() == kernel.read_variable("seen", "f4", 2).tolist() == [0, 5]


@pytest.mark.parametrize("kind", ["i4", "f4"])
def test_a_dispatcher_takes_views_and_numbers(device, kind):
    times = device.dispatcher(
        "PGPU_KERNEL void times(PGPU_ARRAY(T, x), T by, int count)"
        "{ int i = pgpu_global_index(0); if (i < count) PGPU_AT(x, i) *= by; }",
        "times",
        ["T x", "T", ""],
    )
    host = np.arange(24, dtype=kind).reshape(4, 6)
    wanted, there = host.copy(), device.array(host)
    for array in (host, there):
        for factor in (2, 3):
            times(array[::-1, 1::2], factor, 12, size=12, block=8)
    wanted[:, 1::2] *= 6
    assert_array_equal(host, wanted)
    assert_array_equal(there, wanted)
    assert len(times.signatures) == 1


def test_streams_events_and_sequences(device, scale):
    x, y = device.array(X), device.zeros(10, "f4")
    first, second = device.stream(), device.stream()
    start = first.mark()
    scale(y, x, 2, 10, size=10, block=16, stream=first)
    second.follow(middle := first.mark())
    scale(x, y, 2, 10, size=10, block=16, stream=second)
    assert_array_equal(x.get(), 4 * X)
    assert middle.is_reached
    assert middle.since(start) >= 0

    kept = []

    def work(stream):
        kept.append(stream)
        scale(y, x, 1, 10, size=10, block=16, stream=stream)
        scale(x, y, 0.5, 10, size=10, block=16, stream=stream)

    sequence = device.record(work)
    sequence()
    sequence.replace(1, 2, 3)
    first.follow(device.mark())
    sequence(first)
    assert_array_equal(x.get(), 6 * X)
    with pytest.raises(TypeError, match="live stream"):
        kept[0].wait()
    with pytest.raises(ZeroDivisionError):
        device.record(lambda _: 1 / 0)
    with pytest.raises(ValueError, match="not be recorded"):
        device.record(lambda _: scale(y, x, 1, 10, size=10, block=16))


def test_benchmarks_leave_the_result_of_one_run(device, scale):
    x, stream = device.array(X / 2), device.stream()
    scale(x, x, 2, 10, size=10, block=16, stream=stream)
    with pytest.raises(ValueError, match="-1 is not a number from 0"):
        scale.benchmark(x, x, 2, 10, size=10, block=16, iterations=-1)
    timing = scale.benchmark(x, x, 2, 10, size=10, block=16, iterations=9)
    assert len(timing.samples) == 9
    assert timing.minimum <= timing.median <= timing.maximum
    assert timing.is_simulated == ("simulated" in device.info.features)
    timing = device.benchmark(
        lambda it: scale(x, x, 2, 10, size=10, block=16, stream=it), iterations=3
    )
    assert len(timing.samples) == 3
    assert_array_equal(x, 4 * X)


def test_properties(device, scale):
    assert scale.properties.parameter_count == 4
    assert 0 < scale.suggest_block() <= device.info.max_threads_per_block
    assert (scale.occupancy(64) is None) == ("occupancy" not in device.info.features)
    assert (device.free_bytes is None) == (device.info.backend == "opencl")
    assert scale.name in repr(scale)


def test_a_bundle_is_saved_and_loaded(opencl):
    polygpu.Bundle.create(PORTABLE, "scale").save("k.bundle")
    for file in ("k.bundle", Path("k.bundle").read_bytes()):
        y = np.zeros_like(X)
        polygpu.Bundle(file).load(opencl)["scale"](y, X, 3, 10, size=10, block=2)
        assert_array_equal(y, 3 * X)
    with pytest.raises(polygpu.FileError):
        polygpu.Bundle(b"no bundle")


def test_objects_are_freed_in_any_order_with_no_collector():
    gc.disable()
    try:
        with polygpu.Mock() as mock:
            mock.define_kernel("scale", "float *y, const float *x, float by, int count")
            device = polygpu.Device()
            objects = [device, device.compile(PORTABLE), device.array(X)[2:], device.stream()]
            objects[1](objects[2], objects[2], 1, 1, **ONE, stream=objects[3])
            del device
            while objects:
                assert mock.totals.live_objects > 0
                objects.pop(0)
            mock.verify()
    finally:
        gc.enable()
