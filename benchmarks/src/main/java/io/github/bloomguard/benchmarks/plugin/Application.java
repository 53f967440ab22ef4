package io.github.bloomguard.benchmarks.plugin;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.spring.BloomGuards;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.FilterType;
import org.springframework.context.annotation.Import;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;

/** A Spring Boot application with JPA. */
final class Application implements AutoCloseable {
    enum Kind {
        UNGUARDED,
        /** A second one, to show how far two equal applications differ. */
        TWIN,
        ANNOTATED,
        DECLARED
    }

    @EnableAutoConfiguration
    @EnableJpaRepositories(
            excludeFilters =
                    @ComponentScan.Filter(
                            type = FilterType.ASSIGNABLE_TYPE,
                            classes = AnnotatedProductRepository.class))
    @Import(ShopService.class)
    static class Plain {}

    @EnableAutoConfiguration
    @EnableJpaRepositories(
            includeFilters =
                    @ComponentScan.Filter(
                            type = FilterType.ASSIGNABLE_TYPE,
                            classes = AnnotatedProductRepository.class))
    @Import(ShopService.class)
    static class Annotated {}

    final ShopService service;
    private final ConfigurableApplicationContext context;

    Application(Kind kind, String url, Tables tables) throws SQLException {
        List<String> arguments = new ArrayList<>(List.of(
                "--spring.datasource.url=" + url,
                "--spring.datasource.hikari.maximum-pool-size=2",
                "--spring.jpa.hibernate.ddl-auto=none",
                "--spring.jpa.properties.hibernate.jdbc.batch_size=" + Case.BATCH,
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn",
                "--bloom-guard.initialize-schema=always"));
        arguments.addAll(
                switch (kind) {
                    case UNGUARDED, TWIN -> List.of("--bloom-guard.mode=off");
                    case ANNOTATED -> List.of();
                    case DECLARED ->
                        List.of(
                                "--bloom-guard.guards.product-sku.table=product",
                                "--bloom-guard.guards.product-sku.column=sku");
                });
        context = SpringApplication.run(
                kind == Kind.ANNOTATED ? Annotated.class : Plain.class, arguments.toArray(String[]::new));
        service = context.getBean(ShopService.class);
        if (kind == Kind.ANNOTATED || kind == Kind.DECLARED) {
            PlainJdbc.requireAnswersInTransaction(
                    context.getBean(DataSource.class), tables, () -> status().endedAtStatement());
        }
    }

    GuardStatus status() {
        return context.getBean(BloomGuards.class).statuses().get(0);
    }

    @Override
    public void close() {
        context.close();
    }
}
