"""Values, textures and types from defines as arguments; kinds of launch; compiled files."""

import json
from pathlib import Path

import numpy as np
import pytest
from conftest import MOCKS, polygpu

SIMULATED = dict.fromkeys(MOCKS, "/absent/library.so") | {"POLYGPU_DEVICE": "sim-cuda"}
ONE = ["--grid=1", "--block=1"]


def test_structs_and_vectors_go_by_value():
    Path("k.cu").write_text(
        "struct p { double a; int b[5]; }; struct q { int a, b; };\n"
        "__global__ void k(float *y, p p, float3 v, q q) { *y = p.a + p.b[4] + v.z + q.b; }"
    )
    record = np.dtype([("a", "f8"), ("b", "i4", 5)], align=True)
    np.save("p.npy", np.array([(0.5, [0, 0, 0, 0, 20])], record).view("V32"))
    np.save("v.npy", np.float32([1, 2, 300]))
    np.save("q.npy", np.int32([1, 4000]))
    np.save("ints.npy", np.int32([1, 2, 3]))
    np.save("none.npy", np.int32([]))
    np.save("y.npy", np.float32([4320.5]))
    words = ["k.cu", "k", *ONE, "expect:y.npy", "value:p.npy"]
    polygpu("run", *words, "value:v.npy", "value:q.npy", **SIMULATED)
    swept = polygpu("bench", *words, "value:v.npy", "value:q.npy", "-DA=1,2,3", **SIMULATED)
    assert "3 of 3" in swept.stdout
    for wrong, says in [("ints", "index 2"), ("p", "index 2"), ("none", "has 0 bytes")]:
        polygpu(
            "run", *words, f"value:{wrong}.npy", "value:q.npy", status=1, says=says, **SIMULATED
        )


def test_a_texture_is_an_argument_with_its_modes():
    Path("k.cu").write_text(
        "__global__ void k(cudaTextureObject_t t, float *y) { *y = tex1D<float2>(t, 1).y; }"
    )
    np.save("a,b.npy", np.float32([[0, 10], [0, 20]]))
    np.save("y.npy", np.float32([15]))
    words = ["k.cu", "k", *ONE, "texture:a,b.npy,channels=2,filter=linear", "expect:y.npy"]
    polygpu("run", *words, **SIMULATED)
    assert "3 of 3" in polygpu("bench", *words, "-DA=1,2,3", **SIMULATED).stdout
    polygpu("run", "k.cu", "k", *ONE, "texture:a,b.npy,blur", status=2, says="'blur'", **SIMULATED)


def test_types_follow_a_define():
    Path("k.cu").write_text("__global__ void k(T *y, const T *x, T a) { y[1] = a + 0 * x[1]; }")
    words = ["k.cu", "k", *ONE, "out:T:2", "rand:T:2", "T:3"]
    assert "u16[2] = 0 3" in polygpu("run", *words, "-DT=unsigned short", **SIMULATED).stdout
    assert "3 of 3" in polygpu("bench", *words, "-DT=float,double,int", **SIMULATED).stdout
    polygpu("run", *words, "-DT=thing", status=2, says="T is 'thing'", **SIMULATED)
    polygpu("run", *words, "-DT=float2", status=2, says="value:FILE.npy", **SIMULATED)
    Path("k.cu").write_text("__global__ void k(T *y) { y[1].y = 7; }")
    done = polygpu("run", "k.cu", "k", *ONE, "out:T:2", "-DT=int2", **SIMULATED)
    assert "i32[2x2] = 0 0 0 7" in done.stdout


def test_the_kind_of_launch_reaches_the_driver():
    Path("k.cu").write_text("__global__ void k() {}")
    words = ["run", "k.cu", "k", "--grid=4,2", "--block=1"]
    cuda = MOCKS | {"POLYGPU_DEVICE": "cuda", "POLYGPU_TRACE": "trace"}
    polygpu(*words, "--cluster=C,2", "-DC=4", "--cooperative", **cuda)
    assert "cluster=4x2x1, cooperative" in Path("trace").read_text()
    polygpu(*words, "--cluster=3", status=1, says="cluster's 3", **cuda)
    polygpu(*words, "--cluster=0", status=2, says="at least 1", **cuda)
    polygpu(*words, "--cluster=2", "--device=sim-hip", status=1, says="clusters", **SIMULATED)


