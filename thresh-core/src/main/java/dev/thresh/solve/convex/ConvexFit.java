package dev.thresh.solve.convex;

import dev.thresh.model.Model;

/**
 * A convex method's low-rank part in factored form, and what factoring it showed.
 *
 * @param model in the data's units
 * @param penalty the part's weighted nuclear norms, in working units
 * @param full whether no rank is below its limit
 * @param flat whether every spectrum is like that of noise
 */
record ConvexFit<M extends Model>(M model, double penalty, boolean full, boolean flat) {}
