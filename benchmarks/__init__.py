"""Speed and memory, side by side with the peers. `python -m benchmarks` regenerates docs/benchmarks.md."""
