package io.github.bloomguard.manual;

import io.github.bloomguard.spring.BloomGuarded;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;

interface ProductRepository extends JpaRepository<Product, String> {
    @BloomGuarded
    Optional<Product> findBySku(String sku);
}
