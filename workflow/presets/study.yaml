# A study on the example: its commonest tag patterns at three frequency thresholds. These data sets share
# words, which the intervals allow for.
measures:
  [pmi, npmi, log_dice, t_test, z_score, chi_squared, log_likelihood_ratio, odds_ratio, joint_probability,
   delta_p_y_given_x, lrc, cosine_context_tfidf]
pairs_per_job: auto
study:
  datasets:
    adjective-noun: {input: {where: {pos: ADJ NOUN}}}
    noun-noun: {input: {where: {pos: NOUN NOUN}}}
    noun-adjective: {input: {where: {pos: NOUN ADJ}}}
    verb-noun: {input: {where: {pos: VERB NOUN}}}
  vary:
    input.where.f: [">=3", ">=4", ">=5"]
