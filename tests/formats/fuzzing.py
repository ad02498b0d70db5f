"""Spoils files at random, byte by byte and value by value, and says what must hold of whatever is read."""

import io
import json
import re
import zipfile

import pyarrow as pa
import pyarrow.parquet

import nlu_batch_widgets as nbw
from tests.formats.support import file_of, run_of, suite_of

VALUES = [
    *(None, True, 0, -1, 2.0, 0.5, 10**6, 2**31, 2**53 - 1, 2**63, -(10**400), 1e308),
    *(
        float("nan"),
        float("inf"),
        "",
        " ",
        "x",
        "7",
        "\ud83d",
        "a\0b",
        "🙂 x",
        "None",
        "json",
        "kore",
        "[",
        "|",
    ),
    *([], [None], [7], [[]], ["x", "x"], [{}], {}, {"": None}, {"text": "x"}, ["\ud83d"], {"\ud83d": 1}),
]
PIECES = [
    *"\0\n\r\t\"',;|:[]{}()#-*@$>=\\% \ufeff\x85\u2028İ²٣",
    *(
        "",
        "\n\n",
        "-1",
        "1e999",
        "1e99%",
        "9" * 30,
        "9" * 5000,
        "NaN",
        "inf",
        "null",
        "🙂",
        "\\ud83d",
        "trait:",
    ),
    *(
        '"[""\\ud83d""]"',
        '"[{""name"": ""a"", ""start"": 0, ""end"": 99}]"',
        "[[]]",
        "[1]",
        "{1: {2}}",
        "[{}]",
    ),
    *("&a ", "*a", "!!x ", "---", "text", "intent", "id", "entities", "predicted", "response", "method"),
]


def spoiled(content, chance):
    """Return the file with one fault, of a kind that suits its format."""
    if chance.random() < 0.15:
        return _with_bytes_changed(content, chance)
    try:
        if content.startswith(b"PK"):
            return _with_a_member_changed(content, chance)
        if content.startswith(b"PAR1"):
            return _with_a_column_changed(content, chance)
        if chance.random() < 0.8:
            return json.dumps(_with_a_value_changed(json.loads(content), chance)).encode()
    except (
        ValueError,
        OSError,
        TypeError,
        OverflowError,
        RuntimeError,
        zipfile.BadZipFile,
        pa.ArrowException,
    ):
        pass  # It is not of that format, or the format can't hold the change.
    return _with_a_piece_changed(content, chance)


def _with_bytes_changed(content, chance):
    start = chance.randrange(len(content) + 1)
    end = chance.choice([start, start + 1, start + 1, start + 20, len(content)])
    return content[:start] + chance.randbytes(chance.choice([0, 1, 1, 4])) + content[end:]


def _with_a_piece_changed(content, chance):
    """A piece is a line, a cell or a word. One that is written twice gives duplicate keys and rows."""
    pattern = chance.choice([rb".*\n?", rb'"(?:[^"]|"")*"|[^,\n]+|[\s\S]', rb"\w+|[\s\S]"])
    pieces = re.findall(pattern, content) or [b""]
    at, other = chance.randrange(len(pieces)), chance.choice(PIECES).encode()
    pieces[at] = chance.choice([other, other, pieces[at] + other, pieces[at] * 2, chance.choice(pieces), b""])
    return b"".join(pieces)


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)) if isinstance(holder, list) else ():
        yield holder, key
        yield from _places(holder[key])


def _with_a_value_changed(document, chance):
    places = list(_places(top := [document]))
    (holder, key), (other, other_key) = chance.choice(places), chance.choice(places)
    value = json.loads(json.dumps(chance.choice([*chance.sample(VALUES, 4), other[other_key]])))
    if holder is not top and chance.random() < 0.2:
        del holder[key]
    elif isinstance(holder, dict) and chance.random() < 0.2:
        holder[chance.choice([key.upper(), str(other_key), "children", "value", "id"])] = value
    else:
        holder[key] = value
    return top[0]


def _with_a_column_changed(content, chance):
    columns = _with_a_value_changed(pyarrow.parquet.read_table(pa.py_buffer(content)).to_pydict(), chance)
    name = chance.choice(list(columns) or [""]) if isinstance(columns, dict) else None
    if name and isinstance(columns[name], list) and chance.random() < 0.5:
        columns[name] = [chance.choice(VALUES)] * len(columns[name])
    pyarrow.parquet.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


def _with_a_member_changed(content, chance):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    telling = [name for name in members if not re.search("theme|docProps|[sS]ettings|font|Effects", name)]
    name = chance.choice(telling)
    return zipped(members | {name: spoiled(members[name], chance)})


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()


def read_and_use(content, folder, *, as_run, **options):
    """Raise anything but a `SuiteError` that names the file. Say whether the file was read."""
    try:
        read = (run_of if as_run else suite_of)(content, skip_invalid=True, **options)
    except nbw.SuiteError as error:
        assert file_of(content).name in str(error).encode().decode()
        return False
    suite = read.suite if as_run else read
    assert suite.cases["id"].is_unique
    assert not suite.cases["text"].hasnans
    run = (
        read
        if as_run
        else nbw.Run(suite, suite.cases[["intent"]], suite.entities.drop(columns="other_values"))
    )
    if (suite.has_labels or suite.tests_answers) and run.predictions["asked"].any():
        assert nbw.score(run).summary
    for name, load, saved in (("run.nlurun", nbw.load_run, run), ("suite.json", nbw.load_suite, suite)):
        saved.save(folder / name)
        assert len(load(folder / name)) == len(suite)
    run.save(folder / "run.csv")
    return True
