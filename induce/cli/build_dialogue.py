"""`induce build` with no file: the dialogue of the 1986 manual."""

import os

from induce.cli import streams
from induce.cli.build import learn
from induce.errors import InduceError
from induce.importing.recognising import read_examples
from induce.kb.writer import kb_text
from induce.learn.record import recorded
from induce.learn.settings import Settings
from induce.learn.summary import summary, tree_text
from induce.tables.options import ReadOptions
from induce.tables.reading import input_paths


def _ask_path(prompt: str) -> str:
    if (answer := streams.read_line(f"\n{prompt} ")) is None:
        raise EOFError
    # No shell stands between the user and this prompt.
    return os.path.expanduser(answer.strip())


def _offer(what: str, text: str, inputs: list[str], force: bool) -> None:
    while True:
        path = _ask_path(f"Output the {what} to what file (Press <ENTER> for screen) ?")
        try:
            streams.claim_outputs([path], inputs, force)
            streams.write(text, path)
        except InduceError as fault:
            streams.show(f"error: {fault}")
        else:
            return


def run_dialogue(reading: ReadOptions, settings: Settings, force: bool) -> None:
    inputs: list[str] = []
    try:
        while path := _ask_path("Example File (Press <ENTER> to quit.) :"):
            inputs += input_paths(path)
            try:
                table = read_examples(path, reading)
                model = learn(table, settings)
            except InduceError as fault:
                streams.show(f"error: {fault}")
                continue
            for line in summary(table, model):
                streams.say(line.message)
            if model.tree:
                _offer("tree", tree_text(model), inputs, force)
            _offer("rules", kb_text(recorded(model, table, settings, reading)), inputs, force)
    except EOFError:
        streams.show()
