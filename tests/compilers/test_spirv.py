"""From CUDA source to SPIR-V, with no driver, by the oldest LLVM that is claimed and a late one."""

import json
import subprocess
from pathlib import Path

import pytest
from conftest import EXAMPLES, ROOT, TOOLS, need, polygpu

TRANSLATORS = {15: Path("/usr/bin/llvm-spirv-15"), 19: TOOLS / "llvm-spirv-19/bin/llvm-spirv-19"}
REFUSED = {
    "*y = tex1Dfetch<int>(1, 0);": "reads a texture",
    'asm volatile("exit;");': "inline PTX",
    "cooperative_groups::this_grid().sync();": "barrier of a grid",
    "*y = clock64();": "reads the clock",
    "y = (int *)malloc(4); *y = 1;": "allocates memory",
    "*y = fibonacci(*y);": "'fibonacci' is recursive",
    "*y = (*y ? twice : thrice)(3);": "through a pointer",
    "*y = flags{} / 2;": "Undefined reference to '",
    "extern __shared__ __align__(256) int wide[]; *y = *wide;": "more than 128 bytes",
    "extern __shared__ int one; *y = one;": "'one' is extern __shared__",
    "((flags *)y)->second = 3;": "bit-fields",
}
FUNCTIONS = """#include <cooperative_groups.h>
    __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    __device__ int twice(int n) { return 2 * n; }
    __device__ int thrice(int n) { return 3 * n; }
    struct flags { unsigned first : 10, second : 10; char after; };
    __device__ int operator/(flags, int);
"""
AS_ON_WINDOWS = r"""#!/bin/bash
set -eo pipefail
{program} "$@" 2>&1 | sed 's/$/\r/'
[[ " $* " = *" -"[SE]" "* ]] || exit 0
while [ "$1" != -o ]; do shift; done
sed -i 's/$/\r/' "$2"
"""


@pytest.fixture(params=TRANSLATORS)
def translate(request):
    translator = TRANSLATORS[request.param]
    need("spirv", translator.exists())

    def run(*words, **expected):
        words = ["compile", *words, "--target", "spirv64"]
        return polygpu(*words, POLYGPU_LLVM_SPIRV=translator, **expected)

    return run


@pytest.mark.parametrize("body", REFUSED)
def test_what_opencl_cannot_do_is_an_error_that_names_it(translate, body):
    Path("k.cu").write_text(f"{FUNCTIONS} __global__ void k(int *y) {{ {body} }}")
    translate("k.cu", "k", status=1, says=["cannot run on OpenCL", REFUSED[body]])


def test_only_the_named_kernels_must_be_possible(translate):
    kernels = "".join(f"__global__ void k{i}(int *y) {{ {b} }}" for i, b in enumerate(REFUSED))
    Path("k.cu").write_text(f"{FUNCTIONS} {kernels} __global__ void k() {{}}")
    translate("k.cu", "k")


@pytest.mark.parametrize(
    ("kernel", "takes_turns"),
    [
        ("reversed", False),
        ("whole_warps", False),
        ("own_arrays", False),
        ("after_some_have_left", True),
        ("one_warp", True),
        ("under_a_lock", True),
    ],
)
def test_threads_take_turns_only_where_they_may_part(translate, kernel, takes_turns):
    done = translate(ROOT / "tests/kernels/meetings.cu", kernel, "--code", "k.spv")
    assert ("take turns" in done.stderr) == takes_turns
    subprocess.run(["spirv-val", "k.spv"], check=True)


@pytest.mark.parametrize(
    "kernel",
    [
        "k(volatile int *stop) { while (!*stop) __syncthreads(); }",
        "k(copied c) { if (threadIdx.x >= 32) c.n = 1; while (c.n--) __syncwarp(); }",
    ],
)
def test_a_value_that_only_looks_the_same_in_all_threads_makes_them_take_turns(translate, kernel):
    copied = "struct copied { int n; __device__ copied(const copied &); };"
    Path("k.cu").write_text(f"{copied} __global__ void {kernel}")
    translate("k.cu", "k", says="take turns")


def test_llvm_for_windows_makes_the_same_code():
    """Its clang has Windows for a host, and its programs end their lines with CRLF."""
    need("spirv", TRANSLATORS[19].exists())
    Path("llvm-spirv-19").symlink_to(TRANSLATORS[19])
    for name in ["clang-19", "opt-19", "llvm-link-19"]:
        host = "--target=x86_64-pc-windows-msvc" if name == "clang-19" else ""
        Path(name).write_text(AS_ON_WINDOWS.format(program=f"/usr/bin/{name} {host}"))
        Path(name).chmod(0o755)
    words = ["compile", ROOT / "tests/kernels/meetings.cu", "one_warp", "--target", "spirv64"]
    polygpu(*words, "--code", "linux.spv", POLYGPU_LLVM_SPIRV=TRANSLATORS[19])
    polygpu(*words, "--code", "windows.spv", POLYGPU_LLVM_SPIRV=Path.cwd() / "llvm-spirv-19")
    assert Path("windows.spv").read_bytes() == Path("linux.spv").read_bytes()


def test_a_second_compile_is_from_the_cache(translate):
    words = [EXAMPLES / "row_sums.cu", "row_sums<float>", "--json"]
    assert [json.loads(translate(*words).stdout)["cached"] for _ in range(2)] == [False, True]


def test_a_bundle_needs_no_spirv_for_a_portable_kernel(translate):
    words = [EXAMPLES / "vector_add.pgpu", "vector_add"]
    assert json.loads(translate(*words, "-o", "k.bundle", "--json").stdout) == {"targets": []}
    assert b"vector_add" in Path("k.bundle").read_bytes()
    translate(*words, status=1, says="give it CUDA source")
