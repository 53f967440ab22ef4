package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.json.JsonParserFactory;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

class PropertyMetadataTest {
    @Test
    @SuppressWarnings("unchecked")
    void everyPropertyHasADescriptionAndItsDefault() throws Exception {
        Map<String, Object> defaults = new HashMap<>();
        for (var file : new PathMatchingResourcePatternResolver()
                .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
            Map<String, Object> metadata =
                    JsonParserFactory.getJsonParser().parseMap(file.getContentAsString(StandardCharsets.UTF_8));
            for (var property : (List<Map<String, Object>>) metadata.getOrDefault("properties", List.of())) {
                String name = (String) property.get("name");
                if (name.startsWith("bloom-guard.")) {
                    assertThat((String) property.get("description")).as(name).isNotBlank();
                    defaults.put(name.substring("bloom-guard.".length()), property.get("defaultValue"));
                }
            }
        }
        assertThat(defaults)
                .containsEntry("mode", "enforce")
                .containsEntry("false-positive-rate", 0.001)
                .containsEntry("filter", "bloom")
                .containsEntry("store", "memory")
                .containsEntry("write-hooks", "database")
                .containsEntry("initialize-schema", "embedded")
                .containsKey("guards");
    }
}
