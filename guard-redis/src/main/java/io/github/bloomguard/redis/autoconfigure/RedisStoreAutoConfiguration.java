package io.github.bloomguard.redis.autoconfigure;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.Store;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Provides the store for guards with {@code store=redis}. It is public so that a test slice can import it. */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration",
            "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration"
        })
public final class RedisStoreAutoConfiguration {
    static final String STORE = "bloomGuardRedisStore";
    private static final String FACTORY = "org.springframework.data.redis.connection.RedisConnectionFactory";

    RedisStoreAutoConfiguration() {}

    /** Nothing is looked up until a guard asks, so an application whose guards are all in memory needs no Redis. */
    @Bean(STORE)
    @ConditionalOnMissingBean
    Store bloomGuardRedisStore(ConfigurableListableBeanFactory beans, Environment environment) {
        return guard -> {
            if (!ClassUtils.isPresent(FACTORY, beans.getBeanClassLoader())) {
                throw noFactory();
            }
            return ApplicationRedis.store(beans, environment).open(guard);
        };
    }

    static GuardException noFactory() {
        return new GuardException("store=redis connects through the application's RedisConnectionFactory, and there is"
                + " none. Add org.springframework.boot:spring-boot-starter-data-redis (on Boot 4, spring-data-redis"
                + " alone is not enough), and do not exclude its auto-configuration. It also makes Redis Boot's cache"
                + " provider and part of the application's health: set spring.cache.type and"
                + " management.health.redis.enabled=false to keep those as they are.");
    }
}
