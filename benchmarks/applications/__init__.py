"""Small applications on real frameworks, which `benchmarks.frameworks` searches."""
