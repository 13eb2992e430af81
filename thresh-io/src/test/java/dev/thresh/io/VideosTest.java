package dev.thresh.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ServiceConfigurationError;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VideosTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "libjniavutil.so: libudev.so.1: cannot open shared object file | libudev1",
        "libm.so.6: version `GLIBC_2.35' not found | glibc 2.35",
        "Could not find jniavutil in class, module, and library paths. | for this platform",
        "No space left on device | 60 MB"
      })
  void aFailureToLoadNamesItsOwnCauseAndRemedy(String cause, String remedy) {
    var outer = new UnsatisfiedLinkError("no jniavutil in java.library.path");
    outer.initCause(new UnsatisfiedLinkError(cause));
    String message = Videos.whyUnloadable(new ServiceConfigurationError("Ffmpeg", outer));
    assertThat(message).contains(cause, remedy).doesNotContain("java.library.path");
    assertThat(message.contains("60 MB")).isEqualTo(remedy.equals("60 MB"));
  }
}
