"""One reader for each file format. None of them knows what a column means."""
