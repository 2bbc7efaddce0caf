# Every setting with its default. Put those that you change into a file of your own:
#   rocequiv run --config my.yaml        or        snakemake --cores 2 --configfile my.yaml
# null means "find it out" or "none". docs/glossary.md explains class, group, bundle and shortlist.

# ======================================================================================================
# The settings that most users change
# ======================================================================================================

# The association measures to compare: ids, aliases and the sets pecina, modern and all.
# `rocequiv measures` lists them. Add new ones at the end, so that earlier work is reused.
measures: [pecina, log_dice, npmi, delta_p_y_given_x, lrc]

# What the measures are ranked by: auroc, average_precision, partial_auroc or precision_at_N.
# The advice rests on the first. With fewer than 500 rows, this default loses its last entry.
criteria: [auroc, average_precision, precision_at_100]

# A loss that is too small to matter. Two curves are also called equivalent when the area between them
# is shown to be smaller. With 500 positives, only highly correlated measures can meet 0.02.
margin: 0.02

# One or two grouping columns, such as patient. Rows that share a value depend on one another, and every
# test and interval allows for that. auto takes a candidate's two words, or else ids that repeat.
# none takes all rows as independent.
dependence: auto

# What the figures, LaTeX and the report call a measure, such as {s100b: S100β}. Tables keep the ids.
names: {}

input:
  # A table of candidates with labels, and with counts or scores. Without a table or a corpus,
  # the bundled example runs.
  candidates: null
  # Corpus files or globs, in place of a table.
  corpus: null
  # A list of true collocations, or a file of labels, for input that has no labels of its own.
  gold: null
  # The columns that are not found by their names, each by name or by number from 1: label, id, w1, w2,
  # bigram, f, f1, f2, N, a, b, c, d. label may list one column per annotator, and id several columns.
  columns: {}
  # The label or labels that mean positive, or a bound such as "<2.5". null accepts 1, true and yes.
  positive: null
  # Your own score columns: a list, which may hold globs, or a map to higher or lower. null takes none
  # from a table with counts, and from any other table the numeric columns that are not labels or ids.
  scores: null
  # Which end of a score means positive, such as {p_value: lower}. Also higher for all, or from_data.
  # null assumes higher, and asks if a score is clearly below chance.
  directions: null

  # ====================================================================================================
  # Everything from here on is needed less often
  # ====================================================================================================

  # The contexts.npz of an earlier run on the same corpus. It adds the context measures.
  contexts: null
  # Files of further scores, joined to the candidates by their words, their ids or their rows.
  score_files: null
  # Whether several files on the command line are models of the same cases, or datasets. auto looks.
  files_are: auto
  # The labels that mean negative. Rows with any other label are left out. null: all but the positive ones.
  negative: null
  # What a row without a label is: left_out or negative. null leaves it out, and asks if only the tops
  # of the lists are labelled.
  unlabelled: null
  # With several label columns, a candidate is positive if they agree: unanimous, majority or any.
  annotators: unanimous
  # Keep only the rows that hold a value, one of a list, or meet a bound: {pos: ADJ NOUN, f: ">=10"}
  where: {}
  # drop keeps only the rows that have all of your scores, and lowest ranks a missing score last.
  # null drops, and asks if that could mislead.
  missing: null
  # Further values that mean missing, such as -999.
  missing_values: null
  # Numbers such as 9999 that look like a code for missing, but are real scores.
  not_missing: null
  # The order of a score that is text, lowest first: {risk: [low, medium, high]}
  levels: {}
  # A column that says how many identical cases a row stands for.
  weight: null
  # A column with 1 / the row's chance of being in the sample. An annotation sheet carries its own.
  sampling_weight: null
  # For a table with one row for each case and scorer: {scorer: COLUMN, score: COLUMN}
  long: null
  # How the columns of class scores are named, such as "{scorer}_{class}".
  class_columns: null
  # For the words of a gold list or a score file: exact, ignore, or auto, which ignores letter case
  # where that is unambiguous.
  letter_case: auto
  # true looks at the values for copies of the label, grouping columns and codes for missing, and asks
  # where they are ambiguous. false goes by the column names and these settings alone.
  inspect: true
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
  # Which word is w1. surface takes the earlier one. For free word order, head_first (which needs trees)
  # and unordered count both orders as one candidate.
  order: surface
  # all counts f1, f2 and N over all bigrams. filtered counts only within pos_patterns and relations.
  margins: all
  min_frequency: 6  # lower it to 2 or 3 for a corpus under a million tokens
  unit: lemma  # or form
  lowercase: true
  language: null  # a code, for letter case: under tr or az the capital I becomes a dotless one
  pos_patterns: []  # keep only these, such as ["ADJ NOUN", "NOUN|PROPN NOUN|PROPN"]
  relations: []  # keep only these dependency relations, such as [amod, obj]
  stop_words: []  # words that no candidate may contain
  stop_list: null  # a file of such words, one per line
  keep_punctuation: false
  occurrences: false  # true also writes each candidate's sentences, for scoring by a language model
  # These five are for a corpus in which multiword expressions are annotated, such as a CUPT file.
  use_annotation: true  # false ignores the annotation, so that you can label afresh
  marked_share: 0.5  # a candidate is positive if at least this share of its occurrences is marked
  mwe_categories: []  # the categories that count as marked. Empty: all
  other_categories: negative  # or left_out, for the expressions outside mwe_categories
  whole_units: false  # true counts an occurrence only if its two words are the whole expression
  # The rest is needed only when `rocequiv check CORPUS` shows a wrong guess.
  format: null  # conllu, cupt, conllulex, vertical or text
  encoding: null
  tag_column: upos  # or xpos
  vertical_columns: []  # a vertical file's columns, such as [word, pos, lemma]
  wrapped_lines: false  # for plain text: true if a line break does not end a sentence

