package dev.thresh.linalg.blas;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls any Fortran routine through one method handle, because linking a new signature costs more
 * than a small solve. Fortran takes only pointers and string lengths, all 64 bits wide, and every
 * supported calling convention ignores surplus arguments.
 */
final class NativeCall {
  private static final int WORDS = 16;
  private static final MethodHandle HANDLE = link();

  private NativeCall() {}

  private static MethodHandle link() {
    MemoryLayout[] words = new MemoryLayout[WORDS];
    Arrays.fill(words, JAVA_LONG);
    return Linker.nativeLinker().downcallHandle(FunctionDescriptor.ofVoid(words));
  }

  /** Scratch space that a routine needs and nobody reads. */
  record Work(long numbers) {}

  /**
   * Runs a LAPACK routine on copies of its arguments, so that a long call does not hold off the
   * garbage collector, and copies the arrays back.
   *
   * @return LAPACK's last argument, {@code info}, which is added here
   */
  static int lapack(String routine, Object... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      long[] words = new long[WORDS];
      Arrays.fill(words, 1); // the hidden lengths of the one-letter arguments
      MemorySegment[] copies = new MemorySegment[arguments.length];
      for (int i = 0; i < arguments.length; i++) {
        copies[i] = copy(arguments[i], arena);
        words[i] = copies[i].address();
      }
      MemorySegment info = copy(0, arena);
      words[arguments.length] = info.address();
      call(OpenBlas.find(routine + "_"), words);
      for (int i = 0; i < arguments.length; i++) {
        if (arguments[i] instanceof double[] array) {
          MemorySegment.ofArray(array).copyFrom(copies[i]);
        }
      }
      return info.toArray(ValueLayout.JAVA_INT)[0];
    }
  }

  /** Calls a C function of one integer. */
  static void withValue(MemorySegment function, int value) {
    call(function, Arrays.copyOf(new long[] {value}, WORDS));
  }

  private static MemorySegment copy(Object argument, Arena arena) {
    if (argument instanceof Work(long numbers)) {
      return arena.allocate(ValueLayout.JAVA_DOUBLE, numbers);
    }
    if (argument instanceof double[] array) {
      return arena.allocateFrom(ValueLayout.JAVA_DOUBLE, array);
    }
    return argument instanceof String letter
        ? arena.allocateFrom(letter)
        : arena.allocateFrom(ValueLayout.JAVA_INT, new int[] {(Integer) argument});
  }

  private static void call(MemorySegment function, long[] w) {
    try {
      HANDLE.invokeExact(
          function, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12],
          w[13], w[14], w[15]);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  /** A downcall declares {@link Throwable} but throws nothing checked. */
  static RuntimeException failure(Throwable cause) {
    if (cause instanceof Error error) {
      throw error;
    }
    return new IllegalStateException("a call to OpenBLAS failed", cause);
  }
}
