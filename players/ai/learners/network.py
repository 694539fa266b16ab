"""A neural network with one hidden layer: scikit-learn's `MLPClassifier`, in float32."""

from __future__ import annotations

from typing import Any

from common.lazy import np
from players.ai.labels import LABEL_COUNT
from players.ai.learners.interface import Learner, partial_fit
from players.ai.settings import Slider

LAYERS = ("first", "second", "first_bias", "second_bias")  # in scikit-learn's order
# It plays with the average of its recent weights, which is steadier than the latest. For each layer, a second array
# holds these.
LATEST, MOMENTUM, VARIANCE = range(3)
LEARNING = tuple(f"{layer}_learning" for layer in LAYERS)

RATE = 0.003
SMALLEST_BATCH, LARGEST_BATCH = 16, 1_000
STEPS_A_ROW = 2  # for every so many steps that it has taken, its batches have one more row
BATCHES_A_CALL = 16
AVERAGED_STEPS = 300
TRIAL_PASSES = 10


class NeuralNetwork(Learner):
    label = "Neural network"
    sliders = {
        "hidden_units": Slider(
            "Hidden units", 128, 32, "More can learn finer habits, but think more slowly.", (4, 8, 16, 32, 64, 96, 128)
        ),
        "alpha": Slider("Alpha", 0.0003, 0.000001, "Higher keeps the weights small, so it learns simpler habits."),
    }
    dtype = "<f4"
    played = LAYERS
    calibrated = False  # it is trained on its probabilities

    def shapes(self) -> dict[str, tuple[int, ...]]:
        units = int(self.parameters["hidden_units"])
        sizes = (self.width, units), (units, LABEL_COUNT), (units,), (LABEL_COUNT,)
        learning = {name: (3, *size) for name, size in zip(LEARNING, sizes, strict=True)}
        return {**dict(zip(LAYERS, sizes, strict=True)), **learning, "steps": ()}

    @property
    def appetite(self) -> int:
        return BATCHES_A_CALL * self._batch

    @property
    def _batch(self) -> int:
        """Small batches learn the most from a first lesson, and large ones cost the least."""
        return min(SMALLEST_BATCH + int(self.state.get("steps", 0)) // STEPS_A_ROW, LARGEST_BATCH)

    def estimator(self, layers: list[np.ndarray]) -> Any:
        """One with these weights, in the order of `LAYERS`."""
        from sklearn.neural_network import MLPClassifier
        from sklearn.preprocessing import LabelBinarizer

        estimator = MLPClassifier(len(layers[2]))
        estimator.coefs_ = layers[:2]
        estimator.intercepts_ = layers[2:]
        estimator.classes_ = np.arange(LABEL_COUNT)
        estimator._label_binarizer = LabelBinarizer().fit(np.arange(LABEL_COUNT))
        estimator.n_features_in_ = len(layers[0])
        estimator.n_outputs_ = LABEL_COUNT
        estimator.n_layers_ = 3
        estimator.out_activation_ = "softmax"
        estimator.t_ = 0
        estimator.loss_curve_ = []
        estimator.best_loss_ = np.inf
        estimator._no_improvement_count = 0
        return estimator

    def learn(self, rows: Any, labels: np.ndarray, seed: int) -> None:
        """Each step moves every weight that scikit-learn holds, so it gets only the features that these rows have."""
        from scipy import sparse
        from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

        present = np.bincount(rows.indices, minlength=self.width) > 0
        columns = np.flatnonzero(present)
        places = (np.cumsum(present) - 1).astype(np.int32)
        rows = sparse.csr_matrix(
            (rows.data, places[rows.indices], rows.indptr), (len(labels), len(columns)), np.float32
        )
        self.state = self.state or self._first_weights(columns, seed)
        averages = [self.state["first"][columns], *(self.state[name] for name in LAYERS[1:])]
        layers = [self.state["first_learning"].take(columns, axis=1), *(self.state[name] for name in LEARNING[1:])]
        batch = min(self._batch, len(labels))
        steps = int(self.state["steps"])
        estimator = self.estimator([each[LATEST] for each in layers])
        # Its penalty is for a batch, and that of our other learners for a row.
        estimator.batch_size = batch
        estimator.alpha = self.parameters["alpha"] * batch
        estimator.random_state = seed % 2**32
        estimator._optimizer = adam = AdamOptimizer([], RATE * self.pace)
        adam.t = steps
        adam.ms = [each[MOMENTUM] for each in layers]
        adam.vs = [each[VARIANCE] for each in layers]
        partial_fit(estimator, rows, labels)
        if not estimator.t_:  # scikit-learn swallows Ctrl-C
            raise KeyboardInterrupt
        share = np.float32(min((adam.t - steps) / min(AVERAGED_STEPS, adam.t / 8), 1))
        for average, layer, momentum, variance in zip(averages, layers, adam.ms, adam.vs, strict=True):
            average += share * (layer[LATEST] - average)
            # Numbers that have dwindled towards 0 are many times slower to work with.
            layer[MOMENTUM] = np.where(abs(momentum) < 1e-15, 0, momentum)
            layer[VARIANCE] = np.maximum(variance, 1e-20)
            layer[LATEST][abs(layer[LATEST]) < 1e-10] = 0
        self.state["first"][columns] = averages[0]
        self.state["first_learning"][:, columns] = layers[0]
        self.state["steps"] = np.array(adam.t, np.float32)

    def forward_pass(self) -> Any:
        from players.ai.learners.network_pass import network_pass

        state = self.state or self._starting_from({})
        return network_pass(**{name: state[name] for name in LAYERS})

    def keep_first(self, columns: int, width: int) -> None:
        self.width = width
        self.state["first"] = np.pad(self.state["first"][:columns], ((0, width - columns), (0, 0)))

    def try_out(self, rows: Any, labels: np.ndarray, calibration: np.ndarray) -> None:
        """It goes over them several times, from the weights that it plays with, as if it had just begun."""
        if self.state:
            self.state = self._starting_from(self.state)
        again = np.tile(np.arange(len(labels)), TRIAL_PASSES)
        self.learn(rows[again], labels[again], 0)

    def is_possible(self, name: str, array: np.ndarray) -> bool:
        counted = array if name == "steps" else array[VARIANCE] if name in LEARNING else abs(array)
        return bool((abs(array) < 1e9).all() and (counted >= 0).all())  # sums of larger ones could overflow

    def _starting_from(self, weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        state = {name: np.zeros(shape, np.float32) for name, shape in self.shapes().items()}
        for layer, learning in zip(LAYERS, LEARNING, strict=True):
            if layer in weights:
                state[layer][:] = state[learning][LATEST] = weights[layer]
        return state

    def _first_weights(self, columns: np.ndarray, seed: int) -> dict[str, np.ndarray]:
        """Only the first features that it meets get random weights, so one that it has never met counts for nothing."""
        generator = np.random.RandomState(seed % 2**32)  # unlike Generator, its stream is frozen
        first = np.zeros(self.shapes()["first"])
        units = first.shape[1]
        first[columns] = generator.normal(0, 0.1, (len(columns), units))
        second = generator.normal(0, units**-0.5, (units, LABEL_COUNT))
        return self._starting_from({"first": first, "second": second, "first_bias": np.full(units, 0.1)})
