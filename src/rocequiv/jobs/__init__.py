"""How a job is run: its description, its working files and the processes that do the work."""
