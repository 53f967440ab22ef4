package io.github.bloomguard.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.bloomguard.Verdict;
import io.github.bloomguard.spring.BloomGuards;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
class ProductGuardTest {
    @Autowired
    ProductRepository products;

    @Autowired
    BloomGuards guards;

    @Test
    void unknownSkusAreStopped() {
        long before = stopped();
        await().pollInSameThread().untilAsserted(() -> {
            assertThat(products.findBySku(UUID.randomUUID().toString())).isEmpty();
            assertThat(stopped()).isGreaterThan(before);
        });
    }

    private long stopped() {
        return guards.status("product-sku").orElseThrow().lookups().get(Verdict.ABSENT);
    }
}
