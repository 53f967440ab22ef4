package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.lang.management.ManagementFactory;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

class JmxTest {
    @Test
    void showsAndSteersGuardsWithoutAWebServer() throws Exception {
        try (var app = Apps.boot(
                Items.class,
                "spring.sql.init.schema-locations=classpath:db/migration/V1__item.sql",
                "spring.jmx.enabled=true",
                "management.endpoints.jmx.exposure.include=bloomguard")) {
            BloomGuards guards = app.getBean(BloomGuards.class);
            assertThat(invoke("list")).asString().contains("name=item-code", "finishedAt=");
            invoke("suspend", "item-code");
            assertThat(invoke("show", "item-code")).asString().contains("state=SUSPENDED");
            invoke("resume", "item-code");
            assertThat(invoke("show", "item-code")).asString().contains("state=READY");
            invoke("rebuild", "item-code");
            await().until(() -> guards.statuses().get(0).rebuilds() == 2);
            invoke("rebuildAll");
            await().until(() -> guards.statuses().get(0).rebuilds() == 3);
            assertThatThrownBy(() -> invoke("suspend", "other")).hasStackTraceContaining("No guard is named 'other'");
        }
    }

    private static Object invoke(String operation, Object... arguments) throws Exception {
        return ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("org.springframework.boot:type=Endpoint,name=Bloomguard"),
                        operation,
                        arguments,
                        null);
    }
}
