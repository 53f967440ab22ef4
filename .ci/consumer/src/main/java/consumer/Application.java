package consumer;

import io.github.bloomguard.spring.BloomGuarded;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;

@SpringBootApplication
public class Application {
    private static final AtomicInteger QUERIES = new AtomicInteger();

    private static final String[] MUST_NOT_LEAK = {
        "org.junit.jupiter.api.Test",
        "org.assertj.core.api.Assertions",
        "org.mockito.Mockito",
        "io.github.bloomguard.servers.PostgresServer",
        "org.postgresql.Driver",
        "org.hibernate.Session",
        "org.apache.ibatis.session.SqlSession",
        "org.springframework.data.repository.Repository",
        "org.springframework.boot.actuate.endpoint.annotation.Endpoint",
        "io.micrometer.core.instrument.MeterRegistry",
        "com.github.benmanes.caffeine.cache.Caffeine",
        "net.sf.jsqlparser.parser.CCJSqlParser",
        "org.flywaydb.core.Flyway"
    };

    public static void main(String[] arguments) {
        try (var context = SpringApplication.run(Application.class, arguments)) {
            Products products = context.getBean(Products.class);
            awaitProof(products);
            QUERIES.set(0);
            context.getBean(JdbcTemplate.class).update("INSERT INTO product VALUES ('new')");
            Assert.state(products.exists("old") && products.exists("new"), "An existing row was called absent");
            for (int key = 0; key < 1_000; key++) {
                Assert.state(!products.exists("unknown-" + key), "An unknown key was found");
            }
            Assert.state(QUERIES.get() < 20, QUERIES + " lookups reached the table");
            for (String name : MUST_NOT_LEAK) {
                Assert.state(!ClassUtils.isPresent(name, null), name + " has leaked onto a user's class path");
            }
            System.out.println("The installed jars guard an application: " + QUERIES + " of 1002 lookups ran a query");
        }
    }

    /** A hand-written method runs until a call with a key of the same kind has shown it to be a lookup. */
    private static void awaitProof(Products products) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
        int before;
        do {
            Assert.state(deadline - System.nanoTime() > 0, "The method was never proved");
            before = QUERIES.get();
            products.exists("unknown-1000");
        } while (QUERIES.get() > before);
    }

    @Repository
    public static class Products {
        private final JdbcTemplate jdbc;

        Products(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @BloomGuarded(table = "product", column = "sku")
        public boolean exists(String sku) {
            QUERIES.incrementAndGet();
            return !jdbc.queryForList("SELECT 1 FROM product WHERE sku = ?", sku).isEmpty();
        }
    }
}
