"""The picture of a training run."""

from induce.neural.training import Trained
from induce.pictures import drawing


def plot_loss(path: str, trained: Trained) -> None:
    numbers = [epoch.number for epoch in trained.history]
    with drawing(path) as figure:
        axes = figure.subplots()
        marker = "." if len(numbers) < 60 else ""
        axes.plot(numbers, [epoch.loss for epoch in trained.history], marker=marker, label="training rows")
        if trained.held_out:
            losses = [epoch.held_out_loss or 0 for epoch in trained.history]
            axes.plot(numbers, losses, marker=marker, label="held-out rows")
            axes.axvline(trained.kept.number, color="grey", linestyle=":", label="epoch kept")
        axes.set(
            title=f"Training on {trained.source}", xlabel="epoch", ylabel=f"loss ({trained.loss_name})", ylim=(0, None)
        )
        axes.locator_params("x", integer=True)
        axes.legend()
