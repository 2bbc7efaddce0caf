# A sheet to label: a sample that favours the tops of the lists, shuffled and without scores, for two
# annotators. If the list already has some labels, the sheet adds further rows to them.
annotation:
  sample: 500
  design: top
  further: true
  examples: 3
  annotators: 2
  blind: true
