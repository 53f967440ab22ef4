package io.github.bloomguard.spring.internal.bootstrap;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.GuardedDatabase;
import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.spring.BloomGuards;
import io.github.bloomguard.spring.internal.aspect.GuardedMethod;
import io.github.bloomguard.spring.internal.bootstrap.BloomGuardProperties.Overrides;
import io.github.bloomguard.spring.internal.plan.MethodPlan;
import io.github.bloomguard.spring.internal.plan.MethodPlanner;
import io.github.bloomguard.spring.internal.plan.Problems;
import io.github.bloomguard.spring.internal.pool.Route;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The guards that an application's annotations and properties add up to. Declarations of one key share a guard. */
final class DeclaredGuards {
    private static final System.Logger LOG = System.getLogger(BloomGuards.class.getName());

    /**
     * One guard.
     *
     * @param key loose enough for every declaration
     * @param byProperties whether the properties declare it
     */
    record Declared(
            String name,
            GuardedDatabase database,
            TableKey key,
            boolean byProperties,
            Map<GuardedMethod, MethodPlan> methods) {

        /** What a problem of this guard is reported under. */
        String subject() {
            return byProperties
                    ? "bloom-guard.guards." + name
                    : "@BloomGuarded on " + methods.keySet().iterator().next().declaration();
        }
    }

    private final MethodPlanner planner;
    private final Problems problems;
    private final Map<GuardIdentity, TableKey> keys = new LinkedHashMap<>();
    private final Map<GuardIdentity, Map<GuardedMethod, MethodPlan>> methods = new HashMap<>();
    private final Map<GuardIdentity, String> givenNames = new HashMap<>();
    private final List<String> withoutPool = new ArrayList<>();

    DeclaredGuards(MethodPlanner planner, Problems problems) {
        this.planner = planner;
        this.problems = problems;
    }

    void add(GuardedMethod method) {
        String subject = "@BloomGuarded on " + method.declaration();
        problems.attempt(subject, () -> {
            MethodPlan plan = planner.plan(method.declaration(), method.beanName(), method.target());
            if (plan == null) {
                return withoutPool.add(subject);
            }
            GuardIdentity identity =
                    add(plan.database(), plan.key().columns(), plan.key().caseBlind());
            return methods.computeIfAbsent(identity, first -> new LinkedHashMap<>())
                    .put(method, plan);
        });
    }

    void add(String name, Overrides entry) {
        String subject = "bloom-guard.guards." + name;
        problems.attempt(subject, () -> {
            if (entry.table() == null || entry.column() == null) {
                throw new GuardException("a guard that is declared here needs both table and column. Give them.");
            }
            Route route = planner.dataSources().choose(Objects.requireNonNullElse(entry.dataSource(), ""), null);
            if (route == null) {
                return withoutPool.add(subject);
            }
            GuardedDatabase database = planner.databases().apply(route.plugin());
            TableKey key = database.resolve(entry.table(), entry.column());
            boolean caseBlind = Objects.requireNonNullElse(entry.ignoreCase(), false);
            String twin = givenNames.putIfAbsent(add(database, key, caseBlind ? key.columns() : List.of()), name);
            if (twin != null) {
                throw new GuardException("bloom-guard.guards." + twin + " declares " + key + " too. Remove one.");
            }
            return name;
        });
    }

    /** A key that ignores a column's case is right for the declarations that do not, too. */
    private GuardIdentity add(GuardedDatabase database, TableKey key, Collection<String> caseBlind) {
        GuardIdentity identity = GuardIdentity.of(database, key, planner.dataSources());
        TableKey shared = keys.getOrDefault(identity, key);
        for (String column : caseBlind) {
            shared = shared.ignoringCase(column);
        }
        keys.put(identity, shared);
        return identity;
    }

    /** Whether some declaration has no guard. */
    boolean isIncomplete() {
        return !withoutPool.isEmpty() || !problems.isEmpty();
    }

    /** Returns the guards, and warns of the declarations that have none. */
    List<Declared> finish() {
        if (!withoutPool.isEmpty()) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    () -> "No single pool can be found under the data source of " + String.join("; ", withoutPool)
                            + ", so these calls all go through. Expose the pool as a bean or, if the data source always"
                            + " reaches the same database and schema, vouch for it by naming it in dataSource. The data"
                            + " sources are " + planner.dataSources().names() + ".");
        }
        Map<GuardIdentity, String> names = GuardIdentity.names(keys, givenNames);
        List<Declared> all = new ArrayList<>();
        keys.forEach((identity, key) -> all.add(new Declared(
                Objects.requireNonNull(names.get(identity)),
                identity.database(),
                key,
                givenNames.containsKey(identity),
                methods.getOrDefault(identity, Map.of()))));
        return all;
    }
}
