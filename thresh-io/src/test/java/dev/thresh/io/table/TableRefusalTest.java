package dev.thresh.io.table;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.BadInputException;
import dev.thresh.io.TableOptions;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableRefusalTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "s,d,v¶a,x,1¶a,y,2¶b,x,3¶¶a,y,4 | line 6: it repeats the labels ('a', 'y') of line 3",
        "s,h,v,w¶a,1,1,1¶a,2,2,1¶a,3,1,2¶b,1,1,2¶b,2,2,1¶b,3,1,1¶b,3,2,2 | it repeats the labels",
        "1,2,x3,4¶5,6,7,8¶1,2,3,4 | line 1: 'x3' in column 3 is not a number",
        "1,2,3¶4,5,6¶7,8 | line 3: it has 2 cells",
        "d,a,b,c¶x,1,2,3¶y,4,5¶z,6,7¶u,8,9¶v,1,2 | line 3: it has 3 cells where the table has 4",
        "1.234;12¶5;6 | --decimal",
        "1,5;2¶3.25;4 | another decimal mark",
        "n,a,b¶x,1,2¶y,3,4¶Total,4,6 | line 4: 'Total' starts a row of totals",
        "s,d,v¶a,x,1¶a,y,2¶b,x,3¶b,y,4¶Total,,10 | line 6: 'Total' starts a row of totals",
        "n,a,b¶x,1,2¶y,3,4¶z,5,6¶u,1,1¶Summe,10,13 | line 6 is a row of totals",
        "n,a,b¶x,1,2¶y,3,4¶Source: a lab | line 4: 'Source: a lab' starts a footer",
        "n,a,b¶x,1,2¶y,3,4¶Source: a lab,, | line 4: 'Source: a lab' starts a footer",
        "year,a,b¶2020,1,2¶2021,3,4¶2022,5,6¶Notes,, | line 5: 'Notes' starts a footer",
        "n,a,b¶,kg,m¶x,1,2¶y,3,4 | line 1 is followed by a row of units",
        "n,a,b¶,-,-¶x,1,2¶y,3,4 | line 1 is followed by a row of units",
        "Signal,250,255¶nm,,¶300,1,2¶302,3,4¶304,1,1 | line 1 is followed by a row of units",
        ",A,,B,¶n,x,y,x,y¶p,1,2,3,4¶q,5,6,7,8 | two-row header",
        ",A,A,B,B¶,250,260,250,260¶p,1,2,3,4¶q,5,6,7,8 | two-row header",
        "n,a,,b¶x,1,,2¶y,3,,4 | column 3 is an empty column",
        "station,d,h,v¶,x,1,1¶,x,2,2¶,y,1,3¶,y,2,4 | 'station' is an empty column",
        "nm,I,nm,I¶300,1,300,2¶301,3,301,4¶302,9,302,1¶303,2,303,2¶304,1,304,5 | 'nm' comes again",
        "n,a,b¶x,1,5%¶y,2,7% | 'b' has numbers with a sign or unit",
        "s,hour,v¶a,1,1¶a,2,2¶b,1,3¶b,2,4¶c,1,3¶c,about 2,4 | line 7: 'about 2' is not a number",
        "s,d,v¶a,x,1¶,y,2¶b,x,3¶b,y,4 | line 3: its label in 's' is empty",
        "d,a¶1.1,5.5¶1.3,2.5¶2,7.5¶3.5,1.5¶4,8.5¶7,2.5¶7.5,1.5¶9,3.5 | --index 1 or --index none",
        "1,2,4.5,5,7,8,12,13,20¶5,1,4,2,8,3,9,1,2¶3,7,1,8,2,2,6,4,1 | --header 1 or --header none",
        "300,5.5¶301,2.5¶302,7.5¶303,1.5¶304,8.5 | --index 1 or --index none",
        "d,a¶01/02/2024,1¶02/01/2024,2 | --date-order",
        "d,a¶2024-02-28,1¶2024-02-29,2¶2024-02-30,3 | line 4: '2024-02-30' is not a date",
        "a,b¶x,y | no column holds numbers",
        "a,b | a header and no rows",
        "n,a¶x,1¶y,\uff12¶z,3 | line 3: '\uff12' in 'a' has digits other than 0 to 9",
        "n,a¶x\0y,1¶z,3 | line 2 has a NUL character",
        "1,2¶3,\"4¶5,6 | unclosed quote"
      })
  void aFaultIsNamed(String text, String message) {
    assertThatThrownBy(() -> new Typed(folder).read(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({"1, c, '', no column 'c'", "1, a, a, no column is left", "7, a, '', line 7"})
  void aWrongOptionIsNamed(int header, String index, String variable, String message) {
    TableOptions options = TableOptions.defaults().withHeader(header).withIndex(index);
    assertThatThrownBy(() -> new Typed(folder).read("a,b¶1,2¶3,4", options, variable))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }
}
