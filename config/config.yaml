# What differs from the defaults; see README.md beside this file. As it stands, it runs the bundled example.
input:
  candidates: null  # your table, such as bigrams.tsv
