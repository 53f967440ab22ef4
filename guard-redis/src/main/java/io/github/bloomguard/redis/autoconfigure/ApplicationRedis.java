package io.github.bloomguard.redis.autoconfigure;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.redis.RedisStore;
import io.github.bloomguard.spi.FilterStore;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.NamedBeanHolder;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Borrows the Lettuce client that Boot has configured. Only this class needs Spring Data Redis. */
final class ApplicationRedis {
    private static final String STATIC_REPLICAS = "spring.data.redis.masterreplica.nodes";

    private ApplicationRedis() {}

    static FilterStore store(ConfigurableListableBeanFactory beans, Environment environment) {
        NamedBeanHolder<RedisConnectionFactory> factory = factoryOf(beans);
        if (!(factory.getBeanInstance() instanceof LettuceConnectionFactory lettuce)) {
            throw new GuardException("store=redis needs Lettuce, but the bean " + factory.getBeanName() + " is a "
                    + factory.getBeanInstance().getClass().getSimpleName()
                    + ". Set spring.data.redis.client-type=lettuce, or declare a bean of type Store:"
                    + " new RedisStore(() -> yourLettuceClient).");
        }
        // Such a factory's client has no address, and the factory does not tell.
        if (Binder.get(environment).bind(STATIC_REPLICAS, String[].class).isBound()) {
            throw new GuardException("store=redis cannot find the primary among " + STATIC_REPLICAS
                    + ". Use Sentinel, or declare a bean of type Store: new RedisStore(() -> yourLettuceClient).");
        }
        // The factory's phase would stop it before the guards, and start it again after them.
        for (String user : beans.getDependentBeans(RedisBeans.STORE)) {
            beans.registerDependentBean(factory.getBeanName(), user);
        }
        return new RedisStore(lettuce::getRequiredNativeClient);
    }

    private static NamedBeanHolder<RedisConnectionFactory> factoryOf(ConfigurableListableBeanFactory beans) {
        try {
            return beans.resolveNamedBean(RedisConnectionFactory.class);
        } catch (NoUniqueBeanDefinitionException several) {
            throw new GuardException("store=redis cannot choose among the connection factories "
                    + several.getBeanNamesFound() + ". Mark one @Primary, or declare a bean of type Store:"
                    + " new RedisStore(factory::getRequiredNativeClient).");
        } catch (NoSuchBeanDefinitionException none) {
            throw RedisBeans.noFactory();
        }
    }
}
