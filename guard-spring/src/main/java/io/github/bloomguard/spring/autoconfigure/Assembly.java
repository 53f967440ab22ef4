package io.github.bloomguard.spring.autoconfigure;

import io.github.bloomguard.Caller;
import io.github.bloomguard.GuardException;
import io.github.bloomguard.MemoryBudget;
import io.github.bloomguard.Store;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.jdbc.application.ApplicationFeed;
import io.github.bloomguard.jdbc.table.KeyColumns;
import io.github.bloomguard.spring.BloomGuards;
import io.github.bloomguard.spring.GuardReport;
import io.github.bloomguard.spring.aop.GuardAdvisor;
import io.github.bloomguard.spring.aop.GuardedMethod;
import io.github.bloomguard.spring.aop.Plan;
import io.github.bloomguard.spring.autoconfigure.BloomGuardProperties.Chosen;
import io.github.bloomguard.spring.autoconfigure.BloomGuardProperties.WarmUp;
import io.github.bloomguard.spring.mapping.Mapping;
import io.github.bloomguard.spring.method.Declaration;
import io.github.bloomguard.spring.method.Lookup;
import io.github.bloomguard.spring.source.Pool;
import io.github.bloomguard.spring.source.Sessions;
import io.github.bloomguard.spring.source.Source;
import io.github.bloomguard.spring.source.Sources;
import io.github.bloomguard.spring.source.SpringCaller;
import io.github.bloomguard.spring.write.ApplicationHooks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Turns the application's declarations into guards, and holds the databases that those use. */
final class Assembly {
    private static final System.Logger LOG = System.getLogger(BloomGuards.class.getName());

    private final ConfigurableListableBeanFactory beans;
    private final BloomGuardProperties properties;
    private final GuardAdvisor advisor;
    private final Consumer<String> dependOn;
    private final MemoryBudget memory;
    private final Map<Pool, JdbcGuards> databases = new LinkedHashMap<>();

