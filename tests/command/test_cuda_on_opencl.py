"""CUDA source and SPIR-V on an OpenCL driver that takes them. .ci/other-opencl runs this on two."""

import json
import subprocess
from pathlib import Path

import pytest
from conftest import EXAMPLES, backend, need, polygpu

ONE_BLOCK = ["--grid", "1", "--block"]
NO_TOOLS = {"POLYGPU_LLVM_SPIRV": "/absent"}
NO_GPU = {"POLYGPU_CUDA_LIBRARY": "/absent", "POLYGPU_HIP_LIBRARY": "/absent"}
ROW_SUMS = ["row_sums<int>", *ONE_BLOCK, "64", "out:i32:1:y.npy", "fill:i32:100:3", "i32:100"]


@pytest.fixture(scope="module", autouse=True)
def opencl():
    facts = backend("opencl")
    takes_it = facts["available"] and "spirv" in facts["devices"][0]["features"]
    need("spirv", takes_it and facts["compiler"])
    return facts


def run(source, *words, **expected):
    Path("k.cu").write_text(source)
    return polygpu("run", "k.cu", "k", "--device", "opencl", *ONE_BLOCK, *words, **expected)


def first_word():
    return int.from_bytes(Path("y.npy").read_bytes()[128:132], "little")


def test_info_names_the_compiler_or_what_to_install():
    assert "clang" in polygpu("info", "opencl").stdout
    assert "POLYGPU_LLVM_SPIRV names /absent" in polygpu("info", "opencl", **NO_TOOLS).stdout


def test_auto_takes_the_device_only_with_a_compiler():
    polygpu("run", EXAMPLES / "row_sums.cu", *ROW_SUMS, **NO_GPU)
    assert first_word() == 300
    says = ["no device was found", "opencl: POLYGPU_LLVM_SPIRV names"]
    polygpu("run", EXAMPLES / "row_sums.cu", *ROW_SUMS, status=1, says=says, **NO_GPU, **NO_TOOLS)


@pytest.mark.parametrize("saving", [["-o", "k.bundle"], ["--code", "k.spv"]])
def test_compiled_code_needs_only_the_driver(saving):
    polygpu("compile", EXAMPLES / "row_sums.cu", "row_sums<int>", "--target", "spirv64", *saving)
    polygpu("run", saving[1], *ROW_SUMS, **NO_GPU, **NO_TOOLS)
    assert first_word() == 300


def test_printf_has_cudas_conversions():
    source = r"""__global__ void k(int n) {
        char own[] = {'a', char('a' + n), 0};
        if (threadIdx.x == 33)
            printf("%d %lld %#x %c %6.2f %e %s %-4s|%*d %%\n", -n, 1LL << 40, 255u, 'z', 2.5f,
                   1e-3, n ? "yes" : "no", own, 3, n);
    }"""
    printed = run(source, "64", "i32:1").stdout
    assert printed.startswith("-1 1099511627776 0xff z   2.50 1.000000e-03 yes ab  |  1 %\n")


def test_every_threads_line_is_whole():
    source = r'__global__ void k() { printf("line %d of %s\n", threadIdx.x, "many"); }'
    lines = [line for line in run(source, "1024").stdout.splitlines() if "many" in line]
    assert sorted(lines) == sorted(f"line {i} of many" for i in range(1024))


def test_a_failed_assertion_fails_the_run_and_holds_up_no_barrier():
    source = """#include <cassert>
        __global__ void k() { assert(threadIdx.x != 5); __syncthreads(); }"""
    run(source, "64", status=1, says=["thread (5, 0, 0)", "threadIdx.x != 5"])


def test_lanes_that_wait_for_each_other_for_ever_are_reported():
    source = "__global__ void k() { if (threadIdx.x) __syncwarp(); else __syncthreads(); }"
    run(source, "32", status=1, says="will never reach")


def test_the_tuner_checks_and_ranks_instances_of_a_template():
    Path("k.cu").write_text("""
        template <int Step> __device__ int count(int n) { return n / Step * Step; }
        __global__ void k(int *y, int n) { y[threadIdx.x] = count<STEP>(n); }""")
    words = ["-DSTEP=1,2,3", "--reference", "STEP=1", "--iterations", "3", "--results", "r.json"]
    arguments = [*ONE_BLOCK, "32", "out:i32:32", "i32:8"]
    polygpu("tune", "k.cu", "k", "--device", "opencl", *words, *arguments)
    results = json.loads(Path("r.json").read_text())["results"]
    verdicts = {one["configuration"]["STEP"]: one["invalidity"] for one in results}
    assert verdicts == {1: "correct", 2: "correct", 3: "correctness"}


def test_spirv_from_opencl_c_loads(opencl):
    Path("k.cl").write_text("""
        kernel void k(global int *y, int n, local int *room) {
            room[get_local_id(0)] = n * get_local_id(0);
            barrier(CLK_LOCAL_MEM_FENCE);
            y[get_local_id(0)] = room[7 - get_local_id(0)];
        }""")
    clang = opencl["compiler"]
    options = ["-c", "-emit-llvm", "--target=spir64", "-O0", "-Xclang", "-no-opaque-pointers"]
    subprocess.run([clang, *options, "k.cl"], check=True)
    subprocess.run([clang.replace("clang", "llvm-spirv"), "k.bc"], check=True)
    words = ["run", "k.spv", "k", *ONE_BLOCK, "8", "--shared", "32"]
    polygpu(*words, "out:i32:8:y.npy", "i32:3", **NO_GPU)
    assert first_word() == 21
    polygpu(*words, "out:f32:8", "i32:3", status=1, says="i32 pointer", **NO_GPU)


def test_a_kernel_that_pocl_does_not_run_is_an_error(opencl):
    if not opencl["devices"][0]["platform"].startswith("Portable"):
        pytest.skip("only PoCL needs a linker")
    Path("k.cl").write_text("kernel void k(global int *y) { *y = 1; }")
    words = ["run", "k.cl", "k", *ONE_BLOCK, "1", "out:i32:1"]
    polygpu(*words, status=1, says="needs `ld`", PATH="/absent", POCL_CACHE_DIR="pocl")
