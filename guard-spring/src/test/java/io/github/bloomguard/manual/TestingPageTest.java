package io.github.bloomguard.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class TestingPageTest {
    @Test
    void showsTheTestThatRunsHere() throws IOException {
        String source = Files.readString(
                Path.of("../guard-spring/src/test/java/io/github/bloomguard/manual/ProductGuardTest.java"));
        assertThat(Files.readString(Path.of("../docs/testing.md")))
                .contains(source.substring(source.indexOf("@SpringBootTest")));
    }
}
