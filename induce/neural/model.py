"""A network with all it needs to read a table, and the JSON file that holds it."""

import base64
import json
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from induce.errors import InduceError
from induce.files import read_bytes, source_name
from induce.neural.network import ACTIVATIONS, Network, parameter_count
from induce.tables.features import Encoding
from induce.tables.table import Array, Column

FORMAT = "induce network"
VERSION = 1
MAX_MODEL_BYTES = 128 << 20


class Model(NamedTuple):
    encoding: Encoding
    class_name: str
    classes: tuple[str, ...]
    network: Network
    confidence: float | None = None
    """A perceptron has no probabilities, so it gives the share of its training rows that it got right."""

    def predict(self, columns: Iterable[Column]) -> tuple[Array, Array]:
        """For each row, a code into `classes` and the confidence in it."""
        with np.errstate(all="ignore"):
            chances = self.network.chances(self.encoding.matrix(columns))
        if not np.isfinite(chances).all():
            raise InduceError("the network's sums overflow on these rows; train it again, with a lower --learning-rate")
        confidence = chances.max(0) if self.confidence is None else np.full(chances.shape[1], self.confidence)
        return chances.argmax(0), confidence.astype(float)


def model_text(model: Model) -> str:
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "class": model.class_name,
        "classes": model.classes,
        "layers": model.network.sizes,
        "activation": model.network.activation,
        "confidence": model.confidence,
        "columns": model.encoding.to_json(),
        "weights": base64.b64encode(model.network.parameters.astype("<f4").tobytes()).decode(),
    }
    lines = (f'"{name}": {json.dumps(value, allow_nan=False)}' for name, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _model_of(fields: dict[str, Any]) -> Model:
    encoding, classes, sizes = Encoding.from_json(fields["columns"]), tuple(fields["classes"]), fields["layers"]
    parameters = np.frombuffer(base64.b64decode(fields["weights"], validate=True), "<f4")
    if not (
        all(isinstance(text, str) for text in (fields["class"], *classes))
        and len(set(classes)) == len(classes)
        and len(sizes) >= 2
        and all(type(size) is int and size > 0 for size in sizes)
        and (sizes[0], sizes[-1], parameter_count(sizes)) == (encoding.width, len(classes), len(parameters))
        and fields["activation"] in ACTIVATIONS
        and np.isfinite(parameters).all()
        and (fields["confidence"] is None or 0 <= fields["confidence"] <= 1)
    ):
        raise ValueError("the parts do not fit")
    network = Network(sizes, fields["activation"], parameters)
    return Model(encoding, fields["class"], classes, network, fields["confidence"])


def load_model(path: str) -> Model:
    content, source = read_bytes(path, MAX_MODEL_BYTES), source_name(path)
    damaged = InduceError("this network file is damaged; make it again with induce net train", source)
    foreign = InduceError("is not a network; MODEL is a file that induce net train wrote", source)
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError):
        raise (damaged if FORMAT.encode() in content[:100] else foreign) from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise foreign
    if fields.get("version") != VERSION:
        cause = f"is a version {str(fields.get('version'))[:20]} network, and this induce reads version {VERSION}"
        raise InduceError(f"{cause}; upgrade induce, or train the network again", source)
    try:
        return _model_of(fields)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise damaged from None
