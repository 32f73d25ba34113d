"""Published experiments, recovery studies and benchmarks. `bclone experiment` lists them."""
