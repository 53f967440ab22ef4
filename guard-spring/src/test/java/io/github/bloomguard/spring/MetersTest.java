package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockingDetails;

import io.github.bloomguard.Verdict;
import io.github.bloomguard.spring.internal.actuate.GuardMeters;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

class MetersTest {
    private final ConfigurableApplicationContext app = Apps.items(Items.class, "bloom-guard.false-positive-rate=1e-9");
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    @BeforeEach
    void bind() {
        app.getBean(GuardMeters.class).bindTo(registry);
    }

    @AfterEach
    void stop() {
        app.close();
    }

    @Test
    void theManualNamesExactlyTheMetersThereAre() throws Exception {
        assertThat(inManual("bloom\\.guard\\.[a-z.]+"))
                .hasSameElementsAs(registry.getMeters().stream()
                        .map(meter -> meter.getId().getName())
                        .toList());
    }

    @Test
    void theAlertRulesNameScrapedMetrics() throws Exception {
        String scrape = registry.scrape();
        assertThat(inManual("bloom_guard_\\w+"))
                .isNotEmpty()
                .allSatisfy(name -> assertThat(scrape).contains("\n" + name + "{guard=\"item-code\""));
        assertThat(scrape).contains("verdict=\"absent\"", "verdict=\"maybe_present\"", "method=\"");
    }

    @Test
    void countersCarryOnAcrossAStopAndStart() {
        String absent = "bloom_guard_lookups_total{guard=\"item-code\",verdict=\"absent\"} ";
        String keys = "bloom_guard_keys{guard=\"item-code\"} ";
        long first = stopSome();
        app.stop();
        assertThat(registry.scrape()).contains(absent + first + ".0", keys + "NaN");
        app.start();
        long second = stopSome();
        System.gc();
        assertThat(registry.scrape()).contains(absent + (first + second) + ".0", keys + "1.0");
    }

    /** Returns how many lookups have been found absent since the context last started. */
    private long stopSome() {
        assertThat(Items.isStopped(app.getBean(Items.class))).isTrue();
        return app.getBean(BloomGuards.class).statuses().get(0).lookups().get(Verdict.ABSENT);
    }

    @Test
    void metersShareAStatus() {
        BloomGuards counted = mock(BloomGuards.class, delegatesTo(app.getBean(BloomGuards.class)));
        SimpleMeterRegistry simple = new SimpleMeterRegistry();
        GuardMeters meters = new GuardMeters(counted);
        meters.bindTo(simple);
        meters.start();
        for (Meter meter : simple.getMeters()) {
            meter.measure().forEach(value -> assertThat(value.getValue()).isNotNegative());
        }
        assertThat(mockingDetails(counted).getInvocations())
                .hasSizeBetween(2, simple.getMeters().size() / 2);
        meters.stop();
    }

    private static List<String> inManual(String pattern) throws Exception {
        return Pattern.compile(pattern)
                .matcher(Files.readString(Path.of("../docs/operations.md")))
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
