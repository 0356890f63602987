"""Wrong usage ends with status 2 and a message that names the cause."""

from pathlib import Path

import pytest
from conftest import MOCKS, polygpu

RUN = "run k.cu k --grid 1 --block 1"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "polygpu info"),
        ("frobnicate", "unknown command 'frobnicate'"),
        ("info --colour", "unknown option '--colour'"),
        ("info --device cuda", "not an option of this command"),
        ("info --json=yes", "takes no value"),
        ("info metal", "'metal'"),
        ("info cuda extra", "unexpected argument 'extra'"),
        ("compile k.cu", "a kernel's name"),
        ("compile k.txt k", "k.txt does not end in"),
        ("compile k.cu k -D", "-D needs a value"),
        ("compile k.cu k -D1=2", "'1=2'"),
        ("compile k.cu k --device metal", "metal"),
        ("compile k.cu k --device cuda --target sm_90", "not both"),
        ("run k.cu k --block 1", "--grid or --size"),
        ("run k.cu k --grid 1", "--block"),
        ("run k.cu k --grid 1,2,3,4 --block 1", "X[,Y[,Z]]"),
        ("run k.cu k --grid -1 --block 1", "'-1'"),
        ("run k.cu k --grid 1 --block 0", "from 1 to"),
        ("run k.cu k --size 1,000,000 --block 16,16", "ambiguous"),
        ("run k.cu k --size 65,536 --block 64", "--block 64,1"),
        ("run k.cu k --grid 16,384 --block 64", "ambiguous"),
        ("run k.cu k --grid 1 --block 1,024", "ambiguous"),
        (f"{RUN} -DN=1,024", "ambiguous"),
        (f"{RUN} f32:1e-60", "fits f32"),
        (f"{RUN} --size 1", "only once"),
        (f"{RUN} --shared lots", "'lots'"),
        (f"{RUN} --rtol nan", "'nan'"),
        (f"{RUN} 75", "'75' is not an argument"),
        (f"{RUN} int:75", "'int' is neither"),
        (f"{RUN} i8:128", "fits i8"),
        (f"{RUN} u32:-1", "fits u32"),
        (f"{RUN} i32:1.5", "fits i32"),
        (f"{RUN} f16:1e9", "fits f16"),
        (f"{RUN} out:f32", "followed by a shape"),
        (f"{RUN} out:f31:4", "'f31' is not a type"),
        (f"{RUN} rand:f64:4294967296x4294967296", "overflows"),
        (f"{RUN} inout:x.npy", "two files"),
        (f"{RUN} local:some", "count of bytes"),
        (f"{RUN} --const x.npy", "NAME=FILE.npy"),
        (f"{RUN} --texture t=x.npy,filter=cubic", "'filter=cubic'"),
        (f"{RUN} --texture t=x.npy,address=bounce", "'bounce'"),
        ("bench k.cu k --grid 1 --block 1 --iterations 0", "--iterations is from 1"),
    ],
)
def test_wrong_usage(line, cause):
    Path("k.cu").write_text("__global__ void k() {}")
    assert polygpu(*line.split(), status=2, says=cause, **MOCKS).stdout == ""


@pytest.mark.parametrize("line", ["--help", "-h", "help", "run --help"])
def test_help_goes_to_standard_output(line):
    assert "Exit status" in polygpu(*line.split()).stdout


def test_version():
    assert polygpu("--version").stdout.startswith("polygpu ")


def test_options_stand_anywhere_and_in_either_form():
    Path("k.cu").write_text("__global__ void k() {}")
    line = "compile --device=HIP k.cu -DX=1 k -D Y=2 --fast-math --option -w"
    polygpu(*line.split(), POLYGPU_TRACE="trace", **MOCKS)
    for part in ["hiprtcCompileProgram", "#define X 1", "#define Y 2", "-ffast-math", '"-w"']:
        assert part in Path("trace").read_text()


@pytest.mark.parametrize(
    "line",
    ["--size=512,512 --block=16,16", "--grid=128,128 --block=4", "--size=65,536 --block=64,1"],
)
def test_commas_between_extents_are_taken(line):
    Path("k.cu").write_text("__global__ void k() {}")
    polygpu("run", "k.cu", "k", *line.split(), **MOCKS)
