"""A deposit: one zip file from which a stranger can repeat a run."""
