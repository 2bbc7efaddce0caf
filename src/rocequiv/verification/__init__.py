"""Whether a results folder is as it was published, and whether two folders agree."""
