package dev.thresh.solve.cp;

/**
 * How well a CP model of one rank is borne out. Outliers count in none of the figures, and one that
 * cannot be measured is NaN.
 *
 * @param explained one less the residuals' sum of squares over the data's
 * @param heldOutError the median absolute error at entries that the fit did not see
 * @param coreConsistency in percent: near 100 if the components are trilinear (Bro and Kiers)
 * @param splitHalf the least Tucker congruence between matched loadings, of fits to the even and to
 *     the odd slices of mode 0
 */
public record RankEvidence(
    int rank, double explained, double heldOutError, double coreConsistency, double splitHalf) {}
