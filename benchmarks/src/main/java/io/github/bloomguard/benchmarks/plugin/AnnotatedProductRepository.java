package io.github.bloomguard.benchmarks.plugin;

import io.github.bloomguard.spring.BloomGuarded;
import java.util.Optional;

interface AnnotatedProductRepository extends ProductRepository {
    @Override
    @BloomGuarded
    Optional<Product> findBySku(String sku);
}
