"""Side-by-side measurements. Run them with `./run benchmarks`; docs/figures.md has the method and the results."""
