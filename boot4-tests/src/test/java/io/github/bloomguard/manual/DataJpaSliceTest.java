package io.github.bloomguard.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bloomguard.Verdict;
import io.github.bloomguard.spring.BloomGuards;
import io.github.bloomguard.spring.autoconfigure.BloomGuardAutoConfiguration;
import java.util.Map;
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

        Map<Verdict, Long> lookups = guards.status("product-sku").orElseThrow().lookups();
        assertThat(lookups).containsEntry(Verdict.ABSENT, 1L);
        // The statement's verdict is counted if its text has been parsed by then, and otherwise the method's.
        assertThat(lookups.get(Verdict.MAYBE_PRESENT) + lookups.get(Verdict.UNFLUSHED_WORK))
                .isEqualTo(1);
    }
}
