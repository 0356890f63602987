"""A backend for Kernel Tuner 1.5.

>>> import polygpu.kernel_tuner
>>> polygpu.kernel_tuner.use()
>>> kernel_tuner.tune_kernel(...)
"""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from kernel_tuner.backends.backend import GPUBackend
from kernel_tuner.observers.observer import BenchmarkObserver

from . import Array, Device, Event, Kernel, ResourceLimitError, __version__
from ._arguments import IN, describe, locate
from ._core import array_copy
from ._source import Language

# Kernel Tuner's own backends, which it looks up in their modules for each search.
REPLACED: dict[tuple[str, str], Language] = {
    ("pycuda", "PyCudaFunctions"): "cuda",
    ("cupy", "CupyFunctions"): "cuda",
    ("nvcuda", "CudaFunctions"): "cuda",
    ("hip", "HipFunctions"): "hip",
    ("opencl", "OpenCLFunctions"): "opencl",
}


class TimeObserver(BenchmarkObserver):  # type: ignore[misc]
    """Gives Kernel Tuner the time between the backend's two events."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.times: list[float] = []

    def after_finish(self) -> None:
        self.times.append(self.backend.end.since(self.backend.start))

    def get_results(self) -> dict[str, Any]:
        times, self.times = self.times, []
        return {"time": float(np.mean(times)), "times": times}


class OnHost:
    """A PyTorch tensor on the host, which each launch copies there and back."""

    def __init__(self, tensor: Any) -> None:
        self.tensor = tensor
        self.__dlpack__, self.__dlpack_device__ = tensor.__dlpack__, tensor.__dlpack_device__


class Backend(GPUBackend):  # type: ignore[misc]
    """Kernel Tuner's GPUBackend on a device of polygpu. `use` sets `spec` and `language`."""

    spec = "auto"
    language: Language = "cuda"
    units: ClassVar = {"time": "ms"}
    start: Event
    end: Event
    kernel: Kernel

    def __init__(
        self,
        device: int = 0,
        iterations: int = 7,
        compiler_options: Sequence[str] | None = None,
        observers: list[Any] | None = None,
        platform: int = 0,
    ) -> None:
        if platform:
            raise ValueError(
                'polygpu numbers devices across platforms; name one, as in use("opencl:1")'
            )
        self.gpu = Device(self.spec, language=self.language if self.spec == "auto" else None)
        if device and device != self.gpu.info.number and not self.gpu.info.spec.startswith("sim-"):
            self.gpu = Device(f"{self.gpu.info.backend}:{device}")
        info = self.gpu.info
        self.name = info.name
        self.max_threads = info.max_threads_per_block
        self.compiler_options = list(compiler_options or ())
        self.shared_bytes = 0
        self.env = {
            "device_name": self.name,
            "polygpu_version": __version__,
            "polygpu_backend": info.backend,
            "architecture": info.architecture,
            "iterations": iterations,
            "compiler_options": compiler_options,
        }
        self.observers = [*(observers or ()), TimeObserver(self)]
        for observer in self.observers:
            observer.register_device(self)

    def ready_argument_list(self, arguments: Sequence[Any]) -> list[Any]:
        """Copies arrays to the device. A PyTorch tensor is used in place."""
        return [self._ready(argument) for argument in arguments]

    def _ready(self, argument: Any) -> Any:
        if isinstance(argument, np.generic) or not hasattr(argument, "__dlpack__"):
            return argument
        if isinstance(argument, np.ndarray):
            return self.gpu.array(argument.ravel("K"))
        if not hasattr(argument, "is_cuda"):
            return self.gpu.array(argument)
        if not argument.is_cuda:
            return OnHost(argument)
        array = self.gpu.from_dlpack(argument)
        vars(array)["tensor"] = argument
        return array

    def compile(self, kernel_instance: Any) -> Kernel:
        """Compiles the instance's source, which has its parameters as defines already."""
        text = kernel_instance.kernel_string
        language = "portable" if "PGPU_KERNEL" in text else self.language
        try:
            self.kernel = self.gpu.compile(
                text,
                kernel_instance.name,
                language=language,
                options=self.compiler_options,
                host_code=language in ("cuda", "hip"),
            )
        except ResourceLimitError as error:
            # Kernel Tuner skips a configuration by these words.
            raise ResourceLimitError(f"uses too much shared data: {error}") from None
        self.num_regs = self.kernel.properties.registers
        return self.kernel

    def copy_constant_memory_args(self, cmem_args: Mapping[str, Any]) -> None:
        """Copies each value's bytes to the constant of its name in the last kernel."""
        for name, values in cmem_args.items():
            self.kernel.set_constant(name, np.asarray(values).ravel("K").tobytes())

    def copy_shared_memory_args(self, smem_args: Mapping[str, Any]) -> None:
        """Sets the dynamic shared memory of later launches."""
        self.shared_bytes = int(smem_args["size"])

    def copy_texture_memory_args(self, texmem_args: Mapping[str, Any]) -> None:
        """Binds each array, with its modes, to the texture of its name in the last kernel."""
        for name, given in texmem_args.items():
            modes = given if isinstance(given, Mapping) else {"array": given}
            address: Any = modes.get("address_mode") or "clamp"
            if not isinstance(address, str):
                address = [it or "clamp" for it in address]
            texture = self.gpu.texture(
                modes["array"],
                filter=modes.get("filter_mode") or "point",
                address=address,
                normalized=bool(modes.get("normalized_coordinates")),
            )
            self.kernel.bind_texture(name, texture)

    def run_kernel(
        self,
        func: Kernel,
        gpu_args: Sequence[Any],
        threads: Sequence[int],
        grid: Sequence[int],
        stream: Any = None,
    ) -> None:
        """Enqueues the kernel."""
        try:
            func(*gpu_args, grid=grid, block=threads, shared_bytes=self.shared_bytes, stream=stream)
        except ResourceLimitError as error:
            raise ResourceLimitError(f"too many resources requested for launch: {error}") from None

    def start_event(self) -> None:
        """Marks the start of a measurement."""
        self.start = self.gpu.mark()

    def stop_event(self) -> None:
        """Marks the end of a measurement."""
        self.end = self.gpu.mark()

    def kernel_finished(self) -> bool:
        """Tells whether the end of the measurement is reached."""
        return self.end.is_reached

    def synchronize(self) -> None:
        """Waits for the device."""
        self.gpu.wait()

    def memset(self, allocation: Array, value: int, size: int) -> None:
        """Sets the first `size` bytes of an array."""
        layout = allocation._layout._replace(type=0, lanes=1, shape=(allocation.nbytes,))
        Array(allocation._owner, layout, np.dtype("u1"))[:size].fill(value)

    def memcpy_dtoh(self, dest: Any, src: Any) -> None:
        """Copies an argument into an array of NumPy, CuPy or PyTorch."""
        target = dest.ravel("K") if isinstance(dest, np.ndarray) else dest
        if isinstance(dest, np.ndarray) and not np.may_share_memory(target, dest) and dest.size:
            raise ValueError("the destination of a copy is not dense")
        to, source = (describe(IN, *locate(self.gpu, it, None)[:2]) for it in (target, src))
        array_copy(to, source, None)

    def memcpy_htod(self, dest: Any, src: Any) -> None:
        """Copies an array to the argument that was made from it."""
        if isinstance(dest, Array) and not hasattr(dest, "tensor"):
            dest.set(src.ravel("K") if isinstance(src, np.ndarray) else src)


def use(spec: str = "auto") -> contextlib.ExitStack:
    """Makes Kernel Tuner run all CUDA, HIP and OpenCL kernels on this device of polygpu.

    That lasts for the process, or for the `with` block that this call opens.
    """
    undo = contextlib.ExitStack()

    def replace(module_name: str, name: str, value: object) -> None:
        module = importlib.import_module(f"kernel_tuner.{module_name}")
        undo.callback(setattr, module, name, getattr(module, name))
        setattr(module, name, value)

    classes = {
        it: type("Backend", (Backend,), {"spec": spec, "language": it}) for it in REPLACED.values()
    }
    for (module_name, name), language in REPLACED.items():
        replace(f"backends.{module_name}", name, classes[language])
    replace("core", "_select_default_cuda_backend", lambda: classes["cuda"])
    return undo
