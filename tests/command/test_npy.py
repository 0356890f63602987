"""Files as NumPy writes them go through a mock device, whose kernel changes nothing."""

import io
import os
from pathlib import Path

import numpy as np
import pytest
from conftest import MOCKS, polygpu

CUBE = np.arange(24).reshape(2, 3, 4)
TYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


def run(*arguments, **checks):
    Path("k.cu").write_text("__global__ void k() {}")
    return polygpu("run", "k.cu", "k", "--grid=1", "--block=1", *arguments, **checks, **MOCKS)


def saved(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def with_header(header):
    return b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header.encode()


def assert_survives(array, version=None):
    Path("x.npy").write_bytes(saved(array, version))
    run("inout:x.npy:y.npy")
    result = np.load("y.npy")
    assert (result.shape, result.dtype) == (array.shape, array.dtype.newbyteorder("="))
    assert result.flags.c_contiguous
    np.testing.assert_array_equal(result, array)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("name", TYPES)
def test_every_type_in_either_byte_order(name, order):
    assert_survives((CUBE * (1 + 2j) if name[0] == "c" else CUBE).astype(order + name))


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_versions(version):
    assert_survives(CUBE, version)


@pytest.mark.parametrize(
    "array",
    [
        np.array(2.5),
        np.zeros(0),
        np.zeros((3, 0, 2)),
        np.asfortranarray(CUBE),
        np.asfortranarray(CUBE.astype(">f4")),
        CUBE[0].T,
        np.ones((1,) * 20),
        np.arange(6, dtype="i4").view("V12"),
    ],
)
def test_shapes_and_orders(array):
    assert_survives(array)


def test_a_pipe():
    run("inout:/dev/stdin:y.npy", stdin=saved(np.arange(100000)))
    np.testing.assert_array_equal(np.load("y.npy"), np.arange(100000))


def test_paths_with_spaces_colons_and_accents():
    np.save("a: é.npy", CUBE)
    run("inout:a: é.npy:b: é.npy")
    np.testing.assert_array_equal(np.load("b: é.npy"), CUBE)


HEADER = "{'descr': '<f4', 'fortran_order': False, 'shape': %s}"
DAMAGED = {
    "is empty": b"",
    "not a .npy file": b"1,2,3\n",
    ".npz archive": b"PK\x03\x04",
    "ends inside its header": saved(CUBE)[:40],
    "calls for 192 bytes of data, but it has 191": saved(CUBE)[:-1],
    "but it has 193": saved(CUBE) + b"\0",
    "version is 4.0": b"\x93NUMPY\x04\x00" + saved(CUBE)[8:],
    "claims 4294967295 bytes": b"\x93NUMPY\x02\x00\xff\xff\xff\xff",
    "calls for 4000000000000 bytes": with_header(HEADER % "(1000000000000,)"),
    "overflows": with_header(HEADER % "(4294967296, 4294967296)"),
    "no valid 'shape'": with_header(HEADER % "(-1,)"),
    "not a dictionary": with_header("{'descr': '<f4'}"),
    "Python objects": saved(np.array([None])),
    "named fields": saved(np.zeros(1, [("a", "f4")])),
    "none that a kernel can take": saved(np.array(["text"])),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_file_is_named_with_the_cause(cause):
    Path("bad.npy").write_bytes(DAMAGED[cause])
    run("in:bad.npy", status=1, says=["bad.npy", cause])


def test_a_missing_file_and_a_folder():
    run("in:absent.npy", status=1, says=["absent.npy", "No such file"])
    run("in:.", status=1, says="Is a directory")


def test_a_failed_run_leaves_the_output_as_it_was():
    Path("y.npy").write_text("before")
    run("out:f32:4:y.npy", "--shared=999999", status=1, says="over the limit")
    assert Path("y.npy").read_text() == "before"
    assert sorted(os.listdir()) == ["k.cu", "y.npy"]


def test_an_output_that_cannot_be_written():
    run("out:f32:4:absent/y.npy", status=1, says="cannot write absent/y.npy")
    run("out:f32:4:/dev/full", status=1, says="No space left")


def test_an_output_keeps_its_link_and_its_mode():
    Path("real.npy").touch()
    Path("real.npy").chmod(0o604)  # which neither mkstemp nor a usual umask gives
    Path("y.npy").symlink_to("real.npy")
    run("out:i8:2x3:y.npy")
    assert Path("y.npy").is_symlink()
    assert Path("real.npy").stat().st_mode & 0o777 == 0o604
    np.testing.assert_array_equal(np.load("real.npy"), np.zeros((2, 3)))
