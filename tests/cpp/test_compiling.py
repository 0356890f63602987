"""What compilers make of the C++ layer: no warnings, and one plain error for each mistake."""

import re
import shutil
import subprocess

import pytest
from conftest import ROOT, need

WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wsign-conversion", "-Wshadow", "-pedantic"]
MISTAKES = {
    "pgpu::texels(floats(4), {4})": "pgpu::texels takes a variable, not a temporary",
    "pgpu::texels(pixels, {4})": "pgpu::texels takes numbers, not structs",
    "pgpu::in(floats(4))": "pgpu::in takes a variable, not a temporary",
    "pgpu::out(floats(4))": "pgpu::out takes a variable, not a temporary",
    "pgpu::out(std::as_const(y))": "pgpu::out cannot write to const elements",
    "kernel(one, y.data())": "a raw pointer has no length",
    "kernel(one, 1.0L)": "no device has long double",
    "kernel(one, &pixel::red)": "polygpu does not know this type",
    "kernel(one, std::vector<bool>())": "std::vector<bool> packs its bits",
    "kernel(one, std::vector<floats>())": "must be trivially copyable",
    "kernel.enqueue({}, one, y)": "enqueue does not block",
    "pgpu::launch(device, kernel, one, floats(4))": "so they cannot be temporaries",
    "pgpu::sequence().replace(0, 0, y)": "a sequence takes a pgpu::buffer",
    "pgpu::buffer<int>(device, y)": "must have the same element type",
}
PROGRAM = """#include <polygpu/polygpu.hpp>
using floats = std::vector<float>;
struct pixel { float red, green; };
void f(pgpu::device &device, pgpu::kernel &kernel, pgpu::geometry one, floats &y,
       std::vector<pixel> &pixels)
{
%s
}"""


@pytest.fixture(params=["c++", "clang++"])
def diagnostics(request):
    """Gives the warnings and errors of a compile, a line for each."""
    need("clang" if "clang" in request.param else "c++", shutil.which(request.param))

    def run(code, *options):
        paths = [f"-I{ROOT}/include", f"-I{ROOT}/tests/cpp"]
        command = [request.param, "-fsyntax-only", *paths, *WARNINGS, *options, "-xc++", "-"]
        done = subprocess.run(command, input=code, capture_output=True, text=True, check=False)
        found = re.findall(r"\b(?:warning|error): .*", done.stderr)
        assert found or done.returncode == 0, done.stderr
        return found

    return run


@pytest.mark.parametrize("standard", ["c++17", "c++20"])
def test_the_suite_compiles_without_warnings(diagnostics, standard):
    assert diagnostics('#include "suite.cpp"', f"-std={standard}") == []


def test_the_macros_of_windows_h_do_no_harm(diagnostics):
    # The standard headers come first, since some of them undefine these macros or break on them.
    layer = "".join(path.read_text() for path in (ROOT / "include").rglob("*.hpp"))
    code = "".join(re.findall(r"#include <\w+>\n", layer))
    code += "".join(f"#define {name}(a, b) @\n" for name in ["min", "max"])
    code += "".join(f"#define {name} @\n" for name in ["near", "far", "small", "interface"])
    assert diagnostics(code + "#include <polygpu/polygpu.hpp>", "-std=c++17") == []


def test_each_mistake_gives_one_error_that_names_it(diagnostics):
    found = diagnostics(PROGRAM % "".join(f"{line};\n" for line in MISTAKES), "-std=c++17")
    for message in MISTAKES.values():
        assert sum(message in line for line in found) == 1, found
    assert len(found) == len(MISTAKES), found
