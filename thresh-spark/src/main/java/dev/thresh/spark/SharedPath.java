package dev.thresh.spark;

import dev.thresh.BadInputException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;

/** A file or folder that the driver and every executor can reach, and the settings to reach it. */
record SharedPath(Path path, Broadcast<SerializableConfiguration> settings)
    implements Serializable {

  /** Resolves a location against the context's default file system. */
  static SharedPath of(JavaSparkContext context, URI location) throws IOException {
    var path = new Path(location);
    try {
      return new SharedPath(
          path.getFileSystem(context.hadoopConfiguration()).makeQualified(path),
          context.broadcast(new SerializableConfiguration(context.hadoopConfiguration())));
    } catch (UnsupportedFileSystemException e) {
      throw new BadInputException(
          location + ": Hadoop does not know this kind of storage; add its connector to Spark", e);
    }
  }

  FileSystem files() throws IOException {
    FileSystem files = path.getFileSystem(settings.value().value());
    // Hadoop's local files keep checksums in hidden files, which other writers leave stale.
    return files instanceof LocalFileSystem local ? local.getRawFileSystem() : files;
  }

  /** Whether it is an ordinary file name, as on a disk that every machine has mounted. */
  boolean isMounted() {
    return "file".equals(path.toUri().getScheme());
  }

  java.nio.file.Path mounted() {
    return java.nio.file.Path.of(path.toUri());
  }

  FileStatus status() throws IOException {
    try {
      return files().getFileStatus(path);
    } catch (FileNotFoundException e) {
      throw new NoSuchFileException(toString());
    }
  }

  SharedPath child(String name) {
    return new SharedPath(new Path(path, name), settings);
  }

  /** A new hidden name beside this one, to write under until the content is whole. */
  SharedPath draft() {
    return new SharedPath(
        new Path(path.getParent(), ".thresh-draft-" + UUID.randomUUID()), settings);
  }

  /** Hadoop would move a folder into one that exists, and reports failure without a cause. */
  void moveTo(SharedPath target) throws IOException {
    target.checkFree();
    if (!files().rename(path, target.path)) {
      throw new IOException("cannot rename " + this + " to " + target);
    }
  }

  void checkFree() throws IOException {
    if (files().exists(path)) {
      throw new BadInputException(this + " exists, and is never replaced; choose another output");
    }
  }

  void delete() throws IOException {
    files().delete(path, true);
  }

  @Override
  public String toString() {
    return isMounted() ? mounted().toString() : path.toString();
  }
}
