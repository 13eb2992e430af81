package dev.thresh.linalg;

final class HuberF64 implements Huber {
  static final Huber INSTANCE = new HuberF64();

  @Override
  public void subtract(Buffer data, double scale, Buffer model, int count) {
    var a = F64.array(data);
    var low = F64.array(model);
    var factor = F64.real(scale);
    var far = F64.real(FAR);
    for (int i = 0; i < count; i++) {
      var residual = a[i] * factor - low[i];
      var near = F64.below(residual, far);
      a[i] = F64.keep(residual, near) + F64.keep(far, ~near);
    }
  }

  @Override
  public int pull(Buffer residuals, double clip, double cut, Buffer pulls, int count) {
    var r = F64.array(residuals);
    var out = F64.array(pulls);
    var high = F64.real(clip);
    var low = F64.real(-clip);
    var limit = F64.real(cut);
    var kept = F64.NONE;
    for (int i = 0; i < count; i++) {
      var below = F64.below(r[i], limit);
      out[i] = F64.keep(Math.max(low, Math.min(high, r[i])), below);
      kept -= below;
    }
    return (int) kept;
  }

  @Override
  public void weigh(Buffer residuals, double clip, double cut, Buffer weights, int count) {
    var r = F64.array(residuals);
    var out = F64.array(weights);
    var high = F64.real(clip);
    var limit = F64.real(cut);
    for (int i = 0; i < count; i++) {
      out[i] = F64.keep(high / Math.max(high, Math.abs(r[i])), F64.below(r[i], limit));
    }
  }
}
