package dev.thresh.io;

import static java.lang.Double.NaN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.BadInputException;
import dev.thresh.io.table.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In these tables, a slash stands for the end of a line. */
class CsvTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.5,2,3/4,,-1234.5",
        "\ufeff1.5,2,3\r//4,NaN,-1234.5\r/,,/",
        "1,5;2;3/4;NA;-1.234,5",
        "sep=;/1,5;2;3;/4;;-1 234,5;",
        "Prices, by month/a;b;c/1,5;2;3/4;-;\u22121234,5",
        "Prices,,/,,/a,b,c/\"1,5\",2,3/4,,\"-1234,5\"",
        "1.5\t2\t3/4\t\t-1,234.5",
        "# made by savetxt/1.5e+00 2 3/4  nan -1.2345E3",
        ",0,1,2/0,1.5,2,3/1,4,,-1234.5",
        "town,2020,2021,2022/x,1.5,2,3/y,4,,-1234.5",
        "town,2022,2021,2020/x,1.5,2,3/y,4,,-1234.5",
        "a,b,c,town/1.5,2,3,x/4,,-1234.5,y"
      })
  void aMatrixReadsTheSameHoweverItWasSaved(String text) throws IOException {
    TensorFile read = read(text, "");
    assertThat(read.tensor().shape()).hasToString("2x3");
    assertThat(read.tensor().toArray()).containsExactly(1.5, 2, 3, 4, NaN, -1234.5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "station,day,hour,count/S,Mon,10,2/S,Mon,9,1/S,Tue,9,3/N,Mon,9,5/N,Tue,9,7/N,Tue,10,8",
        "Report;;;/Year:;2024;;//station;day;hour;count/S;Mon;10;2/s;MON;09;1/S ;Tue;9;3/"
            + "N;Mon;9;5/N;Tue;9;7/N;Tue;10;8",
        "count,station,day,hour/2,S,Mon,10/1,S,Mon,9/3,S,Tue,9/5,N,Mon,9/7,N,Tue,9/8,N,Tue,10"
      })
  void indexColumnsBecomeModesAndAbsentRowsAreMissing(String text) throws IOException {
    TensorFile read = read(text, "");
    assertThat(read.tensor().toArray()).containsExactly(1, 2, 3, NaN, 5, NaN, 7, 8);
    assertThat(read.metadata().axis(0)).contains(new Axis("station", List.of("S", "N")));
    assertThat(read.metadata().axis(1)).contains(new Axis("day", List.of("Mon", "Tue")));
    assertThat(read.metadata().variable()).isEqualTo("count");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "i,j,v/0,0,1/0,1,2/1,0,3/1,1,4/2,0,5 | '' | 3x2",
        "a,b,c/0.1,5,1/0.2,6,2/0.7,7,3/0.4,8,4/0.5,9,5 | '' | 5x3",
        "0,0,1/0,1,2/1,0,3/1,1,4 | '' | 4x3",
        "s,d,v,w/a,x,1,5/a,y,2,6/b,x,3,7/b,y,4,8 | '' | 2x2x2",
        "s,d,v,w/a,x,1,5/a,y,2,6/b,x,3,7/b,y,4,8 | W | 2x2",
        "gene,t,v/a,1,1/A,1,2/a,2,3/A,2,4 | '' | 2x2"
      })
  void theColumnsShowTheShape(String text, String variable, String shape) throws IOException {
    assertThat(read(text, variable).tensor().shape()).hasToString(shape);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "s,d,v/a,x,1/a,y,2/b,x,3//a,y,4 | line 6 repeats the key (a, y) of line 3",
        "1,2,x3,4/5,6,7,8/1,2,3,4 | line 1: 'x3' is not a number",
        "1,2,3/4,5,6/7,8 | line 3 has 2 cells",
        "1.234;12/5;6 | decimals or thousands",
        "1,5;2/3.25;4 | another decimal mark",
        "n,a,b/x,1,2/y,3,4/Total,4,6 | line 4: 'Total'",
        "i,j,v/-,-,-/0,0,1/0,1,2/1,0,3/1,1,4/2,0,5/2,1,6 | line 2: '-'",
        "a,b/x,y | no column holds numbers",
        "1,2/3,\"4/5,6 | unclosed quote"
      })
  void aFaultIsNamedWithItsLine(String text, String message) {
    assertThatThrownBy(() -> read(text, ""))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void otherEncodingsAreRefusedRatherThanGarbled() throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "n,a,b\nZürich,1,2\n", ISO_8859_1);
    assertThatThrownBy(() -> Tensors.read(file)).hasMessageContaining("line 2 is not UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s,t,v/'=SUM(A1),-1,1/'=SUM(A1),2,NaN/\"'@a,b\",-1,0.1/\"'@a,b\",2,4/",
        "town,'+a,b/x,1,2/y,3,4.5/",
        "a,b/1,2/3,4/",
        "1,2/NaN,NaN/"
      })
  void aTableIsWrittenAsItCameWithItsFormulasAsText(String text) throws IOException {
    TensorFile read = read(text, "");
    Path out = folder.resolve("out.csv");
    Tensors.write(out, read.tensor(), WriteOptions.like(read.metadata()));
    assertThat(Files.readString(out)).isEqualTo(text.replace('/', '\n'));
    assertThat(read.metadata().label(0, 0)).doesNotStartWith("'");
  }

  @Test
  void aListFindsItsHeaderUnderATitle() throws IOException {
    Table table = Table.read(save("Faces//File ; PERSON;pose/a b.png;\"x;y\"/c.png;z;1"), "person");
    assertThat(table.column("file")).isZero();
    assertThat(table.rows().getFirst()).isEqualTo(new Table.Row(4, List.of("a b.png", "x;y")));
    assertThat(table.rows().getFirst().get(2)).isEmpty();
    assertThatThrownBy(() -> Table.read(save("a,b/1,2"), "file")).hasMessageContaining("file");
    assertThatThrownBy(() -> Table.read(save("a,b/1,2,3"), "a")).hasMessageContaining("line 2");
  }

  @Test
  void aLastLabelThatLooksLikeANumberIsALabel() throws IOException {
    var text = new StringBuilder("route,hour,count");
    for (String route : List.of("North", "South", "007")) {
      for (int hour = 0; hour < 10; hour++) {
        text.append("/" + route + "," + hour + "," + (hour + 0.5));
      }
    }
    assertThat(read(text.toString(), "").metadata().axis(0))
        .contains(new Axis("route", List.of("North", "South", "007")));
  }

  @ParameterizedTest
  @CsvSource({
    "'0,1,2', '/1.5,2.0,7.25', 9x3",
    "'2020,2021,2022', '/1.5,,7.25', 9x3",
    "'0,1,2', '/1.5,2,7', 10x3",
    "'0,1,3', '/1.5,2.0,7.25', 10x3"
  })
  void countingNumbersAreAHeaderOnlyAboveFractions(String first, String row, String shape)
      throws IOException {
    assertThat(read(first + row.repeat(9), "").tensor().shape()).hasToString(shape);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "S,Mon,1/S,Tue,2/N,Mon,3/N,Tue,4/",
        "S,Mon,1,5/S,Tue,2,6/N,Mon,3,7/N,Tue,4,8/",
        "S,1,5/N,2,6/",
        "at,day,count,heat/S,Mon,1,5/S,Tue,2,5/S,Wed,3,6/N,Mon,4,6/N,Tue,5,5/N,Wed,6,6/"
      })
  void aTableIsWrittenInTheFormThatWasRead(String text) throws IOException {
    TensorFile read = read(text, "");
    Path out = folder.resolve("out.csv");
    Tensors.write(out, read.tensor(), WriteOptions.like(read.metadata()));
    assertThat(Files.readString(out).replace('\n', '/')).isEqualTo(text);
  }

  private TensorFile read(String text, String variable) throws IOException {
    return Tensors.read(save(text), ReadOptions.defaults().withVariable(variable));
  }

  private Path save(String text) throws IOException {
    return Files.writeString(folder.resolve("in.csv"), text.replace('/', '\n'));
  }
}
