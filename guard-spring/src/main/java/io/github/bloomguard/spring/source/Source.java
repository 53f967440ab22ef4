package io.github.bloomguard.spring.source;

import io.github.bloomguard.GuardException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.ShardingKeyDataSourceAdapter;
import org.springframework.jdbc.datasource.UserCredentialsDataSourceAdapter;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.util.ClassUtils;

/** A data source as the application uses it, with the pool that lies under Spring's wrappers. */
public final class Source {
    private static final Set<String> CHOOSING =
            Set.of("getConnection", "getTargetDataSource", "obtainTargetDataSource");

    private final DataSource outermost;
    private final Pool pool;

    private Source(DataSource outermost) {
        this.outermost = outermost;
        this.pool = Pool.under(outermost);
    }

    /** Refuses a data source that chooses its database or its user call by call. */
    static Source of(DataSource dataSource) {
        for (DataSource layer : layers(dataSource)) {
            if (routes(layer)) {
                throw new GuardException("its data source (" + layer.getClass().getName()
                        + ") picks a database or a user for each call, so one filter cannot speak for it."
                        + " Use a data source that always reaches the same database, or remove the annotation.");
            }
        }
        return new Source(dataSource);
    }

    DataSource outermost() {
        return outermost;
    }

    public Pool pool() {
        return pool;
    }

    /** Whether a wrapper of the application's own hands out the connections. It may only log, or it may switch tenants. */
    public boolean isDecorated() {
        return layers(outermost).stream()
                .anyMatch(layer -> layer instanceof DelegatingDataSource && choosesConnections(layer));
    }

    private static boolean choosesConnections(DataSource wrapper) {
        return Stream.<Class<?>>iterate(
                        ClassUtils.getUserClass(wrapper),
                        type -> !type.getName().startsWith("org.springframework."),
                        Class::getSuperclass)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .anyMatch(method -> CHOOSING.contains(method.getName()));
    }

    private static List<DataSource> layers(DataSource dataSource) {
        return Stream.iterate(
                        dataSource,
                        Objects::nonNull,
                        layer -> layer instanceof DelegatingDataSource wrapper ? wrapper.getTargetDataSource() : null)
                .toList();
    }

    private static boolean routes(DataSource layer) {
        if (layer instanceof LazyConnectionDataSourceProxy) {
            // The replica has a setter but no getter.
            return new DirectFieldAccessor(layer).getPropertyValue("readOnlyDataSource") != null;
        }
        if (layer instanceof DelegatingDataSource) {
            return layer instanceof UserCredentialsDataSourceAdapter || layer instanceof ShardingKeyDataSourceAdapter;
        }
        try {
            return layer instanceof AbstractRoutingDataSource || layer.isWrapperFor(AbstractRoutingDataSource.class);
        } catch (SQLException e) {
            throw new GuardException("its data source cannot say what it wraps (" + e.getMessage()
                    + "). Name the pool's own bean with dataSource.");
        }
    }
}
