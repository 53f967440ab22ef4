package io.github.bloomguard.spring.method;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.JdbcGuards;
import io.github.bloomguard.spring.mapping.Finder;
import io.github.bloomguard.spring.mapping.Finder.Binder;
import io.github.bloomguard.spring.mapping.Mapping;
import io.github.bloomguard.spring.source.Source;
import io.github.bloomguard.spring.source.Sources;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * All that can be known about a guarded method before its guard exists.
 *
 * @param mayReject picks the calls that must go through, so that an absent key hides no exception
 * @param separable whether the result for several keys is the union of the results for each, so that absent ones can
 *     be left out
 */
public record Lookup(
        Source source,
        JdbcGuards database,
        Key key,
        Answer answer,
        Predicate<MethodInvocation> mayReject,
        boolean separable) {
    /** With one of these the method reads through a transaction that Spring knows nothing of. */
    private static final Set<String> OWN_ACCESS = Set.of(
            "java.sql.Connection",
            "java.sql.Statement",
            "javax.sql.DataSource",
            "jakarta.persistence.EntityManager",
            "jakarta.persistence.EntityManagerFactory",
            "org.hibernate.SharedSessionContract",
            "org.apache.ibatis.session.SqlSession",
            "org.jooq.DSLContext",
            "org.springframework.jdbc.core.JdbcOperations",
            "org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations",
            "org.springframework.jdbc.core.simple.JdbcClient");

    private static final Pattern CASE_BLIND =
            Pattern.compile("(?i)\\b(lower|upper|lcase|ucase|casefold)\\s*\\(|\\bilike\\b");

    /** Reads a declaration, or refuses it with the cause and the mend. */
    public static Lookup of(
            Declaration declaration,
            Object target,
            List<Mapping> mappings,
            Sources sources,
            Function<Source, JdbcGuards> databases) {
        Method method = declaration.method();
        requireNoOwnAccess(method);
        Finder finder = mappings.stream()
                .map(mapping -> mapping.finder(target, method))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        Answer answer = Answers.of(declaration, finder);
        Source source =
                sources.choose(declaration.annotation().dataSource(), finder == null ? null : finder.dataSource());
        JdbcGuards database = databases.apply(source);
        if (finder != null && !finder.conditions().isEmpty()) {
            Key key = Key.derived(declaration, finder.conditions(), database);
            return new Lookup(source, database, key, answer, Answers.mayReject(finder), true);
        }
        Binder asGiven = (columns, part, parameter, argument) -> {
            mappings.forEach(mapping -> mapping.requirePlain(columns));
            return null;
        };
        Key key = Key.declared(
                declaration,
                finder != null && CASE_BLIND.matcher(finder.query()).find(),
                Objects.requireNonNullElse(finder == null ? null : finder.binder(), asGiven),
                database);
        boolean hasSchema =
                declaration.annotation().table().replaceAll("\"[^\"]*\"", "").contains(".");
        if (!hasSchema) {
            mappings.forEach(mapping -> mapping.requireNoNamesake(key.columns(), source.pool(), database));
        }
        return new Lookup(
                source, database, key, answer, Answers.mayReject(finder), method.getReturnType() == Map.class);
    }

    private static void requireNoOwnAccess(Method method) {
        for (Class<?> parameter : method.getParameterTypes()) {
            if (parameter.getName().equals("kotlin.coroutines.Continuation")) {
                throw new GuardException("suspending functions are not supported. Guard the blocking method it calls.");
            }
            if (givesAccess(parameter)) {
                throw new GuardException(
                        "it is handed its own " + parameter.getSimpleName() + ", whose database and"
                                + " transaction the guard cannot see. Inject it into the bean and let Spring manage transactions.");
            }
        }
    }

    private static boolean givesAccess(@Nullable Class<?> type) {
        return type != null
                && (OWN_ACCESS.contains(type.getName())
                        || givesAccess(type.getSuperclass())
                        || Arrays.stream(type.getInterfaces()).anyMatch(Lookup::givesAccess));
    }
}
