package io.github.bloomguard.spring.internal.pool;

import com.zaxxer.hikari.HikariConfigMXBean;
import com.zaxxer.hikari.HikariDataSource;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.core.PriorityOrdered;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.util.function.SingletonSupplier;

/**
 * Puts the JDBC plugin around each pool of an application that declares a guard. It comes before all other
 * post-processors, so that routers, tenant wrappers and tracing stay outside the plugin.
 */
public final class PoolWrapping implements BeanPostProcessor, PriorityOrdered {

    /**
     * What an application declares.
     *
     * @param anyGuard whether it has a guard, or may have one
     * @param named the data sources that a declaration names, and so vouches for
     */
    public record Declared(boolean anyGuard, Set<String> named) {}

    private final ConfigurableListableBeanFactory beans;
    private final Supplier<Declared> declared;

    /** The declarations are asked for at the first data source, by when all beans are defined. */
    public PoolWrapping(ConfigurableListableBeanFactory beans, Supplier<Declared> declared) {
        this.beans = beans;
        this.declared = SingletonSupplier.of(declared);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof DataSource dataSource && declared.get().anyGuard()) {
            return wrap(dataSource, name);
        }
        if (bean instanceof DataSourcePoolMetadataProvider provider
                && declared.get().anyGuard()) {
            // Boot's meters read a private field of HikariCP's pool, which its proxy does not have.
            return (DataSourcePoolMetadataProvider)
                    dataSource -> provider.getDataSourcePoolMetadata(poolOf(dataSource));
        }
        return bean;
    }

    private DataSource wrap(DataSource dataSource, String name) {
        if (plugInto(dataSource)) {
            return dataSource;
        }
        boolean vouchedFor = Stream.concat(Stream.of(name), Stream.of(beans.getAliases(name)))
                .anyMatch(declared.get().named()::contains);
        if (KnownPools.isPool(dataSource) || (vouchedFor && !KnownPools.routes(dataSource))) {
            Class<?> type = beans.containsBeanDefinition(name) && !beans.isFactoryBean(name)
                    ? beans.getMergedBeanDefinition(name).getResolvableType().toClass()
                    : DataSource.class;
            return PoolProxy.around(dataSource, type);
        }
        return dataSource;
    }

    /** Reaches a pool that is no bean through Spring's wrappers. Returns whether there is now a plugin under this one. */
    private static boolean plugInto(DataSource dataSource) {
        if (!(dataSource instanceof DelegatingDataSource wrapper)) {
            return dataSource instanceof Plugged;
        }
        DataSource target = KnownPools.targetOf(wrapper);
        if (target != null && KnownPools.isPool(target)) {
            wrapper.setTargetDataSource(PoolProxy.around(target, DataSource.class));
            return true;
        }
        return target != null && plugInto(target);
    }

    private static DataSource poolOf(DataSource dataSource) {
        return DataSourceUnwrapper.unwrap(dataSource, HikariConfigMXBean.class, HikariDataSource.class)
                        instanceof Plugged plugged
                ? plugged.bloomGuardPlugin().pool()
                : dataSource;
    }
}
