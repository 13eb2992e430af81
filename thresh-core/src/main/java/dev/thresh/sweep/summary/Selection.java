package dev.thresh.sweep.summary;

/** Order statistics by Hoare's selection. A sort would cost a small job 20 ms. */
public final class Selection {
  private Selection() {}

  /** The value at a place in the order of the first so many, which are reordered about it. */
  public static double select(double[] values, int count, int place) {
    for (int low = 0, high = count - 1; low < high; ) {
      double pivot = values[place];
      int i = low;
      int j = high;
      while (i <= j) {
        if (values[i] < pivot) {
          i++;
        } else if (values[j] > pivot) {
          j--;
        } else {
          double swapped = values[i];
          values[i++] = values[j];
          values[j--] = swapped;
        }
      }
      low = j < place ? i : low;
      high = place < i ? j : high;
    }
    return values[place];
  }
}
