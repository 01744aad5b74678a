"""From a file of decision tables to rules."""

from induce.files import read_bytes, source_name
from induce.kb.files import MAX_KB_BYTES
from induce.kb.formats.decisions.model import Model
from induce.kb.formats.decisions.sheets import Reading, is_heading, read_sheets
from induce.kb.formats.decisions.translation import translate
from induce.kb.storage import Stored, is_xml, stored_in
from induce.notices import Layout
from induce.tables.options import ReadOptions, listed
from induce.words import listing, quoted


def _sheet_model(path: str, content: bytes, options: ReadOptions) -> Model:
    from induce.importing.grids import grids_of
    from induce.importing.recognising import holds_rules
    from induce.tables.reading import source_of

    sheets, separator = grids_of(source_of(path, content, options), options)
    sheets = {name: lines for name, lines in sheets.items() if any(line.filled for line in lines)}
    marked = [name for name, lines in sheets.items() if any(map(is_heading, lines)) or holds_rules(lines)]
    chosen = marked or [name for name, lines in sheets.items() if sum(len(it.filled) > 1 for it in lines) > 1][:1]
    reading = Reading(listed(options.class_name or ()), listed(options.ignore), options.decimal, separator == ";")
    model = read_sheets([sheets[name] for name in chosen], source_name(path), reading)
    if others := [quoted(name) for name in sheets if name not in chosen]:
        model.notices.append(Layout(f"no decision table was seen in {listing(others)}, so that was left out"))
    return model


def import_tables(path: str, options: ReadOptions) -> Stored:
    options.check()
    content = read_bytes(path, MAX_KB_BYTES)
    if is_xml(content, path):
        return stored_in(content, path)
    kb, text, notices = translate(_sheet_model(path, content, options))
    return Stored(kb, None, [path], text, notices)
