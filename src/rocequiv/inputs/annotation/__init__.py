"""The sheet on which candidates are labelled."""
