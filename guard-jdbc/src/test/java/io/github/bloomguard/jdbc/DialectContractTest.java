package io.github.bloomguard.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.github.bloomguard.jdbc.internal.dialect.Dialect;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The contract of a database comes in parts, each an abstract test named {@code ...Contract}. No database may skip one. */
class DialectContractTest {
    /** What a database refuses at start-up, which has a test of its own. */
    private static final List<String> REFUSED = List.of("MySql DeletesContract");

    @Test
    void everyDialectIsHeldToEveryPartOfTheContract() {
        JavaClasses classes = new ClassFileImporter().importPackages("io.github.bloomguard.jdbc");
        List<String> databases = classes.get(Dialect.class).getAllSubclasses().stream()
                .map(dialect -> dialect.getSimpleName().replace("Dialect", ""))
                .toList();
        assertThat(databases).contains("H2", "Postgres", "MySql");
        assertThat(classes.stream().filter(type -> type.getSimpleName().endsWith("Contract")))
                .isNotEmpty()
                .allSatisfy(part -> databases.stream()
                        .filter(database -> !REFUSED.contains(database + ' ' + part.getSimpleName()))
                        .forEach(database -> assertThat(part.getAllSubclasses())
                                .as("the tests that extend %s", part.getSimpleName())
                                .extracting(JavaClass::getSimpleName)
                                .anyMatch(name -> name.matches(database + ".*Test"), "one for " + database)));
    }
}
