"""What the symbols in the measures' formulas mean. Backticks mark code."""

OF_TABLES = {
    "`Oij`, `Eij`": "the observed cells (O11 = a, O12 = b, O21 = c, O22 = d) and the expected"
    " ones, `Ri*Cj/N`",
    "`E`": "`E11`, the expected frequency of the pair",
    "`D`": "`a*d - b*c`; the pair is attracted if D > 0 and repelled if D < 0",
    "`ln`, `lg`, `log10`": "logarithms to the bases e, 2 and 10",
    "`m`": "in `lrc`, the number of candidates",
}
OF_CONTEXTS = {
    "`C_x`, `C_xy`": "the counts of open-class words around a word, and around the pair",
    "`Cl_xy`, `Cr_xy`": "the counts of the words just before and just after the pair",
    "`f(w|C)`, `P(w|C)`": "the count and the share of w in a context; `px` and `py` are the shares "
    "in `C_x` and `C_y`",
    "`P(w)`, `P(x*)`, `P(*y)`": "the share of w among all open-class tokens; R1/N; C1/N",
    "`H`, `KL`, `s`": "entropy and Kullback-Leibler divergence, in bits; smoothing towards `P(w)`",
    "`size(C)`, `df(w)`": "the number of different words in a context; the number of words whose "
    "context holds w",
    "`cos(u, v)`, `dice(u, v)`": "`sum u*v / sqrt(sum u^2 * sum v^2)`; `2*sum u*v / (sum u^2 + sum v^2)`",
    "`v_i`, `s_i`": "in `gries_dp`, the pair's occurrences in document i, and its share of the tokens",
    "`d`, `m`": "in the offsets, the distance between the two words of an occurrence, and its mean",
}
