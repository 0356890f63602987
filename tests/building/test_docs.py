"""The code in the manual, built and run against an installed copy. A page's blocks share a folder.

c            a program, or a fragment to put in one, after any static functions
cpp          a C++ program
c tune       a program that links the tuner
c test       a cmocka test
sh           commands that succeed; `sh fails` must not, and `sh manual` is left alone
X file=NAME  a file for later blocks
output       lines that the block before prints, where ... is any text
"""

import re
from pathlib import Path

import pytest
from conftest import ROOT, STRICT, backend, need, need_feature

INSTALLED = ["README.md", "CHANGELOG.md", "LICENSE", "docs", "examples", "include"]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FRAGMENT = """#include <polygpu/check.h>
%s
int main(void) {
pgpu_device *device;
PGPU_CHECK(pgpu_device_open("auto", NULL, &device));
%s
pgpu_device_release(device);
}"""
TEST = """#include <polygpu/mock_cmocka.h>
%s
int main(void) {
const struct CMUnitTest tests[] = {cmocka_unit_test(%s)};
return cmocka_run_group_tests(tests, NULL, NULL);
}"""


def run_c(shell, code, packages="polygpu"):
    Path("block.c").write_text(code)
    lenient = "-Wno-unused-parameter -Wno-missing-field-initializers"
    shell(f"cc -std=c11 {STRICT} {lenient} block.c $(pkg-config --cflags --libs {packages})")
    return shell("./a.out")


def run_block(shell, kind, code):
    if re.search(r"pgpu_argument_\w+\(.*PGPU_F64", code):
        need_feature("f64")
    if "file=" in kind:
        Path(kind.split("=")[1]).write_text(code)
    elif kind == "c":
        functions, body = re.fullmatch(r"(.*\n}\n\n)?(.*)", code, re.DOTALL).groups("")
        return run_c(shell, code if "int main" in code else FRAGMENT % (functions, body))
    elif kind == "cpp":
        Path("block.cpp").write_text(code)
        shell(f"c++ -std=c++17 {STRICT} block.cpp $(pkg-config --cflags --libs polygpu)")
        return shell("./a.out")
    elif kind == "c tune":
        headers = "#include <polygpu/check.h>\n#include <polygpu/tune.h>\n"
        return run_c(shell, headers + code, "polygpu-tune")
    elif kind == "c test":
        return run_c(shell, TEST % (code, re.search(r"(\w+)\(", code)[1]), "polygpu-mock cmocka")
    elif kind in ("sh", "sh fails"):
        for prefix, name, compiler in [("sm_", "cuda", "nvrtc"), ("gfx", "hip", "hiprtc")]:
            if f"--target {prefix}" in code:
                need(compiler, backend(name)["compiler"])
        Path("block.sh").write_text(code)
        return shell("bash -e -o pipefail block.sh", status=int(kind == "sh fails"))
    else:
        assert kind in ("sh manual", "text", "ini")
    return ""


# The package's own tests run its page.
@pytest.mark.usefixtures("_opencl")
@pytest.mark.parametrize(
    "page", [it for it in PAGES if it.stem != "python"], ids=lambda page: page.stem
)
def test_the_code_runs(shell, page):
    Path("examples").symlink_to(ROOT / "examples")
    printed = ""
    for kind, code in re.findall(r"^```(.*)\n((?s:.*?))^```$", page.read_text(), re.MULTILINE):
        if kind != "output":
            printed = run_block(shell, kind, code)
            continue
        for line in code.splitlines():
            assert re.search(".*".join(map(re.escape, line.split("..."))), printed), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_names_lead_somewhere(page):
    text = page.read_text()
    prose = re.sub(r"(?s)```cpp\n.*?```", "", text)  # since a lambda looks like a link
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        assert target.resolve().relative_to(ROOT).parts[0] in INSTALLED
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text().lower()
    headers = "".join(header.read_text() for header in (ROOT / "include").rglob("*.h*"))
    headers += "PGPU_STRIDED_x pgpu_c64_multiply"  # which are pasted together
    assert not {name for name in re.findall(r"\b(?:pgpu|PGPU)_\w+", text) if name not in headers}
