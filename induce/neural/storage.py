"""The JSON file that holds a model."""

import base64
import json
from typing import Any

import numpy as np

from induce.errors import InduceError
from induce.files import read_bytes, source_name
from induce.neural.model import Band, ClassModel, Model, NumberModel, Span
from induce.neural.network import ACTIVATIONS, Network, parameter_count
from induce.tables.features import Encoding
from induce.values import Kind

FORMAT = "induce network"
VERSION = 2
"""Version 2 adds a number as the class, units, and times of day. A model without these is written as version 1."""
MAX_MODEL_BYTES = 128 << 20


def model_text(model: Model) -> str:
    network = model.network
    shape = {"layers": network.sizes, "activation": network.activation}
    own: dict[str, object]
    if isinstance(model, ClassModel):
        own = {"classes": model.classes, **shape, "confidence": model.confidence}
    else:
        number = {"mean": model.mean, "deviation": model.deviation, "spans": model.spans, "bands": model.bands}
        own = {"number": number, **shape}
    timed = any(coding.kind is Kind.TIME for coding in model.encoding.codings)
    fields = {
        "format": FORMAT,
        "version": VERSION if isinstance(model, NumberModel) or model.units or timed else 1,
        "class": model.class_name,
        **own,
        **({"units": model.units} if model.units else {}),
        "columns": model.encoding.to_json(),
        "weights": base64.b64encode(network.parameters.astype("<f4").tobytes()).decode(),
    }
    lines = (f'"{name}": {json.dumps(value, allow_nan=False)}' for name, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _require(*conditions: object) -> None:
    if not all(conditions):
        raise ValueError("the parts do not fit")


def _network_of(fields: dict[str, Any], encoding: Encoding) -> Network:
    sizes, parameters = fields["layers"], np.frombuffer(base64.b64decode(fields["weights"], validate=True), "<f4")
    _require(len(sizes) >= 2, *(type(size) is int and size > 0 for size in sizes))
    _require(sizes[0] == encoding.width, parameter_count(sizes) == len(parameters), np.isfinite(parameters).all())
    _require(fields["activation"] in ACTIVATIONS)
    return Network(sizes, fields["activation"], parameters)


def _number_model(
    number: dict[str, Any], encoding: Encoding, name: str, network: Network, units: dict[str, str]
) -> NumberModel:
    ordered = [name, *(coding.name for coding in encoding.codings if coding.kind is not Kind.SYMBOL)]
    spans = {column: Span(*map(float, number["spans"][column])) for column in ordered}
    bands = tuple(Band(*map(float, band)) for band in number["bands"])
    mean, deviation = float(number["mean"]), float(number["deviation"])
    _require(np.isfinite(np.hstack([mean, deviation, *spans.values(), *bands])).all())
    _require(network.sizes[-1] == 1, deviation > 0, *(low <= high for low, high in spans.values()))
    return NumberModel(encoding, name, network, units, mean, deviation, spans, bands)


def _model_of(fields: dict[str, Any]) -> Model:
    encoding, name = Encoding.from_json(fields["columns"]), fields["class"]
    network = _network_of(fields, encoding)
    units = dict(fields.get("units", {}))
    _require(*(isinstance(text, str) for text in (name, *units.values())))
    if "number" in fields:
        return _number_model(fields["number"], encoding, name, network, units)
    classes, confidence = tuple(fields["classes"]), fields["confidence"]
    _require(*(isinstance(text, str) for text in classes), len(set(classes)) == len(classes) == network.sizes[-1] > 1)
    _require(confidence is None or 0 <= confidence <= 1)
    return ClassModel(encoding, name, classes, network, units, confidence)


def load_model(path: str) -> Model:
    content, source = read_bytes(path, MAX_MODEL_BYTES), source_name(path)
    damaged = InduceError("this network file is damaged; train the network again", source)
    foreign = InduceError("is not a network; give the file that was saved when one was trained", source)
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError):
        raise (damaged if FORMAT.encode() in content[:100] else foreign) from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise foreign
    if fields.get("version") not in range(1, VERSION + 1):
        found = str(fields.get("version"))[:20]
        cause = f"is a version {found} network, and this induce reads up to version {VERSION}"
        raise InduceError(f"{cause}; upgrade induce, or train the network again", source)
    try:
        return _model_of(fields)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise damaged from None
