package dev.thresh.linalg;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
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
    List<Path> libraries;
    try {
      libraries = unpack(platform, cache().resolve("openblas-" + VERSION + "-" + platform.name()));
    } catch (IOException unwritable) {
      libraries = unpackForThisRun(platform);
    }
    for (Path library : libraries.subList(0, libraries.size() - 1)) {
      SymbolLookup.libraryLookup(library, Arena.global());
    }
    return SymbolLookup.libraryLookup(libraries.getLast(), Arena.global());
  }

  private static Path cache() {
    String shared = Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), "");
    return shared.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".cache", "thresh")
        : Path.of(shared, "thresh");
  }

  private static List<Path> unpackForThisRun(Platform platform) {
    try {
      Path folder = Files.createTempDirectory("thresh-openblas");
      folder.toFile().deleteOnExit();
      platform.files().forEach(file -> folder.resolve(file).toFile().deleteOnExit());
      return unpack(platform, folder);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot unpack OpenBLAS; set XDG_CACHE_HOME to a writable folder", e);
    }
  }

  private static List<Path> unpack(Platform platform, Path folder) throws IOException {
    Path[] libraries = new Path[platform.files().size()];
    for (int i = 0; i < libraries.length; i++) {
      String file = platform.files().get(i);
      libraries[i] = folder.resolve(file);
      if (!Files.isReadable(libraries[i])) {
        copyWhole("/org/bytedeco/openblas/" + platform.name() + "/" + file, libraries[i]);
      }
    }
    return List.of(libraries);
  }

  /** Other processes may be unpacking too, so a library appears under its name only when whole. */
  private static void copyWhole(String resource, Path target) throws IOException {
    Path folder = Files.createDirectories(Objects.requireNonNull(target.getParent()));
    Path partial = Files.createTempFile(folder, "partial", "");
    try {
      try (InputStream in = OpenBlas.class.getResourceAsStream(resource);
          FileChannel out = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        if (in == null) {
          throw new IllegalStateException(
              resource + " is not on the class path; add this platform's org.bytedeco:openblas");
        }
        in.transferTo(Channels.newOutputStream(out));
        out.force(false);
      }
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
