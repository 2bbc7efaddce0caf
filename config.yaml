# Every setting with its default. Put those you change into a file of your own:
#   rocequiv run --config my.yaml        or        snakemake --cores 2 --configfile my.yaml
# null means "find it out" or "none".

input:
  # A table of candidates with counts or scores, and labels. With neither this nor a corpus,
  # the bundled example runs.
  candidates: null
  # contexts.npz from an earlier run on the same corpus. It adds the context measures.
  contexts: null
  # Corpus files or globs, in place of a table.
  corpus: null
  # A list of true collocations, or of labelled candidates, for input without labels of its own.
  gold: null
  # Files of further scores, joined to the candidates by their words or id.
  score_files: null
  # A column's name or 1-based number, for those not found by name: w1, w2, bigram, f, f1, f2, N,
  # a, b, c, d, id, label. `label` may be a list with a column an annotator.
  columns: {}
  # The label value or values that mean positive, or a bound such as "<2.5". null accepts 1, true and yes.
  positive: null
  # Those that mean negative; rows with any other label are left out. null: all but the positive ones.
  negative: null
  # Keep only the rows that hold a value, one of a list, or meet a bound: {pos: ADJ NOUN, f: ">=10"}
  where: {}
  # lowest ranks a missing score last; drop keeps only the rows that every score column scores.
  missing_values: null  # further texts that mean missing, such as -999
  weight: null  # a column that says how many cases a row stands for
  long: null  # for a row for each case and scorer: {scorer: COLUMN, score: COLUMN}
  # Your own score columns: a list, or a map to higher or lower. null takes none from a table
  # with counts, and every numeric column but labels and ids from any other.
  scores: null
  # With several label columns, a candidate is positive if they agree: unanimous, majority or any.
  annotators: unanimous
  # The rest of this section is needed only when `rocequiv check TABLE` shows a wrong guess.
  encoding: null  # such as utf-8, cp1250 or iso-8859-2
  separator: null  # tab, comma, semicolon, pipe or space
  decimal: null  # point or comma
  sheet: null  # of a workbook, by name or number
  header: null  # the header's line number, or false if there is none
  N: null  # the number of bigram tokens, if the table has no column for it
  gold_format: {}  # the gold list's own columns, positive, negative, encoding, separator, sheet and header

# From a corpus to candidates.
extract:
  bigrams: null  # adjacent, window or dependency. null: dependency if the corpus has trees
  span: 4  # the greatest distance between the words of a window bigram
  # Which word is w1. surface: the earlier. For free word order, head_first (needs trees) and unordered
  # count both orders as one candidate.
  order: surface
  # all counts f1, f2 and N over all bigrams; filtered only within pos_patterns and relations.
  margins: all
  min_frequency: 6  # lower it to 2 or 3 for a corpus under a million tokens
  unit: lemma  # or form
  lowercase: true
  language: null  # a code, for letter case: under tr or az the capital I becomes a dotless one
  pos_patterns: []  # keep only these, such as ["ADJ NOUN", "NOUN|PROPN NOUN|PROPN"]
  relations: []  # keep only these dependency relations, such as [amod, obj]
  stop_words: []  # words that no candidate may contain
  stop_list: null  # a file of such words, one a line
  keep_punctuation: false
  use_annotation: true  # CUPT: false passes over the corpus's own units, to label it afresh
  marked_share: 0.5  # CUPT: a candidate is positive if at least this share of its occurrences is marked
  mwe_categories: []  # CUPT: the categories that count as marked. Empty: all
  other_categories: negative  # CUPT: or left_out, for the units outside mwe_categories
  whole_units: false  # CUPT: count an occurrence only if its two words are the whole unit
  format: null  # conllu, cupt, conllulex, vertical or text
  encoding: null
  tag_column: upos  # or xpos
  vertical_columns: []  # a vertical file's columns, such as [word, pos, lemma]
  wrapped_lines: false  # plain text: true if a line break does not end a sentence

# The sheet that a run on a corpus without labels writes. --preset annotate sets these for a blind sample.
annotation:
  sample: null  # this many random candidates; a larger sample under the same seed contains it. null: all
  examples: 3  # concordance lines for each candidate
  annotators: 1  # label columns
  blind: false  # true shuffles the rows, and hides counts and scores

# How the context measures see a corpus.
contexts:
  window: 1  # sentences on each side of an occurrence's own
  open_classes: []  # the tags that count in a context. Empty: nouns, adjectives, verbs and adverbs
  smoothing: 0.01  # the weight of the corpus's own distribution in cross entropy and KL divergence
  skew: 0.99  # alpha of the skew divergence

# Ids, aliases and the sets pecina, modern and all; `rocequiv measures` lists them.
# Add new ones at the end: then even a run in blocks keeps its earlier pairs.
measures: [pecina, log_dice, npmi, delta_p_y_given_x, lrc]

