"""The tuner."""

import math
from pathlib import Path

import numpy as np
import polygpu
import pytest
from conftest import need_module

# Wrong where EACH is 3, and does not compile where it is 5.
SOURCE = """
PGPU_KERNEL void scale(PGPU_GLOBAL float *y, PGPU_GLOBAL const float *x, float by, int n)
{
#if EACH == 5
#error five
#endif
    int first = pgpu_global_index(0) * EACH;
    for (int i = first; i < first + EACH && i < n; i++)
        y[i] = by * x[i] + (EACH == 3);
}"""
X = np.arange(256, dtype="f4")


@pytest.fixture
def tune(opencl):
    def tune(parameters, **options):
        arguments = [polygpu.Out(X), X, 2, "i32:N"]
        fixed = {
            "size": "ceil_div(N, EACH)",
            "block": "B",
            "problem": {"N": 256},
            "device": "opencl",
        }
        return polygpu.tune(SOURCE, "scale", arguments, {"B": [32]} | parameters, **fixed | options)

    return tune


def is_doubled(y, x, by, count):
    assert (by, count) == (None, None)
    np.testing.assert_allclose(y, 2 * x)


def test_rows_have_each_configuration_with_the_best_first(tune, capsys):
    rows = tune(
        {"B": (32, 64), "EACH": np.array([1, 3, 5, 8])},
        conditions=[lambda it: it["B"] == 32 or it["EACH"] == 1, "EACH < 8"],
        check=is_doubled,
    )
    found = {(row["B"], row["EACH"]): row["verdict"] for row in rows}
    assert found == {
        (32, 1): "correct",
        (64, 1): "correct",
        (32, 3): "correctness",
        (32, 5): "compile",
    }
    assert rows[0]["time"] <= rows[1]["time"]
    assert all(math.isnan(row["time"]) and row["message"] for row in rows[2:])
    assert "ms with B=" in capsys.readouterr().err
    assert X[1] == 1


def test_pandas_takes_the_rows(tune):
    pandas = need_module("pandas", "python-clients")
    frame = pandas.DataFrame(tune({"EACH": [1, 3]}, reference={"EACH": 1}, progress=False))
    assert frame.dtypes[["B", "EACH", "time"]].tolist() == ["i8", "i8", "f8"]
    assert frame.dropna().EACH.tolist() == [1]


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_a_check_that_raises_loses_and_spoils_nothing(tune, error):
    seen = []

    def check(*arrays):
        seen.append(arrays)
        if len(seen) == 2:
            raise error

    options = {"check": check, "results": Path("r.json"), "strategy": "in-order"}
    with pytest.raises(error):
        tune({"EACH": [1, 2]}, **options)
    assert [row["verdict"] for row in tune({"EACH": [1, 2]}, **options)] == ["correct"] * 2
    assert len(seen) == 3


def test_the_winner_reaches_a_bundle(tune, opencl):
    progress = []
    tune(
        {"EACH": "2..3"},
        check=lambda y, x, *_: (y == 2 * x).all(),
        results="r.json",
        progress=lambda *it: progress.append(it[:2]),
    )
    assert progress[:2] == [(1, 2), (2, 2)]
    best = polygpu.Bundle.create(SOURCE, "scale", tuned="r.json").choose(opencl, "scale", 100)
    assert (best.match, best.defines["EACH"], best.geometry["size"]) == ("device", "2", (50, 1, 1))
    y = np.zeros(100, "f4")
    best(y, X, 3, 100)
    assert y[99] == 297


def test_constants_and_textures_reach_the_kernel(simulator):
    source = """__constant__ float gain; __constant__ cudaTextureObject_t image;
    __global__ void k(float *y, float add) { *y = gain * tex1D<float>(image, 2.0f) + add + B; }"""
    rows = polygpu.tune(
        source,
        "k",
        [np.zeros(1, "f4"), np.float32(1)],
        {"B": [1, 2]},
        grid=1,
        block=1,
        device="sim-cuda",
        constants={"gain": np.float32(10)},
        textures={"image": (X, "filter=linear")},
        check=lambda y, _: y[0] == 18,
    )
    assert [(row["B"], row["verdict"]) for row in rows] == [(2, "correct"), (1, "correctness")]
    assert rows[0]["unit"] == "simulated ms"


def test_ask_and_tell_with_ones_own_measure():
    space = {"TILE": range(1, 101), "KIND": ["a,b", 0.5, True]}
    search = polygpu.Search(space, name="mine", objective="cost", evaluations=40)
    for trial in search:
        if trial.configuration["KIND"] is True:
            search.tell(trial, verdict="runtime", message="no")
        else:
            search.tell(trial, abs(trial.configuration["TILE"] - 42))
    assert len(search.rows) == 40
    assert search.rows[0]["TILE"] == 42
    assert search.rows[-1]["message"] == "no"
    with pytest.raises(ValueError, match="told already"):
        search.tell(trial, 1)


