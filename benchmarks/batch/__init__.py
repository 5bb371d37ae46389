"""`fastparse batch` against the scripts that it replaces: `python -m benchmarks.batch --help`."""
