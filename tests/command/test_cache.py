"""The cache and bundles, with the real NVRTC and hiprtc."""

import json
import re
import shutil
from pathlib import Path

import pytest
from conftest import EXAMPLES, MOCKS, ROOT, backend, need, polygpu


def compiler_of(name):
    library = backend(name)["compiler"]
    need("nvrtc" if name == "cuda" else "hiprtc", library)
    return Path(library)


def compile_for(target, path, kernel, **settings):
    """Gives the properties, and the libraries that were loaded."""
    words = ["compile", path, kernel, "--target", target, "--json"]
    done = polygpu(*words, LD_DEBUG="files", **settings)
    return json.loads(done.stdout), done.stderr


@pytest.mark.parametrize(("name", "target"), [("cuda", "sm_90"), ("hip", "gfx90a")])
def test_a_hit_has_the_same_properties_and_loads_no_compiler(name, target):
    library = compiler_of(name).name.split(".")[0]
    cold, cold_loads = compile_for(target, EXAMPLES / "convolution.pgpu", "convolution")
    warm, warm_loads = compile_for(target, EXAMPLES / "convolution.pgpu", "convolution")
    assert (cold["cached"], warm["cached"]) == (False, True)
    assert warm["targets"] == [cold["targets"][0] | {"cached": True}]
    assert re.search(f"calling init: .*{library}", cold_loads)
    assert not re.search(f"calling init: .*{library}", warm_loads)


def test_the_toolkits_own_headers_still_hit():
    compiler_of("cuda")
    Path("half.cu").write_text("#include <cuda_fp16.h>\n__global__ void k(__half *x) { *x = 1; }")
    for path, kernel in [("half.cu", "k"), (ROOT / "tests/kernels/cub.cu", "block_sum<64>")]:
        assert [compile_for("sm_90", path, kernel)[0]["cached"] for _ in range(2)] == [False, True]


def test_another_target_or_compiler_misses():
    library = compiler_of("cuda")
    job = [EXAMPLES / "vector_add.pgpu", "vector_add"]
    assert not compile_for("sm_90", *job)[0]["cached"]
    assert not compile_for("sm_80", *job)[0]["cached"]
    copy = Path(shutil.copy(library, ".")).resolve()
    for builtins in library.parent.glob("libnvrtc-builtins.so*"):
        Path(builtins.name).symlink_to(builtins)
    hits = [compile_for("sm_90", *job, POLYGPU_NVRTC_LIBRARY=copy)[0]["cached"] for _ in range(2)]
    copy.touch()
    hits += [compile_for("sm_90", *job, POLYGPU_NVRTC_LIBRARY=copy)[0]["cached"]]
    assert hits == [False, True, False]


def test_the_command_shows_and_clears_the_cache():
    compiler_of("cuda")
    assert "does not exist yet" in polygpu("cache").stdout
    compile_for("sm_90", EXAMPLES / "vector_add.pgpu", "vector_add")
    shown = json.loads(polygpu("cache", "--json", POLYGPU_CACHE_LIMIT="2M").stdout)
    size = next(Path("cache").iterdir()).stat().st_size
    wanted = {"folder": "cache", "reason": None, "entries": 1, "limit_bytes": 2 << 20}
    assert shown == wanted | {"bytes": size}
    assert "0 entries" in polygpu("cache", "clear").stdout
    assert not list(Path("cache").iterdir())
    polygpu("cache", "empty", status=2, says="empty")


def test_a_bundle_holds_each_target_with_ptx_and_the_source():
    compiler_of("cuda")
    compiler_of("hip")
    job = ["compile", EXAMPLES / "vector_add.pgpu", "vector_add", "-o", "k.bundle"]
    polygpu(*job, "--target", "sm_80", "--target", "gfx90a")
    bundle = Path("k.bundle").read_bytes()
    assert bundle.count(b"\x7fELF") == 2
    assert b".target sm_80" in bundle
    assert (EXAMPLES / "vector_add.pgpu").read_bytes() in bundle
    polygpu(*job, "--target", "sm_80", "-D", "count=!", status=1, says="does not compile")
    assert Path("k.bundle").read_bytes() == bundle


def test_the_real_nvrtc_works_beside_the_drop_in_driver():
    settings = {"POLYGPU_NVRTC_LIBRARY": compiler_of("cuda")}
    settings["POLYGPU_CUDA_LIBRARY"] = MOCKS["POLYGPU_CUDA_LIBRARY"]
    job = ["compile", EXAMPLES / "vector_add.pgpu", "vector_add", "--device=cuda"]
    assert "sm_90" in polygpu(*job, **settings).stdout
