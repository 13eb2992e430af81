package dev.thresh.linalg.blas;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;

/** Unpacks OpenBLAS from its jar into a cache, once, and loads it. */
final class OpenBlas {
  /** Part of the cache's path: it follows the version in the POM, which a test checks. */
  static final String VERSION = "0.3.31";

  private static final SymbolLookup LIBRARY = load(Platform.current());

  static {
    // Tiles run in parallel from Java; OpenBLAS's own threads would fight them for the cores.
    NativeCall.withValue(find("openblas_set_num_threads"), 1);
  }

  private OpenBlas() {}

  static MemorySegment find(String function) {
    return LIBRARY.findOrThrow(function);
  }

  /** The files are in load order: each needs only those before it. */
  private record Platform(String name, List<String> files) {
    static Platform current() {
      String os = System.getProperty("os.name");
      if (os.startsWith("Windows")) {
        return new Platform("windows-x86_64", List.of("libopenblas.dll"));
      }
      if (os.startsWith("Mac")) {
        return new Platform(
            "macosx-arm64",
            List.of(
                "libgcc_s.1.1.dylib",
                "libquadmath.0.dylib",
                "libgfortran.5.dylib",
                "libopenblas.0.dylib"));
      }
      return System.getProperty("os.arch").equals("aarch64")
          ? new Platform("linux-arm64", List.of("libgfortran.so.5", "libopenblas.so.0"))
          : new Platform(
              "linux-x86_64", List.of("libquadmath.so.0", "libgfortran.so.5", "libopenblas.so.0"));
    }
  }

  private static SymbolLookup load(Platform platform) {
    try {
      return load(platform, cache().resolve("openblas-" + VERSION + "-" + platform.name()));
    } catch (IOException | IllegalArgumentException unwritableOrNotExecutable) {
      return loadForThisRun(platform);
    }
  }

  private static SymbolLookup load(Platform platform, Path folder) throws IOException {
    SymbolLookup last = null;
    for (String file : platform.files()) {
      Path library = folder.resolve(file);
      if (!Files.isReadable(library)) {
        copyWhole("org/bytedeco/openblas/" + platform.name() + "/" + file, folder, library);
      }
      last = SymbolLookup.libraryLookup(library, Arena.global());
    }
    return Objects.requireNonNull(last);
  }

  private static Path cache() throws IOException {
    Path shared = Path.of(Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), ""));
    Path cache = shared.isAbsolute() ? shared : Path.of(System.getProperty("user.home"), ".cache");
    if (!cache.isAbsolute()) {
      throw new IOException("this user has no home folder");
    }
    return cache.resolve("thresh");
  }

  private static SymbolLookup loadForThisRun(Platform platform) {
    try {
      Path folder = Files.createTempDirectory("thresh-openblas");
      // Windows cannot delete a library in use, and the JVM may exit in the middle of unpacking.
      folder.toFile().deleteOnExit();
      platform.files().forEach(file -> folder.resolve(file).toFile().deleteOnExit());
      try {
        return load(platform, folder);
      } finally {
        // A loaded library needs no name, and so not even a kill leaves it behind.
        platform.files().forEach(file -> tryToDelete(folder.resolve(file)));
        tryToDelete(folder);
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new UncheckedIOException(
          new IOException(
              "cannot load OpenBLAS (%s); set XDG_CACHE_HOME to a writable folder with 50 MB free"
                  .formatted(e.getMessage()),
              e));
    }
  }

  private static void tryToDelete(Path path) {
    var _ = path.toFile().delete();
  }

  /** Other processes may be unpacking too, so a library appears under its name only when whole. */
  private static void copyWhole(String resource, Path folder, Path target) throws IOException {
    String prefix = "partial-" + target.getFileName();
    Path partial = Files.createTempFile(Files.createDirectories(folder), prefix, "");
    partial.toFile().deleteOnExit();
    try {
      try (FileChannel out = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        Resources.copy(resource, Channels.newOutputStream(out));
        out.force(false);
      }
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      if (!Files.isReadable(target)) {
        throw e;
      }
    } finally {
      Files.deleteIfExists(partial);
    }
    // The other copies were left by a kill, or their processes will now find this one.
    try (DirectoryStream<Path> others = Files.newDirectoryStream(folder, prefix + "*")) {
      others.forEach(OpenBlas::tryToDelete);
    }
  }
}
