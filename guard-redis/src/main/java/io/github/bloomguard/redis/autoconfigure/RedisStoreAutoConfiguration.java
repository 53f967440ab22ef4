package io.github.bloomguard.redis.autoconfigure;

import io.github.bloomguard.Store;
import io.github.bloomguard.spi.FilterStore;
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
    private static final String FACTORY = "org.springframework.data.redis.connection.RedisConnectionFactory";

    RedisStoreAutoConfiguration() {}

    /** Nothing is looked up until a guard asks, so an application whose guards are all in memory needs no Redis. */
    @Bean(RedisBeans.STORE)
    @ConditionalOnMissingBean
    Store bloomGuardRedisStore(ConfigurableListableBeanFactory beans, Environment environment) {
        return (FilterStore) guard -> {
            if (!ClassUtils.isPresent(FACTORY, beans.getBeanClassLoader())) {
                throw RedisBeans.noFactory();
            }
            return ApplicationRedis.store(beans, environment).open(guard);
        };
    }
}
