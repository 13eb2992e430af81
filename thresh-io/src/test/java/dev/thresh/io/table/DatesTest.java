package dev.thresh.io.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.io.TableOptions;
import dev.thresh.io.TableOptions.DateOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "yyyy-MM-dd | DAYS | 0",
        "yyyy/M/d H:mm | MINUTES | 0",
        "dd/MM/yyyy | DAYS | 0",
        "M/d/yy h:mm:ss a | SECONDS | 0",
        "d.M.yyyy HH:mm | MINUTES | 0",
        "dd-MMM-yy | DAYS | 0",
        "ddMMMyyyy | DAYS | 0",
        "MMMM d, yyyy | DAYS | 0",
        "d'th' MMMM yyyy | DAYS | 0",
        "EEE, dd MMM yyyy HH:mm:ss Z | SECONDS | -210",
        "EEE MMM ppd HH:mm:ss yyyy | SECONDS | 0",
        "yyyy-MM-dd'T'HH:mm:ss.SSSXXX | MILLIS | 330",
        "yyyy-MM-dd'T'HH:mm:ss.SSSSSSX | MICROS | 0",
        "yyyy-MM-dd HH:mm:ssx | SECONDS | 60"
      })
  void everySpellingGivesTheJdksTime(String pattern, ChronoUnit unit, int offsetMinutes) {
    var spelling =
        DateTimeFormatter.ofPattern(pattern, Locale.US)
            .withZone(ZoneOffset.ofTotalSeconds(60 * offsetMinutes));
    List<Instant> times =
        new Random(0)
            .longs(200, 0, 2_000_000_000_000_000L)
            .mapToObj(micros -> Instant.EPOCH.plus(micros, ChronoUnit.MICROS).truncatedTo(unit))
            .toList();
    assertThat(Dates.parse(times.stream().map(spelling::format).toList(), null))
        .containsExactly(
            times.stream().mapToLong(t -> ChronoUnit.MICROS.between(Instant.EPOCH, t)).toArray());
  }

  /** The values are each row's place in the right order. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "31/01/2024,2¶01/02/2024,3¶13/12/2023,1",
        "02.01.2024,2¶01.02.2024,3¶01.01.2024,1",
        "03/01/2024,3¶01/01/2024,1¶02/01/2024,2",
        "Feb 2024,3¶Dec 2023,1¶Jan 2024,2",
        "1:00 PM,3¶12:00 AM,1¶9:00 AM,2",
        "2024-10-27T02:10+01:00,3¶2024-10-27T02:30+02:00,2¶2024-10-27T01:00+02:00,1",
        "Q4 2023,1¶Q1 2024,2¶Q2 2024,3",
        "2012-13,3¶2010-11,1¶2011-12,2",
        "S10,3¶S2,2¶S1,1"
      })
  void labelsAreSorted(String rows) throws IOException {
    assertThat(new Typed(folder).read("when,v¶" + rows).tensor().toArray())
        .containsExactly(1, 2, 3);
  }

  @Test
  void theOrderOfDayAndMonthCanBeGiven() throws IOException {
    String text = "d,v¶01/02/2024,1¶02/01/2024,2";
    TableOptions found = TableOptions.defaults();
    var typed = new Typed(folder);
    assertThat(typed.read(text, found.withDateOrder(DateOrder.DMY), "").tensor().toArray())
        .containsExactly(2, 1);
    assertThat(typed.read(text, found.withDateOrder(DateOrder.MDY), "").tensor().toArray())
        .containsExactly(1, 2);
  }
}
