package io.github.bloomguard.spring.source;

import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** What lies under Spring's wrappers. It compares by identity, since a proxy that forwards equals is unequal to itself. */
public record Pool(DataSource dataSource) {

    public static Pool under(DataSource dataSource) {
        DataSource layer = dataSource;
        while (layer instanceof DelegatingDataSource wrapper && wrapper.getTargetDataSource() != null) {
            layer = wrapper.getTargetDataSource();
        }
        return new Pool(layer);
    }

    boolean is(Object candidate) {
        return candidate == dataSource;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Pool that && is(that.dataSource);
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(dataSource);
    }
}
