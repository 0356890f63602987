"""compile --target, with the real NVRTC and hiprtc."""

import functools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import EXAMPLES, MOCKS, ROOT, backend, need, polygpu

TARGETS = {"sm_90": ["sm_75", "sm_90"], "gfx90a": ["gfx90a", "gfx942", "gfx1100", "gfx1201"]}
cached_backend = functools.cache(backend)


@pytest.fixture(params=TARGETS)
def target(request):
    name, compiler = ("cuda", "nvrtc") if request.param == "sm_90" else ("hip", "hiprtc")
    need(compiler, cached_backend(name)["compiler"])
    return request.param


def properties(path, kernel, targets, *more):
    words = [f"--target={one}" for one in targets]
    results = json.loads(polygpu("compile", path, kernel, "--json", *words, *more).stdout)
    assert [one["target"] for one in results["targets"]] == targets
    assert results["registers"] == results["targets"][0]["registers"]
    return results["targets"]


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.pgpu")), ids=lambda path: path.stem)
def test_every_example_compiles(example, target):
    shared = {"convolution": 32 * 32 * 4, "matrix_multiply": 2 * 16 * 16 * 4, "vector_add": 0}
    for result in properties(example, example.stem, TARGETS[target]):
        assert 2 <= result["registers"] <= 512
        assert result["shared_bytes"] == shared.get(example.stem, result["shared_bytes"])
        if example.stem == "convolution":
            assert result["constant_bytes"] == (17 * 17 * 4 if target == "sm_90" else None)


@pytest.mark.parametrize("name", ["edges", "nbody"])
def test_the_applications_kernels_compile(name, target):
    path = ROOT / f"examples/applications/{name}.pgpu"
    kernel = re.search(r"PGPU_KERNEL void (\w+)", path.read_text())[1]
    for result in properties(path, kernel, TARGETS[target], "-DBLOCK=64"):
        assert result["registers"] > 0


def test_every_portable_feature_compiles(target):
    assert properties(ROOT / "tests/kernels/features.pgpu", "indices", TARGETS[target])


def test_properties_follow_the_source(target):
    Path("k.cu").write_text(
        "namespace a { template <class T, int N>\n"
        "__global__ void __launch_bounds__(128) k(T *y, int i) {\n"
        "  __shared__ T s[N]; volatile T stack[1000];\n"
        "  s[threadIdx.x] = y[1]; stack[i] = y[2]; __syncthreads(); *y = s[i] + stack[i + 1]; } }"
    )
    for name, size in [("float", 4), ("double", 8)]:
        (result,) = properties("k.cu", f"a::k<{name}, 10>", [target])
        assert (result["shared_bytes"], result["max_threads"]) == (10 * size, 128)
        assert 1000 * size <= result["local_bytes"] < 1100 * size


def test_headers_defines_and_folders_with_spaces_and_accents(target):
    for folder in ["my é", "other é"]:
        Path(folder).mkdir()
    Path("my é/beside.h").write_text("#define A 2")
    Path("other é/far.h").write_text("#define B 3")
    Path("my é/k.cu").write_bytes(
        b'\xef\xbb\xbf#include "beside.h" // caf\xe9\r\n#include <far.h>\r\n'
        b"__global__ void k(char *y) { __shared__ volatile char s[A * B * sizeof(TEXT)];\r\n"
        b"s[*y] = 1; *y = s[y[1]]; }"
    )
    (result,) = properties("my é/k.cu", "k", [target], "-Iother é", '-DTEXT="a é"', "--fast-math")
    assert result["shared_bytes"] == 2 * 3 * 5


def test_failures_name_their_cause(target):
    def refused(source, kernel, *says):
        Path("my k.cu").write_text(source)
        polygpu("compile", "my k.cu", kernel, "--target", target, status=1, says=says)

    line = "my k.cu(2)" if target == "sm_90" else "my k.cu:2"
    refused("__global__ void k()\n{ oops; }", "k", line, "oops")
    refused("__global__ void k() {}", "j", "function called 'j'")
    refused('#include "absent.h"', "k", "absent.h", "looked")


