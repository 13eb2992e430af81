package dev.thresh.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.thresh.io.Tensors;
import dev.thresh.synthetic.Planted;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The manual, the help and the demo say nothing that does not work. */
class ManualTest {
  private static final String DEMO = "thresh-demo";

  private static final String IMPORTS =
      "java.nio.file java.util dev.thresh dev.thresh.io dev.thresh.linalg dev.thresh.model"
          + " dev.thresh.solve dev.thresh.sweep dev.thresh.synthetic dev.thresh.tensor"
          + " dev.thresh.solve.tucker dev.thresh.solve.cp dev.thresh.solve.convex"
          + " dev.thresh.apps.faces dev.thresh.apps.foreground dev.thresh.apps.repair"
          + " dev.thresh.apps.events dev.thresh.io.calendar";

  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*;$");

  /** A comment after a line that prints says what it prints. */
  private static final Pattern PRINTED = Pattern.compile("System\\.out\\.println\\(.*; +// (.*)");

  @TempDir static Path demo;

  @BeforeAll
  static void runTheDemo() {
    assertThat(run(new Invocation(List.of("demo", "-o", demo.toString()))))
        .contains("The results are in " + demo);
  }

  @Test
  void theDemoRecoversItsTensorAndDrawsWhatItDid() throws IOException {
    var truth = Tensors.read(demo.resolve("cube-true.npy"));
    assertThat(Planted.error(truth, Tensors.read(demo.resolve("cube-parts/lowrank.npy"))))
        .isLessThan(1e-6);
    assertThat(Tensors.read(demo.resolve("overview.png")).shape())
        .isEqualTo(Tensors.read(Page.ROOT.resolve("docs/overview.png")).shape());
    assertThat(demo.resolve("street-parts/report.html")).isNotEmptyFile();
  }

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/commands.md"})
  void commandsRun(String name) throws IOException {
    List<Invocation> commands = Page.read(name).commands();
    assertThat(commands).isNotEmpty();
    for (Invocation command : commands) {
      if (!command.words().equals(List.of("demo"))) {
        run(
            new Invocation(
                command.words().stream().map(w -> w.replace(DEMO, demo.toString())).toList()));
      }
    }
  }

  @Test
  void whatTheDemoSuggestsIsInTheManual() throws IOException {
    String manual = Page.read("README.md").text() + Page.read("docs/commands.md").text();
    for (String suggestion : DemoCommand.SUGGESTIONS) {
      assertThat(manual).contains("thresh " + suggestion.replace("@", DEMO + "/"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/java.md"})
  void javaRunsAndPrintsWhatItSays(String name, @TempDir Path classes) throws Exception {
    List<String> blocks = Page.read(name).blocks("java");
    compile(blocks, classes);
    var printed = new ByteArrayOutputStream();
    PrintStream out = System.out;
    try (var loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      System.setOut(new PrintStream(printed, true, UTF_8));
      for (int i = 0; i < blocks.size(); i++) {
        loader.loadClass("Example" + i).getMethod("run").invoke(null);
      }
    } finally {
      System.setOut(out);
    }
    var promised = PRINTED.matcher(String.join("", blocks)).results().map(line -> line.group(1));
    assertThat(printed.toString(UTF_8).lines()).isNotEmpty().isEqualTo(promised.toList());
  }

  @ParameterizedTest
  @MethodSource("dev.thresh.cli.Page#all")
  void examplesCompileOrParse(Page page, @TempDir Path classes) throws IOException {
    if (!page.blocks("java").isEmpty()) {
      compile(page.blocks("java"), classes);
    }
    page.commands().forEach(ManualTest::parse);
  }

  @ParameterizedTest
  @MethodSource("dev.thresh.cli.Page#all")
  void linksLeadSomewhere(Page page) throws IOException {
    for (String link : page.links()) {
      String[] parts = link.split("#", -1);
      Path here = Path.of(page.name());
      Path target = parts[0].isEmpty() ? here : here.resolveSibling(parts[0]);
      assertThat(Page.ROOT.resolve(target)).as(page + " links to " + link).exists();
      if (parts.length > 1) {
        assertThat(Page.read(target.toString()).anchors()).as(page.name()).contains(parts[1]);
      }
    }
  }

  @Test
  void everyCommandHasAnExampleAndEveryOptionIsInTheManual() throws IOException {
    String manual = Page.read("docs/commands.md").text();
    for (CommandLine command : withSubcommands(Main.commandLine("")).toList()) {
      var example =
          Pattern.compile("Example:\\s.*?thresh ([^)\\n]*)").matcher(command.getUsageMessage());
      assertThat(example.find()).as("an example of " + command.getCommandName()).isTrue();
      parse(Page.words(example.group(1)));
      for (OptionSpec option : command.getCommandSpec().options()) {
        if (!option.usageHelp() && !option.versionHelp()) {
          assertThat(manual.contains("`" + option.longestName())).as(option.longestName()).isTrue();
        }
      }
    }
  }

  private static Stream<CommandLine> withSubcommands(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream().flatMap(ManualTest::withSubcommands));
  }

  private static void parse(Invocation command) {
    String[] words = command.words().toArray(new String[0]);
    assertThatCode(() -> Main.commandLine(words[0]).parseArgs(words))
        .as(command.toString())
        .doesNotThrowAnyException();
  }

  private static String run(Invocation command) {
    var said = new StringWriter();
    int status = command.run(new PrintWriter(said), new PrintWriter(said));
    assertThat(status).as(command + "\n" + said).isZero();
    return said.toString();
  }

  /** Each block is the body of a method. One that has imports must need no others. */
  private static void compile(List<String> blocks, Path classes) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("-proc:none"));
    for (String block : blocks) {
      String name = "Example" + (arguments.size() - 1);
      String imports = IMPORT.matcher(block).results().map(MatchResult::group).collect(joining());
      String body =
          IMPORT.matcher(block).replaceAll("").replace(DEMO, demo.toString().replace('\\', '/'));
      String source =
          "%s public class %s { public static void run() throws Exception {%s} }"
              .formatted(
                  imports.isEmpty() ? IMPORTS.replaceAll("\\S+", "import $0.*;") : imports,
                  name,
                  body);
      arguments.add(Files.writeString(classes.resolve(name + ".java"), source).toString());
    }
    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }
}
