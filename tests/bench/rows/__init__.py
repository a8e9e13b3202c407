"""The rows of the benchmark. Each module has a list `ROWS`."""