@pytest.mark.parametrize("unknown", ["banana", "", "9", "11-generic", "90a:fast", "9999"])
def test_an_unknown_target_lists_the_known_ones(target, unknown):
    name = unknown if unknown == "banana" else target.rstrip("90a") + unknown
    says = "xnack" if name == "gfx90a:fast" else target
    polygpu(
        "compile", EXAMPLES / "vector_add.pgpu", "vector_add", "--target", name, status=1, says=says
    )


@pytest.mark.parametrize("target", ["gfx90a"], indirect=True)
def test_a_feature_that_the_gpu_lacks_is_no_crash(target):
    words = ["compile", EXAMPLES / "vector_add.pgpu", "vector_add", "--target"]
    assert "registers" in polygpu(*words, target + ":sramecc+:xnack+").stdout
    polygpu(*words, "gfx1100:xnack+", status=1, says="xnack")


def test_a_hip_file_and_headers_that_are_empty_or_have_a_mark(target):
    Path("empty.h").touch()
    Path("marked.h").write_text("#define A 2", encoding="utf-8-sig")
    Path("wide.h").write_text('#include "marked.h"', encoding="utf-16")
    name = "k.cu" if target == "sm_90" else "k.hip"
    runtime = "" if target == "sm_90" else "#include <hip/hip_runtime.h>\n"
    kernel = "__global__ void k(int *y) { *y = A * N; }"
    Path(name).write_text(f'{runtime}#include "empty.h"\n#include "wide.h"\n{kernel}')
    assert properties(name, "k", [target], "--option=-DN=4")


def test_lines_may_end_with_carriage_returns_alone(target):
    Path("old.h").write_bytes(b"// one\r#define A 2\r")
    Path("k.cu").write_bytes(b'// two\r#include "old.h"\r__global__ void k(int *y) { *y = A; }\r')
    assert properties("k.cu", "k", [target])


@pytest.mark.parametrize("option", ["-Ilib", "--pre-include=lib/a.h"])
def test_a_header_that_an_option_also_reaches_is_included_once(option):
    need("nvrtc", backend("cuda")["compiler"])
    Path("lib").mkdir()
    Path("once.h").write_text("#pragma once\nstruct once {};\n")
    Path("lib/a.h").write_text('#include "../once.h"\n')
    includes = '#include "once.h"\n#if __has_include("a.h")\n#include "a.h"\n#endif\n'
    Path("k.cu").write_text(includes + "__global__ void k() {}")
    polygpu("compile", "k.cu", "k", "--target=sm_80", "--target=sm_90", f"--option={option}")


def test_sources_with_standard_headers_hit_the_cache_and_go_into_bundles(target):
    words = [ROOT / "tests/kernels/standard.cu", "standard", [target]]
    assert [properties(*words)[0]["cached"] for _ in range(2)] == [False, True]
    assert properties(*words, "-o", "k.bundle")[0]["cached"]


@pytest.fixture
def _nvcc():
    need("nvrtc", cached_backend("cuda")["compiler"])
    need("nvcc", shutil.which("nvcc") or Path(os.environ.get("CUDA_HOME", ""), "bin/nvcc").exists())


@pytest.mark.usefixtures("_nvcc")
@pytest.mark.parametrize(
    "text",
    [
        "#include <cub/cub.cuh>\n__global__ void k(int *y) { typedef cub::WarpReduce<int> sum;\n"
        "__shared__ sum::TempStorage t; *y = sum(t).Sum(*y); }",
        "#include <thrust/complex.h>\n"
        "__global__ void k(thrust::complex<float> *y) { *y = exp(*y); }",
        "#include <cuda.h>\n__global__ void k(int *y) { *y = CUDA_VERSION + sizeof(CUtensorMap); }",
        "#include <climits>\n#include <cooperative_groups.h>\n"
        "__global__ void k(int *y) { *y = INT_MAX; }",
        '__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); }',
        "__global__ void child() {}\n__global__ void k() { child<<<1, 1>>>(); }",
    ],
    ids=["cub", "thrust", "driver", "groups", "wgmma", "launch"],
)
def test_nvrtc_alone_takes_the_toolkits_headers_and_features(text):
    Path("k.cu").write_text(text)
    done = polygpu(
        "compile", "k.cu", "k", "--target=sm_90", "-o", "k.bundle", POLYGPU_NVCC="/absent"
    )
    assert "warning" not in done.stderr


