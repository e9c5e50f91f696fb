"""Scores a Parquet data set of replies with PySpark, on one machine or on a cluster.

usage: spark-submit score_parquet.py REPLIES.parquet SCORED.parquet
The input has the columns `model` and `answer`. Each executor needs `pip install pagegate`.
"""

import sys

import pagegate
from pyspark.sql import SparkSession
from pyspark.sql.functions import udf


def gate(answer: str | None) -> tuple[str, list[str]]:
    result = pagegate.check(reply=answer or "")
    return result.outcome, [fault["code"] for fault in result.diagnostics]


if __name__ == "__main__":
    source, target = sys.argv[1:]
    spark = SparkSession.builder.getOrCreate()
    verdict = udf(gate, "outcome string, codes array<string>", useArrow=False)
    spark.read.parquet(source).withColumn("gate", verdict("answer")).write.parquet(target)
    scored = spark.read.parquet(target).select("model", "gate.outcome")
    scored.crosstab("model", "outcome").orderBy("model_outcome").show(100, truncate=False)
