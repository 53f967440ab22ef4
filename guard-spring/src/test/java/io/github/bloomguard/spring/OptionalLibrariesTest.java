package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.util.ClassUtils;

class OptionalLibrariesTest {
    private static final Pattern OPTIONAL = Pattern.compile(
            ".*(hibernate|jpa|persistence|spring-orm|spring-aspects|aspectj|spring-data|boot-data|actuator|health"
                    + "|security|validation|mybatis|flyway|mockito).*\\.jar");

    @EnableAutoConfiguration
    @Import(Items.class)
    public static class App implements Callable<Boolean> {
        @Override
        public Boolean call() {
            try (var app = SpringApplication.run(
                    App.class, "--spring.sql.init.schema-locations=classpath:db/migration/V1__item.sql")) {
                return Items.goesThrough(app.getBean(Items.class));
            }
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void guardsAPlainJdbcApplication() throws Exception {
        List<URL> kept = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            File file = new File(entry);
            if (!entry.isEmpty() && !OPTIONAL.matcher(file.getName()).matches()) {
                kept.add(file.toURI().toURL());
            }
        }
        try (var loader = new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThat(ClassUtils.isPresent("jakarta.persistence.Entity", loader))
                    .isFalse();
            var run = new FutureTask<>((Callable<Boolean>)
                    loader.loadClass(App.class.getName()).getConstructor().newInstance());
            Thread thread = new Thread(run);
            thread.setContextClassLoader(loader);
            thread.start();
            assertThat(run.get()).isFalse();
        }
    }
}