@pytest.mark.parametrize("macro", ["FEAT_SM100_ALL", "SPECIFIC__", "FAMILY_SPECIFIC__"])
def test_a_bundle_holds_no_code_that_lacks_the_features_that_its_source_asks_for(macro):
    need("nvrtc", "sm_100" in cached_backend("cuda")["targets"])
    Path("k.cu").write_text(
        f"#ifndef __CUDA_ARCH_{macro}\n#error\n#endif\n__global__ void k() {{}}"
    )
    polygpu("compile", "k.cu", "k", "--target=sm_100", "-o", "k.bundle")
    assert b"compute_100" not in Path("k.bundle").read_bytes()


def test_a_bundle_keeps_the_type_of_a_constant_that_is_named():
    Path("k.pgpu").write_text(
        "PGPU_CONSTANT(float, gain, 1);\nPGPU_KERNEL void k(int n PGPU_USES_CONSTANT(gain)) {}"
    )
    np.save("wide.npy", np.ones(1))
    polygpu("compile", "k.pgpu", "k", "-o", "k.bundle", "--const=gain")
    words = ["run", "k.bundle", "k", "--device=opencl", "--grid=1", "--block=1", "i32:1"]
    polygpu(*words, "--const=gain=wide.npy", status=1, says="it holds f32")
    polygpu("compile", "k.pgpu", "k", "-ob", "--const=gain=wide.npy", status=2, says="only a name")


@pytest.mark.parametrize("options", [[], ["--option=-arch=compute_90"]], ids=["cubin", "ptx"])
def test_loaded_code_keeps_the_block_size_of_its_source(options):
    need("nvrtc", cached_backend("cuda")["compiler_version"].startswith("NVRTC 13"))
    Path("k.cu").write_text("__global__ void __block_size__((8, 4, 1)) k() {}")
    polygpu("compile", "k.cu", "k", "--target=sm_90", "--code=k.code", *options)
    words = ["run", "k.code", "k", "--device=cuda", "--grid=1,1", "--block=8,1"]
    polygpu(*words, status=1, says="y extent is 1, but the kernel requires 4", **MOCKS)


@pytest.mark.usefixtures("_nvcc")
def test_a_define_that_breaks_a_vendors_header_is_named():
    Path("k.cu").write_text("#include <cuda/std/array>\n__global__ void k() {}")
    says = "the define size=64 replaces"
    polygpu("compile", "k.cu", "k", "--target=sm_90", "-Dsize=64", status=1, says=says)


@pytest.mark.usefixtures("_nvcc")
def test_a_whole_program_is_cached_until_any_header_changes():
    for folder in ["my $(é)", "first", "system"]:
        Path(folder).mkdir()
    Path("my $(é)/own.h").write_text("#define A 2")
    Path("my $(é)/time.h").write_text("#error a folder of sources is not searched for <time.h>")
    Path("my $(é)/k.cu").write_text(
        '#include <iostream>\n#include <hidden.h>\n#include "own.h"\n'
        "__global__ void k(char *y) { __shared__ volatile char s[A * B]; s[*y] = 1; }\n"
        "int main() { k<<<1, 1>>>(nullptr); }"
    )

    def compiled(*more):
        words = ["compile", "my $(é)/k.cu", "k", "--target=sm_90", "--json", *more]
        found = json.loads(polygpu(*words, CPATH="first:system").stdout)
        return found["shared_bytes"], found["cached"]

    Path("system/hidden.h").write_text("#define B 3")
    assert [compiled(), compiled("-o", "k.bundle")] == [(6, False), (6, True)]
    Path("system/hidden.h").write_text("#define B 4")
    assert compiled() == (8, False)
    Path("first/hidden.h").write_text("#define B 5")
    assert compiled() == (10, False)
    Path("my $(é)/own.h").write_text("#define A 2\noops")
    polygpu(
        "compile",
        "my $(é)/k.cu",
        "k",
        "--target=sm_90",
        CPATH="first:system",
        status=1,
        says="my $(é)/",
    )


