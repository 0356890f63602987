"""Finding the vendors' libraries, with the drop-in mocks standing in for them."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, DROP_IN, MOCKS, backend, polygpu

NOTHING = dict.fromkeys(MOCKS, "/absent/library.so")
COMPILERS = {name: path for name, path in MOCKS.items() if "RTC" in name}
COMPILE = ["compile", "k.pgpu", "k"]


@pytest.fixture(autouse=True)
def _source(_own_folder):
    Path("k.pgpu").write_text("PGPU_KERNEL void k(int n) {}")


@pytest.fixture
def _no_cuda():
    if driver("cuda")["library"]:
        pytest.skip("this machine's own CUDA driver would be found first")


def driver(name, **settings):
    """Looks for the runtime alone."""
    return backend(name, **COMPILERS | settings)


def place(name, path):
    """Copies a drop-in library, and returns the settings that let the copy load."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(DROP_IN / name, path)
    Path("needs").mkdir(exist_ok=True)
    shutil.copy(DROP_IN / "libpolygpu-drop-in.so.1", "needs")
    return f"{Path('needs').resolve()}:{BUILD / 'src/mock'}"


def make_stub(folder):
    """Like the toolkit's: it has every function, and each returns 34."""
    listing = subprocess.check_output(["nm", "-D", "--defined-only", DROP_IN / "libcuda.so.1"])
    names = [word for word in listing.decode().split() if word.startswith("cu")]
    Path(folder).mkdir()
    source = "static int stub(void) { return 34; }"
    source += "".join(f'int {name}(void) __attribute__((alias("stub")));' for name in names)
    stub = Path(folder, "libcuda.so.1").resolve()
    subprocess.run(["cc", "-shared", "-xc", "-", "-o", stub], input=source.encode(), check=True)
    return stub


def test_a_loader_that_cuts_its_list_of_drivers_short_leaves_it_whole():
    """Khronos's loader does that. A search's workers would then find other devices."""
    source = """
        #include <dlfcn.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        int clGetPlatformIDs(unsigned room, void *ids, unsigned *count) {
            static char *cut;
            cut = cut ? cut : strtok(getenv("OCL_ICD_FILENAMES"), ":");
            int (*real)(unsigned, void *, unsigned *) = dlsym(RTLD_NEXT, "clGetPlatformIDs");
            return real(room, ids, count);
        }
        __attribute__((destructor)) static void tell(void) { puts(getenv("OCL_ICD_FILENAMES")); }
    """
    loader = Path("loader.so").resolve()
    words = ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-xc", "-", "-o", loader, f"-L{DROP_IN}"]
    words += [f"-Wl,-rpath,{DROP_IN},--no-as-needed", "-l:libOpenCL.so.1"]
    subprocess.run(words, input=source.encode(), check=True)
    done = polygpu("info", "opencl", POLYGPU_OPENCL_LIBRARY=loader, OCL_ICD_FILENAMES="a.so:b.so")
    assert "opencl:0" in done.stdout
    assert done.stdout.endswith("a.so:b.so\n")


def test_a_machine_with_nothing():
    printed = polygpu("info", POLYGPU_SIM_COMPILER="/absent", **NOTHING).stdout
    assert printed.count("not available") == 5
    for name in ["cuda", "hip", "opencl"]:
        found = backend(name, **NOTHING)
        assert (found["available"], found["devices"]) == (False, [])
        assert "/absent/library.so" in found["reason"]
    polygpu(*COMPILE, status=1, says=["CUDA", "HIP", "OpenCL"], **NOTHING)


def test_info_gives_paths_versions_devices_and_limits():
    found = backend("cuda", POLYGPU_MOCK_DEVICES=2, POLYGPU_MOCK_VERSION=12040, **MOCKS)
    assert found["library"] == str(MOCKS["POLYGPU_CUDA_LIBRARY"])
    assert (found["version"], found["compiler_version"]) == ("CUDA 12.4", "NVRTC 13.0")
    assert [device["spec"] for device in found["devices"]] == ["cuda:0", "cuda:1"]
    assert found["devices"][0]["max_shared_bytes"] == 227 * 1024
    assert "textures" in backend("hip", **MOCKS)["devices"][0]["features"]
    without = backend("hip", POLYGPU_MOCK_PROFILE="mi300", **MOCKS)
    assert "textures" not in without["devices"][0]["features"]


def test_info_loads_only_the_backend_that_is_named():
    done = polygpu("info", "HIP", LD_DEBUG="files", says="libamdhip64", **MOCKS)
    assert "hip: available" in done.stdout
    assert "libcuda" not in done.stdout + done.stderr


def test_auto_takes_the_first_that_works_and_a_name_never_falls_back():
    def target(*words, **settings):
        return json.loads(polygpu(*words, "--json", **MOCKS | settings).stdout)["target"]

    no_cuda = {"POLYGPU_CUDA_LIBRARY": "/absent"}
    Path("k.cl").write_text("__kernel void k(int n) {}")
    assert target(*COMPILE) == "sm_90"
    assert target("compile", "k.cl", "k").startswith("OpenCL")
    assert target(*COMPILE, POLYGPU_DEVICE="HIP").startswith("gfx90a")
    assert target(*COMPILE, **no_cuda).startswith("gfx90a")
    assert target(*COMPILE, POLYGPU_NVRTC_LIBRARY="/absent").startswith("gfx90a")
    polygpu(*COMPILE, "--device=cuda", status=1, says="/absent", **MOCKS | no_cuda)
    polygpu(*COMPILE, status=1, says="/absent", POLYGPU_DEVICE="cuda", **MOCKS | no_cuda)


