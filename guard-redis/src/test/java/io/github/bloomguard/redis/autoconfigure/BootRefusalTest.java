package io.github.bloomguard.redis.autoconfigure;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bloomguard.servers.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

@Tag("redis")
class BootRefusalTest {
    private static final String STARTER = "Add org.springframework.boot:spring-boot-starter-data-redis";

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @Test
    void withoutSpringDataRedisOnlyAGuardInRedisIsRefused() {
        assertRefused(withoutSpringDataRedis(), STARTER);
        try (Shop shop = Shop.start(withoutSpringDataRedis(), Shop.on(redis, "bloom-guard.store=memory"))) {
            shop.assertGuarded();
        }
    }

    @Test
    void withoutBootsAutoConfigurationTheStarterIsNamed() {
        assertRefused(
                new SpringApplicationBuilder(),
                STARTER,
                "spring.autoconfigure.exclude="
                        + "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration,"
                        + "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration");
    }

    @Test
    void jedisIsRefusedWithThePropertyThatChoosesLettuce() {
        assertRefused(
                new SpringApplicationBuilder(),
                "JedisConnectionFactory. Set spring.data.redis.client-type=lettuce",
                "spring.data.redis.client-type=jedis");
    }

    @Test
    void aFixedListOfReplicasIsRefused() {
        assertRefused(
                new SpringApplicationBuilder(),
                "cannot find the primary",
                "spring.data.redis.masterreplica.nodes[0]=" + redis.host() + ":" + redis.port());
    }

    @Test
    void severalFactoriesNeedAPrimary() {
        SpringApplicationBuilder builder = new SpringApplicationBuilder().initializers(context -> {
            for (String name : new String[] {"sessions", "carts"}) {
                ((GenericApplicationContext) context)
                        .registerBean(
                                name,
                                LettuceConnectionFactory.class,
                                () -> new LettuceConnectionFactory(redis.host(), redis.port()));
            }
        });
        assertRefused(
                builder,
                "[sessions, carts]. Mark one @Primary",
                "spring.autoconfigure.exclude="
                        + "org.springframework.boot.autoconfigure.data.redis.RedisReactiveAutoConfiguration,"
                        + "org.springframework.boot.data.redis.autoconfigure.DataRedisReactiveAutoConfiguration");
    }

    private void assertRefused(SpringApplicationBuilder builder, String message, String... properties) {
        assertThatThrownBy(() -> Shop.start(builder, Shop.on(redis, properties)).close())
                .rootCause()
                .hasMessageContaining(message);
    }

    private static SpringApplicationBuilder withoutSpringDataRedis() {
        return new SpringApplicationBuilder()
                .resourceLoader(new DefaultResourceLoader(new FilteredClassLoader("org.springframework.data.redis")));
    }
}
