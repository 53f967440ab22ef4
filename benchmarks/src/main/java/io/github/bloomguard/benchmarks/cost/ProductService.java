package io.github.bloomguard.benchmarks.cost;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;

/** The service behind every lookup. */
class ProductService {
    private final JdbcClient jdbc;

    ProductService(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @Transactional
    public boolean exists(String lookup, String sku) {
        return !jdbc.sql(lookup)
                .param(sku)
                .query((row, number) -> row.getString(1))
                .list()
                .isEmpty();
    }
}
