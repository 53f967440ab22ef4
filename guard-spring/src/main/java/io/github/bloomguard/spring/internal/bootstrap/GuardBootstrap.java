package io.github.bloomguard.spring.internal.bootstrap;

import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardException;
import io.github.bloomguard.GuardStatus;
import io.github.bloomguard.MemoryBudget;
import io.github.bloomguard.Store;
import io.github.bloomguard.jdbc.InitializeSchema;
import io.github.bloomguard.jdbc.internal.GuardedDatabase;
import io.github.bloomguard.jdbc.internal.plugin.GuardedKey;
import io.github.bloomguard.jdbc.internal.plugin.JdbcPlugin;
import io.github.bloomguard.jdbc.internal.writes.ApplicationFeed;
import io.github.bloomguard.spring.internal.aspect.GuardAdvisor;
import io.github.bloomguard.spring.internal.aspect.GuardInterceptor;
import io.github.bloomguard.spring.internal.aspect.GuardedMethod;
import io.github.bloomguard.spring.internal.bootstrap.BloomGuardProperties.Chosen;
import io.github.bloomguard.spring.internal.bootstrap.BloomGuardProperties.WriteHooks;
import io.github.bloomguard.spring.internal.bootstrap.DeclaredGuards.Declared;
import io.github.bloomguard.spring.internal.plan.Framework;
import io.github.bloomguard.spring.internal.plan.MethodPlanner;
import io.github.bloomguard.spring.internal.plan.Problems;
import io.github.bloomguard.spring.internal.pool.DataSources;
import io.github.bloomguard.spring.internal.pool.Wrapping;
import io.github.bloomguard.spring.internal.writes.ApplicationHooks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Starts the guards that an application declares, and holds the databases that they use. */
final class GuardBootstrap {
    private static final System.Logger LOG = System.getLogger(Guard.class.getName());

    private final ConfigurableListableBeanFactory beans;
    private final BloomGuardProperties properties;
    private final GuardAdvisor advisor;
    private final Consumer<String> dependOn;
    private final MemoryBudget memory;
    private final Map<JdbcPlugin, GuardedDatabase> databases = new LinkedHashMap<>();

    /** So that a database that cannot be reached is waited for once, not once for each declaration. */
    private final Map<JdbcPlugin, GuardException> refused = new HashMap<>();

    /** {@code dependOn} hears the name of each bean that must outlive the guards. */
    GuardBootstrap(
            ConfigurableListableBeanFactory beans,
            BloomGuardProperties properties,
            GuardAdvisor advisor,
            Consumer<String> dependOn) {
        this.beans = beans;
        this.properties = properties;
        this.advisor = advisor;
        this.dependOn = dependOn;
        this.memory = properties.newBudget();
    }

    /** Reports all problems at once. No hook is installed while any declaration has one. */
    Map<String, RunningGuard> open() {
        Problems problems = new Problems();
        GuardedMethod.Found found = GuardedMethod.findAll(beans, advisor, problems);
        if (found.methods().isEmpty() && properties.declared().isEmpty()) {
            properties.checkNames(Set.of(), found.someMocked(), problems);
            problems.throwIfAny();
            return Map.of();
        }
        DataSources dataSources = new DataSources(beans, properties.jdbcPlugin());
        // Should the context fail without stopping us, hooks must still go while their database is open.
        dataSources.names().forEach(dependOn);
        List<Framework> frameworks =
                beans.getBeanProvider(Framework.class).orderedStream().toList();
        frameworks.forEach(Framework::awaitSchema);

        DeclaredGuards declared =
                new DeclaredGuards(new MethodPlanner(frameworks, dataSources, this::databaseOf), problems);
        found.methods().forEach(declared::add);
        properties.declared().forEach(declared::add);
        Map<Declared, Chosen> chosen =
                choose(declared.finish(), found.someMocked() || declared.isIncomplete(), problems);
        Map<Declared, ApplicationFeed> feeds = startApplicationHooks(chosen, dataSources, problems);

        boolean mayInstall = problems.isEmpty();
        Map<String, RunningGuard> guards = new HashMap<>();
        Map<GuardedMethod, GuardInterceptor> interceptors = new HashMap<>();
        chosen.forEach((guard, settings) -> {
            boolean onTriggers = settings.writeHooks() == WriteHooks.DATABASE;
            GuardedKey started = mayInstall || (onTriggers && !guard.database().installsHooks())
                    ? problems.attempt(guard.subject(), () -> start(guard, settings, feeds.get(guard), dataSources))
                    : null;
            if (started != null) {
                RunningGuard running = new RunningGuard(started.guard(), settings, new ArrayList<>());
                guard.methods().forEach((method, plan) -> {
                    GuardInterceptor interceptor = new GuardInterceptor(
                            method,
                            plan,
                            started,
                            frameworks,
                            dataSources.wrappingOf(plan.database().plugin()));
                    running.methods().add(interceptor);
                    interceptors.put(method, interceptor);
                });
                guards.put(guard.name(), running);
            }
        });
        problems.throwIfAny();
        databases.keySet().stream()
                .filter(plugin -> dataSources.wrappingOf(plugin) == Wrapping.IMPOSSIBLE)
                .forEach(plugin -> LOG.log(
                        System.Logger.Level.WARNING,
                        "The JDBC plugin cannot be put around '" + dataSources.nameOf(plugin)
                                + "', so only derived queries outside a transaction are answered. Define the pool in this"
                                + " context, with a bean method that returns DataSource."));
        advisor.publish(interceptors);
        return guards;
    }

