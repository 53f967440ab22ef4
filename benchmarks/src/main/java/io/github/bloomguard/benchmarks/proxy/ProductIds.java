package io.github.bloomguard.benchmarks.proxy;

import io.github.bloomguard.spring.BloomGuarded;
import java.util.Optional;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One hand-written query, under each combination of annotations. Probation proves it, and goes on watching a sample. */
class ProductIds {
    private final JdbcClient jdbc;

    ProductIds(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @BloomGuarded(table = "product", column = "sku")
    public Optional<Long> guarded(String sku) {
        return query(sku);
    }

    @Cacheable("bean")
    public Optional<Long> cached(String sku) {
        return query(sku);
    }

    @BloomGuarded(table = "product", column = "sku")
    @Cacheable("bean")
    public Optional<Long> both(String sku) {
        return query(sku);
    }

    private Optional<Long> query(String sku) {
        return jdbc.sql("SELECT id FROM product WHERE sku = ?")
                .param(sku)
                .query(Long.class)
                .optional();
    }
}
