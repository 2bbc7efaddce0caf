"""The works that a methods text may cite."""

TALK = "Antoch et al. 2010"
_REFERENCES = {
    TALK: "Antoch, Bětinec, Prchal and Sarda (2010). O testování shody ROC křivek. Talk, 4 February 2010.",
    "Benjamini and Hochberg 1995": "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery "
    "rate: a practical and powerful approach to multiple testing. Journal of the Royal Statistical "
    "Society B 57, 289–300.",
    "Cameron et al. 2011": "Cameron, A. C., Gelbach, J. B. and Miller, D. L. (2011). Robust inference with "
    "multiway clustering. Journal of Business and Economic Statistics 29, 238–249.",
    "Demšar 2006": "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. "
    "Journal of Machine Learning Research 7, 1–30.",
    "DeLong et al. 1988": "DeLong, E. R., DeLong, D. M. and Clarke-Pearson, D. L. (1988). Comparing the "
    "areas under two or more correlated receiver operating characteristic curves: a nonparametric "
    "approach. Biometrics 44, 837–845.",
    "Efron 1983": "Efron, B. (1983). Estimating the error rate of a prediction rule: improvement on "
    "cross-validation. Journal of the American Statistical Association 78, 316–331.",
    "Fellbaum 1998": "Fellbaum, C., editor (1998). WordNet: An Electronic Lexical Database. MIT Press.",
    "Friedman 1937": "Friedman, M. (1937). The use of ranks to avoid the assumption of normality implicit in "
    "the analysis of variance. Journal of the American Statistical Association 32, 675–701.",
    "Holm 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics 6, 65–70.",
    "Mogstad et al. 2024": "Mogstad, M., Romano, J. P., Shaikh, A. M. and Wilhelm, D. (2024). Inference for "
    "ranks with applications to mobility across neighbourhoods and academic achievement across countries. "
    "Review of Economic Studies 91, 476–518.",
    "Newcombe 2006": "Newcombe, R. G. (2006). Confidence intervals for an effect size measure based on the "
    "Mann-Whitney statistic. Part 2: asymptotic methods and evaluation. Statistics in Medicine 25, 559–573.",
    "Obuchowski 1997": "Obuchowski, N. A. (1997). Nonparametric analysis of clustered ROC curve data. "
    "Biometrics 53, 567–578.",
    "Owen 2007": "Owen, A. B. (2007). The pigeonhole bootstrap. Annals of Applied Statistics 1, 386–411.",
    "Pecina 2005": "Pecina, P. (2005). An extensive empirical study of collocation extraction methods. "
    "Proceedings of the ACL Student Research Workshop.",
    "Pecina and Schlesinger 2006": "Pecina, P. and Schlesinger, P. (2006). Combining association measures "
    "for collocation extraction. Proceedings of the COLING/ACL 2006 Main Conference Poster Sessions.",
    "Rice 1980": "Rice, S. O. (1980). Distribution of quadratic forms in normal random variables: "
    "evaluation by numerical integration. SIAM Journal on Scientific and Statistical Computing 1, 438–448.",
    "Venkatraman and Begg 1996": "Venkatraman, E. S. and Begg, C. B. (1996). A distribution-free procedure "
    "for comparing receiver operating characteristic curves from a paired experiment. Biometrika 83, "
    "835–848.",
    "Youden 1950": "Youden, W. J. (1950). Index for rating diagnostic tests. Cancer 3, 32–35.",
    "Zou and Donner 2008": "Zou, G. Y. and Donner, A. (2008). Construction of confidence limits about effect "
    "measures: a general approach. Statistics in Medicine 27, 1693–1702.",
}


def cited_in(text: str) -> list[str]:
    return sorted(reference for key, reference in _REFERENCES.items() if key in text)
