"""Mock drivers, and the simulator as one of them."""

from __future__ import annotations

import contextlib
import weakref
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from . import _core
from ._errors import BadArgumentError, DeviceLostError
from ._texture import number_of

if TYPE_CHECKING:
    from ._device import Device, Report

Profile = Literal["h100", "compute55", "mi250", "mi300", "opencl"]
PROFILES = ("h100", "compute55", "mi250", "mi300", "opencl")


class Totals(NamedTuple):
    """Counts that mean the same on every backend."""

    compiles: int
    launches: int
    bytes_uploaded: int
    bytes_downloaded: int
    live_objects: int
    live_bytes: int


class Mock(_core.Handle):
    """A driver that records every call and reports misuse. With `execute`, it is a simulator.

    Inside `with mock:`, every Device is opened on it. With `real_compiler`, the machine's own
    NVRTC or hiprtc compiles, so that sources and arguments are really checked.
    """

    _entered: ClassVar[list[Mock]] = []

    def __init__(
        self,
        profile: Profile = "h100",
        *,
        execute: bool = False,
        real_compiler: bool = False,
        devices: int = 1,
        memory_bytes: int = 0,
        architecture: str | None = None,
    ) -> None:
        super().__init__()
        number = number_of(profile, PROFILES, "a profile")
        if execute and profile == "opencl":
            raise BadArgumentError(
                'only CUDA and HIP are simulated, so "opencl" runs no kernels; '
                'take a profile such as "h100" or "mi250", or a mock that does not execute'
            )
        if execute and (real_compiler or devices > 1):
            raise BadArgumentError("a simulator has one device, and takes no `real_compiler`")
        _core.mock_create(
            self, number, real_compiler | execute << 2, devices, memory_bytes, architecture
        )
        self._executes = execute
        self._simulator = "sim-hip" if profile.startswith("mi") else "sim-cuda"
        self._devices: weakref.WeakSet[Device] = weakref.WeakSet()
        # A simulator's devices are kept, since their reports go with them.
        self._kept: list[Device] = []
        self._unseen: tuple[Report, ...] = ()
        self._taken: set[Report] = set()

    def __enter__(self) -> Mock:
        Mock._entered.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        Mock._entered.remove(self)
        self._unseen = self._new_reports()
        self._kept.clear()

    def _spec_for(self, spec: str) -> str:
        """A mock that runs kernels answers to the name of its backend's simulator."""
        if self._executes and spec == self._simulator:
            return "auto"
        if spec in ("sim-cuda", "sim-hip"):
            this = f"is {self._simulator}" if self._executes else "runs no kernels"
            raise BadArgumentError(f"{spec} cannot be opened on the entered Mock, which {this}")
        return spec

    def _note(self, device: Device) -> None:
        self._devices.add(device)
        if self._executes:
            self._kept.append(device)

    def _new_reports(self) -> tuple[Report, ...]:
        found = list(self._unseen)
        for device in self._devices if self._executes else ():
            with contextlib.suppress(DeviceLostError):
                device.wait()
            found += device.reports
        return tuple(report for report in dict.fromkeys(found) if report not in self._taken)

    def take_reports(self) -> list[Report]:
        """Waits for the simulator, and returns its reports, which `verify` then passes over."""
        reports = self._new_reports()
        self._taken.update(reports)
        return list(reports)

    def verify(self, *, leaks: bool = True) -> None:
        """Raises AssertionError for a simulator's report, a misuse, or an object that is alive."""
        __tracebackhide__ = True
        problems = [report.message for report in self.take_reports()]
        if report := _core.mock_verify(self, leaks):
            problems.append(report)
        if problems:
            raise AssertionError("\n".join(problems))

    @property
    def calls(self) -> list[str]:
        """The driver's calls since the last `expect` or `forget`, as lines of a trace."""
        return _core.mock_calls(self).splitlines()

    def expect(self, trace: str, *, exact: bool = True) -> None:
        """Raises AssertionError unless the calls are these, or else include these in this order.

        `*` stands for any text, and `$name` for a word that is the same wherever the name appears.
        """
        __tracebackhide__ = True
        if report := _core.mock_expect(self, int(not exact), trace):
            raise AssertionError(report)

    def count(self, pattern: str) -> int:
        """Counts the calls that match a line of a trace, which may be just a name."""
        return _core.mock_count(self, pattern)

    def forget(self) -> None:
        """Discards the calls so far."""
        _core.mock_forget(self)

    @property
    def totals(self) -> Totals:
        """What has been done on the mock, and what is alive."""
        return Totals(*_core.mock_totals(self))

    def define_kernel(self, name: str, parameters: str) -> None:
        """Gives a kernel's parameters, such as "float *y, int n", before it is compiled."""
        _core.mock_define_kernel(self, name, parameters)

    def fail(self, call: str, *, nth: int = 1, code: int = 0, for_good: bool = False) -> None:
        """Makes the nth such call from now fail, with the driver's `code` or else out of memory."""
        _core.mock_fail(self, call, nth, code, for_good)

    def crash_next_kernel(self) -> None:
        """Makes the next kernel fault with an illegal access, which loses its device."""
        _core.mock_crash_next_kernel(self)

    def hang(self, hangs: bool = True) -> None:
        """Sets whether kernels never end. A wait with no timeout is then a misuse."""
        _core.mock_hang(self, hangs)
