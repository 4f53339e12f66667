"""Run each from the project's folder, as `python -m benchmarks.NAME`.

docs/reference/performance.md has the method and the results.
"""