    /** Gives the guards that are not off. A database builds one filter at a time, so those that start-up waits for go first. */
    private Map<Declared, Chosen> choose(List<Declared> guards, boolean someLeftOut, Problems problems) {
        Set<String> names = guards.stream().map(Declared::name).collect(Collectors.toCollection(LinkedHashSet::new));
        properties.checkNames(names, someLeftOut, problems);
        List<Map.Entry<Declared, Chosen>> enabled = new ArrayList<>();
        for (Declared guard : guards) {
            Chosen settings = problems.attempt(
                    "", () -> properties.settingsOf(guard.name(), names, memory, () -> redisFor(guard.name())));
            if (settings != null) {
                enabled.add(Map.entry(guard, settings));
            }
        }
        Map<Declared, Chosen> chosen = new LinkedHashMap<>();
        enabled.stream()
                .sorted(Comparator.comparing(entry -> entry.getValue().warmUp()))
                .forEach(entry -> chosen.put(entry.getKey(), entry.getValue()));
        return chosen;
    }

    /**
     * With application hooks or a staleness the user vouches for something, and so only for the statements that they have
     * declared.
     */
    private static GuardedKey start(
            Declared guard, Chosen chosen, @Nullable ApplicationFeed feed, DataSources dataSources) {
        boolean stale = !chosen.settings().maxStaleness().isZero();
        if (stale && feed == null && dataSources.wrappingOf(guard.database().plugin()) != Wrapping.WRAPPED) {
            throw new GuardException(
                    "max-staleness needs the JDBC plugin around the pool, or this instance would not see"
                            + " its own commits at once. Set bloom-guard.jdbc-plugin=true, or remove max-staleness.");
        }
        GuardedKey.Rules rules = new GuardedKey.Rules(
                chosen.mode() == GuardStatus.Mode.SHADOW, (feed != null || stale) && !guard.byProperties());
        return feed != null
                ? guard.database().guard(guard.name(), feed, chosen.settings(), rules)
                : guard.database().guard(guard.name(), guard.key(), chosen.settings(), rules);
    }

    /** Returns the feeds of those guards that take their keys from the application. */
    private Map<Declared, ApplicationFeed> startApplicationHooks(
            Map<Declared, Chosen> chosen, DataSources dataSources, Problems problems) {
        Map<Declared, ApplicationFeed> feeds = new HashMap<>();
        if (!properties.wantsApplicationHooks()) {
            return feeds;
        }
        ApplicationHooks hooks = beans.getBean(ApplicationHooks.class);
        Map<ApplicationFeed, GuardedDatabase> databasesOfFeeds = new LinkedHashMap<>();
        chosen.forEach((guard, settings) -> {
            ApplicationFeed feed = settings.writeHooks() == WriteHooks.APPLICATION
                    ? problems.attempt(
                            guard.subject(), () -> guard.database().applicationFeed(guard.key(), hooks.writers()))
                    : null;
            if (feed != null) {
                feeds.put(guard, feed);
                databasesOfFeeds.put(feed, guard.database());
            }
        });
        hooks.start(beans, databasesOfFeeds, dataSources, problems);
        return feeds;
    }

    private Store redisFor(String guard) {
        String[] stores = BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, Store.class);
        if (stores.length == 0) {
            throw new GuardException(guard + " has store=redis, but the application has no Redis store."
                    + " Add the dependency io.github.bloomguard:guard-redis, or use store=memory.");
        }
        for (String store : stores) {
            dependOn.accept(store);
        }
        return beans.getBean(Store.class);
    }

    private GuardedDatabase databaseOf(JdbcPlugin plugin) {
        GuardException earlier = refused.get(plugin);
        if (earlier != null) {
            throw new GuardException(String.valueOf(earlier.getMessage()));
        }
        InitializeSchema install = properties.initializeSchema();
        try {
            return databases.computeIfAbsent(
                    plugin,
                    first -> GuardedDatabase.open(
                            plugin, install != InitializeSchema.NEVER, install == InitializeSchema.ALWAYS));
        } catch (GuardException refusal) {
            refused.put(plugin, refusal);
            throw refusal;
        }
    }

    /** Closes the guards. They can be opened again. */
    void close() {
        databases.values().forEach(GuardedDatabase::close);
        databases.clear();
        refused.clear();
    }
}
