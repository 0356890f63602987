"""What `meson install` gives, used from outside the tree."""

import ctypes.util
import re
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, STRICT, backend, need


def test_the_example_project_tests_its_gpu_code_on_three_mocks(shell):
    shutil.copytree(ROOT / "examples/project", ".", dirs_exist_ok=True)
    assert "[  PASSED  ] 7 test(s)" in shell(f"make CFLAGS='{STRICT}'")

    code = Path("smooth.c")
    code.write_text(code.read_text().replace("{128}", "{100}"))
    lines = Path("test_smooth.c").read_text().splitlines()
    first = next(i for i, line in enumerate(lines, 1) if "pgpu_assert_calls_include" in line)
    report = shell(f"make -B CFLAGS='{STRICT}'", status=2)
    assert "3, 1, 1, 128" in report
    assert "3, 1, 1, 100" in report
    assert first <= int(re.search(r"test_smooth\.c:(\d+): error", report)[1]) < first + 5


def test_a_program_that_calls_cuda_itself_meets_the_drop_in(shell):
    Path("raw.c").write_text(
        "int cuInit(int), cuDevicePrimaryCtxRetain(void **, int), cuCtxPushCurrent_v2(void *);\n"
        "int cuMemAlloc_v2(void **, unsigned long);\n"
        "int main(void) { void *c, *m; return cuInit(0) || cuDevicePrimaryCtxRetain(&c, 0) ||\n"
        "                 cuCtxPushCurrent_v2(c) || cuMemAlloc_v2(&m, 20); }"
    )
    report = shell(f"cc {STRICT} raw.c $(pkg-config --libs polygpu-drop-in) -lcuda && ./a.out")
    assert "leaked: the allocation made by cuMemAlloc(20)" in report


@pytest.mark.parametrize("name", ["cuda", "hip", "opencl"])
def test_a_forked_child_cannot_open_what_its_parent_loaded(shell, name):
    Path("fork.c").write_text(
        "#include <polygpu/polygpu.h>\n#include <sys/wait.h>\n#include <unistd.h>\n"
        "int main(void) { pgpu_device *d; int status;\n"
        f'if (pgpu_device_open("{name}", NULL, &d)) return 1;\n'
        "pgpu_device_release(d);\n"
        f'if (!fork()) _exit(pgpu_device_open("{name}", NULL, &d) != PGPU_FORKED);\n'
        "return wait(&status) < 0 || status != 0; }"
    )
    shell(f"cc {STRICT} fork.c $(pkg-config --cflags --libs polygpu)")
    folder = "$(pkg-config --variable=folder polygpu-drop-in)"
    shell(f"LD_LIBRARY_PATH=$LD_LIBRARY_PATH:{folder} ./a.out")


def test_the_drop_ins_stay_in_their_own_folder(shell):
    found = shell("find $PREFIX -name 'libcuda.so.1' -o -name 'libOpenCL.so.1'").split()
    assert [Path(path).parent.name for path in found] == ["drop-in"] * 2


def test_the_installed_icd_is_a_platform(shell):
    need("opencl", ctypes.util.find_library("OpenCL"))
    icd = "$(pkg-config --variable=icd polygpu-drop-in)"
    assert "Mock OpenCL GPU" in shell(f"OCL_ICD_VENDORS={icd} polygpu info opencl")


def test_the_command_finds_its_library(shell):
    assert shell("LD_LIBRARY_PATH= $PREFIX/bin/polygpu --version").startswith("polygpu ")


def test_the_installed_simulator_runs_a_kernel(shell):
    Path("k.cu").write_text("__global__ void k(int *y) { y[threadIdx.x] = threadIdx.x + 40; }")
    line = "$PREFIX/bin/polygpu run k.cu k --device sim-cuda --grid 1 --block 3 out:i32:3"
    assert "40 41 42" in shell(f"LD_LIBRARY_PATH= {line}")


