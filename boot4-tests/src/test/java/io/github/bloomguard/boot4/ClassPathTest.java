package io.github.bloomguard.boot4;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.spring.BloomGuarded;
import org.hibernate.Version;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringBootVersion;
import org.springframework.core.SpringVersion;

class ClassPathTest {
    @Test
    void theTestsRunOnBoot4AndItsLibraries() {
        assertThat(SpringBootVersion.getVersion()).startsWith("4.");
        assertThat(SpringVersion.getVersion()).startsWith("7.");
        assertThat(Version.getVersionString()).doesNotStartWith("6.");
    }

    @Test
    void theLibraryIsNotCompiledAgain() {
        assertThat(BloomGuarded.class.getProtectionDomain().getCodeSource().getLocation())
                .asString()
                .contains("guard-spring")
                .doesNotContain("/boot4-tests/");
    }
}