# The sheet that a run without labels writes. --preset annotate sets these for a blind sample.
annotation:
  sample: null  # the number of rows to label. null: all
  design: even  # or top, which favours the tops of the measures' lists
  further: false  # true draws further rows from a list that has some labels, in place of an analysis
  examples: 3  # concordance lines for each candidate
  annotators: 1  # label columns
  blind: false  # true hides the counts and scores

# How the context measures see a corpus.
contexts:
  window: 1  # sentences on each side of an occurrence's own
  open_classes: []  # the tags that count in a context. Empty: nouns, adjectives, verbs and adverbs
  smoothing: 0.01  # the weight of the corpus's own distribution in cross entropy and KL divergence
  skew: 0.99  # alpha of the skew divergence

# Your own measures, such as  my_z: {formula: "(a - E) / sqrt(E + 1)", direction: higher}
formulas: {}

# The measures to recommend when they are as good as the leader. null takes the well-known ones, such as
# G², the t-score, chi-squared, PMI and logDice. [] always recommends the leader.
prefer: null

# The columns within whose levels the measures are ranked again, or none. auto takes pos, relation,
# category and frequency (four bands of f), where they are present.
breakdown: auto

# The tests that each pair gets. The report and the dendrogram rest on the first. antoch_paired and nbest
# test whether two curves are equal, and delong whether their areas are. antoch is the test as first
# published, for comparison. Add venkatraman when there are fewer than 20 positives or negatives.
# It is a few hundred times slower.
tests: [antoch_paired, antoch, nbest, delong]

alpha: 0.05  # the level of the tests, at which the dendrogram is cut into classes
confidence: 0.95  # of intervals, bands and bounds
seed: 0

inference:
  grid: 64  # the points at which two curves are compared. The cost grows with its cube
  trim: 0.05  # the share of the positives and negatives that the two antoch tests leave out at each end
  bandwidth: 0.9  # how much antoch smooths the scores' densities. 0.9 is Silverman's rule
  c_k: 2  # the factor of antoch's variance. 2 suits independent scores, and 1 rejects too many true nulls
  eigenvalues: null  # the terms that the null distribution keeps. null: all. Fewer make p too small
  null_distribution: exact  # or montecarlo, a simulation whose p cannot go below 1 / (draws + 1)
  draws: 10000
  permutations: 2000  # for venkatraman
  level: 0.05  # of the column critical_value
  resamples: 500  # of the bootstrap behind bands, bounds and the intervals of cut-offs

curves:
  level: 0.05  # "rough translation": the cut-off that lets through this share of the negatives
  power: 0.95  # "fine translation": the cut-off that finds this share of the positives
  partial_fpr: 0.1  # the partial area runs from 0 to this false positive rate
  n_best: [100, 500, 1000, 2000]  # the list lengths whose precision is tabulated

clustering:
  # complete guarantees that no two measures in one class differ. Also single, average and weighted.
  linkage: complete
  groups: 8  # the branches of a coarser cut, which gives the figures their colours
  adjust: none  # holm or bh cut at adjusted p-values, which gives fewer classes

figures:
  draw: [dendrogram, proximity, roc]  # these three and ranks always come. Or all; see docs/figures.md
  formats: [pdf, svg, png]  # also eps and tiff
  palette: colour  # or grey
  width: null  # column, page, or millimetres. null: what suits each figure
  font: DejaVu Sans
  font_size: 8  # in points
  dpi: 300  # of PNG and TIFF
  measures: null  # the measures to show where there is room for only a few. null: typical ones
  pair: null  # the two measures whose test is drawn. null: an instructive pair
  latex: false  # true also writes the main tables as LaTeX
  table_style: longtable  # or tabular, which fits a two-column page

report:
  ids: false  # true shows the ids of rows and units on the page, in place of line numbers

# The combined classifier.
combine:
  enabled: false
  folds: 5  # of the cross-validation
  transform: normal  # scores enter as normal scores, or as ranks
  # The model that is reported as `combined`, and saved. Choose it before you look at the others.
  selection: representatives  # or groups, bundles, spearman, random or all
  learner: network  # or logistic
  hidden_units: 5
  penalty: 1.0  # the weight of the L2 penalty. Raise it for small lists
  iterations: 300  # the most steps in fitting the network

# Several data sets or settings in one run, with one pooled answer. See docs/studies.md.
study:
  datasets: null  # such as {de: {input: {corpus: de.cupt}}, fr: fr.tsv}, or the path of a sheet
  split: []  # one or more columns, such as fold. Each of their values becomes a data set
  vary: {}  # such as {extract.min_frequency: [2, 4]}: every combination runs on every data set
  overrides: {}  # further settings for single data sets, such as {news: {input: {missing_values: -999}}}
  reports: true  # whether each analysis also gets its own figures and report

# 1 gives one job per pair. A block size such as 100 is faster, and gives the same results. auto chooses
# the size. null: 1 on this machine, and auto on a cluster.
pairs_per_job: null

# For runs on a cluster.
hpc:
  account: null
  partition: null
  jobs: 50  # submissions at a time, for `rocequiv run`. Plain snakemake takes --jobs
  minutes_per_job: 5  # the work in one block of pairs
  max_memory_mb: null  # no job asks for more, even on a retry
  max_minutes: null  # likewise
