package dev.thresh.io.table;

import static java.lang.Double.NaN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.thresh.io.Axis;
import dev.thresh.io.Metadata;
import dev.thresh.io.ReadOptions;
import dev.thresh.io.TableOptions;
import dev.thresh.io.TableOptions.DecimalMark;
import dev.thresh.io.TensorFile;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableReadingTest {
  private static final TableOptions FOUND = TableOptions.defaults();

  private final Typed typed;

  TableReadingTest(@TempDir Path folder) {
    typed = new Typed(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.5,2,3¶4,,-1234.5",
        "\ufeff1.5,2,3\r¶¶4,NaN,-1234.5\r¶,,¶",
        "1,5;2;3¶4;NA;-1.234,5",
        "sep=;¶1,5;2;3;¶4;;-1 234,5;",
        "Prices, by month¶a;b;c¶1,5;2;3¶4;-;\u22121234,5",
        "Prices,,¶,,¶a,b,c¶\"1,5\",2,3¶4,,\"-1234,5\"",
        "1.5\t2\t3¶4\t\t-1,234.5",
        "# made by savetxt¶1.5e+00 2 3¶4  nan -1.2345E3",
        ",0,1,2¶0,1.5,2,3¶1,4,,-1234.5",
        "town,2020,2021,2022¶x,1.5,2,3¶y,4,,-1234.5",
        "town,2022,2021,2020¶x,1.5,2,3¶y,4,,-1234.5",
        "a,b,c,town¶1.5,2,3,x¶4,,-1234.5,y",
        "\"a\" \"b c\" \"d\"¶\"x y\" 1.5 2 3¶\"z\" 4 NA -1234.5",
        "n, a, b, c¶\"x, y\", \"1.5\", 2, 3¶z, 4, , -1234.5",
        "n,kind,a,b,c¶x,k,1.5,2,3¶y,m,4,,-1234.5"
      })
  void aMatrixReadsTheSameHoweverItWasSaved(String text) throws IOException {
    TensorFile read = typed.read(text);
    assertThat(read.tensor().shape()).hasToString("2x3");
    assertThat(read.tensor().toArray()).containsExactly(1.5, 2, 3, 4, NaN, -1234.5);
  }

  /** Each row is its label, made of start + step x row, and six random values. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ",250.0,255.0,260.0,265.0,270.0,275.0 | %.1f, | 300 | 2",
        "NA,250,255,260,265,270,275 | %.2f, | 300 | 2",
        "0,250,255,260,265,270,275 | %.0f, | 300 | 2",
        "250,255,260,265,270,275 | %.0f, | 300 | 2",
        "em,250,255,260,265,270,275 | %.0f, | 800 | -2",
        "Name:,A1¶Slit:,5 nm¶¶Data¶,250,255,260,265,270,275 | %.1f, | 300 | 0.5",
        "Name,A1,,,,,¶Points,12,,,,,¶,250,255,260,265,270,275 | %.1f, | 300 | 0.5",
        "probe,400.5,410,425,470,480,533 | S%.0f, | 0 | 1",
        "a,b,c,d,e,f | %.0f, | 1 | 1",
        "Begin spectral data | %.2f, | 339.12 | 0.374",
        "0,1,2,3,4,5 | '' | 0 | 0",
        "id,a,b,c,d,e,f | 12345678901234567%02.0f, | 99 | -7",
        "t,a,b,c,d,e,f | %.0f, | 1700000000 | 60",
        "code,a,b,c,d,e,f | %05.0f, | 501 | 37",
        "Time (s),a,b,c,d,e,f | %.2f, | 0 | 0.333",
        "name,year,a,b,c,d,e,f | n%1$.0f,%1$.0f, | 1990 | 1"
      })
  void axesAndIdsAreNotData(String header, String label, double start, double step)
      throws IOException {
    for (int seed = 0; seed < 10; seed++) {
      double[] values = new Random(seed).doubles(6L * (10 + seed), 1, 40).toArray();
      var text = new StringBuilder(header);
      for (int row = 0; row < 10 + seed; row++) {
        text.append('¶').append(String.format(Locale.ROOT, label, start + step * row));
        text.append(join(Arrays.copyOfRange(values, 6 * row, 6 * row + 6)));
      }
      assertThat(typed.read(text.toString()).tensor().toArray()).containsExactly(values);
    }
  }

  @Test
  void dataIsNeverTakenForAnAxis() throws IOException {
    var random = new Random(0);
    for (int trial = 0; trial < 300; trial++) {
      int width = 6 + random.nextInt(10);
      double[] values = new double[width * (10 + random.nextInt(20))];
      Arrays.setAll(
          values,
          switch (trial % 3) {
            case 0 -> i -> i == 0 ? NaN : random.nextGaussian();
            case 1 -> _ -> random.nextInt(50);
            default -> i -> i == 0 ? NaN : Math.floorDiv(i + width, width) * (i % width + 1.0);
          });
      var text = new StringBuilder(trial % 2 == 0 ? "" : "c,".repeat(width - 1) + "d");
      for (int at = 0; at < values.length; at += width) {
        text.append('¶').append(join(Arrays.copyOfRange(values, at, at + width)));
      }
      assertThat(typed.read(text.toString()).tensor().toArray()).containsExactly(values);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "station,day,hour,count¶S,Mon,10,2¶S,Mon,9,1¶S,Tue,9,3¶N,Mon,9,5¶N,Tue,9,7¶N,Tue,10,8",
        "Report;;;¶Year:;2024;;¶¶station;day;hour;count¶S;Mon;10;2¶s;MON;09;1¶S ;Tue;9;3¶"
            + "N;Mon;9;5¶N;Tue;9;7¶N;Tue;10;8",
        "count,station,day,hour¶2,S,Mon,10¶1,S,Mon,9¶3,S,Tue,9¶5,N,Mon,9¶7,N,Tue,9¶8,N,Tue,10",
        ",city,station,lat,day,h,count,note¶0,X,S,1.5,Mon,10,2,¶1,X,S,1.5,Mon,9,1,ok¶"
            + "2,X,S,1.5,Tue,9,3,¶3,Y,N,7.5,Mon,9,5,¶4,Y,N,7.5,Tue,9,7,odd¶5,Y,N,7.5,Tue,10,8,"
      })
  void labelsBecomeModesAndAbsentRowsAreMissing(String text) throws IOException {
    TensorFile read = typed.read(text);
    assertThat(read.tensor().toArray()).containsExactly(1, 2, 3, NaN, 5, NaN, 7, 8);
    assertThat(read.metadata().axis(0)).contains(new Axis("station", List.of("S", "N")));
    assertThat(read.metadata().axis(1)).contains(new Axis("day", List.of("Mon", "Tue")));
    assertThat(read.metadata().variable()).isEqualTo("count");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "i,j,v¶0,0,1¶0,1,2¶1,0,3¶1,1,4¶2,0,5 | '' | 3x2",
        "a,b,c¶0.1,5,1¶0.2,6,2¶0.7,7,3¶0.4,8,4¶0.5,9,5 | '' | 5x3",
        "0,0,1¶0,1,2¶1,0,3¶1,1,4 | '' | 4x3",
        "s,d,v,w¶a,x,1,5¶a,y,2,6¶b,x,3,7¶b,y,4,8 | '' | 2x2x2",
        "s,d,v,w¶a,x,1,5¶a,y,2,6¶b,x,3,7¶b,y,4,8 | W | 2x2",
        "s,u,v,w¶a,1,5,x¶b,2,6,7 | u,3 | 2x2",
        "gene,t,v¶a,1,1¶A,1,2¶a,2,3¶A,2,4 | '' | 2x2",
        "day,s,h,v¶new,a,x,1¶new,a,y,2¶new,b,x,3¶new,b,y,4 | '' | 1x2x2",
        "route,h,v¶N,0,1¶N,1,2¶S,0,3¶S,1,4¶007,0,5¶007,1,6¶007,2,7¶007,3,8 | '' | 3x4",
        "n,a,b,c¶¶x,1,2,3¶y,5,9,4 | '' | 2x3",
        "n,a,b,c¶x,1,,¶y,,,7¶z,1,2,3¶u,5,9,4 | '' | 4x3",
        "Na,K,Ca¶1,5,2¶7,3,4 | '' | 2x3",
        "s,em,250,255,260¶a,300,1,5,2¶a,302,7,3,4¶b,300,1,5,3¶b,302,8,3,4 | '' | 2x2x3",
        "N,0,1¶N,1,2¶S,0,3¶S,1,4¶007,0,5¶007,1,6¶007,2,7¶007,3,8 | '' | 3x4",
        "runner,time,pace,pulse¶a,31.5,4.2,150¶b,28.25,3.9,161¶c,40.1,5.5,149 | '' | 3x3",
        "sample,7,2,5¶x,1,2,3¶y,5,9,4 | '' | 2x3",
        "when,7,2,5¶2024-01-01,1,2,3¶2024-01-02,5,9,4 | '' | 2x3",
        "id,250,all¶4,1,2¶2,5,9¶7,3,3 | '' | 3x2",
        "v,h,s¶1.5,1,a¶2.5,2,a¶3.5,1,b¶4.5,2,b | '' | 2x2",
        "d,y,m,v¶2023-01-31,2023,1,5¶2023-02-28,2023,2,6¶2024-01-31,2024,1,7¶2024-02-29,2024,2,9"
            + " | v | 4",
        "0,1,3¶1.5,2.0,7.25¶2.5,1.0,3.5 | '' | 3x3"
      })
  void theColumnsShowTheShape(String text, String variable, String shape) throws IOException {
    assertThat(typed.read(text, FOUND, variable).tensor().shape()).hasToString(shape);
  }

  @Test
  void oneLineSaysHowItWasRead() throws IOException {
    assertThat(typed.read("Counts¶city,at,h,n¶X,S,1,5¶X,S,2,6¶Y,N,1,7¶Y,N,2,8").readAs())
        .contains(
            "header on line 2; labels in 'at', 'h'; values in 'n'; not used: 'city'; shape 2x2");
  }

  @Test
  void theOptionsOverruleEveryPart() throws IOException {
    String numbers = "7,8,9¶1,2,3¶4,5,6";
    assertThat(typed.read(numbers, FOUND.withHeader(1).withIndex("2"), "").tensor().toArray())
        .containsExactly(1, 3, 4, 6);
    String years = "year,a¶2020,1¶2021,2";
    assertThat(typed.read(years, FOUND.withIndex(), "").tensor().toArray())
        .containsExactly(2020, 1, 2021, 2);
    assertThat(typed.read("em,1,2¶5,6,7", FOUND.withHeader(TableOptions.NO_HEADER), "").readAs())
        .contains("no header; data from line 2; no labels; values in columns 1, 2, 3; shape 1x3");
    String units = "n,a,b¶,kg,m¶x,1,2¶Total,3,4";
    assertThat(typed.read(units, FOUND.withHeader(1).withIndex("n"), "").tensor().toArray())
        .containsExactly(1, 2, 3, 4);
    String paired = "nm,I,nm,I¶300,1,300,2¶301,3,301,4";
    assertThat(typed.read(paired, FOUND.withIndex("nm"), "I").tensor().toArray())
        .containsExactly(1, 2, 3, 4);
    String turned = "s,d,v¶a,x,1¶a,y,2¶b,x,3¶b,y,4";
    assertThat(typed.read(turned, FOUND.withIndex("d", "s"), "").tensor().toArray())
        .containsExactly(1, 3, 2, 4);
    TableOptions comma = FOUND.withDecimalMark(DecimalMark.COMMA);
    assertThat(typed.read("1.234;12¶5;6", comma, "").tensor().toArray())
        .containsExactly(1234, 12, 5, 6);
  }

  @Test
  void textIsDecodedAsMarkedOrNamed() throws IOException {
    String text = "n\ta\tb\nZürich\t1\t2\n";
    Path latin = Files.writeString(typed.folder().resolve("a.csv"), text, ISO_8859_1);
    assertThatThrownBy(() -> Tensors.read(latin)).hasMessageContainingAll("line 2", "--encoding");
    var options = ReadOptions.defaults().withTable(FOUND.withEncoding(ISO_8859_1));
    assertThat(Tensors.read(latin, options).metadata().label(0, 0)).isEqualTo("Zürich");
    Path packed = typed.folder().resolve("a.DAT.gz");
    try (var out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      out.write(text.getBytes(UTF_16));
    }
    assertThat(Tensors.read(packed, options).metadata().label(0, 0)).isEqualTo("Zürich");
  }

  @Test
  void aFolderIsLabelledByFileName() throws IOException {
    typed.save("s10.csv", ",250,255,260¶300,7,8,9¶302,10,11,12");
    typed.save("s9.csv", ",250.0,255.0,260.0¶300,1,2,3¶302,4,5,6");
    typed.save("README.txt", "Two samples");
    TensorFile read = Tensors.read(typed.folder(), ReadOptions.defaults());
    assertThat(read.tensor().shape()).hasToString("2x2x3");
    assertThat(read.tensor().toArray()).containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    assertThat(read.metadata().axis(0)).contains(new Axis("file", List.of("s9.csv", "s10.csv")));
    assertThat(read.metadata().label(1, 1)).isEqualTo("302");
    Path whole = typed.folder().resolve("whole.tsv");
    Tensors.write(whole, read.tensor(), WriteOptions.like(read.metadata()));
    assertThat(Tensors.read(whole).toArray()).containsExactly(read.tensor().toArray());
    typed.save("s11.csv", ",250,255,260¶300,7,8,9¶304,10,11,12");
    assertThatThrownBy(() -> Tensors.read(typed.folder()))
        .hasMessageContainingAll("s11.csv", "'304'", "'302'");
  }

  @Test
  void wavelengthsWithDecimalCommasBecomeNumericLabels() throws IOException {
    Path file = typed.save("a.csv", ";250;252,5¶300,5;1,5;2,25¶301;3,5;4,75¶301,5;0,5;7,1");
    Metadata metadata = Tensors.read(file, ReadOptions.defaults()).metadata();
    assertThat(metadata.axis(0)).contains(new Axis("", List.of("300.5", "301", "301.5")));
    assertThat(metadata.axis(1)).contains(new Axis("", List.of("250", "252.5")));
  }

  @Test
  void aTimeMayComeTwiceOnlyWhenClocksGoBack() throws IOException {
    String text =
        "t,at,v¶D 01:00,N,1¶D 01:00,S,2¶D 02:00,N,3¶D 02:00,S,4¶D 02:00,S,6¶D 02:00,N,5¶D 03:00,N,7¶D 03:00,S,8";
    TensorFile read =
        Tensors.read(typed.save("a.csv", text.replace("D", "2024-10-27")), ReadOptions.defaults());
    assertThat(read.tensor().toArray()).containsExactly(1, 2, 3, 4, 5, 6, 7, 8);
    assertThat(read.metadata().label(0, 2)).isEqualTo("2024-10-27 02:00");
    assertThat(read.readAs().orElseThrow()).contains("clocks go back");
    for (String slip :
        List.of(
            text.replace("D", "2024-07-14"), (text + "¶D 02:00,N,9").replace("D", "2024-10-27"))) {
      assertThatThrownBy(() -> Tensors.read(typed.save("b.csv", slip)))
          .hasMessageContaining("repeats the labels");
    }
  }

  @Test
  void aListFindsItsHeaderUnderATitle() throws IOException {
    Path list = typed.save("a.csv", "Faces¶¶File ; PERSON;pose¶a b.png;\"x;y\"¶c.png;z;1");
    Table table = Table.read(list, ISO_8859_1, "person");
    assertThat(table.column("file")).isZero();
    assertThat(table.rows().getFirst()).isEqualTo(new Table.Row(4, List.of("a b.png", "x;y")));
    assertThat(table.rows().getFirst().get(2)).isEmpty();
    assertThatThrownBy(() -> Table.read(list, ISO_8859_1, "light")).hasMessageContaining("light");
    assertThatThrownBy(() -> Table.read(typed.save("a.csv", "a,b¶1,2,3"), ISO_8859_1, "a"))
        .hasMessageContaining("line 2");
  }

  private static String join(double[] values) {
    return Arrays.stream(values).mapToObj(Numbers::text).collect(Collectors.joining(","));
  }
}
