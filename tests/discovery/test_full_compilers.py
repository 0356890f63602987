"""Finding and running nvcc and hipcc. A script stands for each, and gives a prepared file.

The mock's compilers refuse the other vendor's option for fast maths, which sends a source on.
"""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import MOCKS, polygpu

PROBE = "_Z10pgpu_probeI10pgpu_codesIJEEEvv"
PTX = f""".version 8.0
.target sm_90
.global .u64 pgpu_lowered_0 = _Z1kv;
.global .u64 pgpu_lowered_1 = {PROBE};
.entry _Z1kv() {{}}
.entry {PROBE}() {{}}
"""
ASSEMBLY = f""".text
.globl {PROBE}, pgpu_lowered_0, pgpu_lowered_1
.type _Z1kv, @function
_Z1kv: ret
{PROBE}: ret
.data
"_Z1kv.kd": .quad 0
"{PROBE}.kd": .quad 0
pgpu_lowered_0: .quad _Z1kv
pgpu_lowered_1: .quad {PROBE}
"""
SCRIPT = """#!/bin/bash
echo "$*" >>calls
[ ! -e failure ] || { cat failure; exit 1; }
while [ $# -gt 0 ]; do
    case $1 in
    -o) cp code "$2" ;;
    -cubin) [ ! -e cubin ] || made=cubin ;;
    --output-file=*) cp "${made:-code}" "${1#*=}" ;;
    -MF) cp rule "$2" ;;
    --dependency-output=*) cp rule "${1#*=}" ;;
    esac
    shift
done
"""


class Vendor:
    def __init__(self, name):
        self.name = name
        self.setting = f"POLYGPU_{name.upper()}"
        self.target = "sm_90" if name == "nvcc" else "gfx90a"
        self.option = "--option=-ffast-math" if name == "nvcc" else "--option=--use_fast_math"

    def compile(self, *more, **checks):
        settings = MOCKS | {self.setting: f"bin/{self.name}"} | checks
        words = ["compile", "k.cu", "k", "--target", self.target, self.option, "--json", *more]
        return polygpu(*words, **{k: v for k, v in settings.items() if v is not None})


@pytest.fixture(params=["nvcc", "hipcc"])
def vendor(request):
    Path("bin").mkdir()
    script = Path("bin", request.param)
    script.write_text(SCRIPT)
    script.chmod(0o755)
    Path("k.cu").write_text("__global__ void k() {}\nint main() {}")
    Path("rule").write_text("out: \\\n sys\\ tem.h\n")
    if request.param == "nvcc":
        Path("code").write_text(PTX)
    else:
        link = ["cc", "-shared", "-nostdlib", "-xassembler", "-", "-o", "code"]
        subprocess.run(link, input=ASSEMBLY.encode(), check=True)
    return Vendor(request.param)


def test_the_users_text_never_reaches_the_command_line(vendor):
    folder = Path("my $(touch hit) `x`, é")
    folder.mkdir()
    done = vendor.compile(f"-I{folder}", '-DWORD="; touch hit"', "-D_EARLY=`touch hit`")
    assert json.loads(done.stdout)["kernel"] == "k"
    vendor.compile("--option=-DX=$(touch hit),2", "--option=-default-device")
    vendor.compile("--option=-I$(touch hit)", status=2, says="has a '$'")
    assert not {"touch", "default-device"} & set(re.findall(r"\w[\w-]*", Path("calls").read_text()))
    assert "-iquote. " in Path("calls").read_text()


def test_the_compiler_is_sought_only_in_absolute_folders(vendor):
    settings = {vendor.setting: vendor.name}
    vendor.compile(PATH=f"{Path('bin').resolve()}:{os.environ['PATH']}", **settings)
    Path("calls").unlink()
    vendor.compile(PATH="bin", status=1, says=["has host code", vendor.setting], **settings)
    assert not Path("calls").exists()


def test_a_toolkit_that_a_setting_names_has_the_compiler(vendor):
    Path("llvm/bin").mkdir(parents=True)
    Path("llvm/bin/clang++").symlink_to(Path("bin", vendor.name).resolve())
    vendor.compile(CUDA_HOME=Path.cwd(), ROCM_PATH=Path.cwd(), **{vendor.setting: None})
    assert Path("calls").exists()


def test_a_compiler_that_cannot_work_counts_as_absent(vendor):
    sign = "unsupported GNU version" if vendor.name == "nvcc" else "cannot find HIP runtime"
    Path("failure").write_text(f"error: {sign}\n")
    vendor.compile(status=1, says=["has host code", sign, vendor.setting])


def test_the_compilers_errors_are_the_users(vendor):
    Path("failure").write_text("k.cu(2): error: oops\n")
    vendor.compile(status=1, says="k.cu does not compile: k.cu(2): error: oops")
    marker = "__nv_name_map" if vendor.name == "nvcc" else "__amdgcn_name_expr"
    Path("failure").write_text(f"{marker}(1): error: k is undefined\n")
    vendor.compile(status=1, says="no single __global__ function called 'k'")


def test_code_without_the_kernel_is_refused(vendor):
    Path("code").write_text(PTX.replace(".entry _Z1kv", ".func _Z1kv"))
    vendor.compile(status=1, says="no single __global__ function called 'k'")


def make_relocatable_cubin(more=""):
    assemble = ["cc", "-c", "-xassembler", "-", "-o", "cubin"]
    subprocess.run(assemble, input=(ASSEMBLY + more).encode(), check=True)
    with Path("cubin").open("r+b") as file:
        file.seek(18)
        file.write(bytes([190, 0]))  # the machine is EM_CUDA


only_nvcc = pytest.mark.parametrize("vendor", ["nvcc"], indirect=True)


@only_nvcc
def test_relocatable_code_is_compiled_again_as_a_whole_program(vendor):
    make_relocatable_cubin()
    vendor.compile("--option=-rdc=true", status=1, says="cannot run unlinked")
    calls = Path("calls").read_text().splitlines()
    assert ["-rdc" in call for call in calls] == [True, True, False, False]


@only_nvcc
def test_only_the_device_runtime_is_linked_unasked(vendor):
    make_relocatable_cubin(".quad far\n")
    vendor.compile(status=1, says="uses 'far' but does not define it")
    make_relocatable_cubin(".quad cudaLaunchDevice\n")
    # The mock's linker refuses this code. A machine with no toolkit fails sooner, naming the file.
    done = vendor.compile(status=1, POLYGPU_TRACE="trace")
    assert "libcudadevrt.a" in done.stderr + Path("trace").read_text()


@only_nvcc
def test_ptx_is_given_out_without_the_pointers_to_its_kernels(vendor):
    vendor.compile("--option=-arch=compute_90", "--code=out")
    assert "pgpu_lowered_0;" in Path("out").read_text()
    assert "-cubin" not in Path("calls").read_text()
    Path("code").write_text(PTX + ".extern .func cudaLaunchDevice();\n")
    vendor.compile("--option=-arch=compute_90", "-DN", status=1, says="needs linking")


@only_nvcc
def test_a_source_that_asks_is_compiled_for_the_architectures_own_features(vendor):
    Path("k.cu").write_text(Path("k.cu").read_text() + "\n#if __CUDA_ARCH_SPECIFIC__\n#endif")
    vendor.compile()
    assert "=sm_90a " in Path("calls").read_text()
