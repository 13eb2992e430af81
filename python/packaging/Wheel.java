import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * Packs the Python sources, and the archive as {@code thresh/_home}, into a wheel (PEP 427). Maven
 * runs this file, so that a build needs no Python.
 */
final class Wheel {
  /** OpenBLAS needs glibc 2.34. */
  private static final Map<String, String> TAGS =
      Map.of(
          "linux-x86_64", "manylinux_2_34_x86_64",
          "linux-arm64", "manylinux_2_34_aarch64",
          "macosx-arm64", "macosx_14_0_arm64",
          "windows-x86_64", "win_amd64");

  /** A fixed time makes the same sources give the same entries. */
  private static final LocalDateTime TIME = LocalDateTime.of(2027, 1, 1, 0, 0);

  private final ZipArchiveOutputStream zip;
  private final StringBuilder record = new StringBuilder();

  private Wheel(ZipArchiveOutputStream zip) {
    this.zip = zip;
  }

  /** Takes the project's root, its version and the platform. */
  public static void main(String[] args) throws IOException, NoSuchAlgorithmException {
    Path root = Path.of(args[0]);
    String version = args[1].replace("-SNAPSHOT", ".dev0");
    String name = "thresh_tensor-" + version;
    String tag = "py3-none-" + TAGS.get(args[2]);
    String folder = "thresh-" + args[1];
    Path packed = root.resolve("target/" + folder + "-" + args[2] + ".zip");
    try (ZipFile archive = ZipFile.builder().setPath(packed).get()) {
      if (archive.getEntry(folder + "/runtime/release") == null) {
        System.out.println("No wheel: it needs a runtime, so build it on " + args[2] + ".");
        return;
      }
      try (var zip =
          new ZipArchiveOutputStream(root.resolve("target/" + name + "-" + tag + ".whl"))) {
        var wheel = new Wheel(zip);
        wheel.addSources(root.resolve("python"));
        wheel.addArchive(archive, folder);
        wheel.addMetadata(root, name + ".dist-info/", version, tag);
      }
    }
  }

  private void addSources(Path python) throws IOException, NoSuchAlgorithmException {
    add("thresh_command.py", Files.readString(python.resolve("thresh_command.py")));
    try (Stream<Path> files = Files.list(python.resolve("thresh"))) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        add("thresh/" + file.getFileName(), Files.readString(file));
      }
    }
  }

  /** A wheel holds no links. The runtime's only repeat the licence of java.base. */
  private void addArchive(ZipFile archive, String folder)
      throws IOException, NoSuchAlgorithmException {
    for (ZipArchiveEntry entry : Collections.list(archive.getEntries())) {
      if (!entry.isDirectory() && !entry.isUnixSymlink()) {
        try (InputStream in = archive.getInputStream(entry)) {
          String name = "thresh/_home" + entry.getName().substring(folder.length());
          add(name, in.readAllBytes(), (entry.getUnixMode() & 0111) != 0);
        }
      }
    }
  }

  private void addMetadata(Path root, String info, String version, String tag)
      throws IOException, NoSuchAlgorithmException {
    Path packaging = root.resolve("python/packaging");
    String fields = Files.readString(packaging.resolve("METADATA")).replace("${version}", version);
    add(info + "METADATA", fields + Files.readString(root.resolve("docs/python.md")));
    add(info + "entry_points.txt", Files.readString(packaging.resolve("entry_points.txt")));
    for (String file : List.of("LICENSE", "NOTICE")) {
      add(info + "licenses/" + file, Files.readString(root.resolve(file)));
    }
    add(
        info + "WHEEL",
        "Wheel-Version: 1.0\nGenerator: thresh\nRoot-Is-Purelib: false\nTag: " + tag + "\n");
    add(info + "RECORD", record + info + "RECORD,,\n");
  }

  private void add(String name, String text) throws IOException, NoSuchAlgorithmException {
    add(name, text.getBytes(UTF_8), false);
  }

  private void add(String name, byte[] content, boolean executable)
      throws IOException, NoSuchAlgorithmException {
    var entry = new ZipArchiveEntry(name);
    entry.setTimeLocal(TIME);
    entry.setUnixMode(UnixStat.FILE_FLAG | (executable ? 0755 : 0644));
    zip.putArchiveEntry(entry);
    zip.write(content);
    zip.closeArchiveEntry();
    byte[] hash = MessageDigest.getInstance("SHA-256").digest(content);
    String digest = Base64.getUrlEncoder().withoutPadding().encodeToString(hash);
    record.append(name + ",sha256=" + digest + "," + content.length + "\n");
  }
}
