package io.github.bloomguard.benchmarks.proxy;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.spring.BloomGuards;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;

/** A Spring Boot application with a filled table, and the keys to ask it for. */
final class Shop implements AutoCloseable {
    static final int KEYS = 1024;
    static final int ROWS = 100_000;

    final ProductIds bean;
    final ProductRepository repository;
    final String[] present;
    final String[] absent;
    private final ConfigurableApplicationContext context;

    @EnableAutoConfiguration
    @EnableCaching
    @Import(ProductIds.class)
    static class Application {}

    Shop(String url) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE product (id bigint PRIMARY KEY, sku varchar(16) UNIQUE)");
            statement.execute("INSERT INTO product SELECT n, lpad(CAST(n AS varchar), 16, '0') FROM generate_series(1, "
                    + ROWS + ") AS numbers (n)");
        }
        context = SpringApplication.run(
                Application.class,
                "--spring.datasource.url=" + url,
                "--spring.jpa.hibernate.ddl-auto=none",
                "--spring.cache.type=caffeine",
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn",
                "--bloom-guard.initialize-schema=always");
        bean = context.getBean(ProductIds.class);
        repository = context.getBean(ProductRepository.class);
        present = IntStream.rangeClosed(1, KEYS).mapToObj(Shop::sku).toArray(String[]::new);
        for (String sku : present) {
            if (bean.cached(sku).isEmpty() || repository.findCachedBySku(sku).isEmpty()) {
                throw new IllegalStateException("A row was not found");
            }
        }
        // A false positive would time the database.
        absent = IntStream.range(ROWS + 1, ROWS + 2 * KEYS)
                .mapToObj(Shop::sku)
                .filter(this::isRejected)
                .limit(KEYS)
                .toArray(String[]::new);
        if (absent.length < KEYS) {
            throw new IllegalStateException("The guard rejects too few absent keys");
        }
        requireAnswersFromAspect();
    }

    /** Asks each guarded method for the absent keys, which also takes a hand-written one through its probation. */
    void requireAnswersFromAspect() {
        for (Function<String, Optional<?>> method : List.<Function<String, Optional<?>>>of(
                bean::guarded, bean::both, repository::findGuardedBySku, repository::findBothBySku)) {
            long before = status().endedBeforeCache();
            boolean foundNothing = Arrays.stream(absent).map(method).allMatch(Optional::isEmpty);
            // A few calls of a hand-written method run, to prove it and to keep watching it.
            if (!foundNothing || status().endedBeforeCache() - before < KEYS * 0.98) {
                throw new IllegalStateException("The aspect does not answer every method: " + status());
            }
        }
    }

    GuardStatus status() {
        return context.getBean(BloomGuards.class).statuses().get(0);
    }

    private boolean isRejected(String sku) {
        long before = rejected();
        return bean.guarded(sku).isEmpty() && rejected() > before;
    }

    private long rejected() {
        return status().lookups().getOrDefault(Verdict.ABSENT, 0L);
    }

    private static String sku(int number) {
        return String.format(Locale.ROOT, "%016d", number);
    }

    @Override
    public void close() {
        context.close();
    }
}
