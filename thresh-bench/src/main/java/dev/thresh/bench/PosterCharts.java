package dev.thresh.bench;

import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.style.Styler;

/** Draws the poster's figures: error above and time below, one column for each kind of damage. */
final class PosterCharts {
  private static final int WIDTH = 520;
  private static final int HEIGHT = 400;

  /** Rounding, where an error of exactly 0 is drawn on the logarithmic axis. */
  private static final double LEAST = 1e-16;

  private PosterCharts() {}

  static void write(List<Poster.Point> points, Path file) throws IOException {
    List<PosterDamage> damages = points.stream().map(Poster.Point::damage).distinct().toList();
    List<XYChart> charts = new ArrayList<>();
    for (PosterDamage damage : damages) {
      charts.add(chart(points, damage, "relative error", Poster.Point::error));
    }
    for (PosterDamage damage : damages) {
      charts.add(chart(points, damage, "seconds", Poster.Point::seconds));
    }
    BitmapEncoder.saveBitmap(
        charts, 2, damages.size(), file.toString(), BitmapEncoder.BitmapFormat.PNG);
  }

  private static XYChart chart(
      List<Poster.Point> points,
      PosterDamage damage,
      String quantity,
      ToDoubleFunction<Poster.Point> value) {
    var chart = new XYChart(WIDTH, HEIGHT);
    chart.setTitle(damage.title());
    chart.setXAxisTitle(damage.axis());
    chart.setYAxisTitle(quantity);
    chart.getStyler().setYAxisLogarithmic(true);
    chart.getStyler().setChartBackgroundColor(Color.WHITE);
    chart.getStyler().setLegendPosition(Styler.LegendPosition.OutsideS);
    chart.getStyler().setLegendLayout(Styler.LegendLayout.Horizontal);
    for (PosterMethod method : points.stream().map(Poster.Point::method).distinct().toList()) {
      List<Poster.Point> line =
          points.stream().filter(p -> p.damage() == damage && p.method() == method).toList();
      chart.addSeries(
          method.label(),
          line.stream().mapToDouble(Poster.Point::level).toArray(),
          line.stream().mapToDouble(p -> Math.max(LEAST, value.applyAsDouble(p))).toArray());
    }
    return chart;
  }
}
