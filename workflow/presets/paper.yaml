# Every kind of figure in the talk, the tables as LaTeX, and the combined classifier.
figures:
  draw: all
  latex: true
combine:
  enabled: true
