$schema: https://json-schema.org/draft/2020-12/schema
title: rocequiv configuration
description: config.yaml holds the defaults, with advice on choosing values.
type: object
additionalProperties: false

$defs:
  path: {type: [string, "null"], minLength: 1}
  text: {type: [string, "null"]}
  texts: {type: array, items: {type: string}}
  share: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
  tail: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 0.5}
  factor: {type: number, exclusiveMinimum: 0}
  count: {type: integer, minimum: 1}
  optional_count: {type: [integer, "null"], minimum: 1}
  column: {type: [string, integer, "null"], minimum: 1}
  columns:
    type: object
    additionalProperties: false
    properties:
      w1: {$ref: "#/$defs/column", description: The first word.}
      w2: {$ref: "#/$defs/column", description: The second word.}
      bigram: {$ref: "#/$defs/column", description: Both words in one column.}
      f: {$ref: "#/$defs/column", description: The bigram's frequency.}
      f1: {$ref: "#/$defs/column", description: Bigrams with the same first word.}
      f2: {$ref: "#/$defs/column", description: Bigrams with the same second word.}
      N: {$ref: "#/$defs/column", description: All bigrams.}
      a: {$ref: "#/$defs/column", description: The cell with both words.}
      b: {$ref: "#/$defs/column", description: The cell with the first word alone.}
      c: {$ref: "#/$defs/column", description: The cell with the second word alone.}
      d: {$ref: "#/$defs/column", description: The cell with neither word.}
      id: {type: [string, integer, boolean, "null"], description: "An identifier, or false for none."}
      label:
        description: The label, a list with a column an annotator, or false for none.
        type: [string, integer, boolean, array, "null"]
        items: {type: [string, integer]}
  positive:
    description: The label value or values that mean positive.
    type: [string, number, boolean, array, "null"]
    items: {type: [string, number, boolean]}
  header: {type: [integer, boolean, "null"], description: "The header's line number, or false for none."}

properties:
  input:
    description: The files to read, and how to read them.
    type: object
    additionalProperties: false
    properties:
      candidates: {$ref: "#/$defs/path", description: The table of candidates.}
      contexts: {$ref: "#/$defs/path", description: Context counts from an earlier extraction.}
      corpus:
        description: Corpus files or globs.
        type: [string, array, "null"]
        minLength: 1
        minItems: 1
        items: {type: string, minLength: 1}
      gold: {$ref: "#/$defs/path", description: A list of true collocations or of labelled candidates.}
      columns: {$ref: "#/$defs/columns", description: Columns by name or 1-based number.}
      positive: {$ref: "#/$defs/positive"}
      scores:
        description: The table's own score columns.
        type: [array, object, "null"]
        items: {type: [string, integer]}
        additionalProperties: {enum: [higher, lower]}
      annotators: {enum: [unanimous, majority, any], description: How several labels become one.}
      encoding: {$ref: "#/$defs/text", description: The table's character encoding.}
      separator: {$ref: "#/$defs/text", description: What separates its fields.}
      decimal: {enum: [point, comma, ".", ",", null], description: Its decimal mark.}
      sheet: {$ref: "#/$defs/column", description: The sheet of a workbook.}
      header: {$ref: "#/$defs/header"}
      N: {type: [number, "null"], minimum: 1, description: The number of bigram tokens.}
      gold_format:
        description: How to read the gold list.
        type: object
        additionalProperties: false
        properties:
          columns: {$ref: "#/$defs/columns"}
          positive: {$ref: "#/$defs/positive"}
          encoding: {$ref: "#/$defs/text"}
          separator: {$ref: "#/$defs/text"}
          sheet: {$ref: "#/$defs/column"}
          header: {$ref: "#/$defs/header"}
  extract:
    description: From a corpus to candidates.
    type: object
    additionalProperties: false
    properties:
      bigrams: {enum: [adjacent, window, dependency, null], description: Which pairs of tokens count.}
      span: {$ref: "#/$defs/count", description: The greatest distance in a window bigram.}
      min_frequency: {$ref: "#/$defs/count", description: The least f of a candidate.}
      unit: {enum: [lemma, form], description: What is counted.}
      lowercase: {type: boolean, description: Whether words are lowered.}
      pos_patterns: {$ref: "#/$defs/texts", description: The pairs of tags to keep.}
      relations: {$ref: "#/$defs/texts", description: The dependency relations to keep.}
      stop_words: {$ref: "#/$defs/texts", description: Words that no candidate may contain.}
      stop_list: {$ref: "#/$defs/path", description: A file of such words.}
      keep_punctuation: {type: boolean, description: Whether punctuation can be part of a candidate.}
      marked_share: {type: number, exclusiveMinimum: 0, maximum: 1, description: The marked share of a positive.}
      mwe_categories: {$ref: "#/$defs/texts", description: The CUPT categories that count as marked.}
      whole_units: {type: boolean, description: Whether only two-word units count as marked.}
      format: {enum: [conllu, cupt, vertical, text, null], description: The corpus's format.}
      encoding: {$ref: "#/$defs/text", description: The corpus's character encoding.}
      tag_column: {enum: [upos, xpos], description: Where tags come from.}
      vertical_columns: {$ref: "#/$defs/texts", description: A vertical file's columns.}
      wrapped_lines: {type: boolean, description: Whether sentences run across lines of plain text.}
  contexts:
    description: How the context measures see a corpus.
    type: object
    additionalProperties: false
    properties:
      window: {type: integer, minimum: 0, description: Sentences on each side.}
      open_classes: {$ref: "#/$defs/texts", description: The tags that count in a context.}
      smoothing: {$ref: "#/$defs/share", description: The weight of the corpus's distribution.}
      skew: {$ref: "#/$defs/share", description: Alpha of the skew divergence.}
  measures:
    description: Ids, aliases and sets.
    type: [array, string]
    items: {type: string}
  formulas:
    description: Your own measures, by name.
    type: object
    additionalProperties:
      type: [object, string]
      additionalProperties: false
      required: [formula]
      properties:
        formula: {type: string, description: "Arithmetic over a, b, c, d, N and E."}
        direction: {enum: [higher, lower], description: Which end means collocation.}
  tests:
    description: The tests that each pair gets; the first leads.
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [antoch_paired, antoch, nbest, delong, venkatraman]}
  alpha: {$ref: "#/$defs/share", description: The level of the cut.}
  confidence: {$ref: "#/$defs/share", description: "The level of intervals, bands and bounds."}
  seed: {type: integer, minimum: 0, maximum: 4294967295, description: The seed of every random stream.}
  margin: {$ref: "#/$defs/share", description: The area below which curves are equivalent.}
  inference:
    description: Settings of the tests.
    type: object
    additionalProperties: false
    properties:
      grid: {type: integer, minimum: 2, maximum: 512, description: Points of comparison.}
      trim: {$ref: "#/$defs/tail", description: The share left out at either end.}
      bandwidth: {$ref: "#/$defs/factor", description: The factor in antoch's bandwidth.}
      c_k: {$ref: "#/$defs/factor", description: The factor in antoch's kernel constants.}
      eigenvalues: {$ref: "#/$defs/optional_count", description: How many eigenvalues the null keeps.}
      null_distribution: {enum: [exact, montecarlo], description: How p is computed.}
      draws: {type: integer, minimum: 1, maximum: 100000000, description: Monte Carlo draws.}
      permutations: {type: integer, minimum: 1, maximum: 100000000, description: Venkatraman's permutations.}
      level: {$ref: "#/$defs/tail", description: The level of the critical value.}
      resamples: {type: integer, minimum: 20, maximum: 100000, description: Bootstrap resamples.}
  curves:
    description: What is tabulated for each curve.
    type: object
    additionalProperties: false
    properties:
      level: {$ref: "#/$defs/share", description: The false positive rate of rough translation.}
      power: {$ref: "#/$defs/share", description: The true positive rate of fine translation.}
      partial_fpr: {type: number, exclusiveMinimum: 0, maximum: 1, description: The end of the partial area.}
      n_best: {type: array, items: {$ref: "#/$defs/count"}, description: List lengths.}
  clustering:
    description: The tree and its cuts.
    type: object
    additionalProperties: false
    properties:
      linkage: {enum: [complete, single, average, weighted], description: The distance between clusters.}
      groups: {$ref: "#/$defs/count", description: The number of groups.}
      adjust: {enum: [none, holm, bh], description: The adjustment of the cut's p-values.}
  figures:
    description: What is drawn, and how.
    type: object
    additionalProperties: false
    properties:
      draw: {type: [array, string], items: {type: string}, description: "Figures by name, or all."}
      formats: {type: array, minItems: 1, uniqueItems: true, items: {enum: [pdf, svg, png]}, description: File formats.}
      width:
        description: column, page or millimetres.
        if: {type: number}
        then: {minimum: 60, maximum: 1000}
        else: {enum: [column, page, null]}
      font: {type: string, minLength: 1, description: A font family.}
      font_size: {type: number, minimum: 4, maximum: 24, description: Points.}
      dpi: {type: integer, minimum: 50, maximum: 1200, description: The resolution of PNG.}
      measures: {type: [array, "null"], minItems: 1, uniqueItems: true, items: {type: string}, description: The measures shown.}
      pair: {type: [array, "null"], minItems: 2, maxItems: 2, uniqueItems: true, items: {type: string}, description: The pair shown.}
      latex: {type: boolean, description: Whether the main tables come as LaTeX too.}
  combine:
    description: The combined classifier.
    type: object
    additionalProperties: false
    properties:
      enabled: {type: boolean, description: Whether it is built.}
      folds: {type: integer, minimum: 2, maximum: 100, description: Folds of the cross-validation.}
      transform: {enum: [normal, ranks], description: How scores enter the learners.}
      selection: {enum: [representatives, groups, spearman, random, all], description: The saved model's measures.}
      learner: {enum: [network, logistic], description: The saved model's learner.}
      hidden_units: {type: integer, minimum: 1, maximum: 1000, description: The network's hidden layer.}
      penalty: {$ref: "#/$defs/factor", description: The weight of the L2 penalty.}
      iterations: {$ref: "#/$defs/count", description: The most steps in fitting the network.}
  pairs_per_job:
    description: A block size, or auto.
    if: {type: string}
    then: {enum: [auto]}
    else: {$ref: "#/$defs/count"}
  hpc:
    description: For runs on a cluster.
    type: object
    additionalProperties: false
    properties:
      account: {type: [string, integer, "null"], pattern: "^[\\w.@+-]+$", description: The account to charge.}
      partition: {type: [string, "null"], pattern: "^[\\w.@+,-]+$", description: The partition or queue.}
      jobs: {$ref: "#/$defs/count", description: Submissions at a time.}
      minutes_per_job: {$ref: "#/$defs/factor", description: The work in a block of pairs.}
      max_memory_mb: {$ref: "#/$defs/optional_count", description: The most memory a job asks for.}
      max_minutes: {$ref: "#/$defs/optional_count", description: The most time a job asks for.}
  pathvars:
    description: Snakemake's path variables; `results` names the results folder.
    type: object
    additionalProperties: {type: string}
