"""The tables of a saved run, which are measured before they are unpacked."""

from collections.abc import Iterator, Mapping

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from . import limits
from .source import Source

_BYTES_A_VALUE = 8
_DISTINCT_COLUMNS = ("id", "text")


def parquet_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    repeating = [name for name in table.column_names if name not in _DISTINCT_COLUMNS]
    pq.write_table(table, sink, compression="zstd", use_dictionary=repeating)
    return bytes(sink.getvalue())


def read_tables(source: Source, files: Mapping[str, bytes]) -> dict[str, pa.Table]:
    limit = min(limits.RUN_BYTES, limits.FILE_BYTES + limits.RUN_BYTES_A_BYTE * len(source.raw))
    buffers, total = {name: pa.py_buffer(content) for name, content in files.items()}, 0
    # Stated sizes come first, as they bound what measuring the texts takes.
    for measure in (_stated_sizes, _sizes_of_repeats):
        for size in (size for buffer in buffers.values() for size in measure(buffer)):
            if (total := total + size) > limit:
                raise source.error(
                    f"unpacks to more than the limit of {limit / 2**30:.1f} GB for a saved run of its size. "
                    "Run the suite in parts."
                )
    return {name: pq.ParquetFile(buffer).read() for name, buffer in buffers.items()}


def _chunks(metadata: pq.FileMetaData) -> Iterator[tuple[int, int, pq.ColumnChunkMetaData]]:
    for group in range(metadata.num_row_groups):
        for column in range(metadata.num_columns):
            yield group, column, metadata.row_group(group).column(column)


def _stated_sizes(buffer: pa.Buffer) -> Iterator[int]:
    metadata = pq.read_metadata(buffer)
    # Columns that the file lacks are filled in, for every row.
    yield abs(metadata.num_rows) * 4 * _BYTES_A_VALUE
    for _, column, chunk in _chunks(metadata):
        if "DELTA_BYTE_ARRAY" in chunk.encodings:
            raise ValueError("its text is encoded in a way that we don't write")
        width = max(_BYTES_A_VALUE, metadata.schema.column(column).length)
        yield abs(chunk.total_uncompressed_size) + abs(chunk.num_values) * width


def _sizes_of_repeats(buffer: pa.Buffer) -> Iterator[int]:
    """Parquet stores a repeated text once, and its stated sizes count it once."""
    metadata = pq.read_metadata(buffer)
    file = pq.ParquetFile(buffer, read_dictionary=[column.path for column in metadata.schema])
    for group, column, chunk in _chunks(metadata):
        if chunk.physical_type == "BYTE_ARRAY" and chunk.has_dictionary_page:
            cells = file.reader.read_row_group(group, column_indices=[column])[0]
            while pa.types.is_nested(cells.type):
                cells = cells.flatten()[0] if pa.types.is_struct(cells.type) else pc.list_flatten(cells)
            for part in cells.chunks:
                yield pc.sum(pc.binary_length(part.dictionary).take(part.indices)).as_py() or 0
