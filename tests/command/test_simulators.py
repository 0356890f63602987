"""The command on the simulators, with no vendor's library in reach."""

import json
from pathlib import Path

import pytest
from conftest import EXAMPLES, MOCKS, ROOT, polygpu

NOTHING = dict.fromkeys(MOCKS, "/absent/library.so")
ADD = [EXAMPLES / "vector_add.pgpu", "vector_add", "--size=64", "--block=64"]
ADD += ["out:f32:64", "rand:f32:64", "rand:f32:64", "i32:64"]


@pytest.fixture(params=["sim-cuda", "SIM-HIP"])
def settings(request):
    return NOTHING | {"POLYGPU_DEVICE": request.param}


def test_times_are_never_shown_as_a_gpus(settings):
    printed = polygpu("bench", *ADD, "--flops=64", **settings).stdout
    assert "say nothing of a GPU" in printed
    swept = polygpu("bench", *ADD, "-DN=1,2", **settings)
    assert " ms" not in (printed + swept.stdout + swept.stderr).replace("simulated ms", "")
    assert "GFLOP/s" not in printed
    report = json.loads(polygpu("bench", *ADD, "--json", "--flops=64", **settings).stdout)
    (result,) = report["results"]
    assert report["metadata"]["simulated"]
    assert result["times"]["runtimes"] == []
    assert [one["name"] for one in result["measurements"]] == ["simulated time"]


def test_only_what_the_source_states_is_known(settings):
    words = ["compile", EXAMPLES / "matrix_multiply.pgpu", "matrix_multiply", "--json"]
    found = json.loads(polygpu(*words, **settings).stdout)
    assert (found["shared_bytes"], found["max_threads"], found["registers"]) == (2048, 1024, None)


def test_a_fault_in_a_header_names_the_header(settings):
    Path("my é").mkdir()
    Path("my é/put.h").write_text("\n__device__ void put(int *y) { y[N] = 1; }")
    Path("my é/k.cu").write_text('#include "put.h"\n__global__ void k(int *y) { put(y); }')
    words = ["run", "my é/k.cu", "k", "--grid=1", "--block=1", "out:i32:2"]
    polygpu(*words, "-DN=1", **settings)
    polygpu(*words, "-DN=2", status=1, says="at my é/put.h:2: an access outside", **settings)


@pytest.mark.parametrize(("size", "depth"), [(3, 5), (3, 400), (130, 60), (3000, 20)])
def test_local_arrays_of_many_deep_calls_stay_apart(settings, size, depth):
    Path("k.cu").write_text(
        """__device__ __noinline__ int descend(const int *above, int depth) {
            int own[SIZE];
            int *volatile view = own;
            for (int i = 0; i < SIZE; i++) view[i] = depth;
            int sum = depth > 0 ? descend(view, depth - 1) : 0;
            for (int i = 0; i < 3 && depth % 7 == 1; i++) sum += descend(view, 0);
            for (int i = 0; i < SIZE; i++) if (view[i] != depth) __trap();
            return sum + (depth > 0 && above[SIZE - 1] == depth + 1);
        }
        __global__ void k(int *y, int depth) {
            int top[SIZE];
            top[SIZE - 1] = depth + 1;
            for (int i = 0; i < 100; i++) *y += descend(top, depth);
        }"""
    )
    words = ["run", "k.cu", "k", "--grid=1", "--block=1", f"-DSIZE={size}", "out:i32:1"]
    assert polygpu(*words, f"i32:{depth}", **settings).stdout.endswith(f"= {100 * depth}\n")


def test_a_timeout_stops_the_kernel(settings):
    Path("k.cu").write_text("__global__ void k() { for (;;) {} }")
    words = ["run", "k.cu", "k", "--grid=1", "--block=1", "--timeout=0.1"]
    polygpu(*words, status=1, says=["k.cu:1", "was stopped"], **settings)


def test_an_unknown_option_is_named(settings):
    polygpu("run", *ADD, "--option=--colour", status=1, says="--colour", **settings)


@pytest.mark.parametrize("ending", ["", "local[count] = 0;"])
def test_all_that_a_kernel_prints_is_shown(settings, ending):
    Path("k.cu").write_text(
        "__global__ void k(int count) { volatile int local[2] = {};\n"
        'for (int i = 0; i < 10000; i++) printf("%0999d\\n", i + local[0]);\n'
        f"{ending} }}"
    )
    words = ["run", "k.cu", "k", "--grid=1", "--block=1", "i32:2"]
    printed = polygpu(*words, status=1 if ending else 0, **settings).stdout
    assert [int(line) for line in printed.split()] == list(range(10000))


def test_a_kernel_that_prints_for_ever_meets_its_deadline(settings):
    Path("k.cu").write_text('__global__ void k() { for (;;) printf("%99d\\n", 1); }')
    words = ["run", "k.cu", "k", "--grid=1", "--block=1", "--timeout=0.2"]
    assert set(polygpu(*words, status=1, says="deadline", **settings).stdout.split()) == {"1"}


