/** Tensors, models and solvers. */
@SuppressWarnings("module") // The modules that share its internals are built after it.
module dev.thresh.core {
  requires static org.jspecify;

  exports dev.thresh;
  exports dev.thresh.linalg;
  exports dev.thresh.model;
  exports dev.thresh.solve;
  exports dev.thresh.solve.convex;
  exports dev.thresh.solve.cp;
  exports dev.thresh.solve.tucker;
  exports dev.thresh.sweep;
  exports dev.thresh.synthetic;
  exports dev.thresh.tensor;
  exports dev.thresh.contraction to
      dev.thresh.apps;
  exports dev.thresh.fit to
      dev.thresh.apps;
  exports dev.thresh.linalg.blas to
      dev.thresh.apps;
  exports dev.thresh.linalg.kernel to
      dev.thresh.io,
      dev.thresh.apps;
  exports dev.thresh.memory to
      dev.thresh.io,
      dev.thresh.video,
      dev.thresh.apps;
  exports dev.thresh.model.split to
      dev.thresh.io,
      dev.thresh.apps;
  exports dev.thresh.noise to
      dev.thresh.io,
      dev.thresh.apps;
  exports dev.thresh.sweep.pass to
      dev.thresh.io,
      dev.thresh.apps;
  exports dev.thresh.sweep.summary to
      dev.thresh.io,
      dev.thresh.apps;
  exports dev.thresh.tensor.modes to
      dev.thresh.io,
      dev.thresh.apps;
}
