package io.github.bloomguard.spring.internal.pool;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.plugin.JdbcPlugin;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Finds the pool that a declaration means among the application's beans, never by guessing: {@code @Primary} does not count. */
public final class DataSources {
    private final ListableBeanFactory beans;
    private final boolean wrapped;
    private final Map<String, DataSource> byName;
    private final boolean allAreSingletons;
    private final IdentityHashMap<DataSource, Optional<Route>> routes = new IdentityHashMap<>();

    /** A pool that is not wrapped still has a plugin that holds its guards, which no connection comes from. */
    private final IdentityHashMap<DataSource, JdbcPlugin> unwrapped = new IdentityHashMap<>();

    /** {@code wrapped} tells whether pools have the JDBC plugin around them. */
    public DataSources(ListableBeanFactory beans, boolean wrapped) {
        this.beans = beans;
        this.wrapped = wrapped;
        this.byName =
                new TreeMap<>(BeanFactoryUtils.beansOfTypeIncludingAncestors(beans, DataSource.class, false, true));
        this.allAreSingletons =
                BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, DataSource.class).length == byName.size();
    }

    public Set<String> names() {
        return byName.keySet();
    }

    /**
     * Finds the pool that a declaration reads, or gives null if none can be found.
     *
     * @param name the bean that the declaration names, or empty
     * @param known the data source that the method's framework uses, if it has one
     */
    public @Nullable Route choose(String name, @Nullable DataSource known) {
        if (name.isEmpty()) {
            return known != null ? routeOf(known) : only();
        }
        if (!beans.containsBean(name) || !(beans.getBean(name) instanceof DataSource bean)) {
            throw new GuardException("no DataSource bean is named '" + name + "'. Use one of " + names() + ".");
        }
        Route named = routeOf(bean);
        if (named == null && !wrapped && !KnownPools.routes(bean)) {
            named = new Route(unwrapped.computeIfAbsent(bean, PoolProxy::newPlugin), true);
            routes.put(bean, Optional.of(named));
        }
        Route read = known == null ? null : routeOf(known);
        if (named == null) {
            return read;
        }
        if (read != null && read.direct() && read.plugin() != named.plugin()) {
            throw new GuardException("the repository does not read from '" + name + "'. Remove dataSource.");
        }
        // Code that the user wrote may use any bean, whichever it names.
        return new Route(named.plugin(), known == null ? areAllDirect() : read != null && read.direct());
    }

    /** Tells whether statements on a data source may reach a pool. */
    public boolean mayLeadTo(@Nullable DataSource dataSource, JdbcPlugin plugin) {
        Route route = dataSource == null ? null : routeOf(dataSource);
        return route == null || !route.direct() || route.plugin() == plugin;
    }

    public Wrapping wrappingOf(JdbcPlugin plugin) {
        return !wrapped
                ? Wrapping.SWITCHED_OFF
                : unwrapped.containsValue(plugin) ? Wrapping.IMPOSSIBLE : Wrapping.WRAPPED;
    }

    /** The name of a bean that leads to this pool. */
    public String nameOf(JdbcPlugin plugin) {
        return byName.entrySet().stream()
                .filter(bean -> routeOf(bean.getValue()) != null)
                .filter(bean -> Objects.requireNonNull(routeOf(bean.getValue())).plugin() == plugin)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("datasource");
    }

    private @Nullable Route only() {
        if (byName.isEmpty() && allAreSingletons) {
            throw new GuardException("the application has no DataSource bean. Define one.");
        }
        List<JdbcPlugin> pools = byName.values().stream()
                .map(this::routeOf)
                .filter(Objects::nonNull)
                .map(Route::plugin)
                .distinct()
                .toList();
        if (pools.size() > 1 && areAllDirect()) {
            throw new GuardException(
                    "there are several data sources, " + names() + ". Name the one that it reads with dataSource.");
        }
        return pools.size() == 1 ? new Route(pools.get(0), areAllDirect()) : null;
    }

    private boolean areAllDirect() {
        return allAreSingletons
                && byName.values().stream().map(this::routeOf).allMatch(route -> route != null && route.direct());
    }

    private @Nullable Route routeOf(DataSource dataSource) {
        Optional<Route> route = routes.get(dataSource);
        if (route == null) {
            route = Optional.ofNullable(follow(dataSource));
            routes.put(dataSource, route);
        }
        return route.orElse(null);
    }

    private @Nullable Route follow(DataSource dataSource) {
        DataSource target = dataSource instanceof DelegatingDataSource wrapper && !(dataSource instanceof Plugged)
                ? KnownPools.targetOf(wrapper)
                : null;
        if (target != null) {
            Route inner = routeOf(target);
            boolean unchanged = KnownPools.changesNothing((DelegatingDataSource) dataSource);
            return inner == null ? null : new Route(inner.plugin(), inner.direct() && unchanged);
        }
        if (!wrapped) {
            return bare(dataSource);
        }
        JdbcPlugin own = PoolProxy.pluginOf(dataSource);
        if (own != null && KnownPools.isPool(own.pool())) {
            return new Route(own, true);
        }
        // A data source that is vouched for may still turn out to have a pool under it, which is the safer place.
        List<JdbcPlugin> asked = PoolProxy.pluginsUnder(dataSource);
        JdbcPlugin innermost = asked.isEmpty() ? null : asked.get(asked.size() - 1);
        return innermost == null ? bare(dataSource) : new Route(innermost, innermost == own);
    }

    private @Nullable Route bare(DataSource dataSource) {
        return KnownPools.isPool(dataSource)
                ? new Route(unwrapped.computeIfAbsent(dataSource, PoolProxy::newPlugin), true)
                : null;
    }
}
