"""An exception for each status of the library."""

from typing import NoReturn

from ._wording import reword


class Error(Exception):
    """The base of polygpu's exceptions. The text of one ends with the compiler's log, if any.

    `log` is the compiler's whole output. `call` names the driver's function that has failed, and
    `native_code` is what that returned, such as a CUresult. Each is empty or 0 if there is none.
    """

    log: str = ""
    call: str = ""
    native_code: int = 0


class BadArgumentError(Error, ValueError):
    """The call itself is wrong: a type, a range, or an object of another device."""


class NoDriverError(Error):
    """A vendor's library is absent or unusable."""


class NoDeviceError(Error):
    """There is no such device."""


class UnsupportedError(Error):
    """This device cannot meet a valid request."""


class CompileError(Error):
    """The compiler or the linker has rejected a source."""


class ResourceLimitError(Error):
    """A kernel needs too many threads or registers, or too much shared memory."""


class OutOfMemoryError(Error, MemoryError):
    """The device or the host has no room."""


class WaitTimeoutError(Error, TimeoutError):
    """A wait has given up. The work goes on, except on a simulator."""


class DeviceLostError(Error):
    """A kernel has faulted, or a simulator has found a bug in one."""


class NotFoundError(Error, LookupError):
    """No kernel, constant or texture has that name, or no configuration will do."""


class FileError(Error, OSError):
    """A file cannot be read or written, or is damaged."""


class ForkedError(Error):
    """The parent of this process has opened the driver; start processes with "spawn"."""


class DriverError(Error):
    """The driver has refused for another reason."""


BY_STATUS = (
    Error,
    BadArgumentError,
    NoDriverError,
    NoDeviceError,
    UnsupportedError,
    CompileError,
    ResourceLimitError,
    OutOfMemoryError,
    WaitTimeoutError,
    DeviceLostError,
    NotFoundError,
    FileError,
    ForkedError,
    DriverError,
)


def raise_status(status: int, message: str, log: str, call: str, native_code: int) -> NoReturn:
    message = reword(message)
    error = BY_STATUS[status](f"{message}\n{log.rstrip()}" if log else message)
    error.log, error.call, error.native_code = log, call, native_code
    raise error
