package dev.thresh.spark;

import dev.thresh.BadInputException;
import dev.thresh.sweep.pass.Pass;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.serializer.SerializerInstance;
import scala.Tuple2;
import scala.reflect.ClassTag;

/**
 * Merges the summaries of numbered blocks in their order, whichever executor finishes first, so
 * that rounding is the same in every run. Spark's own reductions merge in order of arrival.
 */
record Reduction<S extends Serializable>(Pass<S> pass, int fanIn) implements Serializable {
  /** Merges groups of neighbours on the executors until few enough are left for the driver. */
  S total(JavaPairRDD<Integer, byte[]> summaries, int count) {
    if (count <= fanIn) {
      return merge(await(summaries.collectAsync()));
    }
    int groups = Math.ceilDiv(count, fanIn);
    return total(
        summaries.groupBy(each -> each._1() / fanIn, groups).mapValues(all -> pack(merge(all))),
        groups);
  }

  private S merge(Iterable<Tuple2<Integer, byte[]>> numbered) {
    List<Tuple2<Integer, byte[]>> sorted = new ArrayList<>();
    numbered.forEach(sorted::add);
    sorted.sort(Comparator.comparing(Tuple2::_1));
    S total = unpack(sorted.getFirst()._2());
    for (Tuple2<Integer, byte[]> next : sorted.subList(1, sorted.size())) {
      total = pass.merge(total, unpack(next._2()));
    }
    return total;
  }

  /** Summaries travel as bytes because a context may use Kryo, which cannot read records. */
  static byte[] pack(Serializable summary) {
    ByteBuffer packed = javaSerializer().serialize(summary, ClassTag.AnyRef());
    byte[] bytes = new byte[packed.remaining()];
    packed.get(bytes);
    return bytes;
  }

  /** The bytes that a pass takes to send, if it can be sent. */
  static int sizeOf(Pass<?> pass) {
    var size = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(size)) {
      out.writeObject(pass);
    } catch (IOException e) {
      throw new BadInputException(
          "a %s cannot be sent to executors; write to SparkTensor.createWriter"
              .formatted(e.getMessage()),
          e);
    }
    return size.size();
  }

  @SuppressWarnings("unchecked") // The bytes are those of a summary of this pass.
  private S unpack(byte[] bytes) {
    ClassLoader loader = pass.getClass().getClassLoader();
    return (S) javaSerializer().deserialize(ByteBuffer.wrap(bytes), loader, ClassTag.AnyRef());
  }

  private static SerializerInstance javaSerializer() {
    return SparkEnv.get().closureSerializer().newInstance();
  }

  private static <T> T await(Future<T> job) {
    try {
      return job.get();
    } catch (InterruptedException e) {
      job.cancel(true);
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    } catch (ExecutionException e) {
      throw explain(e);
    }
  }

  /** A task's own failure says more than the report that Spark wraps it in. */
  private static RuntimeException explain(ExecutionException failure) {
    Throwable cause = failure;
    while (!(cause instanceof BadInputException) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    return cause instanceof BadInputException refusal
        ? refusal
        : new UncheckedIOException(new IOException("Spark failed: " + cause, failure));
  }
}
