import ctypes
import shutil
import subprocess

import numpy as np
import pytest

from games.fowl.bots import inference
from games.fowl.bots.thinking import compact_parameters, strategy_of
from games.fowl.compact import network, training
from games.fowl.compact.c_source import c_source
from games.fowl.compact.examples import examples
from games.fowl.compact.stock import MAX_SCORE_STRENGTH, STOCK_COMPACTS
from games.fowl.compact.tree import fit as fit_tree
from games.fowl.compact_design import MAX_BYTES, TECHNIQUES, Compact, Design
from games.fowl.rules import STANDARD

FLAGS = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
HARNESS = """
void decide(long count, const long long *s, signed char *out) {
    for (long n = 0; n < count; n++)
        out[n] = fowl_draw(s[n], s[count + n], s[2 * count + n], s[3 * count + n], s[4 * count + n]);
}
"""


@pytest.mark.parametrize(("name", "size", "least"), [("Fowl-Tiny", 64, 0.488), ("Fowl-Small", 1024, 0.499)])
def test_the_stock_players_are_as_small_and_as_strong_as_promised(name, size, least):
    stock = STOCK_COMPACTS[name]
    assert len(stock.compact.parameters) <= size
    assert round(training.strength(compact_parameters(stock.compact)), 6) == stock.strength >= least


def test_a_network_for_draws_beats_max_score_and_its_seed_repeats_it(monkeypatch):
    monkeypatch.setitem(TECHNIQUES, "network", TECHNIQUES["network"]._replace(rounds=2))
    design, met = Design("network", "draws", 64, seed=1), examples("draws", None, 2_000, seed=1)
    first = network.fit(design, 0, met, b"")
    assert network.fit(design, 0, met, b"") == first
    parameters, _ = network.fit(design, 1, met, first[1])
    assert len(parameters) == 64
    assert training.strength(compact_parameters(design.compact(parameters))) > MAX_SCORE_STRENGTH + 0.01


def tree(function, size):
    design = Design("tree", function, size, seed=1)
    return design.compact(fit_tree(design, 0, examples(function, None, 500, seed=1), b"")[0])


def noise(function, size):
    """Weights at the ends of their range, which trained ones seldom reach."""
    return Compact("network", function, np.random.default_rng(1).choice([-127, 127], size).astype(np.int8).tobytes())


@pytest.mark.parametrize(
    ("make", "step"),
    [
        (lambda: STOCK_COMPACTS["Fowl-Tiny"].compact, 1),
        (lambda: STOCK_COMPACTS["Fowl-Small"].compact, 23),
        (lambda: noise("draws", 9 * 40 + 1), 23),
        (lambda: tree("policy", MAX_BYTES), 23),
        (lambda: tree("draws", 200), 23),
    ],
    ids=["Fowl-Tiny", "Fowl-Small", "network for draws", "tree for the policy", "tree for draws"],
)
def test_the_c_compiles_cleanly_and_decides_as_python_does(make, step, tmp_path):
    """In every state; or, where that would be slow, in every so many."""
    if not shutil.which("gcc"):
        pytest.skip("there is no gcc")
    compact = make()
    source = c_source('??/\\"é/', compact)
    assert source.isascii()
    assert "#include" not in source
    (tmp_path / "player.c").write_text(source + HARNESS)
    subprocess.run(["gcc", *FLAGS, "-O2", "-shared", "-fPIC", "player.c", "-o", "player.so"], cwd=tmp_path, check=True)
    decide = ctypes.CDLL(str(tmp_path / "player.so")).decide
    decide.argtypes = ctypes.c_long, ctypes.c_void_p, ctypes.c_void_p

    strategy, drawn = strategy_of(STANDARD, compact_parameters(compact)), []
    rest = np.indices((50, 43, 6, 43)).reshape(4, -1)
    rest = rest[:, rest[1] <= rest[3]]
    for i in range(50):
        some = rest[:, i % step :: step]
        states = np.insert(some.compress(i + some[1] <= 50, axis=1), 0, i, axis=0)
        in_c, k = np.empty(states.shape[1], np.int8), states[2]
        decide(len(in_c), states.ctypes.data, in_c.ctypes.data)
        assert np.array_equal(in_c, np.where((k == 0) | (i + k == 50), k == 0, strategy(states)))
        drawn.append(in_c[k > 0].mean())
    assert 0.02 < np.mean(drawn) < 0.98


def test_the_arithmetic_fits_a_16_bit_int_and_a_32_bit_long():
    i, k, w, c = np.indices((50, 43, 6, 43)).reshape(4, -1)
    i, k, w, c = (each[(k <= c) & (i + k <= 50)] for each in (i, k, w, c))
    for function in (inference.POLICY, inference.DRAWS):
        inputs, bars = inference.inputs_and_bar(function, i, i, k, w, c)
        assert np.abs(inputs).max() <= 127  # so that its product with a weight fits an int
        assert inference.LEAF_ZERO <= bars.min() + 1 <= bars.max() + 1 < -inference.LEAF_ZERO
        hidden = 128 * (np.abs(inputs).sum(axis=0).max() + inference.INPUT_ONE) // inference.HIDDEN_STEP
        assert 128 * (hidden * (MAX_BYTES // inference.UNIT) + inference.OUTPUT_ONE) < 2**31