def test_the_library_needs_no_vendor_and_exports_only_its_own_names(shell):
    needed = shell("ldd $LD_LIBRARY_PATH/libpolygpu.so")
    assert "libc.so" in needed
    assert not re.search("cuda|nvrtc|hip|OpenCL|comgr", needed)
    names = shell("nm -D --defined-only -j $LD_LIBRARY_PATH/libpolygpu.so").split()
    assert "pgpu_compile@@POLYGPU_1.0" in names
    assert all(name.lower().startswith(("pgpu_", "polygpu_1")) for name in names)
    names = shell("nm -g --defined-only -j $LD_LIBRARY_PATH/libpolygpu.a").split()
    assert "pgpu_compile" in names
    assert all(name.startswith(("pgpu_", "__")) for name in names)


def test_the_applications_build_with_cmake_and_pass_their_tests(shell):
    need("cmake", shutil.which("cmake"))
    shutil.copytree(ROOT / "examples/applications", ".", dirs_exist_ok=True)
    shell(f"cmake -B b -DCMAKE_PREFIX_PATH=$PREFIX -DCMAKE_C_FLAGS='{STRICT}' && make -C b")
    assert "[  PASSED  ] 9 test(s)" in shell("b/tests")
    assert "libpolygpu" not in shell("ldd b/nbody")
    for device in ["sim-cuda", "sim-hip", "opencl"]:
        need(device, backend(device)["available"])
        assert f"on {device}" in shell(f"b/nbody {device}")
        assert shell(f"b/edges {device}").splitlines()[5] == ".........##......##....."


def test_the_man_page_and_the_completion_know_every_option(shell):
    options = set(re.findall(r'{"(--[a-z-]+)"', (ROOT / "src/cli/options.c").read_text()))
    page = shell("cat $PREFIX/share/man/man1/polygpu.1").replace("\\-", "-")
    assert options - set(re.findall("--[a-z-]+", page)) == {"--help"}

    def complete(*words):
        Path("complete").write_text(
            ". $PREFIX/share/bash-completion/completions/polygpu\n"
            f"COMP_WORDS=(polygpu {' '.join(words)}) COMP_CWORD={len(words)}\n"
            '_polygpu $PREFIX/bin/polygpu; echo "${COMPREPLY[@]}"'
        )
        return set(shell("bash complete").split())

    assert complete("c") == {"compile", "cache"}
    assert complete("run", "--device", "s") == {"sim-cuda", "sim-hip"}
    assert complete("bench", "--") == options - {"--help"}


def test_options_are_written_in_their_natural_order_in_cxx(shell):
    Path("a.cpp").write_text(
        "#include <polygpu/polygpu.h>\n"
        "int main() { auto o = PGPU_LAUNCH_OPTIONS(.size = {9}, .block = {3}, .shared_bytes = 1);\n"
        "             return o.struct_size != sizeof o; }"
    )
    shell("c++ -std=c++20 a.cpp $(pkg-config --cflags polygpu) && ./a.out")


def test_a_failed_check_says_where_and_why_and_stops(shell):
    Path("stop.c").write_text("""#include <polygpu/check.h>
int main(void) {
    pgpu_device *device;
    PGPU_CHECK(PGPU_OK);
    PGPU_CHECK(pgpu_device_open("nonsense", NULL, &device));
    puts("went on");
}""")
    shell(f"cc -std=c11 {STRICT} stop.c $(pkg-config --cflags --libs polygpu)")
    printed = shell("./a.out 2>&1", status=1)
    assert printed.startswith("stop.c:5: ")
    assert "nonsense" in printed
    assert "went on" not in printed


@pytest.mark.parametrize(
    "compiler", ["cc -std=c11 -xc", "c++ -std=c++17 -xc++", "clang++ -std=c++17 -xc++"]
)
def test_each_header_compiles_alone(shell, compiler):
    if "clang" in compiler:
        need("clang", shutil.which("clang++"))
    folder = ROOT / "include/polygpu"
    pattern = "*.h*" if "++" in compiler else "*.h"
    headers = [path.relative_to(folder).as_posix() for path in folder.rglob(pattern)]
    for header in [name for name in headers if not name.startswith(("portable", "generic"))]:
        flags = f"{STRICT} -pedantic -fsyntax-only $(pkg-config --cflags polygpu)"
        shell(f"echo '#include <polygpu/{header}>' | {compiler} {flags} -")
