package io.github.bloomguard.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Verdict;
import io.github.bloomguard.spring.BloomGuards;
import io.github.bloomguard.spring.autoconfigure.BloomGuardAutoConfiguration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

/** Not among the shared tests, since {@code @DataJpaTest} has another package on Boot 3.5. */
@DataJpaTest
@ImportAutoConfiguration(BloomGuardAutoConfiguration.class)
class DataJpaSliceTest {
    @Autowired
    ProductRepository products;

    @Autowired
    BloomGuards guards;

    @Test
    void stopsAnAbsentKeyAndFindsAnEntityThatTheTestHolds() {
        assertThat(products.findBySku("new")).isEmpty();
        products.save(new Product("new"));
        assertThat(products.findBySku("new")).isPresent();
        assertThat(guards.status("product-sku").orElseThrow().lookups())
                .containsEntry(Verdict.ABSENT, 1L)
                .containsEntry(Verdict.MAYBE_PRESENT, 1L);
    }
}
