package dev.thresh.io;

import dev.thresh.io.format.Reading;
import dev.thresh.io.numpy.NpzReader;
import dev.thresh.io.numpy.NpzWriter;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.tensor.ElementType;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * How a saved model was made. It holds no time and no path, so that the same fit gives the same
 * file, and a file that is passed on says nothing about the machine.
 *
 * @param software the program and its release, such as "thresh 0.1.0"
 * @param method the method's name on the command line
 * @param dataType the type of the data
 * @param parameters every parameter, given or chosen, as text
 * @param iterations how many the solver ran
 * @param stopReason why it stopped, as in {@code summary.json}
 * @param doubtful whether the solver said not to trust the model; the warnings say why
 * @param warnings the solver's sentences for the user
 * @param outlierFraction the share of the observed entries that were outliers
 * @param noiseLevel the standard deviation of the other entries' residuals
 */
public record Provenance(
    String software,
    String method,
    ElementType dataType,
    Map<String, String> parameters,
    int iterations,
    String stopReason,
    boolean doubtful,
    List<String> warnings,
    double outlierFraction,
    double noiseLevel) {
  /** That of a model which was put together by hand or by another program. */
  public static final Provenance UNKNOWN =
      new Provenance(
          "", "", ElementType.FLOAT64, Map.of(), 0, "", false, List.of(), Double.NaN, Double.NaN);

  private static final String PARAMETER = "parameter_";

  /** Copies the collections. */
  public Provenance {
    parameters = Collections.unmodifiableMap(new LinkedHashMap<>(parameters));
    warnings = List.copyOf(warnings);
  }

  /** That of a result of this release. */
  public static Provenance of(Decomposition<?> result) {
    Diagnostics diagnostics = result.diagnostics();
    Map<String, String> parameters = new LinkedHashMap<>();
    for (Map.Entry<String, Object> parameter : diagnostics.parameters().entrySet()) {
      parameters.put(parameter.getKey(), parameter.getValue().toString());
    }
    String release = Provenance.class.getPackage().getImplementationVersion();
    return new Provenance(
        "thresh ".concat(Objects.requireNonNullElse(release, "(unreleased)")),
        diagnostics.method(),
        result.data().type(),
        parameters,
        diagnostics.iterations(),
        diagnostics.stopReason().name().toLowerCase(Locale.ROOT),
        diagnostics.doubtful(),
        diagnostics.warnings(),
        diagnostics.outlierFraction(),
        diagnostics.noiseLevel());
  }

  /** Why whoever uses the model should not trust it; empty if there is no such reason. */
  public List<String> doubts() {
    return doubtful ? warnings.stream().map("doubtful model: "::concat).toList() : List.of();
  }

  void writeTo(NpzWriter npz) throws IOException {
    npz.put("software", software);
    npz.put("method", method);
    npz.put("data_type", dataType.toString());
    for (Map.Entry<String, String> parameter : parameters.entrySet()) {
      npz.put(PARAMETER.concat(parameter.getKey()), parameter.getValue());
    }
    npz.put("iterations", iterations);
    npz.put("stop_reason", stopReason);
    npz.put("doubtful", doubtful ? 1 : 0);
    npz.put("warnings", String.join("\n", warnings));
    npz.put("outlier_fraction", outlierFraction);
    npz.put("noise_level", noiseLevel);
  }

  static Provenance readFrom(NpzReader npz) throws IOException {
    if (!npz.names().contains("software")) {
      return UNKNOWN;
    }
    String type = npz.text("data_type").toUpperCase(Locale.ROOT);
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String name : npz.names()) {
      if (name.startsWith(PARAMETER)) {
        parameters.put(name.substring(PARAMETER.length()), npz.text(name));
      }
    }
    return new Provenance(
        npz.text("software"),
        npz.text("method"),
        Reading.byLibrary(() -> ElementType.valueOf(type)),
        parameters,
        (int) npz.tensor("iterations").get(0),
        npz.text("stop_reason"),
        npz.tensor("doubtful").get(0) != 0,
        npz.text("warnings").lines().toList(),
        npz.tensor("outlier_fraction").get(0),
        npz.tensor("noise_level").get(0));
  }
}
