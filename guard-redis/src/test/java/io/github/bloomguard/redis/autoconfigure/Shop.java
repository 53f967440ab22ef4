package io.github.bloomguard.redis.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.servers.PostgresServer;
import io.github.bloomguard.servers.RedisServer;
import io.github.bloomguard.spring.BloomGuarded;
import io.github.bloomguard.spring.BloomGuards;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A Boot application with one guarded method, on a PostgreSQL database of its own. */
record Shop(ConfigurableApplicationContext context) implements AutoCloseable {

    static Shop start(String... properties) {
        return start(new SpringApplicationBuilder(), properties);
    }

    /** Its store is Redis, unless the properties say otherwise. */
    static Shop start(SpringApplicationBuilder builder, String... properties) {
        String url = PostgresServer.shared().createDatabase();
        new JdbcTemplate(new DriverManagerDataSource(url))
                .execute("CREATE TABLE product (sku text PRIMARY KEY); INSERT INTO product VALUES ('first')");
        return new Shop(builder.sources(Application.class, Products.class)
                .properties(
                        "spring.main.banner-mode=off",
                        "spring.datasource.url=" + url,
                        "spring.datasource.hikari.maximum-pool-size=2",
                        "spring.data.redis.repositories.enabled=false",
                        "bloom-guard.initialize-schema=always",
                        "bloom-guard.store=redis")
                .run(Stream.of(properties).map(property -> "--" + property).toArray(String[]::new)));
    }

    static String[] on(RedisServer redis, String... more) {
        return Stream.concat(
                        Stream.of("spring.data.redis.host=" + redis.host(), "spring.data.redis.port=" + redis.port()),
                        Stream.of(more))
                .toArray(String[]::new);
    }

    Products products() {
        return context.getBean(Products.class);
    }

    GuardStatus status() {
        return context.getBean(BloomGuards.class).status("product-sku").orElseThrow();
    }

    /** Rows are found, old and new, and an absent key is answered without the method. */
    void assertGuarded() {
        Products products = products();
        String sku = UUID.randomUUID().toString();
        context.getBean(JdbcTemplate.class).update("INSERT INTO product VALUES (?)", sku);
        assertThat(products.exists(sku)).isTrue();
        assertThat(products.exists("first")).isTrue();
        await().pollDelay(Duration.ZERO).atMost(Duration.ofSeconds(20)).untilAsserted(() -> {
            int before = products.calls();
            assertThat(products.exists(UUID.randomUUID().toString())).isFalse();
            assertThat(products.calls()).as(status().toString()).isEqualTo(before);
        });
    }

    @Override
    public void close() {
        context.close();
    }

    /** Hibernate is on the class path of the run on Boot 4, and would only slow it down. */
    @EnableAutoConfiguration(
            excludeName = {
                "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration",
                "org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration"
            })
    static class Application {}

    public static class Products {
        private final JdbcTemplate jdbc;
        private final AtomicInteger calls = new AtomicInteger();

        public Products(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @BloomGuarded(table = "product", column = "sku")
        public boolean exists(String sku) {
            calls.incrementAndGet();
            return !jdbc.queryForList("SELECT 1 FROM product WHERE sku = ?", sku)
                    .isEmpty();
        }

        public int calls() {
            return calls.get();
        }
    }
}
