package io.github.bloomguard.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.data.Percentage.withPercentage;

import io.github.bloomguard.internal.bits.KeyHasher;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CuckooFilterTest extends DeletingFilterContract {

    @Override
    DeletingFilter create(long capacity, double rate, long salt) {
        return CuckooFilter.create(capacity, rate, new KeyHasher(salt));
    }

    /** One rate for each number of slots in a bucket. A key that had spilled could not leave. */
    @ParameterizedTest
    @ValueSource(doubles = {0.1, 0.01, 0.001, 1e-5, 1e-8})
    void placesAllTheKeysThatItWasSizedFor(double rate) {
        DeletingFilter filter = create(200_000, rate, 1);
        LongStream.range(0, 200_000).forEach(filter::add);
        LongStream.range(0, 200_000).forEach(filter::remove);
        assertThat(LongStream.range(0, 200_000).filter(filter::mightContain))
                .hasSizeLessThanOrEqualTo((int) (200_000 * rate * rate));
    }

    @Test
    void anOverfullTableKeepsItsSizeAndOwnsUpToItsRate() {
        DeletingFilter filter = create(50_000, 0.001, 2);
        LongStream.range(0, 58_000).forEach(filter::add);
        assertThat(LongStream.range(0, 58_000)).allMatch(filter::mightContain);
        assertThat(filter.bytes()).isEqualTo(FilterKind.CUCKOO.bytes(50_000, 0.001));
        assertThat(filter.estimatedFalsePositiveRate())
                .isGreaterThan(0.01)
                .isCloseTo(measuredRate(filter, key -> ~key, 100_000), withPercentage(10));
    }
}
