"""What the corpus says more than once counts once."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

_ROW = ["source", "position"]


def rejected(paragraphs: DataFrame) -> DataFrame:
    """The rows to leave out, each with its reason."""
    unread = paragraphs.where(F.col("reason").isNotNull()).select(*_ROW, "reason")
    copy = F.row_number().over(Window.partitionBy("hash").orderBy(*_ROW))
    repeated = (
        paragraphs.where(F.col("reason").isNull())
        .select(*_ROW, copy.alias("copy"))
        .where(F.col("copy") > 1)
        .select(*_ROW, F.lit("repeated line").alias("reason"))
    )
    return unread.unionByName(repeated)


def kept(paragraphs: DataFrame, rejected: DataFrame) -> DataFrame:
    return paragraphs.join(rejected, _ROW, "left_anti").select("source", "tokens", "keys")
