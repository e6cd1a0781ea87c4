"""Table 1 of Angelidis, Chalkidis and Koubarakis (2018), measured on the validation split.

Usage: python benchmarks/paper_table.py DATA VECTORS MODEL_DIRECTORY [--no-training]

VECTORS is a file from `nomokg train embeddings`. The models are written to MODEL_DIRECTORY, and existing models
are not retrained. With --no-training, the table includes only the existing models.
"""

import argparse
import sys
from pathlib import Path
from statistics import fmean, stdev

from kg.api.evaluate.ner import evaluate_ner
from kg.api.train import train_ner

ARCHITECTURES = ("bilstm-lr", "bilstm-crf", "bilstm-bilstm-lr")
RUN_COUNTS = {"fine": 5, "seven": 3}
TYPES = ("person", "organization", "gpe", "landmark", "legislation", "document")


def evaluate_runs(arguments, architecture, shapes):
    """Yield for each seed the overlap metrics by type, with their macro average, and the strict micro F1."""
    data_directory = arguments.data / "ner" / "el-gazette"
    for seed in range(1, RUN_COUNTS[shapes] + 1):
        model = arguments.model_directory / f"{architecture}.{shapes}.{seed}.onnx"
        if not model.exists() and not arguments.no_training:
            print(f"training {model}", file=sys.stderr)
            options = {"architecture": architecture, "shapes": shapes, "seed": seed}
            train_ner(data_directory / "train.conll.gz", model, vectors=arguments.vectors, **options)
        if model.exists():
            result = evaluate_ner(data_directory / "validation.conll.gz", model=model, model_only=True)
            yield result.overlap.by_type | {"macro": result.overlap.macro}, result.strict.micro.f1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "vectors", "model_directory"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--no-training", action="store_true")
    arguments = parser.parse_args()
    arguments.model_directory.mkdir(parents=True, exist_ok=True)
    for architecture in ARCHITECTURES:
        fine, seven = (list(evaluate_runs(arguments, architecture, shapes)) for shapes in RUN_COUNTS)
        print(f"\n{architecture}: {len(fine)} runs with fine shapes, {len(seven)} with seven")
        if not (fine and seven):
            continue
        print(f"{'':12} P    R    F1    F1 with seven shapes")
        for row in (*TYPES, "macro"):
            precision, recall, f1 = map(fmean, zip(*(run[row] for run, _ in fine), strict=True))
            coarse = fmean(run[row].f1 for run, _ in seven)
            print(f"{row:12} {precision:.2f} {recall:.2f} {f1:.3f} {coarse:.3f}")
        deviation = stdev(run["macro"].f1 for run, _ in fine) if len(fine) > 1 else 0
        print(f"standard deviation of macro F1: {deviation:.3f}")
        print(f"strict micro F1: {fmean(strict for _, strict in fine):.3f}")


if __name__ == "__main__":
    main()
