package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;

class EndpointTest {
    private static ConfigurableApplicationContext app;

    @BeforeAll
    static void start() {
        app = Apps.boot(
                Items.class,
                "spring.main.web-application-type=servlet",
                "spring.sql.init.schema-locations=classpath:db/migration/V1__item.sql",
                "management.endpoint.health.show-details=always",
                "management.endpoints.web.exposure.include=bloomguard,health,metrics");
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void listsAndShowsGuards() throws Exception {
        app.getBean(Items.class).exists("no");
        assertThat(send("GET", "").body()).startsWith("{\"guards\":[{").contains("\"name\":\"item-code\"");
        assertThat(send("GET", "/item-code").body()).contains("\"state\":\"READY\"", "\"ABSENT\":1");
    }

    @Test
    void rebuildsInTheBackground() throws Exception {
        BloomGuards guards = app.getBean(BloomGuards.class);
        long before = guards.statuses().get(0).rebuilds();
        assertThat(send("POST", "/item-code/rebuild").statusCode()).isEqualTo(202);
        await().until(() -> guards.statuses().get(0).rebuilds() > before);
    }

    @Test
    void rebuildsAll() throws Exception {
        BloomGuards guards = app.getBean(BloomGuards.class);
        long before = guards.statuses().get(0).rebuilds();
        assertThat(send("POST", "/rebuild").statusCode()).isEqualTo(202);
        await().until(() -> guards.statuses().get(0).rebuilds() > before);
    }

    @ParameterizedTest
    @CsvSource({"/item-code/suspend, /ITEM-code/Resume", "/suspend, /resume"})
    void aSuspendedGuardIsDegradedButTheApplicationIsUp(String suspend, String resume) throws Exception {
        assertThat(send("POST", suspend).body()).contains("\"state\":\"SUSPENDED\"");
        try {
            assertThat(Items.goesThrough(app.getBean(Items.class))).isTrue();
            assertThat(send("GET", "/item-code").body()).contains("\"passThroughs\":{\"SUSPENDED\":");
            HttpResponse<String> health = request("GET", "health");
            assertThat(health.statusCode()).isEqualTo(200);
            assertThat(health.body())
                    .contains("\"bloomguard\":{", "\"degraded\":{\"item-code\":\"an operator suspended it")
                    .doesNotContainPattern("\"status\":\"(?!UP)");
        } finally {
            assertThat(send("POST", resume).body()).contains("\"state\":\"READY\"");
        }
        assertThat(request("GET", "health/bloomguard").body()).contains("\"degraded\":{}");
    }

    @Test
    void theHealthContributorCanBeSwitchedOff() {
        assertThat(app.containsBean("bloomguardHealthIndicator")).isTrue();
        try (var without = Apps.items(Items.class, "management.health.bloomguard.enabled=false")) {
            assertThat(without.containsBean("bloomguardHealthIndicator")).isFalse();
        }
    }

    @Test
    void metersReachBootsRegistry() throws Exception {
        assertThat(request("GET", "metrics/bloom.guard.keys?tag=guard:item-code")
                        .body())
                .contains("\"value\":1.0");
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /other",
        "POST, /other/rebuild",
        "POST, /item-code/other",
        "POST, /other/suspend",
        "POST, /item-code"
    })
    void whatIsUnknownIsNotFound(String method, String path) throws Exception {
        assertThat(send(method, path).statusCode()).isEqualTo(404);
    }

    private static HttpResponse<String> send(String method, String path) throws Exception {
        return request(method, "bloomguard" + path);
    }

    private static HttpResponse<String> request(String method, String path) throws Exception {
        String port = app.getEnvironment().getProperty("local.server.port");
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/actuator/" + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }
}
