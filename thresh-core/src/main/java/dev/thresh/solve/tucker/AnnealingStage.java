package dev.thresh.solve.tucker;

/**
 * The stages of a robust Tucker fit. Pictures take their own way, because a patch pasted on one has
 * rank 1 and the usual soft weight would learn it.
 */
enum AnnealingStage {
  /** Cauchy's weight: soft enough that even the largest true entries keep pulling. */
  SEARCH(2.5, 0, false),
  /** Tight, so that outliers of one sign do not pull back a fit that was shifted off them. */
  SQUEEZE(1.2, 1, false),
  /** Wide, to use all the inliers. */
  POLISH(4, 0, false),
  /** A picture's broad features only, which must be learnt whole before anything is rejected. */
  OUTLINE(2, 0, true),
  /** Its details, with a weight so steep that a patch does not pull at all. */
  DETAIL(1.3, 1, true),
  /** Wider, now that the patches lie far outside. */
  FINISH(3.5, 0.7, true);

  /** In standard deviations of the residual. */
  final double cutoff;

  final double steepness;
  final boolean picture;

  AnnealingStage(double cutoff, double steepness, boolean picture) {
    this.cutoff = cutoff;
    this.steepness = steepness;
    this.picture = picture;
  }
}