def test_another_optimiser_chooses(opencl):
    job = polygpu.Job(SOURCE, "scale", ["out:f32:8", X, 2.5, 8], size=8, block=8, device="opencl")
    search = polygpu.Search({"EACH": [1, 2, 4]}, job, conditions="EACH != 4")
    trial = search.ask({"EACH": 2})
    time = search.measure(trial)["time"]
    search.tell(trial)
    assert [(row["EACH"], row["time"]) for row in search.rows] == [(2, time)]
    for refused in (2, 4):
        with pytest.raises(polygpu.NotFoundError):
            search.ask({"EACH": refused})


def test_mistakes_in_a_search():
    with pytest.raises(ValueError, match="B has no values"):
        polygpu.Search({"B": []})
    with pytest.raises(ValueError, match="time names a column"):
        polygpu.Search({"time": [1]})
    with pytest.raises(KeyError, match="C"):
        polygpu.Search({"B": [1, 2]}, conditions=[lambda it: it["C"]], name="mine").ask()
    with pytest.raises(ValueError, match="give a range in place"):
        polygpu.Search({"B": ["1..4"]})
    with pytest.raises(ValueError, match="-1 is not a number"):
        polygpu.Search({"B": [1]}, evaluations=-1)


def test_a_callback_that_uses_its_search_stops_it():
    search = polygpu.Search({"B": [1, 2]}, name="mine", progress=lambda *_: search.rows)
    with pytest.raises(ValueError, match="its own callbacks"):
        search.tell(search.ask(), 1)
    with pytest.raises(ValueError, match="was stopped"):
        search.ask()
    assert len(search.rows) == 1


def test_a_check_may_return_a_message(tune):
    rows = tune({"EACH": [1, 3]}, check=lambda y, *_: "off" if y[0] else "")
    assert [(row["verdict"], row["message"]) for row in rows] == [
        ("correct", ""),
        ("correctness", "off"),
    ]


@pytest.mark.parametrize("result", [np.float32(1), 0, X == 0], ids=["error", "count", "array"])
def test_a_check_is_not_judged_by_truthiness(tune, result):
    with pytest.raises(TypeError, match="a bool, a message or None"):
        tune({"EACH": [1]}, check=lambda *_: result)


@pytest.mark.parametrize("condition", [lambda it: it["N"] > 1, lambda it: it.get("N", 2) > 1])
def test_a_function_as_a_condition_cannot_read_a_size(tune, condition):
    with pytest.raises(polygpu.BadArgumentError, match=r"N is a size.*as a string"):
        tune({"EACH": [4]}, conditions=condition)


def test_a_string_as_a_condition_holds_in_the_bundle(tune, opencl):
    tune({"EACH": [4, 7]}, conditions="N % EACH == 0", results="r.json")
    bundle = polygpu.Bundle.create(SOURCE, "scale", tuned="r.json")
    assert bundle.choose(opencl, "scale", 12).defines["EACH"] == "4"
    with pytest.raises(polygpu.UnsupportedError, match="N % EACH == 0"):
        bundle.choose(opencl, "scale", 10)


def test_a_condition_that_is_already_a_bool_is_refused():
    with pytest.raises(TypeError, match="a string or a function, and not False"):
        polygpu.Search({"B": [1]}, conditions=[False])


def test_tuning_with_no_valid_configuration_raises_the_first_cause(tune):
    # The two are compiled at once, so either may fail first.
    causes = {5: "five", 3: "Not equal"}
    rows = []
    with pytest.raises(polygpu.NotFoundError) as raised:
        tune({"EACH": list(causes)}, check=is_doubled, progress=lambda *it: rows.append(it[2]))
    first = rows[0]["EACH"]
    raised.match(f"(?s)of 2 tried; with B=32 EACH={first}: .*{causes[first]}")


def test_a_device_stands_for_its_spec(tune, simulator):
    assert tune({"EACH": [1]}, device=simulator)[0]["unit"] == "simulated ms"
    with polygpu.Mock("mi250") as mock:
        mock.define_kernel("scale", "float *y, const float *x, float by, int n")
        device = polygpu.Device()
    tune({"EACH": [1]}, device=device)
    assert mock.totals.launches > 0


def test_a_bundle_knows_the_constants_that_were_tuned_with(opencl):
    source = """PGPU_CONSTANT(float, gain, 1);
    PGPU_KERNEL void k(PGPU_GLOBAL float *y PGPU_USES_CONSTANT(gain)) { *y = gain[0] * B; }"""
    y = np.zeros(1, "f4")
    options = {"grid": 1, "block": 1, "device": opencl, "results": "r.json"}
    polygpu.tune(source, "k", [y], {"B": [2]}, constants={"gain": np.float32(1)}, **options)
    polygpu.Bundle.create(source, "k", tuned=Path("r.json")).save("k.bundle")
    best = polygpu.Bundle("k.bundle").choose(opencl, "k")
    best.kernel.set_constant("gain", 5)
    best(y)
    assert y[0] == 10
