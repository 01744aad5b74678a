"""The exported Python module, against the reference engine. It is a copy of it, and has no gaps."""

import subprocess
import sys

from induce.kb.storage import stored_in
from induce.kb.writer import kb_text
from tests.conformance.samples import DONT_KNOW, every_base, hold_to_reference, sample
from tests.export.runners import as_text, exported, native, python_module


def _columns(result):
    value = result.value
    figures = {name: getattr(result, name) for name in ("rule", "probabilities", "risk", "low", "high")}
    return figures | {
        "predicted": "; ".join(value) if isinstance(value, list) else value,
        "guess": None if value is None else result.guessed,
        "confidence": None if value is None else result.confidence,
    }


@every_base
def test_python(base):
    it = sample(base)
    module = python_module(it.kb)
    results = [module["explain"](case) for case in it.converted(native)]
    hold_to_reference(it, list(map(_columns, results)))
    for case, result in zip(it.converted(as_text), results, strict=True):
        assert module["predict"]({name: text for name, text in case.items() if text != DONT_KNOW}) == result.value


def test_the_module_runs_on_the_standard_library_alone(tmp_path):
    (tmp_path / "rules.py").write_text(exported(sample("points").kb, "python"), encoding="utf-8")
    script = f"import sys; sys.path.append({str(tmp_path)!r}); import rules; print(rules.predict({{}}))"
    done = subprocess.run([sys.executable, "-I", "-S", "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("repaid\n", "")


@every_base
def test_json(base):
    kb = sample(base).kb
    assert kb_text(stored_in(exported(kb, "json").encode(), "rules.json").kb) == kb_text(kb)