# Your own measures, such as  my_z: {formula: "(a - E) / sqrt(E + 1)", direction: higher}
formulas: {}

# The tests that each pair gets. The first leads the report and the tree, which joins the measures
# by their p-values. antoch_paired and nbest test whether two curves are equal, delong whether their
# areas are; antoch is the test as first published, for comparison.
# Add venkatraman when a class has fewer than 20 candidates; it is a few hundred times slower.
tests: [antoch_paired, antoch, nbest, delong]

# Rows that share a value of these columns (one or two) depend on one another, and every test and interval
# allows for it. auto takes a candidate's two words, or else an id that repeats. none: all are independent.
dependence: auto

# What the measures are ranked by: auroc, average_precision, partial_auroc or precision_at_N. The first
# leads. The default drops its last one for fewer than 500 rows.
criteria: [auroc, average_precision, precision_at_100]

# The measures to recommend when they are as good as the leader. null: the well-known ones, such as G²,
# the t-score, chi-squared, PMI and logDice. []: always the leader.
prefer: null

# Columns within whose levels the measures are ranked again, or none. auto takes pos, relation, category
# and frequency (four bands of f), where present.
breakdown: auto

# What figures, LaTeX and the report call a measure, such as  {s100b: S100β}. Tables keep the ids.
names: {}

alpha: 0.05  # the level of the tests: no pair inside a class of the tree differs at it
confidence: 0.95  # of intervals, bands and bounds
seed: 0
# Two curves are equivalent when the area between them is shown to be smaller. With 500 positives
# only highly correlated measures can meet 0.02.
margin: 0.02

inference:
  grid: 64  # points at which two curves are compared; the cost grows with its cube
  trim: 0.05  # the share of each class that the two antoch tests leave out at either end
  bandwidth: 0.9  # antoch: how much it smooths the scores' densities; 0.9 is Silverman's rule
  c_k: 2  # antoch: the factor of its variance. 2 suits independent scores; 1 rejects too many true nulls
  eigenvalues: null  # the terms that the statistic's null distribution keeps. null: all. Fewer make p too small
  null_distribution: exact  # or montecarlo, a simulation, which cannot go below 1 / (draws + 1)
  draws: 10000
  permutations: 2000  # venkatraman
  level: 0.05  # of the column critical_value
  resamples: 500  # behind bands, bounds and the intervals of operating points

curves:
  level: 0.05  # "rough translation": the cut-off that lets through this share of the negatives
  power: 0.95  # "fine translation": the cut-off that finds this share of the positives
  partial_fpr: 0.1  # the partial area runs from 0 to this false positive rate
  n_best: [100, 500, 1000, 2000]  # list lengths whose precision is tabulated

clustering:
  # complete guarantees that no pair inside a class is rejected. Also single, average, weighted.
  linkage: complete
  groups: 8  # a coarser cut, for the eye
  adjust: none  # holm or bh cut at adjusted p-values, which gives fewer classes

figures:
  draw: [dendrogram, proximity, roc]  # these and ranks always come. Or all; docs/figures.md lists them
  formats: [pdf, svg, png]
  width: null  # column, page, or millimetres. null: what suits each figure
  font: DejaVu Sans
  font_size: 8  # points
  dpi: 300  # of PNG
  measures: null  # those shown where there is room for a few; the first stands alone. null: typical ones
  pair: null  # the two measures whose test is drawn. null: a telling pair
  latex: false  # true also writes the main tables as LaTeX

report:
  ids: false  # true shows the ids of rows and units on the page, in place of line numbers

# The combined classifier.
combine:
  enabled: false
  folds: 5  # of the cross-validation
  transform: normal  # scores enter as normal scores, or as ranks
  # The model that is reported as `combined`, and saved. Choose it before you look at the others.
  selection: representatives  # or groups, bundles, spearman, random, all
  learner: network  # or logistic
  hidden_units: 5
  penalty: 1.0  # the weight of the L2 penalty; raise it for small lists
  iterations: 300  # the most steps in fitting the network

# Several data sets or settings in one run, with one pooled answer; see docs/studies.md.
study:
  datasets: null  # such as {de: {input: {corpus: de.cupt}}, fr: fr.tsv}, or the path of a sheet
  vary: {}  # such as {extract.min_frequency: [2, 4]}: every combination, on every data set
  reports: true  # figures and a report for each analysis too

# 1 gives a job a pair. A block size such as 100 is faster, with the same results. auto sizes blocks
# to hpc.minutes_per_job. null: 1 on this machine, and auto on a cluster.
pairs_per_job: null

# For runs on a cluster.
hpc:
  account: null
  partition: null
  jobs: 50  # submissions at a time, for `rocequiv run`; plain snakemake takes --jobs
  minutes_per_job: 5  # the work in one block of pairs
  max_memory_mb: null  # no job asks for more, even on a retry
  max_minutes: null  # likewise
