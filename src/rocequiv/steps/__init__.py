"""One module per rule. Each has a function `run(job)` that reads the job's inputs and writes its outputs."""
