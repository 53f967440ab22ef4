package io.github.bloomguard.shop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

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
}
