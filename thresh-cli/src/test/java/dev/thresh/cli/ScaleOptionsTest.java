package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher's part of --memory and --spark. */
@DisabledOnOs(OS.WINDOWS)
class ScaleOptionsTest {
  private static final String LAUNCHER =
      """
      set -eu
      unset SPARK_LOCAL_IP
      options=(java) class_path=lib root=root
      build() { echo -n "built $1; "; }
      source "$0"
      echo "${options[*]} -cp $class_path ${SPARK_LOCAL_IP:-}"
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "decompose a -o b | java -cp lib",
        "a --memory 500m | java -Xmx368750000 -XX:MaxDirectMemorySize=31250000 -cp lib",
        "--memory=1.6GB a | java -Xmx1400000000 -XX:MaxDirectMemorySize=100000000 -cp lib",
        "--memory 0208M | java -Xmx95000000 -XX:MaxDirectMemorySize=13000000 -Xmn15833333",
        "--memory 20m | java -cp lib",
        "--memory lots | java -cp lib",
        "--spark local[2] | built thresh-spark; java",
        "--spark=local[*] | target/lib/jars/* 127.0.0.1"
      })
  void turnsOptionsIntoThoseOfTheJvm(String arguments, String expected) throws Exception {
    Path script = Path.of("src/main/bin/scale-options");
    Path found = Files.exists(script) ? script : Path.of("thresh-cli").resolve(script);
    var bash = new ProcessBuilder("bash", "-c", LAUNCHER, found.toString());
    for (String argument : arguments.split(" ", -1)) {
      bash.command().add(argument);
    }
    assertThat(Child.Ended.of(bash.start()).said()).contains(expected);
  }
}
