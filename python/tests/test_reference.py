"""What help(polygpu) shows."""

import inspect
import pydoc
import re

import polygpu
import pytest

STANDARD = {"Any", "Callable", "DTypeLike", "Iterable", "Literal", "Mapping", "NDArray", "None"}


def test_every_public_name_has_a_docstring():
    for name in set(polygpu.__all__) - {"__version__"}:
        value = getattr(polygpu, name)
        members = [it for key, it in vars(value).items() if key[0] != "_"]
        for it in [value, *(it for it in members if callable(it) or isinstance(it, property))]:
            assert pydoc.getdoc(it), (name, it)


def test_every_type_in_a_signature_is_explained():
    public = [getattr(polygpu, name) for name in polygpu.__all__]
    for kind in filter(inspect.isclass, public[:]):
        public += [it for name, it in inspect.getmembers(kind) if not name.startswith("_")]
    functions = [it for it in public if inspect.isfunction(it) or inspect.ismethod(it)]
    signatures = [str(inspect.signature(it)) for it in functions]
    made = (polygpu.Bundle, polygpu.Device, polygpu.Job, polygpu.Mock, polygpu.Search)
    signatures += [str(inspect.signature(it)) for it in made]
    used = set(re.findall(r"\b[A-Z]\w+", " ".join(signatures)))
    explained = set(re.findall(r"^ *([A-Z]\w+)  ", polygpu.__doc__, re.MULTILINE))
    assert used - {"False", "True", *STANDARD, *polygpu.__all__} == explained


@pytest.mark.parametrize("owner", [polygpu.Choice, polygpu.Error, polygpu.Source])
def test_each_field_is_described(owner):
    assert {name for name in owner.__annotations__ if f"`{name}`" not in owner.__doc__} <= {"_"}


def test_no_public_attribute_is_hidden_from_help(gpu_mock):
    device, search = polygpu.Device(), polygpu.Search({"B": [1]}, name="mine")
    kernel = device.compile("__global__ void k() {}")
    for it in (gpu_mock, device, kernel, device.empty(1, "f4"), search, search.ask()):
        assert [name for name in vars(it) if name[0] != "_"] == []
