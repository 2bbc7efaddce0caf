"""A run's input files joined into one set of candidates, and the sheets on which they are labelled."""
