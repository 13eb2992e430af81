package dev.thresh.io.table;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.io.ReadOptions;
import dev.thresh.io.TensorFile;
import dev.thresh.io.Tensors;
import dev.thresh.io.WriteOptions;
import dev.thresh.tensor.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableWritingTest {
  private final Typed typed;

  TableWritingTest(@TempDir Path folder) {
    typed = new Typed(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s,t,v¶'=SUM(A1),-1,1¶'=SUM(A1),2,NaN¶\"'@a,b\",-1,0.1¶\"'@a,b\",2,4¶",
        "town,'+a,b¶x,1,2¶y,3,4.5¶",
        "a,b¶1,2¶3,4¶",
        "1,2¶NaN,NaN¶",
        "zip,a,b¶00501,1,2¶00210,3,4¶",
        "S,Mon,1¶S,Tue,2¶N,Mon,3¶N,Tue,4¶",
        "S,Mon,1,5¶S,Tue,2,6¶N,Mon,3,7¶N,Tue,4,8¶",
        "S,1,5¶N,2,6¶",
        "at,day,count,heat¶S,Mon,1,5¶S,Tue,2,5¶S,Wed,3,6¶N,Mon,4,6¶N,Tue,5,5¶N,Wed,6,6¶"
      })
  void aTableIsWrittenAsItCameWithItsFormulasAsText(String text) throws IOException {
    TensorFile read = typed.read(text);
    write(read, "out.csv");
    assertThat(typed.load("out.csv")).isEqualTo(text);
    assertThat(read.metadata().label(0, 0)).doesNotStartWith("'");
    for (String name : new String[] {"out.xlsx", "out.dat.gz"}) {
      write(Tensors.read(write(read, name), ReadOptions.defaults()), "back.csv");
      assertThat(typed.load("back.csv")).isEqualTo(text);
    }
  }

  /** Every 7 and every gap becomes 2.5. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "Title¶¶zip,a,b¶00501,1.50, 7 ¶¶00210,\"7\",1e3 | Title¶¶zip,a,b¶00501,1.50, 2.5¶¶00210,2.5,1e3",
        "`\ufeff7,1.0\r¶3.00,\r¶` | `\ufeff2.5,1.0\r¶3.00,2.5\r¶`",
        "n;a;b¶\"x;\"\"y¶z\";1,50;NA¶S1;7;3 | n;a;b¶\"x;\"\"y¶z\";1,50;2,5¶S1;2,5;3",
        "n,a,b¶x,\"1,50\",7¶y,3,4 | n,a,b¶x,\"1,50\",\"2,5\"¶y,3,4",
        "a b c¶\"x y\"  1.0  7  3¶z  nan 5 6 | a b c¶\"x y\"  1.0  2.5  3¶z  2.5 5 6",
        "n\ta\tb¶x\t\t1.0¶y\t3\t¶ | n\ta\tb¶x\t2.5\t1.0¶y\t3\t2.5¶",
        "s,d,v,note¶b,y,7,odd¶\"a,1\",x,1.0,¶b,x,3, | s,d,v,note¶b,y,2.5,odd¶\"a,1\",x,1.0,¶b,x,3,¶\"a,1\",y,2.5,¶"
      })
  void aRevisionChangesOnlyTheCellsThatDiffer(String before, String after) throws IOException {
    revise(typed.save("in.csv", before), "out.csv");
    assertThat(typed.load("out.csv")).isEqualTo(after);
  }

  @Test
  void aRevisionKeepsTheEncodingOrChangesTheFormat() throws IOException {
    Path in =
        Files.writeString(typed.folder().resolve("in.txt"), "é\ta\tb\n007\t1.50\t7\n", UTF_16);
    assertThat(revise(in, "out.txt"))
        .hasBinaryContent("é\ta\tb\n007\t1.50\t2.5\n".getBytes(UTF_16));
    assertThat(revise(in, "out.csv")).hasContent("é,a,b\n007,1.50,2.5\n");
    assertThat(revise(revise(in, "out.xlsx"), "back.csv")).hasContent("é,a,b\n007,1.5,2.5\n");
  }

  @Test
  void aFolderIsRevisedFileByFile() throws IOException {
    Path in = Files.createDirectory(typed.folder().resolve("in"));
    typed.save("in/a.csv", "n,a,b¶x,1.0,7¶");
    typed.save("in/b.csv", "n,a,b¶x,,4.0¶");
    revise(in, "out");
    assertThat(typed.load("out/a.csv")).isEqualTo("n,a,b¶x,1.0,2.5¶");
    assertThat(typed.load("out/b.csv")).isEqualTo("n,a,b¶x,2.5,4.0¶");
  }

  @Test
  void resultsOfASparseTableListOnlyItsRows() throws IOException {
    var text = new StringBuilder("i,j,k,v¶");
    new Random(0)
        .ints(0, 1_000_000)
        .distinct()
        .limit(8000)
        .forEach(n ->
            text.append(
                "%d,%d,%d,0.%d1¶".formatted(n / 10_000, n / 100 % 100, n % 100, n % 9 + 1)));
    TensorFile read = typed.read(text.toString());
    assertThat(read.tensor().shape()).hasToString("100x100x100");
    write(read, "out.csv");
    assertThat(typed.load("out.csv")).isEqualTo(text.toString());
    revise(typed.folder().resolve("in.csv"), "out.csv");
    assertThat(typed.load("out.csv")).isEqualTo(text.toString());
  }

  private Path write(TensorFile read, String name) throws IOException {
    Path out = typed.folder().resolve(name);
    Tensors.write(out, read.tensor(), WriteOptions.like(read.metadata()));
    return out;
  }

  private Path revise(Path in, String name) throws IOException {
    Tensor read = Tensors.read(in);
    double[] values =
        Arrays.stream(read.toArray()).map(v -> v == 7 || Double.isNaN(v) ? 2.5 : v).toArray();
    Path out = typed.folder().resolve(name);
    Tensors.revise(in, ReadOptions.defaults(), Tensor.wrap(values, read.shape().lengths()), out);
    return out;
  }
}