def test_a_sweep_keeps_the_simulators_headers_ahead_of_the_vendors(settings):
    header = "cuda_fp16.h" if settings["POLYGPU_DEVICE"] == "sim-cuda" else "hip/hip_fp16.h"
    Path("vendor/hip").mkdir(parents=True)
    Path("vendor", header).write_text("#error this stands for the real one\n")
    Path("k.cu").write_text(f"#include <{header}>\n__global__ void k(half *y) {{ *y = 1; }}")
    words = ["k.cu", "k", "--grid=1", "--block=1", "out:f16:1", "-Ivendor", "-DA=1,2"]
    assert "2 of 2" in polygpu("bench", *words, **settings).stdout


def test_a_whole_program_needs_only_gxx(settings):
    words = ["run", ROOT / "tests/kernels/whole.cu", "count", "--grid=1", "--block=4", "out:i32:4"]
    assert "1 3 5 7" in polygpu(*words, POLYGPU_NVCC="/absent", **settings).stdout


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ('asm volatile("exit;");', "k.cu:4: error: inline PTX"),
        ("other<<<1, 1>>>();", "k.cu:4: error: a kernel that launches kernels"),
        ("on_host();", "k.cu:2: error: a kernel calls this function"),
        ('printf("%d", (int)list.size());', "needs code to initialize"),
    ],
)
def test_only_the_named_kernel_has_to_be_one_that_can_be_simulated(settings, body, says):
    Path("k.cu").write_text(
        "#include <vector>\nvoid on_host() {} std::vector<int> list(3);\n"
        f"__global__ void other() {{}}\n__global__ void k() {{ {body} }}\nint main() {{}}"
    )
    polygpu("run", "k.cu", "other", "--grid=1", "--block=1", **settings)
    polygpu("run", "k.cu", "k", "--grid=1", "--block=1", status=1, says=says, **settings)


def test_a_fault_beside_host_code_or_in_a_linked_source_has_its_line(settings):
    Path("far.cu").write_text("#include <iostream>\n__device__ void far(int *y)\n{ y[4] = 1; }")
    Path("k.cu").write_text("__device__ void far(int *);\n__global__ void k(int *y) { far(y); }")
    words = ["run", "k.cu", "k", "--link=far.cu", "--grid=1", "--block=1", "out:i32:4"]
    polygpu(*words, status=1, says="far.cu:3", **settings)


def test_each_simulator_has_the_headers_of_its_real_compiler(settings):
    for header in ["cuda_fp16.h", "cuda_bf16.h", "cuda_runtime.h", "hip/hip_runtime.h"]:
        Path("k.cu").write_text(f"#include <{header}>\n__global__ void k() {{}}")
        polygpu("compile", "k.cu", "k", **settings)
    header = "hip/hip_bf16.h" if settings["POLYGPU_DEVICE"] == "sim-cuda" else "cuda_fp8.h"
    Path("k.cu").write_text(f"#include <{header}>\n__global__ void k() {{}}")
    polygpu("compile", "k.cu", "k", status=1, says=header, **settings)


@pytest.mark.parametrize("name", ["k.cuh", "k.txt"])
def test_a_language_comes_from_the_name_or_the_option(settings, name):
    Path(name).write_text("__global__ void k(int *y) { *y = N; }")
    words = ["bench", name, "k", "--grid=1", "--block=1", "out:i32:1", "-DN=1,2"]
    if name == "k.txt":
        polygpu(*words, status=2, says="--language", **settings)
        polygpu(*words, "--language=c", status=2, says="cuda, hip, opencl or portable", **settings)
        words.append("--language=CUDA")
    assert "2 of 2" in polygpu(*words, **settings).stdout


def test_no_constructor_or_destructor_of_a_parameter_runs(settings):
    Path("k.cu").write_text(
        "struct owner { int n; owner(const owner &o) { n = -o.n; } ~owner() { cudaFree(0); } };\n"
        "__global__ void k(int *y, owner o) { y[threadIdx.x] = o.n += threadIdx.x; }"
    )
    words = ["run", "k.cu", "k", "--grid=1", "--block=3", "out:i32:3", "i32:5"]
    assert "5 6 7" in polygpu(*words, POLYGPU_NVCC="/absent", **settings).stdout


@pytest.mark.parametrize("name", ["k.cu", "k.hip"])
def test_hips_older_names_are_known(settings, name):
    Path(name).write_text(
        "#include <hip/hip_runtime.h>\n__global__ void k(int *y) { HIP_DYNAMIC_SHARED(int, s)\n"
        "y[hipBlockIdx_x * hipBlockDim_x + hipThreadIdx_x] = hipGridDim_x + hipBlockIdx_x; }"
    )
    words = ["run", name, "k", "--grid=2", "--block=2", "out:i32:4"]
    assert "2 2 3 3" in polygpu(*words, **settings).stdout
