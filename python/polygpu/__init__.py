"""Compile, run, time and tune GPU kernels on CUDA, HIP or OpenCL, and test them with no GPU.

>>> device = polygpu.Device()
>>> scale = device.compile("scale.pgpu")
>>> scale(y, x, 2.5, len(x), size=len(x), block=256)

Signatures use these names for plain values:

    Address        What a texture gives outside its edges: "border", "clamp", "mirror" or "wrap".
    Configuration  A dict with the value of each of a search's parameters.
    Extents        A number or an expression, or up to three of them with x first.
    Language       "cuda", "hip", "opencl" or "portable".
    PathLike       A path, as a string or an os.PathLike.
    Profile        What a Mock imitates: NVIDIA's "h100" or "compute55", AMD's "mi250" or "mi300",
                   or "opencl".
    Progress       A function of the count of results, their total or None, and the newest Row.
    Row            A dict with a Configuration and its result, as Search.rows describes.
    SourceLike     A Source, a path, or a kernel's text.
    Verdict        "correct", or how a configuration has failed: "compile", "constraints" (a limit
                   of the device), "correctness", "runtime" or "timeout".
"""

from ._arguments import In, Local, Out
from ._array import Array
from ._bundle import Bundle, Choice
from ._core import version as __version__
from ._device import Backend, Device, DeviceInfo, Report, backends
from ._errors import (
    BadArgumentError,
    CompileError,
    DeviceLostError,
    DriverError,
    Error,
    FileError,
    ForkedError,
    NoDeviceError,
    NoDriverError,
    NotFoundError,
    OutOfMemoryError,
    ResourceLimitError,
    UnsupportedError,
    WaitTimeoutError,
)
from ._job import Job
from ._kernel import Dispatcher, Kernel, KernelProperties, Program, Sequence, Timing
from ._mock import Mock, Totals
from ._search import Search, Trial
from ._source import Source
from ._stream import Event, Stream
from ._texture import Texture
from ._tune import tune

__all__ = [
    "Array",
    "Backend",
    "BadArgumentError",
    "Bundle",
    "Choice",
    "CompileError",
    "Device",
    "DeviceInfo",
    "DeviceLostError",
    "Dispatcher",
    "DriverError",
    "Error",
    "Event",
    "FileError",
    "ForkedError",
    "In",
    "Job",
    "Kernel",
    "KernelProperties",
    "Local",
    "Mock",
    "NoDeviceError",
    "NoDriverError",
    "NotFoundError",
    "Out",
    "OutOfMemoryError",
    "Program",
    "Report",
    "ResourceLimitError",
    "Search",
    "Sequence",
    "Source",
    "Stream",
    "Texture",
    "Timing",
    "Totals",
    "Trial",
    "UnsupportedError",
    "WaitTimeoutError",
    "__version__",
    "backends",
    "tune",
]

# Tracebacks and help() then show the names that a program uses.
for _name in __all__:
    if not _name.startswith("_"):
        globals()[_name].__module__ = __name__
