package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.jdbc.internal.plugin.JdbcPlugin;
import io.github.bloomguard.spring.internal.pool.Plugged;
import jakarta.validation.ConstraintViolationException;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.aop.Advisor;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.authorization.method.AuthorizationManagerBeforeMethodInterceptor;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.validation.annotation.Validated;
import org.springframework.validation.beanvalidation.MethodValidationPostProcessor;

class AdviceOrderTest {

    private static ConfigurableApplicationContext context;
    private static Finders finders;

    @Validated
    static class Finders {
        private final Items items;

        Finders(DataSource dataSource) {
            this.items = new Items(dataSource);
        }

        @BloomGuarded(table = "item", column = "code")
        @PreAuthorize("hasRole('ADMIN')")
        public boolean secured(String code) {
            return items.exists(code);
        }

        @BloomGuarded(table = "item", column = "code")
        public boolean validated(@Size(min = 3, max = 4) String code) {
            return items.exists(code);
        }

        @BloomGuarded(table = "item", column = "code")
        public Map<String, String> validatedMany(@Size(max = 1) List<String> codes) {
            return codes.stream().filter(items::exists).collect(Collectors.toMap(code -> code, code -> code));
        }

        @BloomGuarded(table = "item", column = "code")
        @Transactional
        public boolean transactional(String code) {
            return items.exists(code);
        }

        public int lookups() {
            return items.calls();
        }
    }

    @EnableMethodSecurity
    @EnableTransactionManagement
    @Import({Finders.class, MethodValidationPostProcessor.class})
    static class App {
        @Bean
        DataSourceTransactionManager transactionManager(DataSource dataSource) {
            return new DataSourceTransactionManager(dataSource);
        }
    }

    @BeforeAll
    static void start() {
        context = Apps.items(App.class);
        finders = context.getBean(Finders.class);
    }

    @AfterAll
    static void stop() {
        SecurityContextHolder.clearContext();
        context.close();
    }

    @Test
    void securityComesFirst() {
        signIn("ROLE_ADMIN");
        assertEndsBeforeMethod(() -> assertThat(finders.secured("no")).isFalse());
        signIn("ROLE_USER");
        assertThatThrownBy(() -> finders.secured("no")).isInstanceOf(AccessDeniedException.class);
    }

    private static void signIn(String role) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("user", "", role));
    }

    private static void assertEndsBeforeMethod(Runnable call) {
        assertThat(Wire.soon(() -> {
                    int before = finders.lookups();
                    call.run();
                    return finders.lookups() == before;
                }))
                .as("ends before the method")
                .isTrue();
    }

    @Test
    void absentKeysAreValidated() {
        assertEndsBeforeMethod(() -> assertThat(finders.validated("none")).isFalse());
        assertThatThrownBy(() -> finders.validated("no")).isInstanceOf(ConstraintViolationException.class);
        assertThatThrownBy(() -> finders.validated("too long")).isInstanceOf(ConstraintViolationException.class);
        assertEndsBeforeMethod(
                () -> assertThat(finders.validatedMany(List.of("no"))).isEmpty());
        for (String other : List.of("here", "ni")) {
            assertThatThrownBy(() -> finders.validatedMany(List.of(other, "no")))
                    .isInstanceOf(ConstraintViolationException.class);
        }
    }

    @Test
    void anAbsentKeyBeginsNoTransaction() {
        // A transaction asks for a connection as it begins, whether or not it comes to borrow one.
        JdbcPlugin plugin = ((Plugged) context.getBean(DataSource.class)).bloomGuardPlugin();
        AtomicLong before = new AtomicLong();
        assertEndsBeforeMethod(() -> {
            before.set(plugin.connectionsHandedOut());
            finders.transactional("no");
        });
        assertThat(plugin.connectionsHandedOut()).isEqualTo(before.get());
        finders.transactional("here");
        assertThat(plugin.connectionsHandedOut()).isEqualTo(before.get() + 1);
    }

    @Import(Finders.class)
    static class LateSecurity {
        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static Advisor security() {
            var security = AuthorizationManagerBeforeMethodInterceptor.preAuthorize();
            security.setOrder(Ordered.LOWEST_PRECEDENCE);
            return security;
        }
    }

    @Test
    void securityThatRunsAfterTheGuardSeesEveryCall() {
        try (var app = Apps.items(LateSecurity.class)) {
            Finders late = app.getBean(Finders.class);
            signIn("ROLE_ADMIN");
            assertThat(Wire.isSoonSparedBy(() -> assertThat(late.secured("no")).isFalse()))
                    .isTrue();
            assertThat(late.secured("here")).isTrue();
            signIn("ROLE_USER");
            assertThatThrownBy(() -> late.secured("no")).isInstanceOf(AccessDeniedException.class);
            Apps.assertLeftToPlugin(app, "Finders.secured(", "security runs after the guard");
        }
    }
}
