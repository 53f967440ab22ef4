package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.spring.BloomGuards;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.data.jpa.JpaRepositoriesAutoConfiguration;
import org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;

/** A Spring Boot application with {@code JdbcClient} and HikariCP, whose guards are declared by properties. */
final class Instance implements AutoCloseable {
    /** The driver prepares a statement at its fifth run, and the server keeps a plan for it after five more. */
    static final int RUNS_TO_PREPARE = 12;

    /** A statement's first absent lookups go through, and a backend's first syncs compile their function. */
    private static final int RUNS_TO_ANSWER = 4;

    @EnableAutoConfiguration(exclude = {HibernateJpaAutoConfiguration.class, JpaRepositoriesAutoConfiguration.class})
    @Import(ProductService.class)
    static class Application {}

    private final ProductService service;
    private final List<String> lookups;
    private final ConfigurableApplicationContext context;
    private final Tables tables;
    private final int connections;

    Instance(String url, Tables tables, int connections, List<String> properties) {
        this.tables = tables;
        this.connections = connections;
        lookups = IntStream.range(0, tables.count()).mapToObj(Tables::lookup).toList();
        List<String> arguments = new ArrayList<>(List.of(
                "--spring.datasource.url=" + url,
                "--spring.datasource.hikari.maximum-pool-size=" + connections,
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn"));
        properties.forEach(property -> arguments.add("--bloom-guard." + property));
        for (int table = 0; table < tables.count(); table++) {
            String guard = "--bloom-guard.guards.product-" + table;
            arguments.add(guard + ".table=" + Tables.name(table));
            arguments.add(guard + ".column=sku");
        }
        context = SpringApplication.run(Application.class, arguments.toArray(String[]::new));
        service = context.getBean(ProductService.class);
    }

    /** Has every connection of the pool prepare the lookup of every table, and every guard begin to answer it. */
    void prepare() throws SQLException {
        prepare(connections);
        for (int run = 0; run < RUNS_TO_ANSWER * tables.count(); run++) {
            lookUp(run % tables.count());
        }
    }

    /** Asks the service for a key that is absent from this table. */
    void lookUp(int table) {
        if (service.exists(lookups.get(table), tables.absentKey())) {
            throw new IllegalStateException("A lookup found a key that should be absent");
        }
    }

    /** Keeps its connection while it calls itself, so that the pool must give another. */
    private void prepare(int remaining) throws SQLException {
        try (Connection connection = context.getBean(DataSource.class).getConnection()) {
            connection.setAutoCommit(false);
            for (int run = 0; run < RUNS_TO_PREPARE * tables.count(); run++) {
                try (PreparedStatement lookup = connection.prepareStatement(Tables.lookup(run % tables.count()))) {
                    lookup.setString(1, Tables.presentKey());
                    if (!lookup.executeQuery().next()) {
                        throw new IllegalStateException("A lookup missed a row that exists");
                    }
                }
            }
            if (remaining > 1) {
                prepare(remaining - 1);
            }
            connection.commit();
        }
    }

    void requireReady() throws InterruptedException {
        BloomGuards guards = context.getBean(BloomGuards.class);
        if (!guards.awaitReady(Duration.ZERO) || guards.statuses().size() != tables.count()) {
            throw new IllegalStateException("Not all " + tables.count() + " guards are ready: " + guards.statuses());
        }
    }

    @Override
    public void close() {
        context.close();
    }
}
