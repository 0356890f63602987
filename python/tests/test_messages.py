"""Mistakes are explained in the words of this package, and with the way out."""

import numpy as np
import polygpu
import pytest
from conftest import PORTABLE, need

X = np.zeros(4, "f4")
ONE = {"grid": 1, "block": 1}


def tune(parameters=(), **options):
    return polygpu.tune(PORTABLE, "scale", [X, X, 1, 4], parameters or {"B": [1]}, **ONE | options)


MISTAKES = {
    "tune has no 'evaluation'; it takes atol, .*defines.*evaluations.*iterations": lambda _: tune(
        evaluation=3
    ),
    "Job has no 'seed'": lambda _: polygpu.Job(PORTABLE, "scale", [], block=1, seed=1),
    "benchmark has no 'iteration'; .*grid, iterations": lambda it: it.compile(PORTABLE).benchmark(
        iteration=3
    ),
    "benchmark has no 'grid'; .*flops, iterations": lambda it: it.benchmark(print, grid=1),
    "compile has no 'define'; .*defines": lambda it: it.compile(PORTABLE, define={}),
    "dispatcher has no 'type'; .*signatures": lambda it: it.dispatcher(PORTABLE, "scale", type=1),
    "create has no 'target'; .*targets": lambda _: polygpu.Bundle.create(PORTABLE, "k", target=1),
    "`defines` is a dict": lambda it: it.compile(PORTABLE, defines=["N=1"]),
    "`headers` is a dict": lambda it: it.compile(PORTABLE, headers=["a.h"]),
    "`constants` is a list of names": lambda it: it.compile(PORTABLE, constants={"gain": 1}),
    "`constants` is a dict": lambda _: tune(constants=["gain"]),
    "`textures` is a dict": lambda _: tune(textures=[X]),
    "`problem` is a dict": lambda _: tune(problem=4),
    "`parameters` is a dict": lambda _: tune(["B"]),
    "`configuration` is a dict": lambda _: polygpu.Search({"B": [1]}, name="mine").ask([1]),
    "B needs a list of values": lambda _: tune({"B": 4}),
    "ceil_div.*not functions": lambda _: tune(grid=lambda it: 4),
    "block.*not functions": lambda _: tune(block=(1, lambda it: 4)),
    "`device` is a Device or a string": lambda _: tune(device=0),
    'string such as "cuda:0", and not by 0': lambda _: polygpu.Device(0),
}


@pytest.mark.parametrize("says", MISTAKES)
def test_a_wrong_keyword_or_type_names_the_right_one(gpu_mock, says):
    with pytest.raises(TypeError, match=says):
        MISTAKES[says](polygpu.Device())


def test_a_numpy_scalar_of_another_type_points_to_pythons_numbers(scale):
    for by, count in [(1 / np.sqrt(4), 4), (0.5, np.prod(X.shape))]:
        with pytest.raises(ValueError, match=r"float\(\) or int\(\)"):
            scale(X, X, by, count, **ONE)
    with pytest.raises(ValueError, match=r"but its parameter is f32 pointer[^;]*$"):
        scale(1.0, X, 1, 4, **ONE)


def test_a_number_on_a_mock_points_to_define_kernel(gpu_mock):
    with pytest.raises(ValueError, match="define_kernel"):
        polygpu.Device().compile(PORTABLE)(X, X, 1, 4, **ONE)
    with pytest.raises(polygpu.NotFoundError, match="define_kernel"):
        tune()


def test_a_template_points_to_the_parameter_name(simulator):
    with pytest.raises(ValueError, match="as in name="):
        simulator.compile("template <class T> __global__ void k(T *y) {}")


def test_an_untuned_bundle_points_to_load(opencl):
    with pytest.raises(polygpu.NotFoundError, match=r"load it with Bundle\.load"):
        polygpu.Bundle.create(PORTABLE, "scale").choose(opencl, "scale")


def test_host_code_points_to_its_keyword():
    need("nvrtc", any(it.name == "cuda" and it.compiler for it in polygpu.backends()))
    source = "#include <iostream>\n__global__ void k() {}\nint main() { std::cout << 1; }"
    with polygpu.Mock(real_compiler=True):
        device = polygpu.Device()
    with pytest.raises(polygpu.CompileError, match="give host_code=True"):
        device.compile(source)


def test_a_negative_tolerance_names_no_macro(gpu_mock):
    with pytest.raises(ValueError, match=r"each is at least 0$"):
        tune(rtol=-2)
