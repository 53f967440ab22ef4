package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.validation.ConstraintViolationException;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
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
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.validation.annotation.Validated;
import org.springframework.validation.beanvalidation.MethodValidationPostProcessor;

class AdviceOrderTest {
    private static final AtomicInteger TRANSACTIONS = new AtomicInteger();
    private static ConfigurableApplicationContext context;
    private static Finders finders;

    @Validated
    static class Finders {
        @BloomGuarded(table = "item", column = "code")
        @PreAuthorize("hasRole('ADMIN')")
        public boolean secured(String code) {
            return true;
        }

        @BloomGuarded(table = "item", column = "code")
        public boolean validated(@Size(max = 4) String code) {
            return true;
        }

        @BloomGuarded(table = "item", column = "code")
        public Map<String, String> validatedMany(@Size(max = 1) List<String> codes) {
            return Map.of();
        }

        @BloomGuarded(table = "item", column = "code")
        @Transactional
        public boolean transactional(String code) {
            return true;
        }
    }

    @EnableMethodSecurity
    @EnableTransactionManagement
    @Import({Finders.class, MethodValidationPostProcessor.class})
    static class App {
        @Bean
        DataSourceTransactionManager transactionManager(DataSource dataSource) {
            return new DataSourceTransactionManager(dataSource) {
                @Override
                protected void doBegin(Object transaction, TransactionDefinition definition) {
                    TRANSACTIONS.incrementAndGet();
                    super.doBegin(transaction, definition);
                }
            };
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
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("user", "", "ROLE_USER"));
        assertThatThrownBy(() -> finders.secured("no")).isInstanceOf(AccessDeniedException.class);
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken("user", "", "ROLE_ADMIN"));
        assertThat(finders.secured("no")).isFalse();
    }

    @Test
    void absentKeysAreValidated() {
        assertThat(finders.validated("no")).isFalse();
        assertThatThrownBy(() -> finders.validated("too long")).isInstanceOf(ConstraintViolationException.class);
        assertThatThrownBy(() -> finders.validatedMany(List.of("here", "no")))
                .isInstanceOf(ConstraintViolationException.class);
    }

    @Test
    void anAbsentKeyBeginsNoTransaction() {
        finders.transactional("no");
        assertThat(TRANSACTIONS).hasValue(0);
        finders.transactional("here");
        assertThat(TRANSACTIONS).hasValue(1);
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
    void refusesSecurityThatWouldBeSkipped() {
        assertThat(Apps.refusal(() -> Apps.items(LateSecurity.class)))
                .contains("Finders.secured(", "security runs after the guard", "@EnableMethodSecurity");
    }
}
