package io.github.bloomguard.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.spring.autoconfigure.BloomGuardAutoConfiguration;
import jakarta.persistence.EntityManagerFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactoryBean;
import org.springframework.data.repository.Repository;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.orm.jpa.SharedEntityManagerCreator;

/** Starts the contexts that tests run in. */
final class Apps {
    private Apps() {}

    /** Hibernate for {@link #repository}. A context wraps its pool only if it declares a guard, so this one does. */
    static ConfigurableApplicationContext hibernate(Class<?> configuration, String... properties) {
        return boot(
                configuration,
                Stream.concat(
                                Stream.of(
                                        "bloom-guard.guards.other.table=product",
                                        "bloom-guard.guards.other.column=public_id"),
                                Stream.of(properties))
                        .toArray(String[]::new));
    }

    /** A whole Boot application, with the entities and top-level repositories of this package. */
    static ConfigurableApplicationContext boot(Class<?> configuration, String... properties) {
        return new SpringApplicationBuilder(Boot.class, configuration)
                .initializers(context -> context.getBeanFactory().addBeanPostProcessor(Wire.TAP))
                .run(Arrays.stream(properties).map(property -> "--" + property).toArray(String[]::new));
    }

    /** A Boot application with {@link Items} and no JPA, whose Flyway has these further locations, each after a comma. */
    static ConfigurableApplicationContext migrated(String url, String locations, String... properties) {
        return boot(
                Items.class,
                Stream.concat(
                                Stream.of(properties),
                                Stream.of(
                                        "spring.datasource.url=" + url,
                                        "spring.flyway.enabled=true",
                                        "spring.flyway.locations=classpath:db/migration" + locations,
                                        "spring.data.jpa.repositories.enabled=false",
                                        "spring.autoconfigure.exclude=org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration,"
                                                + "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration"))
                        .toArray(String[]::new));
    }

    /** A context with only the guards and what the test adds, which starts far sooner. */
    static AnnotationConfigApplicationContext small(
            Consumer<AnnotationConfigApplicationContext> setUp, String... properties) {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        Map<String, Object> values = new HashMap<>();
        for (String property : properties) {
            values.put(property.substring(0, property.indexOf('=')), property.substring(property.indexOf('=') + 1));
        }
        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("test", values));
        context.getBeanFactory().addBeanPostProcessor(Wire.TAP);
        context.register(BloomGuardAutoConfiguration.class);
        setUp.accept(context);
        if (!values.containsKey("spring.aop.proxy-target-class")) {
            AopConfigUtils.registerAutoProxyCreatorIfNecessary(context);
            AopConfigUtils.forceAutoProxyCreatorToUseClassProxying(context);
        }
        context.refresh();
        return context;
    }

    /** A small context with these beans on a database of its own, which has the table {@code item}. */
    static AnnotationConfigApplicationContext items(Class<?> bean, String... properties) {
        return small(
                context -> {
                    context.registerBean("dataSource", HikariDataSource.class, Apps::itemDatabase);
                    context.register(bean);
                },
                properties);
    }

    /** A small context with one repository or bean, on the parent's Hibernate. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    static AnnotationConfigApplicationContext repository(
            ApplicationContext parent, Class<?> type, String... properties) {
        return small(
                context -> {
                    context.setParent(parent);
                    if (!Repository.class.isAssignableFrom(type)) {
                        context.register(type);
                        return;
                    }
                    context.registerBean("repository", JpaRepositoryFactoryBean.class, () -> {
                        JpaRepositoryFactoryBean factory = new JpaRepositoryFactoryBean(type);
                        factory.setEntityManager(SharedEntityManagerCreator.createSharedEntityManager(
                                parent.getBean(EntityManagerFactory.class)));
                        return factory;
                    });
                },
                properties);
    }

    static HikariDataSource itemDatabase() {
        return itemDatabaseAt("jdbc:h2:mem:" + UUID.randomUUID());
    }

    static HikariDataSource itemDatabaseAt(String url) {
        HikariDataSource pool = Wire.tap(new HikariDataSource());
        pool.setJdbcUrl(url);
        pool.setUsername("sa");
        pool.setMaximumPoolSize(3);
        new ResourceDatabasePopulator(new ClassPathResource("db/migration/V1__item.sql")).execute(pool);
        return pool;
    }

    /** The message that a failed start shows as its root cause. */
    static String refusal(Supplier<? extends ConfigurableApplicationContext> start) {
        Throwable failure = catchThrowable(() -> start.get().close());
        assertThat(failure).as("start-up failure").isNotNull();
        return NestedExceptionUtils.getMostSpecificCause(failure).getMessage();
    }

    static List<String> guardNames(ApplicationContext context) {
        return context.getBean(BloomGuards.class).statuses().stream()
                .map(GuardStatus::name)
                .toList();
    }

    static Stream<GuardStatus.Method> methods(ApplicationContext context) {
        return context.getBean(BloomGuards.class).statuses().stream().flatMap(guard -> guard.methods().stream());
    }

    /** Requires the status to say that the method with this text in its name is left to the plugin, and why. */
    static void assertLeftToPlugin(ApplicationContext context, String name, String reason) {
        assertThat(methods(context).filter(method -> method.name().contains(name)))
                .singleElement()
                .satisfies(method -> {
                    assertThat(method.answered()).isEqualTo(GuardStatus.Answered.AT_STATEMENT);
                    assertThat(method.reason()).contains(reason);
                });
    }

    @EnableAutoConfiguration
    static class Boot {}
}
