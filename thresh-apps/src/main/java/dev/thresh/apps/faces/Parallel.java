package dev.thresh.apps.faces;

import dev.thresh.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;

/** Collects the results of numbered tasks. */
final class Parallel {
  private Parallel() {}

  /** The results of tasks 0 to {@code count - 1}, in that order. */
  static <T> List<T> map(Workers workers, int count, IntFunction<T> task) {
    var results = new AtomicReferenceArray<T>(count);
    workers.forEach(count, i -> results.set(i, task.apply(i)));
    List<T> list = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      list.add(results.get(i));
    }
    return list;
  }
}
