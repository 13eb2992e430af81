package dev.thresh.solve;

final class Tune {
  static final boolean TRACE = Boolean.getBoolean("trace");

  static double of(String name, double value) {
    String given = System.getProperty(name);
    return given == null ? value : Double.parseDouble(given);
  }
}
