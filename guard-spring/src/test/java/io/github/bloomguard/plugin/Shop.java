package io.github.bloomguard.plugin;

import static org.awaitility.Awaitility.await;

import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.spring.BloomGuards;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.session.SqlSessionFactory;
import org.awaitility.core.ConditionFactory;
import org.mybatis.spring.mapper.MapperFactoryBean;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactoryBean;

/** A Boot application on Hibernate, with the beans, repositories and mappers that a test gives it. */
final class Shop implements AutoCloseable {
    private final Database database;
    private final ConfigurableApplicationContext context;

    Shop(Database database, List<Class<?>> beans, String... properties) {
        this(null, database, beans, properties);
    }

    Shop(ApplicationContext parent, Database database, List<Class<?>> beans, String... properties) {
        this.database = database;
        this.context = new SpringApplicationBuilder(Boot.class)
                .initializers(context -> context.setParent(parent))
                .properties(
                        "spring.datasource.url=" + database.url(),
                        "spring.datasource.hikari.maximum-pool-size=2",
                        "spring.data.jpa.repositories.enabled=false",
                        "spring.jpa.hibernate.ddl-auto=none",
                        "bloom-guard.initialize-schema=always")
                .initializers(context -> beans.forEach(type -> register((GenericApplicationContext) context, type)))
                .run(Stream.of(properties).map(property -> "--" + property).toArray(String[]::new));
    }

    private static void register(GenericApplicationContext context, Class<?> type) {
        if (!type.isInterface()) {
            context.registerBean(type.getSimpleName(), type);
            return;
        }
        boolean mapper = type.isAnnotationPresent(Mapper.class);
        RootBeanDefinition factory =
                new RootBeanDefinition(mapper ? MapperFactoryBean.class : JpaRepositoryFactoryBean.class);
        factory.getConstructorArgumentValues().addGenericArgumentValue(type);
        factory.setAttribute("factoryBeanObjectType", type);
        if (mapper) {
            factory.getPropertyValues().add("sqlSessionFactory", new RuntimeBeanReference(SqlSessionFactory.class));
        }
        context.registerBeanDefinition(type.getSimpleName(), factory);
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    ConfigurableApplicationContext context() {
        return context;
    }

    GuardStatus guard(String name) {
        return bean(BloomGuards.class).status(name).orElseThrow();
    }

    GuardStatus.Method method(String name) {
        return bean(BloomGuards.class).statuses().stream()
                .flatMap(guard -> guard.methods().stream())
                .filter(method -> method.name().contains("." + name + "("))
                .findFirst()
                .orElseThrow();
    }

    /** Returns the connections borrowed plus the statements sent. Boot's own pool meter counts the first. */
    long costOf(Runnable work) {
        long before = borrows();
        database.takeStatements();
        work.run();
        return borrows() - before + database.takeStatements();
    }

    /** A statement's first runs go through, and so rightly does any one call in doubt. */
    void awaitNoCost(Runnable work) {
        soon().until(() -> costOf(() -> IntStream.range(0, 20).forEach(again -> work.run())) == 0);
    }

    static ConditionFactory soon() {
        return await().pollInSameThread().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5));
    }

    private long borrows() {
        return bean(MeterRegistry.class).get("hikaricp.connections.acquire").timers().stream()
                .mapToLong(Timer::count)
                .sum();
    }

    @Override
    public void close() {
        context.close();
    }

    @EnableAutoConfiguration
    static class Boot {}

    @Entity(name = "Account")
    static class Account {
        @Id
        Long id;

        String login;
        String mail;

        @Override
        public String toString() {
            return login;
        }
    }

    @Entity(name = "Invoice")
    static class Invoice {
        @Id
        Long id;

        @Override
        public String toString() {
            return "invoice " + id;
        }
    }
}
