package dev.thresh.cli.report;

import dev.thresh.model.Diagnostics;
import dev.thresh.model.Doubt;
import java.util.ArrayList;
import java.util.List;

/** All that one run warns of, for the terminal, {@code summary.json} and the report alike. */
public final class Warnings {
  private final List<Doubt> doubts = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** Adds a sentence that casts no doubt on the result, unless it is there already. */
  public synchronized void add(String note) {
    if (!notes.contains(note)) {
      notes.add(note);
    }
  }

  /** Adds a reason not to trust the result, unless it is there already. */
  public synchronized void add(Doubt doubt) {
    if (!doubts.contains(doubt)) {
      doubts.add(doubt);
    }
  }

  /** Adds a solver's doubts and notes. */
  public void add(Diagnostics diagnostics) {
    diagnostics.doubts().forEach(this::add);
    diagnostics.notes().forEach(this::add);
  }

  /** The doubts, each with its next step, and then the notes. */
  public synchronized List<String> sentences() {
    List<String> all = new ArrayList<>();
    for (Doubt doubt : doubts) {
      all.add(doubt.toString());
    }
    all.addAll(notes);
    return all;
  }

  synchronized List<Doubt> doubts() {
    return List.copyOf(doubts);
  }

  synchronized List<String> notes() {
    return List.copyOf(notes);
  }
}