@pytest.mark.usefixtures("_nvcc")
def test_a_whole_program_has_its_own_errors_and_only_its_own_kernels():
    Path("k.cu").write_text("#include <iostream>\nvoid host() {}\n__global__ void k() { N; }")
    words = ["compile", "k.cu", "--target=sm_90"]
    polygpu(*words, "k", status=1, says='k.cu(3): error: identifier "N"')
    for name in ["host", "absent"]:
        polygpu(*words, name, "-DN=", status=1, says=f"__global__ function called '{name}'")
    polygpu(*words, "k", status=1, says=["has host code", "POLYGPU_NVCC"], POLYGPU_NVCC="/absent")


@pytest.mark.usefixtures("_nvcc")
def test_a_whole_program_gets_as_many_instructions_as_from_nvcc_alone():
    """ptxas makes this kernel longer if its address is taken."""
    Path("k.cu").write_text(
        'extern "C"__global__ void k(float *y, int n) { const float x = n + threadIdx.x;\n'
        "y[threadIdx.x] += sqrtf(sinf(x) * sinf(x) + cosf(x) * cosf(x)); }\n"
        "int main() { k<<<1, 1>>>(nullptr, 0); }"
    )
    polygpu("compile", "k.cu", "k", "--target=sm_90", "--code=ours")
    subprocess.run(["nvcc", "-arch=sm_90", "-cubin", "k.cu", "-o", "theirs"], check=True)
    ours, theirs = (
        re.findall(r"0x\w+ .*", subprocess.getoutput(f"readelf -x .text.k {name} 2>/dev/null"))
        for name in ["ours", "theirs"]
    )
    assert len(ours) == len(theirs) > 0
    assert Path("ours").stat().st_size < 2 * Path("theirs").stat().st_size


def test_a_wrong_name_is_answered_with_the_kernels_that_there_are(target):
    Path("k.cu").write_text(
        "__global__ void k() {}\nnamespace n { template <class T> __global__ void t(T) {} }"
    )
    says = ["function called 'nope':", "the source defines k, n::t<...>"]
    done = polygpu("compile", "k.cu", "k", "nope", "-ob", f"--target={target}", status=1, says=says)
    assert len(done.stderr.splitlines()) == 2


def test_the_code_for_one_target_is_saved(target):
    words = ["compile", EXAMPLES / "vector_add.pgpu", "vector_add", "--code=code"]
    polygpu(*words, status=2, says="one --target")
    polygpu(*words, "--target", target)
    assert Path("code").read_bytes().startswith(b"\x7fELF")


def test_a_header_far_above_the_source_is_not_taken_from_the_temporary_folder(target):
    for folder in ["project/a/b", "project/common", "temporary/common"]:
        Path(folder).mkdir(parents=True)
    Path("project/common/h.h").write_text("#define SIZE 3")
    Path("temporary/common/h.h").write_text("#error this is not the project's")
    Path("project/a/b/k.cu").write_text('#include "../../common/h.h"\n__global__ void k() {}')
    for where in [f"--target={target}", "--device=sim-cuda"]:
        polygpu("compile", "project/a/b/k.cu", "k", where, TMPDIR=Path("temporary").resolve())


@pytest.mark.parametrize("target", ["gfx90a"], indirect=True)
@pytest.mark.parametrize("otherwise", ["", "#define N 4", "void N(int); void N(float);"])
def test_a_static_variable_has_a_symbol_and_may_be_under_a_false_condition(target, otherwise):
    Path("k.hip").write_text(
        f"#if 0\nstatic __constant__ int N;\n#else\n{otherwise}\n#endif\n"
        "static __device__ int kept; __global__ void k(int *y) { *y = kept; }"
    )
    properties("k.hip", "k", [target], "--option=-std=c++11", "--code=code")
    symbols = subprocess.check_output(["readelf", "-sW", "code"], text=True)
    assert re.search("GLOBAL .*kept", symbols) or "float" in otherwise
