package io.github.bloomguard.spring.strict;

import io.github.bloomguard.spring.BloomGuarded;
import io.github.bloomguard.spring.Product;
import org.springframework.data.repository.Repository;

/** Nests the repository, so that only a test that asks for it gets it. */
public interface NonNullDefaults {
    interface Strict extends Repository<Product, Long> {
        @BloomGuarded
        Product getBySku(String sku);
    }
}
