package io.github.bloomguard.redis;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String BOOT = "io.github.bloomguard.redis.autoconfigure";
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.github.bloomguard.redis");

    @Test
    void ofTheOtherModulesOnlyTheCoreIsKnown() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.github.bloomguard.spring..", "io.github.bloomguard.jdbc..", "java.sql..")
                .check(SOURCE);
    }

    @Test
    void theStoreKnowsNoSpring() {
        noClasses()
                .that()
                .resideOutsideOfPackage(BOOT)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.springframework..", BOOT)
                .check(SOURCE);
    }

    @Test
    void theAutoConfigurationLoadsWithoutSpringDataRedis() {
        noClasses()
                .that()
                .doNotHaveSimpleName("ApplicationRedis")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework.data..")
                .check(SOURCE);
    }
}
