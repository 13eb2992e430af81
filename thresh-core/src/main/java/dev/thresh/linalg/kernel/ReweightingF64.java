package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;

/** Choices are made by arithmetic, in short loops: the JIT vectorises no masks and no long loop. */
final class ReweightingF64 implements Reweighting {
  static final Reweighting INSTANCE = new ReweightingF64();

  @Override
  public int psi(Buffer residuals, double clip, double cut, Buffer psi, int count) {
    flagBelow(residuals, cut, psi, count);
    int kept = (int) psi.dot(psi, count);
    var r = F64.array(residuals);
    var out = F64.array(psi);
    var high = F64.real(clip);
    var low = -high;
    for (int i = 0; i < count; i++) {
      out[i] *= Math.max(low, Math.min(high, r[i]));
    }
    return kept;
  }

  @Override
  public void huber(Buffer residuals, double clip, double cut, Buffer weights, int count) {
    flagBelow(residuals, cut, weights, count);
    var r = F64.array(residuals);
    var out = F64.array(weights);
    var high = Math.max(F64.real(clip), F64.LEAST);
    for (int i = 0; i < count; i++) {
      out[i] = out[i] * high / Math.max(high, Math.abs(r[i]));
    }
  }

  private static void flagBelow(Buffer residuals, double cut, Buffer flags, int count) {
    var r = F64.array(residuals);
    var out = F64.array(flags);
    var limit = F64.real(cut);
    for (int i = 0; i < count; i++) {
      out[i] = Math.max(0, Math.signum(limit - Math.abs(r[i])));
    }
  }
}
