"""Fixtures for pytest, which loads this module wherever polygpu is installed."""

from __future__ import annotations

import gc
import warnings
from collections.abc import Generator, Iterator
from typing import Any

import pytest

from . import Array, Device, Mock
from ._arguments import Child

HAS_FAILED = pytest.StashKey[bool]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "polygpu(profile, **options): the arguments of the test's polygpu.Mock"
    )


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, Any, None]:
    yield
    item.stash[HAS_FAILED] = item.stash.get(HAS_FAILED, False) or call.excinfo is not None


@pytest.fixture(autouse=True)
def _polygpu_mock_first(request: pytest.FixtureRequest) -> None:
    """Enters a test's mock before its other fixtures can open a device."""
    names = [name for name in ("gpu_mock", "gpu_simulator") if name in request.fixturenames]
    if len(names) > 1:
        pytest.fail("a test takes gpu_mock or gpu_simulator, and not both", pytrace=False)
    if names:
        request.getfixturevalue(names[0])
    elif request.node.get_closest_marker("polygpu"):
        pytest.fail("the marker polygpu needs the fixture gpu_mock or gpu_simulator", pytrace=False)


def warn_of_wider_fixtures(request: pytest.FixtureRequest) -> None:
    for name, value in request.node.funcargs.items():
        if isinstance(value, (Device, Array, Child)):
            warnings.warn(
                f"the fixture {name} was made before {request.fixturename}, and so is not on it; "
                "give it the scope of a function",
                stacklevel=1,
            )


def stand_in(request: pytest.FixtureRequest, **fixed: Any) -> Iterator[Mock]:
    __tracebackhide__ = True
    marker = request.node.get_closest_marker("polygpu")
    arguments = [request.param] if hasattr(request, "param") else marker.args if marker else []
    warn_of_wider_fixtures(request)
    earlier = set(request.node.funcargs)
    with Mock(*arguments, **dict(marker.kwargs if marker else {}) | fixed) as mock:
        yield mock
    # The fixtures that were built on the mock have ended, but pytest still holds their values.
    for name in set(request.node.funcargs) - earlier:
        request.node.funcargs[name] = None
    gc.collect()
    # A failed test's traceback holds its objects.
    mock.verify(leaks=not request.node.stash.get(HAS_FAILED, False))


@pytest.fixture
def gpu_mock(request: pytest.FixtureRequest) -> Iterator[Mock]:
    """A polygpu.Mock on which every Device opens. A leak or a misuse fails the test's teardown."""
    yield from stand_in(request)


@pytest.fixture
def gpu_simulator(request: pytest.FixtureRequest) -> Iterator[Mock]:
    """As gpu_mock, but kernels run, and a bug that is found in one fails the teardown too."""
    yield from stand_in(request, execute=True)
