package io.github.bloomguard.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String JDBC = "io.github.bloomguard.jdbc..";
    private static final String SPRING = "io.github.bloomguard.spring..";
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            // The test servers are main code of a module that only tests use.
            .withImportOption(location -> !location.contains("/io/github/bloomguard/servers/"))
            .withImportOption(location -> !location.contains("/io/github/bloomguard/shaded/"))
            .importPackages("io.github.bloomguard");

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.github.(**)").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void theCoreKnowsNoJdbc() {
        confine(List.of("java.sql..", "javax.sql..", "com.zaxxer..", JDBC), JDBC, SPRING);
    }

    @Test
    void onlyTheSpringModuleKnowsSpring() {
        confine(List.of("org.springframework..", "org.aopalliance..", SPRING), SPRING);
    }

    @Test
    void onlyTheJdbcModuleKnowsADatabase() {
        confine(List.of("org.h2..", "org.postgresql.."), JDBC);
    }

    @Test
    void optionalLibrariesStayInTheirPackages() {
        confine(
                List.of(
                        "org.hibernate..",
                        "org.apache.ibatis..",
                        "org.mybatis..",
                        "jakarta.persistence..",
                        "org.springframework.data..",
                        "org.springframework.orm.."),
                "..spring.internal.data",
                "..spring.internal.datajdbc",
                "..spring.internal.jpa",
                "..spring.internal.mybatis",
                "..spring.internal.result",
                "..spring.internal.writes");
        confine(List.of("io.micrometer.."), "..spring.internal.actuate");
        confine(
                List.of("org.springframework.boot.actuate..", "org.springframework.boot.health.."),
                "..spring.internal.actuate",
                "..spring.autoconfigure");
        confine(List.of("org.springframework.security..", "jakarta.validation.."));
    }

    private static void confine(List<String> used, String... users) {
        noClasses()
                .that()
                .resideOutsideOfPackages(users)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(used.toArray(String[]::new))
                .check(SOURCE);
    }
}
