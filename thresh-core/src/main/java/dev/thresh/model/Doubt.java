package dev.thresh.model;

/**
 * A reason not to trust a result.
 *
 * @param finding what was seen, in words for the user
 */
public record Doubt(Kind kind, String finding) {
  /** What is in doubt. Each kind has its own remedy. */
  public enum Kind {
    /** The model predicts little or nothing of the data. */
    NO_STRUCTURE("check that the modes are the right ones, and that like slices line up"),
    /** The outliers are too many, or too like the noise, to be told from it. */
    TOO_MANY_OUTLIERS("mark the entries known to be bad as missing, and fit again"),
    /** The model has too many parameters for the entries that check it. */
    TOO_FEW_ENTRIES("give lower ranks, or more data"),
    /** Some values that were filled in follow from no observed entry. */
    UNSUPPORTED_FILL("do not use the values filled in there, or leave those slices out"),
    /** The residual or the sparse part is itself of low rank. */
    STRUCTURE_LEFT(
        "look at the sparse part and the residual; if they hold signal, give higher ranks"),
    /** The low-rank part may be good, but its components mean nothing one by one. */
    DEGENERATE("give a lower rank, or ask for nonnegative factors"),
    /** The fit was still moving when it stopped. */
    UNFINISHED("allow more iterations, try another seed, or give the ranks"),
    /** The data is of a kind that something else serves better. */
    WRONG_METHOD("try the method that suits it"),
    /** The model that the samples were projected on was itself in doubt. */
    DOUBTFUL_MODEL("settle the doubt about the model first");

    private final String nextStep;

    Kind(String nextStep) {
      this.nextStep = nextStep;
    }
  }

  /** What the user can do about it. */
  public String nextStep() {
    return kind.nextStep;
  }

  /** The finding and the next step, as one sentence. */
  @Override
  public String toString() {
    return finding + "; " + nextStep();
  }
}
