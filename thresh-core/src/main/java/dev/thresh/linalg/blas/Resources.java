package dev.thresh.linalg.blas;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Finds a native library in its jar, on the class path or the module path. */
final class Resources {
  private Resources() {}

  static void copy(String resource, OutputStream out) throws IOException {
    try (InputStream in = Resources.class.getClassLoader().getResourceAsStream(resource)) {
      if (in != null) {
        in.transferTo(out);
        return;
      }
    }
    // The jar's module requires JavaCPP's bindings, which are left out, so it is never resolved.
    String[] entries = System.getProperty("jdk.module.path", "").split(File.pathSeparator, -1);
    Path[] path =
        Arrays.stream(entries).filter(entry -> !entry.isEmpty()).map(Path::of).toArray(Path[]::new);
    for (ModuleReference module : ModuleFinder.of(path).findAll()) {
      try (ModuleReader reader = module.open()) {
        Optional<InputStream> found = reader.open(resource);
        if (found.isPresent()) {
          try (InputStream in = found.get()) {
            in.transferTo(out);
            return;
          }
        }
      }
    }
    throw new IllegalStateException(
        resource
            + " is not on the class path or the module path; add this platform's org.bytedeco:openblas");
  }
}
