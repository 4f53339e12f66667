"""Run each from the project's folder, as `python -m benchmarks.NAME`. See docs/performance.md."""
