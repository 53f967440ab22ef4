package io.github.bloomguard.shop;

import io.github.bloomguard.spring.BloomGuarded;
import java.util.Optional;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.repository.CrudRepository;

interface ProductRepository extends CrudRepository<Product, Long> {

    /**
     * Misses are not cached: they would push real products out, and one that raced with an insert would go on hiding
     * the new product. The guard answers them instead, before the cache is asked.
     */
    @BloomGuarded
    @Cacheable(cacheNames = "products", unless = "#result == null")
    Optional<Product> findBySku(String sku);
}
