# Written by `make docs` from the settings' definitions.
$schema: 'https://json-schema.org/draft/2020-12/schema'
$defs:
  Columns:
    additionalProperties: false
    properties:
      w1: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}]}
      w2: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}]}
      bigram: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}]}
      f: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}]}
      f1: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}]}
      f2: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}]}
      N: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}]}
      a: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}]}
      b: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}]}
      c: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}]}
      d: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}]}
      label: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {items: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}]}, type: array}, {const: false, type: boolean}, {type: 'null'}]}
      id: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {items: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}]}, type: array}, {const: false, type: boolean}, {type: 'null'}]}
    title: Columns
    type: object
  Formula:
    additionalProperties: false
    properties:
      formula: {type: string}
      direction: {anyOf: [{enum: [higher, lower], type: string}, {type: 'null'}]}
    required: [formula]
    title: Formula
    type: object
  GoldFormat:
    additionalProperties: false
    properties:
      columns: {anyOf: [{$ref: '#/$defs/Columns'}, {type: 'null'}]}
      positive: {anyOf: [{type: string}, {type: integer}, {type: number}, {type: boolean}, {items: {type: [string, integer, number, boolean]}, type: array}, {type: 'null'}]}
      negative: {anyOf: [{type: string}, {type: integer}, {type: number}, {type: boolean}, {items: {type: [string, integer, number, boolean]}, type: array}, {type: 'null'}]}
      encoding: {type: [string, 'null']}
      separator: {type: [string, 'null']}
      sheet: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}]}
      header: {anyOf: [{exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {const: 0, type: integer}, {type: boolean}, {type: 'null'}]}
    title: GoldFormat
    type: object
  Long:
    additionalProperties: false
    properties:
      scorer: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}]}
      score: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}]}
    required: [scorer, score]
    title: Long
    type: object
  annotation:
    additionalProperties: false
    properties:
      sample: {anyOf: [{exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}], description: The number of candidates drawn at random; by default all.}
      examples: {description: The concordance lines for each candidate., maximum: 20, minimum: 0, type: integer}
      annotators: {description: The number of label columns., exclusiveMaximum: 9223372036854775808, maximum: 20, minimum: 1, type: integer}
      blind: {description: Whether the sheet hides counts and scores., type: boolean}
      design: {description: Whether a sample favours the tops of the lists., enum: [even, top], type: string}
      further: {description: 'Whether a list with some labels gets further rows to label, and no analysis.', type: boolean}
    title: annotation
    type: object
  clustering:
    additionalProperties: false
    properties:
      linkage: {description: The distance between two clusters., enum: [complete, single, average, weighted], type: string}
      groups: {description: 'The number of groups, a coarser cut than the classes.', exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}
      adjust: {description: The adjustment of the p-values at which the tree is cut., enum: [none, holm, bh], type: string}
    title: clustering
    type: object
  combine:
    additionalProperties: false
    properties:
      enabled: {description: Whether the workflow builds the classifier; the library ignores it., type: boolean}
      folds: {description: The number of folds in the cross-validation., exclusiveMaximum: 9223372036854775808, minimum: 2, type: integer}
      transform: {description: Whether scores enter the learners as ranks or normal scores., enum: [ranks, normal], type: string}
      selection: {description: The measures of the model that is saved., enum: [representatives, groups, spearman, random, all, bundles], type: string}
      learner: {description: The learner of the model that is saved., enum: [logistic, network], type: string}
      hidden_units: {description: The size of the network's one hidden layer., maximum: 1000, minimum: 1, type: integer}
      penalty: {description: The weight of the L2 penalty in both learners., exclusiveMinimum: 0, type: number}
      iterations: {description: The most steps that the network's optimiser takes., exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}
    title: combine
    type: object
  contexts:
    additionalProperties: false
    properties:
      window: {description: The sentences on each side of an occurrence's own., exclusiveMaximum: 2147483648, minimum: 0, type: integer}
      open_classes: {anyOf: [{type: string}, {items: {type: string}, type: array}, {type: 'null'}], description: The tags that count in a context; globs such as N* work.}
      smoothing: {description: The weight of P(w) in cross entropy and KL divergence., maximum: 0.999999999, minimum: 1.0e-09, type: number}
      skew: {description: Alpha of the skew divergence., maximum: 0.999999999, minimum: 1.0e-09, type: number}
    title: contexts
    type: object
  curves:
    additionalProperties: false
    properties:
      level: {description: The false positive rate of rough translation., exclusiveMaximum: 1, exclusiveMinimum: 0, type: number}
      power: {description: The true positive rate of fine translation., exclusiveMaximum: 1, exclusiveMinimum: 0, type: number}
      partial_fpr: {description: The false positive rate at which the partial area ends., exclusiveMinimum: 0, maximum: 1, type: number}
      n_best: {description: The lengths of the lists that are tabulated., items: {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, type: array}
    title: curves
    type: object
  extract:
    additionalProperties: false
    properties:
      format: {anyOf: [{enum: [conllu, cupt, conllulex, vertical, text], type: string}, {type: 'null'}], description: The corpus's format; by default found from its first lines.}
      encoding: {description: The corpus's character encoding; by default found., type: [string, 'null']}
      unit: {description: What is counted. A token without a lemma is its own., enum: [lemma, form], type: string}
      lowercase: {description: 'Whether the corpus, the gold list and the stop list are lowered.', type: boolean}
      language: {anyOf: [{minLength: 1, type: string}, {type: 'null'}], description: 'The language''s code, such as tr, for letter case.'}
      tag_column: {description: The tags of CoNLL-U. XPOS fills an empty UPOS., enum: [upos, xpos], type: string}
      vertical_columns: {anyOf: [{type: string}, {items: {type: string}, type: array}, {type: 'null'}], description: 'A vertical file''s columns, in order; by default found.'}
      wrapped_lines: {description: Whether sentences run across the lines of plain text., type: boolean}
      bigrams: {anyOf: [{enum: [adjacent, window, dependency], type: string}, {type: 'null'}], description: Which pairs count; by default dependency if there are trees.}
      span: {description: The greatest distance between the two words of a window bigram., exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}
      order: {description: 'Which word is w1: the earlier, the head, or the one that sorts first.', enum: [surface, head_first, unordered], type: string}
      margins: {description: 'Whether f1, f2 and N count all bigrams, or those that pass pos_patterns and relations.', enum: [all, filtered], type: string}
      min_frequency: {description: The least f of a candidate., exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}
      pos_patterns: {anyOf: [{type: string}, {items: {type: string}, type: array}, {type: 'null'}], description: 'Count only these pairs of tags, such as ADJ NOUN|PROPN.'}
      relations: {anyOf: [{type: string}, {items: {type: string}, type: array}, {type: 'null'}], description: Count only these dependency relations and their subtypes.}
      stop_words: {anyOf: [{type: string}, {items: {type: string}, type: array}, {type: 'null'}], description: Words that no candidate may contain.}
      stop_list: {anyOf: [{minLength: 1, type: string}, {format: path, type: [string]}, {type: 'null'}], description: 'A file of such words, one per line.'}
      keep_punctuation: {description: Whether punctuation can be part of a candidate., type: boolean}
      use_annotation: {description: Whether the corpus's own multiword units give the labels., type: boolean}
      marked_share: {description: The least share of marked occurrences in a positive., maximum: 1, minimum: 0, type: number}
      mwe_categories: {anyOf: [{type: string}, {items: {type: string}, type: array}, {type: 'null'}], description: The CUPT categories that count as marked; by default all.}
      other_categories: {description: What becomes of units outside mwe_categories., enum: [negative, left_out], type: string}
      whole_units: {description: Whether only units of exactly two words count as marked., type: boolean}
      occurrences: {description: Whether each candidate's sentences are written to a file., type: boolean}
    title: extract
    type: object
  figures:
    additionalProperties: false
    properties:
      draw: {anyOf: [{type: string}, {items: {type: string}, type: array}, {type: 'null'}], description: 'Figures by name, or all. These three and ranks always come.'}
      formats: {description: Their file formats., items: {enum: [pdf, svg, png, eps, tiff], type: string}, minItems: 1, type: array}
      latex: {description: Whether the main tables come as LaTeX too., type: boolean}
      table_style: {description: longtable breaks across pages; tabular fits a paper with two columns., enum: [longtable, tabular], type: string}
      width: {anyOf: [{enum: [column, page], type: string}, {maximum: 1000, minimum: 30, type: number}, {type: 'null'}], description: 'column (85 mm), page (175 mm) or millimetres; by default what suits each figure.'}
      palette: {description: 'colour, or grey for print without colours.', enum: [colour, grey], type: string}
      font: {description: An installed font family., minLength: 1, type: string}
      font_size: {description: Its size in points., maximum: 24, minimum: 4, type: number}
      dpi: {description: The resolution of PNG and TIFF files., maximum: 1200, minimum: 30, type: number}
      measures: {anyOf: [{type: string}, {items: {type: string}, type: array}, {type: 'null'}], description: 'Those to show where only a few fit, in this order.'}
      pair: {anyOf: [{type: string}, {items: {type: string}, type: array}, {type: 'null'}], description: The two measures whose test is drawn; by default two that clearly differ.}
    title: figures
    type: object
  hpc:
    additionalProperties: false
    properties:
      account: {anyOf: [{pattern: '^[\w.@+,-]+$', type: string}, {type: integer}, {type: 'null'}], description: The account to charge.}
      partition: {anyOf: [{pattern: '^[\w.@+,-]+$', type: string}, {type: 'null'}], description: The partition or queue.}
      jobs: {description: Submissions at a time., exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}
      minutes_per_job: {description: The work in a block of pairs., exclusiveMaximum: 1000000000.0, exclusiveMinimum: 0, type: number}
      max_memory_mb: {anyOf: [{exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}], description: The most memory that a job asks for.}
      max_minutes: {anyOf: [{exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}], description: The most time that a job asks for.}
    title: hpc
    type: object
  inference:
    additionalProperties: false
    properties:
      grid: {description: The number of points at which two curves are compared., maximum: 512, minimum: 2, type: integer}
      trim: {description: The share of each class that the antoch tests omit at each end., exclusiveMaximum: 0.5, exclusiveMinimum: 0, type: number}
      bandwidth: {description: 'The factor of min(sd, IQR / 1.34) * n_k^(-1/5) in antoch''s bandwidth.', exclusiveMinimum: 0, type: number}
      c_k: {description: The factor of n / n_k in antoch's kernel., exclusiveMinimum: 0, type: number}
      eigenvalues: {anyOf: [{exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}], description: How many of the largest eigenvalues the null keeps.}
      null_distribution: {description: How p is computed., enum: [exact, montecarlo], type: string}
      draws: {description: The number of draws in a simulation., exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}
      permutations: {description: The number of permutations in venkatraman., exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}
      level: {description: The level at which the critical value is given., exclusiveMaximum: 0.5, exclusiveMinimum: 0, type: number}
      resamples: {description: The number of resamples behind bands and bounds., exclusiveMaximum: 9223372036854775808, minimum: 2, type: integer}
    title: inference
    type: object
  input:
    additionalProperties: false
    properties:
      candidates: {anyOf: [{minLength: 1, type: string}, {type: 'null'}], description: The table of candidates.}
      contexts: {anyOf: [{minLength: 1, type: string}, {type: 'null'}], description: Context counts from an earlier extraction.}
      corpus: {anyOf: [{minLength: 1, type: string}, {items: {minLength: 1, type: string}, minItems: 1, type: array}, {type: 'null'}], description: Corpus files or globs.}
      gold: {anyOf: [{minLength: 1, type: string}, {type: 'null'}], description: A list of true collocations or of labelled candidates.}
      score_files: {anyOf: [{minLength: 1, type: string}, {items: {minLength: 1, type: string}, type: array}, {type: 'null'}], description: 'Files or globs of further scores, joined by words or id.'}
      files_are: {description: 'Whether several files on the command line are models of the same cases, or data sets.', enum: [auto, models, datasets], type: string}
      columns: {$ref: '#/$defs/Columns', description: Columns by name or 1-based number; false for no id or label.}
      positive: {anyOf: [{type: string}, {type: integer}, {type: number}, {type: boolean}, {items: {type: [string, integer, number, boolean]}, type: array}, {type: 'null'}], description: 'The label value or values that mean positive, or a bound such as <2.5.'}
      scores: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {items: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}]}, type: array}, {additionalProperties: {anyOf: [{enum: [higher, lower], type: string}, {type: 'null'}]}, type: object}, {type: 'null'}], description: 'The table''s own score columns, by name or glob: a list, or a map to higher or lower.'}
      annotators: {description: How several labels become one., enum: [unanimous, majority, any], type: string}
      encoding: {description: The table's character encoding., type: [string, 'null']}
      separator: {description: What separates its fields., type: [string, 'null']}
      decimal: {anyOf: [{enum: [point, comma, ., ','], type: string}, {type: 'null'}], description: Its decimal mark.}
      sheet: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}], description: 'The sheet of a workbook, by name or number.'}
      header: {anyOf: [{exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {const: 0, type: integer}, {type: boolean}, {type: 'null'}], description: 'The header''s line number, or false for none.'}
      N: {description: 'The number of bigram tokens, if no column holds it.', type: [integer, number, string, 'null']}
      gold_format: {$ref: '#/$defs/GoldFormat', description: How to read the gold list.}
      negative: {anyOf: [{type: string}, {type: integer}, {type: number}, {type: boolean}, {items: {type: [string, integer, number, boolean]}, type: array}, {type: 'null'}], description: The labels that mean negative; rows with any other are left out.}
      where: {additionalProperties: {anyOf: [{type: string}, {type: integer}, {type: number}, {type: boolean}, {items: {type: [string, integer, number, boolean]}, type: array}, {type: 'null'}]}, description: 'Keep rows with a value, one of a list, or fit a bound.', type: object}
      missing: {anyOf: [{enum: [lowest, drop], type: string}, {type: 'null'}], description: 'Drop a row that lacks a score, or rank it lowest. null drops, and asks if that would mislead.'}
      missing_values: {anyOf: [{type: string}, {type: integer}, {type: number}, {type: boolean}, {items: {type: [string, integer, number, boolean]}, type: array}, {additionalProperties: {anyOf: [{type: string}, {type: integer}, {type: number}, {type: boolean}, {items: {type: [string, integer, number, boolean]}, type: array}, {type: 'null'}]}, type: object}, {type: 'null'}], description: 'Further values that mean missing, such as -999; or a map from a score to such numbers.'}
      weight: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {type: 'null'}], description: A column that says how many cases a row stands for.}
      long: {anyOf: [{$ref: '#/$defs/Long'}, {type: 'null'}], description: The columns of a table with a row for each case and scorer.}
      directions: {anyOf: [{additionalProperties: {enum: [higher, lower], type: string}, type: object}, {enum: [higher, from_data], type: string}, {type: 'null'}], description: 'Whether higher or lower means positive, by score. null asks if one is clearly below chance.'}
      not_missing: {anyOf: [{type: string}, {type: integer}, {type: number}, {type: boolean}, {items: {type: [string, integer, number, boolean]}, type: array}, {type: 'null'}], description: 'Numbers that look like a code for missing, and are real scores.'}
      levels: {additionalProperties: {items: {type: [string, integer, number, boolean]}, type: array}, description: 'The values of each score that is text, lowest first.', type: object}
      class_columns: {anyOf: [{type: string}, {const: false, type: boolean}, {type: 'null'}], description: 'How columns of class scores are named, such as {scorer}_{class}; false if there are none.'}
      sampling_weight: {anyOf: [{type: string}, {exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {const: false, type: boolean}, {type: 'null'}], description: A column with 1 / the row's chance of being in the sample; false for none.}
      unlabelled: {anyOf: [{enum: [left_out, negative], type: string}, {type: 'null'}], description: 'What rows without a label are. null leaves them out, and asks if only the tops have labels.'}
      letter_case: {description: Whether words in a gold list or a score file must match in letter case., enum: [auto, exact, ignore], type: string}
      inspect: {description: 'Look for copies of the label, grouping columns and other pitfalls, and ask about them.', type: boolean}
    title: input
    type: object
  report:
    additionalProperties: false
    properties:
      ids: {description: 'Whether the page shows the ids of rows and units, and not line numbers.', type: boolean}
    title: report
    type: object
  study:
    additionalProperties: false
    properties:
      datasets: {anyOf: [{additionalProperties: {anyOf: [{additionalProperties: true, type: object}, {minLength: 1, type: string}, {type: 'null'}]}, type: object}, {minLength: 1, type: string}, {type: 'null'}], description: 'Each data set''s own settings or file, by name; or the path of a sheet of them.'}
      split: {anyOf: [{type: string}, {items: {type: string}, type: array}, {type: 'null'}], description: One or more columns; each of their values becomes a data set.}
      overrides: {additionalProperties: {additionalProperties: true, type: object}, description: 'Further settings for single data sets, by name, however those were given.', type: object}
      vary: {additionalProperties: true, description: Lists of values by dotted key; every combination is analysed., type: object}
      reports: {description: Whether each analysis gets figures and a report too., type: boolean}
    title: study
    type: object
additionalProperties: false
properties:
  input: {$ref: '#/$defs/input'}
  extract: {$ref: '#/$defs/extract'}
  annotation: {$ref: '#/$defs/annotation'}
  contexts: {$ref: '#/$defs/contexts'}
  inference: {$ref: '#/$defs/inference'}
  curves: {$ref: '#/$defs/curves'}
  clustering: {$ref: '#/$defs/clustering'}
  figures: {$ref: '#/$defs/figures'}
  report: {$ref: '#/$defs/report'}
  combine: {$ref: '#/$defs/combine'}
  study: {$ref: '#/$defs/study'}
  hpc: {$ref: '#/$defs/hpc'}
  measures: {anyOf: [{type: string}, {items: {type: string}, type: array}, {type: 'null'}], description: 'Ids, aliases and sets.'}
  formulas: {additionalProperties: {anyOf: [{$ref: '#/$defs/Formula'}, {type: string}]}, description: 'Your own measures, by name.', type: object}
  tests: {description: The tests that each pair gets; the first leads., items: {enum: [antoch_paired, antoch, nbest, delong, venkatraman], type: string}, minItems: 1, type: array}
  dependence: {anyOf: [{minLength: 1, type: string}, {items: {minLength: 1, type: string}, maxItems: 2, minItems: 1, type: array}], description: 'auto, none, or one or two columns whose equal values mark dependent rows.'}
  criteria: {anyOf: [{type: string}, {items: {type: string}, type: array}, {type: 'null'}], description: What measures are ranked by; the first leads., minLength: 1}
  breakdown: {anyOf: [{minLength: 1, type: string}, {items: {minLength: 1, type: string}, type: array}], description: 'auto, none, or the columns within whose levels the measures are ranked again.'}
  prefer: {anyOf: [{items: {minLength: 1, type: string}, type: array}, {type: 'null'}], description: The measures to recommend when they are as good as the leader; by default the well-known ones.}
  names: {additionalProperties: {minLength: 1, type: string}, description: 'What figures, LaTeX and the report call a measure, by its id.', type: object}
  alpha: {description: The level at which the tree is cut., exclusiveMaximum: 1, exclusiveMinimum: 0, type: number}
  margin: {description: The area between two curves below which they are equivalent., exclusiveMaximum: 1, exclusiveMinimum: 0, type: number}
  pairs_per_job: {anyOf: [{exclusiveMaximum: 9223372036854775808, minimum: 1, type: integer}, {const: auto, type: string}, {type: 'null'}], description: 'The pairs in a job; by default 1, or auto on a cluster.'}
  confidence: {description: 'The level of intervals, bands and bounds.', exclusiveMaximum: 1, exclusiveMinimum: 0, maximum: 0.999999999999999, type: number}
  seed: {description: The seed of every random stream., minimum: 0, type: integer}
  pathvars: {additionalProperties: {type: string}, description: Snakemake's path variables., type: object}
title: rocequiv
type: object
