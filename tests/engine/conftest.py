import csv
import io
import json

import pytest


@pytest.fixture
def consult(induce, file):
    """Consults `.kb` text or a file, with answers between slashes. Gives the JSON, and all that was shown as `said`."""

    def run(kb, answers="", *options, status=0):
        path = file("it.kb", kb) if "\n" in str(kb) else kb
        typed = answers.replace("/", "\n") + "\n" * bool(answers)
        result = induce("consult", path, "--json", *options, input=typed, status=status)
        return json.loads(result.stdout) | {"said": result.stderr}

    return run


@pytest.fixture
def predict(induce, file):
    """Scores CSV text or a file with `.kb` text or a file. Each row also has the messages as `said`."""

    def run(kb, cases, *options):
        paths = [file(name, it) if "\n" in str(it) else it for name, it in (("it.kb", kb), ("cases.csv", cases))]
        result = induce("predict", *paths, *options)
        return [row | {"said": result.stderr} for row in csv.DictReader(io.StringIO(result.stdout))]

    return run
