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
                "management.endpoints.web.exposure.include=bloomguard");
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

    @ParameterizedTest
    @CsvSource({"GET, /other", "POST, /other/rebuild", "POST, /item-code/other"})
    void whatIsUnknownIsNotFound(String method, String path) throws Exception {
        assertThat(send(method, path).statusCode()).isEqualTo(404);
    }

    private static HttpResponse<String> send(String method, String path) throws Exception {
        String port = app.getEnvironment().getProperty("local.server.port");
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + port + "/actuator/bloomguard" + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }
}
