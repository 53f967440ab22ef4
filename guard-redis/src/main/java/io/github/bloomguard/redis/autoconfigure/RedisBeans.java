package io.github.bloomguard.redis.autoconfigure;

import io.github.bloomguard.GuardException;

/** What the auto-configuration knows of the beans around it, without loading Spring Data Redis. */
final class RedisBeans {
    /** The name of the store's own bean. */
    static final String STORE = "bloomGuardRedisStore";

    private RedisBeans() {}

    static GuardException noFactory() {
        return new GuardException("store=redis connects through the application's RedisConnectionFactory, and there is"
                + " none. Add org.springframework.boot:spring-boot-starter-data-redis (on Boot 4, spring-data-redis"
                + " alone is not enough), and do not exclude its auto-configuration. It also makes Redis Boot's cache"
                + " provider and part of the application's health: set spring.cache.type and"
                + " management.health.redis.enabled=false to keep those as they are.");
    }
}
