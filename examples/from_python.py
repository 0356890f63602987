"""Runs a kernel in place on a NumPy, CuPy or PyTorch array, with ctypes and DLPack.

python3 from_python.py build/src/libpolygpu.so
"""

import ctypes as c
import math
import sys
from typing import Any

INOUT = 4
IMPORTS = {
    b"dltensor_versioned": ("pgpu_tensor_import", b"used_dltensor_versioned"),
    b"dltensor": ("pgpu_tensor_import_legacy", b"used_dltensor"),
}
CAPSULE_IS = c.PYFUNCTYPE(c.c_int, c.py_object, c.c_char_p)(("PyCapsule_IsValid", c.pythonapi))
CAPSULE_GET = c.PYFUNCTYPE(c.c_void_p, c.py_object, c.c_char_p)(
    ("PyCapsule_GetPointer", c.pythonapi)
)
CAPSULE_RENAME = c.PYFUNCTYPE(c.c_int, c.py_object, c.c_char_p)(("PyCapsule_SetName", c.pythonapi))

SOURCE = b"""
PGPU_KERNEL void scale(PGPU_ARRAY(T, x), int count, int factor)
{
    int i = pgpu_global_index(0);
    if (i < count)
        PGPU_AT(x, i) *= factor;
}
"""


class Sized(c.Structure):
    """Options have every field that they had in polygpu 1.0. Those that are not given are 0."""

    def __init__(self, *fields: Any) -> None:
        super().__init__(c.sizeof(self), 0, *fields)


HEAD = (("struct_size", c.c_uint32), ("flags", c.c_uint32))
Strings = c.POINTER(c.c_char_p)
Extents = c.c_uint64 * 3


class CompileOptions(Sized):
    _fields_ = (
        *HEAD,
        ("path", c.c_char_p),
        ("text", c.c_char_p),
        ("language", c.c_uint64),
        ("kernels", Strings),
        ("defines", Strings),
        ("include_folders", Strings),
        ("options", Strings),
        ("headers", c.c_void_p),
        ("header_count", c.c_size_t),
        ("alternatives", c.c_void_p),
        ("alternative_count", c.c_size_t),
    )


class DispatcherOptions(Sized):
    _fields_ = (
        *HEAD,
        ("compile", c.POINTER(CompileOptions)),
        ("names", Strings),
        ("signatures", c.c_void_p),
        ("signature_count", c.c_size_t),
    )


class LaunchOptions(Sized):
    _fields_ = (
        *HEAD,
        ("grid", Extents),
        ("size", Extents),
        ("block", Extents),
        ("shared_bytes", c.c_uint64),
    )


class Argument(c.Structure):
    """Only the library looks inside."""

    _fields_ = (("bytes", c.c_uint64 * 26),)


class Error(c.Structure):
    _fields_ = (("status", c.c_int), ("native_code", c.c_int), ("message", c.c_char_p))


class Scaler:
    def __init__(self, library: str, spec: str = "auto") -> None:
        self.library = c.CDLL(library)
        self.library.pgpu_last_error.restype = c.POINTER(Error)
        self.library.pgpu_argument_i32.restype = Argument
        self.device = self.make("pgpu_device_open", spec.encode(), None)
        source = CompileOptions(b"scale.pgpu", SOURCE, 0, (c.c_char_p * 2)(b"scale"))
        options = DispatcherOptions(c.pointer(source), (c.c_char_p * 4)(b"T x", b"", b""))
        self.kernel = self.make("pgpu_dispatcher_create", self.device, c.byref(options))

    def call(self, function: str, *arguments: Any) -> None:
        if self.library[function](*arguments):
            raise RuntimeError(self.library.pgpu_last_error().contents.message.decode())

    def make(self, function: str, *arguments: Any) -> c.c_void_p:
        made = c.c_void_p()
        self.call(function, *arguments, c.byref(made))
        return made

    def take(self, array: Any) -> c.c_void_p:
        """A tensor for the array. Its library makes our stream follow its own pending work."""
        on_host = array.__dlpack_device__()[0] == 1
        stream = None if on_host else self.make("pgpu_stream_get_native", self.device, None).value
        try:
            capsule = array.__dlpack__(stream=stream, max_version=(1, 0))
        except TypeError:
            capsule = array.__dlpack__(stream=stream)
        name = next(name for name in IMPORTS if CAPSULE_IS(capsule, name))
        function, used = IMPORTS[name]
        tensor = self.make(function, self.device, c.c_void_p(CAPSULE_GET(capsule, name)))
        CAPSULE_RENAME(capsule, used)
        return tensor

    def run(self, tensor: c.c_void_p, count: int, factor: int) -> None:
        """Releases the tensor, which waits for the kernel."""
        integer = self.library.pgpu_argument_i32
        arguments = (Argument * 3)(Argument(), integer(count), integer(factor))
        geometry = c.byref(LaunchOptions(Extents(), Extents(count), Extents(128)))
        try:
            self.call("pgpu_tensor_as_argument", tensor, INOUT, arguments)
            self.call("pgpu_dispatcher_call", self.kernel, arguments, c.c_size_t(3), geometry, None)
        finally:
            self.library.pgpu_tensor_release(tensor)

    def scale(self, array: Any, factor: int) -> None:
        self.run(self.take(array), math.prod(array.shape), factor)

    def close(self) -> None:
        self.library.pgpu_dispatcher_release(self.kernel)
        self.library.pgpu_device_release(self.device)


if __name__ == "__main__":
    import numpy as np

    scaler = Scaler(sys.argv[1] if len(sys.argv) > 1 else "libpolygpu.so")
    numbers = np.arange(12, dtype="f4").reshape(3, 4)
    scaler.scale(numbers[:, ::2], 10)
    scaler.close()
    print(numbers)