def test_a_bundle_stands_for_its_source():
    Path("k.cu").write_text("__global__ void j() {}\n__global__ void k(int *y) { *y = N; }")
    polygpu("compile", "k.cu", "j", "k", "-DN=7", "-o", "k.bundle", **SIMULATED)
    Path("k.cu").unlink()
    np.save("y.npy", np.int32([7]))
    words = ["k.bundle", "k", "--grid=1", "expect:y.npy"]
    polygpu("run", *words, "--block=1", **SIMULATED)
    assert (
        "2 of 2"
        in polygpu("bench", *words, "--block=1", "--shared=S", "-DS=0,4", **SIMULATED).stdout
    )
    for option, says in [("-Dy=8", "none uses it"), ("--fast-math", "do not apply")]:
        polygpu("run", *words, "--block=1", option, status=2, says=says, **SIMULATED)
    polygpu("run", "k.bundle", "k", *ONE, "out:i32:1:k.bundle", status=2, **SIMULATED)
    polygpu("run", "k.bundle", "absent", *ONE, status=1, says="'j', 'k'", **SIMULATED)
    Path("k.bundle").write_bytes(Path("k.bundle").read_bytes()[:-1])
    polygpu("run", *words, "--block=1", status=1, says="damaged", **SIMULATED)


@pytest.mark.parametrize("name", ["k.ptx", "code"])
def test_compiled_code_stands_for_a_source(name):
    Path(name).write_text(".version 8.0\n.target sm_80\n.entry k(.param .f32 x) { ret; }\n")
    cuda = MOCKS | {"POLYGPU_DEVICE": "cuda"}
    polygpu("run", name, "k", *ONE, "f32:1", **cuda)
    polygpu("run", name, "k", *ONE, "i32:1", status=1, says="parameter is f32", **cuda)
    assert json.loads(polygpu("compile", name, "k", "--json", **cuda).stdout)["registers"] > 0


def test_a_surface_is_read_from_one_file_and_saved_to_another():
    Path("k.cu").write_text(
        "__global__ void k(cudaSurfaceObject_t s, float *y) {\n"
        "*y = surf2Dread<float2>(s, 8, 0).y; surf2Dwrite(make_float2(*y, 7), s, 8, 0); }"
    )
    np.save("a.npy", np.float32([[[1, 2], [3, 4]]]))
    np.save("y.npy", np.float32([4]))
    words = ["k.cu", "k", *ONE]
    polygpu("run", *words, "surface:a.npy:b.npy,channels=2", "expect:y.npy", **SIMULATED)
    assert np.load("b.npy").tolist() == [[[1, 2], [4, 7]]]
    # Every configuration starts from the file's texels.
    swept = ["surface:a.npy,channels=2", "expect:y.npy", "-DA=1,2,3", "--jobs=1"]
    assert "3 of 3" in polygpu("bench", *words, *swept, **SIMULATED).stdout
    for wrong, says in [("surface:a.npy:k.cu", "k.cu"), ("surface:a.npy:", "name is missing")]:
        polygpu("run", *words, wrong, "expect:y.npy", status=2, says=says, **SIMULATED)


def test_a_texture_may_be_layered_or_in_place():
    Path("k.cu").write_text(
        "__device__ cudaTextureObject_t named;\n"
        "__global__ void k(cudaTextureObject_t a, cudaTextureObject_t b, float *y) {\n"
        "*y = tex1DLayered<float>(a, 0, 1) + tex1Dfetch<float2>(b, 1).y"
        " + tex1Dfetch<float2>(named, 0).y; }"
    )
    np.save("a.npy", np.float32([[1, 20], [300, 4000]]))
    np.save("y.npy", np.float32([4320]))
    in_place = "a.npy,in-place,channels=2"
    words = ["texture:a.npy,layered", f"texture:{in_place}", f"--texture=named={in_place}"]
    polygpu("run", "k.cu", "k", *ONE, *words, "expect:y.npy", **SIMULATED)


def test_a_tensor_map_follows_its_defines():
    Path("k.cu").write_text("#include <cuda.h>\n__global__ void k(CUtensorMap m) {}")
    values = np.arange(96, dtype="f2").reshape(3, 32)
    np.save("a.npy", values)
    words = ["k.cu", "k", *ONE]
    cuda = MOCKS | {"POLYGPU_DEVICE": "cuda", "POLYGPU_TRACE": "trace"}
    polygpu("run", *words, "map:a.npy:b.npy,tile=2xW,swizzle=2*W", "-DW=16", **cuda)
    assert "shape=32x3, strides=64, tile=16x2, 1)" in Path("trace").read_text()
    assert np.array_equal(np.load("b.npy"), values)
    swept = polygpu("bench", *words, "map:a.npy,tile=1xW", "-DW=8,9,16", "--jobs=1", **cuda)
    assert "2 of 3" in swept.stdout
    polygpu("run", *words, "map:a.npy", status=2, says="needs a tile", **cuda)
    polygpu("run", *words, "map:a.npy,box=1", status=2, says="'box=1'", **cuda)
    polygpu("run", *words, "map:a.npy,tile=8", status=1, says="and its tile 1", **cuda)
    polygpu("run", *words, "map:a.npy,tile=1x8", status=1, says="no tensor maps", **SIMULATED)
