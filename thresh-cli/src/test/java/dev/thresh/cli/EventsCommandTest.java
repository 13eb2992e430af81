package dev.thresh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventsCommandTest {
  private static final LocalDateTime START = LocalDateTime.of(2024, 10, 7, 0, 0);
  private static final int HOURS = 24 * 28;

  /** The hour of the surge: 15 October, 17:00. */
  private static final int SURGE = 8 * 24 + 17;

  @TempDir Path folder;

  private final Random random = new Random(3);
  private final StringWriter said = new StringWriter();

  private interface Line {
    String at(int hour, int place);
  }

  private long count(int hour, int place) {
    double mean = 200 + 50 * place + 100 * Math.sin(hour * Math.PI / 12);
    return Math.round(mean * (hour == SURGE && place == 1 ? 3 : 1) + 12 * random.nextGaussian());
  }

  private static String stamp(int hour) {
    return START.plusHours(hour).toString().replace('T', ' ');
  }

  private void table(String header, int places, Line line) throws IOException {
    List<String> lines = new ArrayList<>(List.of(header));
    for (int i = 0; i < HOURS * places; i++) {
      lines.add(line.at(i / places, i % places));
    }
    Files.write(folder.resolve("in.csv"), lines);
  }

  private int run(String command) {
    var out = new PrintWriter(said, true);
    return Invocation.in(folder, command).run(out, out);
  }

  private String firstEvent() throws IOException {
    assertThat(run("events @in.csv -o @out --force --no-report")).as("%s", said).isZero();
    return lines("out/events.csv").get(1);
  }

  private List<String> lines(String file) throws IOException {
    return Files.readAllLines(folder.resolve(file));
  }

  @Test
  void keepsTheFormOfALongTableAndJudgesOneNewRow() throws IOException {
    table("zone,time,rides", 3, (h, p) -> "=z" + p + "," + stamp(h) + "," + count(h, p));
    assertThat(firstEvent()).startsWith("2024-10-15 17:00,2024-10-15 17:00,'=z1,");
    assertThat(said.toString()).contains("1. Tue 15 Oct 2024 17:00, =z1: was");
    for (String file : List.of("out/expected.csv", "out/deviation.csv")) {
      assertThat(lines(file)).hasSize(1 + 3 * HOURS).startsWith("zone,time,rides");
      assertThat(lines(file).get(2)).startsWith("'=z1,2024-10-07 00:00,");
    }
    Files.writeString(folder.resolve("new.csv"), "zone,time,rides\n=z2,2024-11-04 06:00,20\n");
    assertThat(run("events @new.csv -o @new --model @out --no-report")).isZero();
    assertThat(lines("new/events.csv").get(1))
        .startsWith("2024-11-04 06:00,2024-11-04 06:00,'=z2,20,");
  }

  @Test
  void readsTimesInTheirUsualForms() throws IOException {
    table(
        "ts,a,b",
        1,
        (h, _) ->
            START.plusHours(h).toEpochSecond(ZoneOffset.UTC)
                + ","
                + count(h, 0)
                + ","
                + count(h, 1));
    assertThat(firstEvent()).startsWith("2024-10-15 17:00:00,2024-10-15 17:00:00,b,");
    table(
        "date,hour,store,sales",
        2,
        (h, p) ->
            START.plusHours(h).toLocalDate() + "," + h % 24 + "," + (10 + p) + "," + count(h, p));
    assertThat(firstEvent()).matches("2024-10-15 17:00[^,]*,[^,]*,11,.*");
    table(
        "year,month,day,hour,n",
        1,
        (h, _) -> stamp(h).replace(":00", "").replaceAll("[- ]0?", ",") + "," + count(h, 1));
    assertThat(firstEvent()).startsWith("2024-10-15 17:00,");
    table(
        "time,sensor,a,b",
        2,
        (h, p) ->
            stamp(h)
                + ":"
                + (10 + 20 * p + random.nextInt(20))
                + ",s"
                + p
                + ","
                + count(h, 0)
                + ","
                + count(h, p));
    assertThat(firstEvent()).contains("2024-10-15 17:00:", ",s1 b,");
  }

  @Test
  void takesTheHourThatComesTwice() throws IOException {
    IntFunction<LocalDateTime> local =
        h -> START.atZone(ZoneId.of("Europe/Paris")).plusHours(h).toLocalDateTime();
    table(
        "time,n",
        1,
        (h, _) ->
            local.apply(h)
                + ","
                + count((int) Duration.between(START, local.apply(h)).toHours(), 1));
    assertThat(firstEvent()).startsWith("2024-10-15T17:00,");
    assertThat(lines("out/expected.csv"))
        .filteredOn(line -> line.startsWith("2024-10-27T02:00"))
        .hasSize(2);
  }

  @Test
  void findsAnOutageInCountsThatOmitTheirZeros() throws IOException {
    table(
        "time,zone,n",
        2,
        (h, p) -> {
          long count = p == 0 ? random.nextInt(3) : h / 24 == 9 ? 0 : count(h, 0);
          return count == 0 ? "" : stamp(h) + ",z" + p + "," + count;
        });
    assertThat(firstEvent()).startsWith("2024-10-16 00:00,2024-10-16 23:00,z1,0,");
  }

  @Test
  void refusesWhatItCannotJudgeAndWritesNothing() throws IOException {
    table("a,b", 1, (h, _) -> h + "," + count(h, 0));
    assertThat(run("events @in.csv -o @out")).isEqualTo(Exit.BAD_INPUT);
    table("time,n", 3, (h, p) -> stamp(h) + "," + count(h, p));
    assertThat(run("events @in.csv -o @out")).isEqualTo(Exit.BAD_INPUT);
    table("time,n", 1, (h, _) -> (h == 5 ? "1900-01-01 00:00" : stamp(h)) + "," + count(h, 0));
    assertThat(run("events @in.csv -o @out")).isEqualTo(Exit.BAD_INPUT);
    assertThat(said.toString()).contains("no dates", "sum them first", "stray dates");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void convertFoldsTheTimes() throws IOException {
    table("time,n", 1, (h, _) -> stamp(h) + "," + h);
    assertThat(run("convert @in.csv @folded.csv --fold day,week")).isZero();
    assertThat(lines("folded.csv"))
        .startsWith("week,weekday,time_of_day,n")
        .contains("2024-10-14,Tue,17:00," + SURGE);
  }
}
