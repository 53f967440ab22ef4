package io.github.bloomguard.benchmarks.proxy;

import io.github.bloomguard.spring.BloomGuarded;
import java.util.Optional;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.repository.Repository;

/** One query, under each combination of annotations. */
interface ProductRepository extends Repository<Product, Long> {
    @BloomGuarded
    Optional<Product> findGuardedBySku(String sku);

    @Cacheable("repository")
    Optional<Product> findCachedBySku(String sku);

    @BloomGuarded
    @Cacheable("repository")
    Optional<Product> findBothBySku(String sku);
}
