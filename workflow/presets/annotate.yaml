# A sheet to label: a random sample, shuffled and without scores, for two annotators.
annotation:
  sample: 500
  examples: 3
  annotators: 2
  blind: true
