package io.github.bloomguard.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExposureTest extends RunningShop {

    @Test
    void servesThePageWithItsOwnScriptAndStyle() throws Exception {
        assertThat(get("/").body()).contains("<h1>Bloom Guard sample shop</h1>", "\"shop.js\"", "\"shop.css\"");
        assertThat(get("/shop.js").statusCode()).isEqualTo(200);
        assertThat(get("/shop.css").statusCode()).isEqualTo(200);
    }

    @Test
    void exposesOnlyHealthAndTheGuards() throws Exception {
        assertThat(json(get("/actuator")).path("_links").propertyNames())
                .contains("health", "bloomguard")
                .allMatch(link -> link.matches("self|health.*|bloomguard.*"));
        assertThat(json(get("/actuator/health")).path("status").asString()).isEqualTo("UP");
    }

    @ParameterizedTest
    @CsvSource({
        "Origin, https://other.example, other web sites",
        "Origin, http://127.0.0.1:1, other web sites",
        "Origin, null, other web sites",
        "Host, other.example, shop.hosts"
    })
    void anotherWebSiteChangesNothing(String header, String value, String cause) throws Exception {
        var suspend = request("/actuator/bloomguard/suspend").POST(BodyPublishers.noBody());
        var flood = request("/api/defence/flood")
                .header("Content-Type", "application/json")
                .PUT(BodyPublishers.ofString("{}"));

        assertProblem(send(suspend.header(header, value)), 403, cause);
        assertProblem(send(flood.header(header, value)), 403, cause);

        assertThat(get("/actuator/bloomguard").body()).doesNotContain("\"state\":\"SUSPENDED\"");
        assertThat(json(get("/api/defence/flood")).path("running").asBoolean()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"POST, /api/products", "POST, /api/customers", "PUT, /api/defence", "PUT, /api/defence/flood"})
    void takesOnlyJsonBodies(String method, String path) throws Exception {
        var request = request(path).header("Content-Type", "text/plain").method(method, BodyPublishers.ofString("{}"));

        assertThat(send(request).statusCode()).isEqualTo(415);
    }
}
