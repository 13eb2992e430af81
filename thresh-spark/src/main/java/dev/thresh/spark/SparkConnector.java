package dev.thresh.spark;

import dev.thresh.BadInputException;
import dev.thresh.io.spi.Cluster;
import dev.thresh.sweep.Sweeper;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** Starts the command's own context. Spark's system properties override its defaults. */
public final class SparkConnector implements Cluster.Connector {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String STANDALONE = "spark://";

  /** Spark itself takes a minute to give up on a master that is not there. */
  private static final int CONNECT_MILLIS = 5000;

  /** Executors normally join within seconds; Spark waits for them for ever, and in silence. */
  private static final int PATIENCE_SECONDS = 30;

  /** For {@link java.util.ServiceLoader}. */
  public SparkConnector() {}

  @Override
  public Cluster connect(String master, Consumer<String> warnings) throws IOException {
    if (master.startsWith(STANDALONE)) {
      checkListening(master);
    }
    JavaSparkContext context;
    try {
      context = new JavaSparkContext(settings(master));
    } catch (Exception e) {
      // Scala throws checked exceptions without declaring them.
      String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      String remedy =
          cause.contains("driver memory")
              ? "Give --memory 700m or more."
              : "Give a master such as local[2] or spark://HOST:7077.";
      throw new BadInputException("--spark " + master + ": " + cause + "\n" + remedy, e);
    }
    CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS)
        .execute(() -> warnIfAlone(context, warnings));
    return new SparkCluster(context);
  }

  static SparkConf settings(String master) {
    SparkConf settings =
        new SparkConf()
            .setMaster(master)
            .setIfMissing("spark.app.name", "thresh")
            .setIfMissing("spark.ui.enabled", "false")
            .setIfMissing("spark.ui.showConsoleProgress", "false")
            // Summaries are as large as the factors, which the driver must hold in any case.
            .setIfMissing("spark.driver.maxResultSize", "0")
            .setIfMissing("spark.executorEnv.OPENBLAS_NUM_THREADS", "1");
    boolean local = master.equals("local") || master.startsWith("local[");
    if (local || master.startsWith(STANDALONE + LOOPBACK + ":")) {
      settings.set("spark.driver.bindAddress", LOOPBACK).set("spark.driver.host", LOOPBACK);
    }
    return local
        ? settings
        : settings.setIfMissing(
            "spark.jars", String.join(",", jars(jarOf(SparkTensor.class), jarOf(Sweeper.class))));
  }

  /**
   * What executors need beside Spark: this module, the others and OpenBLAS, which lie by the core,
   * and OpenBLAS for platforms other than the driver's, in the folder {@code executors}.
   */
  static Collection<String> jars(Path spark, Path core) {
    // Spark refuses two files of one name.
    Map<String, String> jars = new TreeMap<>();
    jars.put(spark.toFile().getName(), spark.toUri().toString());
    for (Path folder : List.of(core.resolveSibling(""), spark.resolveSibling("executors"))) {
      String[] names =
          folder.toFile().list((_, name) -> name.matches("(thresh|openblas)-.*\\.jar"));
      for (String name : names == null ? new String[0] : names) {
        jars.putIfAbsent(name, folder.resolve(name).toUri().toString());
      }
    }
    return jars.values();
  }

  private static Path jarOf(Class<?> member) {
    URL location = member.getProtectionDomain().getCodeSource().getLocation();
    return Path.of(URI.create(location.toString()));
  }

  /** A standalone master may be a list of them, of which one must answer. */
  private static void checkListening(String master) {
    String cause = "";
    for (String address : master.substring(STANDALONE.length()).split(",", -1)) {
      try (var socket = new Socket()) {
        URI uri = URI.create(STANDALONE + address);
        socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()), CONNECT_MILLIS);
        return;
      } catch (IOException | IllegalArgumentException e) {
        cause = String.valueOf(e.getMessage());
      }
    }
    throw new BadInputException(
        "--spark %s: no master answers there (%s); check its host and port"
            .formatted(master, cause));
  }

  private static void warnIfAlone(JavaSparkContext context, Consumer<String> warnings) {
    // The driver is on this list too.
    if (!context.isLocal()
        && !context.sc().isStopped()
        && context.sc().statusTracker().getExecutorInfos().length <= 1) {
      warnings.accept(
          "still waiting for Spark executors; check that workers have cores and memory free");
    }
  }
}
