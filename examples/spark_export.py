"""Export a PGN archive that outgrows one machine: spark-submit spark_export.py INPUT OUTPUT

Spark splits the input at each line that starts with an Event tag, and passes the games to
`stamma export`, which every worker must have on the driver's PATH. Event must be the first tag of
each game, as Lichess and `stamma fmt` write it. Spark reads a .zst or .gz file in a single task,
so give it a directory of them. Reading .zst needs Spark 4.1 or later.
"""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import partial

from pyspark.sql import Row, SparkSession

FIRST_TAG = '[Event "'
EXPORT_COMMAND = ["stamma", "export", "--to", "jsonl", "-j", "1"]
# Exit status 1 means only that games with errors were reported and left out.
ACCEPTED_EXIT_STATUSES = (0, 1)
CHUNK_BYTES = 16 << 20


def join_games(records: Iterable[Row]) -> Iterator[bytearray]:
    """Yield chunks of whole games, with the delimiter that Spark removed."""
    chunk = bytearray()
    previous_path = None
    for game, path, split_offset in records:
        is_start_of_file = split_offset == 0 and path != previous_path
        previous_path = path
        chunk += (b"" if is_start_of_file else FIRST_TAG.encode()) + game + b"\n"
        if len(chunk) >= CHUNK_BYTES:
            yield chunk
            chunk = bytearray()
    yield chunk


def export_partition(search_path: str, records: Iterable[Row]) -> Iterator[bytes]:
    """Yield one line of JSON for each game of `records`."""
    for chunk in join_games(records):
        process = subprocess.run(
            EXPORT_COMMAND,
            input=chunk,
            stdout=subprocess.PIPE,
            env={"PATH": search_path},
            check=False,
        )
        if process.returncode not in ACCEPTED_EXIT_STATUSES:
            process.check_returncode()
        yield from process.stdout.splitlines()


def main(input_path: str, output_directory: str) -> None:
    with SparkSession.builder.appName("stamma export").getOrCreate() as spark:
        # The cast keeps bytes that are not UTF-8, so that stamma can detect their encoding.
        records = spark.read.text(input_path, lineSep="\n" + FIRST_TAG).selectExpr(
            "cast(value as binary)", "_metadata.file_path", "_metadata.file_block_start"
        )
        rows = records.rdd.mapPartitions(partial(export_partition, os.environ["PATH"]))
        rows.saveAsTextFile(output_directory)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
