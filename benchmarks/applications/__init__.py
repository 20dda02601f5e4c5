"""Applications on real frameworks, which `benchmarks.frameworks` and `benchmarks.stock` search."""
