"""Files: where they live, and reading and writing them safely."""
