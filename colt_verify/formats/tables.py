"""Boolean samples as tables."""

import csv
import io

from colt_verify.concepts.samples import Sample, bits, point
from colt_verify.errors import InputError
from colt_verify.formats.cells import split_table as split_table
from colt_verify.formats.files import FilePath, read_text


def read_table(path: FilePath) -> Sample:
    """A header, one 0/1 column per variable, and a last column `label`."""
    header, *rows = list(csv.reader(io.StringIO(read_text(path)))) or [[]]
    if header[-1:] != ["label"]:
        raise InputError(f"{path}: the last column must be named 'label'")
    for number, row in enumerate(rows, 2):
        if len(row) != len(header) or not set(row) <= {"0", "1"}:
            raise InputError(f"{path}, line {number}: expected {len(header)} values, each 0 or 1")
    points = tuple(point(cell == "1" for cell in row[:-1]) for row in rows)
    return Sample(tuple(header[:-1]), points, tuple(row[-1] == "1" for row in rows))


def csv_text(sample: Sample) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*sample.names, "label"])
    writer.writerows([*bits(x, sample.n), int(label)] for x, label in sample)
    return text.getvalue()
