package io.github.bloomguard.benchmarks.plugin;

import java.util.Optional;
import org.springframework.data.repository.Repository;

interface ProductRepository extends Repository<Product, Long> {
    Optional<Product> findBySku(String sku);
}
