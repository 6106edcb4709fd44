"""Speed, measured. Run `make bench`, or `python -m benchmarks NAME...` for a part."""
