import numpy as np
import pytest

from induce.neural.goals import goal_of
from induce.neural.network import ACTIVATIONS, Network, mean_loss, parameter_count
from induce.neural.optimisers import Adam, Descent
from induce.neural.training import Recipe, held_out_rows, train_network
from induce.tables.reading import read_table
from induce.tables.table import Column, Table, symbols
from induce.values import Kind


def table_of(features, labels):
    columns = [Column(f"x{at}", Kind.NUMBER, cells) for at, cells in enumerate(np.array(features, float).T)]
    return Table("t", columns, symbols("c", list(map(str, labels))), np.arange(len(labels)))


def accuracy(model, table):
    predicted = np.array(model.classes)[model.predict(table.attributes)[0]]
    return (predicted == np.array(table.classes.values)[table.classes.data]).mean()


@pytest.mark.parametrize("hidden", [(), (5,), (4, 6)])
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("outputs", [1, 4])
@pytest.mark.parametrize("weights", [None, np.arange(1, 8) / 4])
def test_gradients_match_finite_differences(activation, hidden, outputs, weights):
    rng, sizes = np.random.default_rng(1), (3, *hidden, outputs)
    network = Network(sizes, activation, rng.normal(0, 0.6, parameter_count(sizes)))
    rows, targets, gradient = rng.normal(size=(7, 3)), rng.integers(4, size=7), network.twin()
    network.backpropagate(rows, targets, gradient, weights)

    def loss(nudge):
        return mean_loss(Network(sizes, activation, network.parameters + nudge).outputs(rows), targets, weights)

    measured = [(loss(nudge) - loss(-nudge)) / 2e-6 for nudge in np.eye(len(network.parameters)) * 1e-6]
    assert np.abs(measured).max() > 0.01
    assert np.allclose(gradient.parameters, measured, atol=1e-7)


def test_optimisers_follow_their_published_formulas():
    adam, descent = Adam(4, 0.9), Descent(4, 0.9)
    mean = square = velocity = 0
    for step, gradient in enumerate(np.random.default_rng(0).normal(size=(20, 4)).astype(np.float32), 1):
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        velocity = 0.9 * velocity + 0.1 * gradient
        expected = 0.1 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        assert np.allclose(adam.step(gradient.copy(), 0.1), expected, atol=1e-6)
        assert np.allclose(descent.step(gradient.copy(), 0.1), velocity, atol=1e-6)


@pytest.mark.parametrize("optimizer", ["adam", "sgd"])
@pytest.mark.parametrize("hidden", [Recipe().hidden, (8,)])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_xor_is_learned_unless_the_neurons_are_linear(activation, hidden, optimizer):
    xor = table_of([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    model = train_network(xor, Recipe(hidden, activation, optimizer)).model
    assert (accuracy(model, xor) == 1) == (activation != "linear")


@pytest.mark.parametrize("hidden", [Recipe().hidden, ()])
def test_noisy_shapes_are_named_for_every_seed(shared, hidden):
    clean, noisy = (read_table(str(shared / "ai4r" / f"ocr_{part}.csv")) for part in ("train", "test"))
    assert [accuracy(train_network(clean, Recipe(hidden, seed=n)).model, noisy) for n in range(30)] == [1] * 30


def test_letter_recognition(shared):
    letters = read_table(str(shared / "uci" / "letter.csv"))
    fifth = np.arange(len(letters)) % 5 == 0
    assert accuracy(train_network(letters.take(~fifth), Recipe()).model, letters.take(fifth)) >= 0.95


def test_training_on_noise_stops_early_and_keeps_the_best_epoch():
    rng = np.random.default_rng(0)
    noise = table_of(rng.normal(size=(2500, 10)), rng.integers(2, size=2500))
    trained = train_network(noise, Recipe())
    assert len(trained.history) < trained.kept.planned
    assert trained.kept.held_out_loss == min(epoch.held_out_loss for epoch in trained.history)
    assert len(train_network(noise, Recipe(epochs=12, holdout=0)).history) == 12


def test_the_units_of_a_column_do_not_matter():
    features = np.random.default_rng(0).normal(size=(200, 2))
    cases = table_of(features * [1e-9, 1e200] + [1, 0], features.sum(1) > 0)
    assert accuracy(train_network(cases, Recipe()).model, cases) > 0.95


def test_no_class_is_held_out_altogether():
    cases = table_of(np.zeros((100, 1)), [*range(20), *["many"] * 80])
    spared = held_out_rows(cases, goal_of(cases), 0.5, np.random.default_rng(0))
    assert not spared[:20].any()
    assert spared.sum() == 40
