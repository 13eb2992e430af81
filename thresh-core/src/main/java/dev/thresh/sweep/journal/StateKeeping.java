package dev.thresh.sweep.journal;

import dev.thresh.tensor.TensorSource;

/** Data that asks a solver to save its state. A solver that cannot must refuse it. */
public interface StateKeeping extends TensorSource {}