@pytest.mark.usefixtures("_no_cuda")
def test_an_absent_driver_lists_the_places_and_the_remedy():
    reason = driver("cuda", LD_LIBRARY_PATH="/my/folder")["reason"]
    for part in ["libcuda.so.1", "/my/folder", "install NVIDIA's driver", "POLYGPU_CUDA_LIBRARY"]:
        assert part in reason


@pytest.mark.usefixtures("_no_cuda")
def test_the_stub_is_named_or_passed_over():
    stub = make_stub("stubs")
    assert (
        f"{stub}: this is the toolkit's stub"
        in driver("cuda", LD_LIBRARY_PATH=stub.parent)["reason"]
    )
    behind = driver("cuda", LD_LIBRARY_PATH=f"{stub.parent}:{DROP_IN}")
    assert behind["available"]
    assert behind["library"] == str(DROP_IN / "libcuda.so.1")


@pytest.mark.parametrize("entry", ["", ".", "lib"])
def test_nothing_is_loaded_from_the_current_folder(entry):
    needs = place("libcuda.so.1", Path(entry, "libcuda.so.1"))
    found = driver("cuda", LD_LIBRARY_PATH=f"{entry}:{needs}")
    assert not any("Mock" in device["name"] for device in found["devices"])
    whole = driver("cuda", LD_LIBRARY_PATH=f"{Path(entry).resolve()}:{needs}")
    assert "Mock" in whole["devices"][0]["name"]


@pytest.mark.parametrize(
    ("setting", "library", "headers"),
    [
        ("VIRTUAL_ENV", "{wheels}/cuda_nvrtc/lib", "{wheels}/cuda_runtime/include"),
        ("VIRTUAL_ENV", "{wheels}/cu12/lib", "{wheels}/cu12/include"),
        ("CONDA_PREFIX", "lib", "targets/x86_64-linux/include"),
        ("CUDA_HOME", "lib64", "include"),
    ],
)
def test_nvrtc_is_found_with_its_headers(setting, library, headers):
    prefix = Path("my [prefix]").resolve()
    wheels = "lib/python3.12/site-packages/nvidia"
    library = prefix / library.format(wheels=wheels) / "libnvrtc.so.11.2"
    headers = prefix / headers.format(wheels=wheels)
    headers.mkdir(parents=True)
    (headers / "cuda_fp16.h").touch()
    settings = {
        setting: prefix,
        "LD_LIBRARY_PATH": place("libnvrtc.so.13", library),
        "POLYGPU_CUDA_LIBRARY": MOCKS["POLYGPU_CUDA_LIBRARY"],
        "POLYGPU_MOCK_VERSION": 11080,  # so that a newer one on this machine comes second
    }
    assert backend("cuda", **settings)["compiler"] == str(library)
    polygpu(*COMPILE, POLYGPU_TRACE="trace", **settings)
    assert f'"-I{headers}"' in Path("trace").read_text()

    version = backend("cuda", **settings)["compiler_version"].split()[-1]
    builtins = library.with_name(f"libnvrtc-builtins.so.{version}")
    shutil.copy(MOCKS["POLYGPU_OPENCL_LIBRARY"], builtins)
    polygpu(*COMPILE, LD_DEBUG="files", says=f"calling init: {builtins}", **settings)


def without_symbol(name):
    needs = place("libcuda.so.1", "old/libcuda.so.1")
    library = Path("old/libcuda.so.1").resolve()
    library.write_bytes(library.read_bytes().replace(name.encode(), name.upper().encode()))
    return driver("cuda", POLYGPU_CUDA_LIBRARY=library, LD_LIBRARY_PATH=needs)


def test_a_missing_symbol_turns_its_feature_off_or_is_named():
    assert "occupancy" in backend("cuda", **MOCKS)["devices"][0]["features"]
    assert "occupancy" not in without_symbol("cuOccupancyMax")["devices"][0]["features"]
    assert "lacks the symbol cuLaunchKernel" in without_symbol("cuLaunchKernel")["reason"]


def test_a_file_that_is_no_library():
    path = Path("k.pgpu").resolve()
    assert str(path) in driver("hip", POLYGPU_HIP_LIBRARY=path)["reason"]


def test_a_simulator_with_no_compiler_says_what_to_install():
    found = backend("sim-cuda", POLYGPU_SIM_COMPILER="/absent/g++")
    assert not found["available"]
    for part in ["g++ 12", "/absent/g++: No such file", "POLYGPU_SIM_COMPILER"]:
        assert part in found["reason"]
    polygpu(*COMPILE, "--device=sim-hip", status=1, says="g++ 12", POLYGPU_SIM_COMPILER="false")
    polygpu(*COMPILE, "--device=sim-cuda:1", status=2, says="takes no number")