    /** {@code dependOn} hears the name of each bean that must outlive the guards. */
    Assembly(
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

    /** Every declaration is checked before the first hook is installed. */
    Map<String, RunningGuard> open() {
        GuardedMethod.Found found = GuardedMethod.findAll(beans, advisor);
        List<GuardedMethod> methods = found.methods();
        if (methods.isEmpty()) {
            properties.settingsOf(Set.of(), found.someMocked(), memory, this::redisFor);
            return Map.of();
        }
        Sources sources = new Sources(beans);
        // Should the context fail without stopping us, hooks must still go while their database is open.
        sources.names().forEach(dependOn);
        Map<GuardedMethod, Lookup> lookups = read(methods, sources);

        Map<Subject, KeyColumns> subjects = new LinkedHashMap<>();
        for (Lookup lookup : lookups.values()) {
            Subject subject = Subject.of(lookup, sources);
            subjects.put(
                    subject,
                    lookup.key()
                            .loosen(subjects.getOrDefault(subject, lookup.key().columns())));
        }
        Map<Subject, String> names = Subject.names(subjects);
        Map<String, Chosen> settings =
                properties.settingsOf(new LinkedHashSet<>(names.values()), found.someMocked(), memory, this::redisFor);

        Map<Subject, ApplicationFeed> feeds = startApplicationHooks(subjects, names, settings.keySet(), sources);

        List<Sessions> sessions =
                beans.getBeanProvider(Sessions.class).orderedStream().toList();
        Map<String, RunningGuard> guards = new HashMap<>();
        Map<GuardedMethod, Plan> plans = new HashMap<>();
        // A data source builds one filter at a time, so those that start-up waits for go first.
        for (WarmUp turn : List.of(WarmUp.BLOCKING, WarmUp.BACKGROUND)) {
            lookups.forEach((method, lookup) -> {
                Subject subject = Subject.of(lookup, sources);
                String name = Objects.requireNonNull(names.get(subject));
                KeyColumns columns = Objects.requireNonNull(subjects.get(subject));
                Chosen own = settings.get(name);
                if (own != null && own.warmUp() == turn) {
                    plans.put(method, method.declaration().attempt(() -> {
                        JdbcGuards database = databaseOf(lookup.source());
                        ApplicationFeed feed = feeds.get(subject);
                        RunningGuard shared = guards.computeIfAbsent(
                                name,
                                key -> new RunningGuard(
                                        feed != null
                                                ? database.guard(name, feed, own.settings())
                                                : database.guard(name, columns, own.settings()),
                                        own,
                                        new ArrayList<>()));
                        Caller caller = new SpringCaller(lookup.source(), database, sessions);
                        boolean shadow = own.mode() == GuardReport.Mode.SHADOW;
                        Plan plan =
                                method.plan(lookup, lookup.key().inOrderOf(columns), shared.guard(), caller, shadow);
                        shared.plans().add(plan);
                        return plan;
                    }));
                }
            });
        }
        advisor.publish(plans);
        reportWrappers(plans.keySet().stream()
                .map(method -> Objects.requireNonNull(lookups.get(method)).source())
                .filter(Source::isDecorated)
                .map(sources::nameOf)
                .distinct()
                .sorted()
                .toList());
        return guards;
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

    /** Returns the feeds of those guards that take their keys from the application. */
    private Map<Subject, ApplicationFeed> startApplicationHooks(
            Map<Subject, KeyColumns> subjects, Map<Subject, String> names, Set<String> enabled, Sources sources) {
        Map<Subject, ApplicationFeed> feeds = new HashMap<>();
        if (!properties.wantsApplicationHooks()) {
            return feeds;
        }
        ApplicationHooks hooks = beans.getBean(ApplicationHooks.class);
        Map<ApplicationFeed, Pool> pools = new LinkedHashMap<>();
        Set<String> all = new LinkedHashSet<>(names.values());
        subjects.forEach((subject, columns) -> {
            String name = Objects.requireNonNull(names.get(subject));
            if (enabled.contains(name)
                    && properties.writeHooksOf(name, all) == BloomGuardProperties.WriteHooks.APPLICATION) {
                ApplicationFeed feed =
                        Objects.requireNonNull(databases.get(subject.pool())).applicationFeed(columns, hooks.writers());
                feeds.put(subject, feed);
                pools.put(feed, subject.pool());
            }
        });
        hooks.start(beans, pools, sources, databases);
        return feeds;
    }

    private static void reportWrappers(List<String> dataSources) {
        if (!dataSources.isEmpty()) {
            LOG.log(
                    System.Logger.Level.INFO,
                    "Data source " + String.join(", ", dataSources) + ": a wrapper of the application's hands out its"
                            + " connections, so each absent lookup outside a transaction borrows one to check its URL,"
                            + " user and schema, and waits if the pool is drained. If the wrapper never changes those,"
                            + " avoid this by making the pool under it a bean and naming that bean with"
                            + " @BloomGuarded(dataSource = ...).");
        }
    }

    private Map<GuardedMethod, Lookup> read(List<GuardedMethod> methods, Sources sources) {
        List<Mapping> mappings =
                beans.getBeanProvider(Mapping.class).orderedStream().toList();
        mappings.forEach(Mapping::awaitSchema);
        Map<GuardedMethod, Lookup> lookups = new LinkedHashMap<>();
        Set<Declaration> seen = new HashSet<>();
        for (GuardedMethod method : methods) {
            Declaration declaration = method.declaration();
            lookups.put(method, declaration.attempt(() -> {
                if (!seen.add(declaration)
                        && sources.areSeveral()
                        && !declaration.annotation().dataSource().isEmpty()) {
                    throw new GuardException("several beans share this annotation, and they may not all read '"
                            + declaration.annotation().dataSource() + "'. Give each bean a class of its own.");
                }
                return method.checked(Lookup.of(declaration, method.target(), mappings, sources, this::databaseOf));
            }));
        }
        return lookups;
    }

    private JdbcGuards databaseOf(Source source) {
        return databases.computeIfAbsent(
                source.pool(), pool -> JdbcGuards.open(pool.dataSource(), properties.initializeSchema()));
    }

    /** Closes the guards. They can be opened again. */
    void close() {
        databases.values().forEach(JdbcGuards::close);
        databases.clear();
    }
}
