package io.github.bloomguard.spring.method;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.mapping.EmptyPages;
import io.github.bloomguard.spring.mapping.Finder;
import io.github.bloomguard.spring.mapping.Finder.Result;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.NumberUtils;
import org.springframework.util.ReflectionUtils;

/** Works out a method's absent answer from its return type. */
@SuppressWarnings("FutureReturnValueIgnored") // The futures go to the guarded method's caller.
final class Answers {
    private static final Set<String> PAGES =
            Set.of("org.springframework.data.domain.Page", "org.springframework.data.domain.Slice");

    private Answers() {}

    static Answer of(Declaration declaration, @Nullable Finder finder) {
        ResolvableType returned = ResolvableType.forMethodReturnType(declaration.method(), declaration.owner());
        boolean future = returned.toClass() == CompletableFuture.class;
        Class<?> type = (future ? returned.getGeneric() : returned).toClass();
        if (declaration.annotation().orThrow() != Throwable.class) {
            if (finder != null) {
                throw new GuardException("the repository would not throw the orThrow exception itself. Remove orThrow,"
                        + " or annotate the method that does throw it.");
            }
            return thrown(declaration, future);
        }
        Supplier<@Nullable Object> absent = finder == null ? null : finder.absent();
        if (finder != null && absent != null) {
            return call -> absent.get();
        }
        Answer value = finder == null ? handWritten(declaration, type) : framework(declaration, type, finder.result());
        return future ? call -> CompletableFuture.completedFuture(value.to(call)) : value;
    }

    /** Picks the calls that the framework may reject. */
    static Predicate<MethodInvocation> mayReject(@Nullable Finder finder) {
        if (finder == null) {
            return call -> false;
        }
        return call -> !finder.accepts().test(call.getArguments())
                || (finder.needsTransaction() && !TransactionSynchronizationManager.isActualTransactionActive());
    }

    private static Answer handWritten(Declaration declaration, Class<?> type) {
        Answer empty = empty(declaration, type);
        if (empty != null) {
            return empty;
        }
        if (type == boolean.class || type == Boolean.class) {
            return call -> false;
        }
        if (!type.isPrimitive() && (isNullable(declaration.method()) || isNullable(declaration.annotated()))) {
            return call -> null;
        }
        throw new GuardException("its return type " + type.getSimpleName() + " has no absent answer. Return an Optional"
                + " or a collection, mark the result @Nullable, or name the exception it throws with orThrow.");
    }

    private static Answer framework(Declaration declaration, Class<?> type, Result result) {
        Class<?> boxed = ClassUtils.resolvePrimitiveIfNecessary(type);
        if (result == Result.EXISTS && boxed == Boolean.class) {
            return call -> false;
        }
        if (result == Result.COUNT && NumberUtils.STANDARD_NUMBER_TYPES.contains(boxed)) {
            Number zero = NumberUtils.convertNumberToTargetClass(0L, boxed.asSubclass(Number.class));
            return call -> zero;
        }
        // To a repository a Map is one row, not a container of rows.
        Answer empty = type == Map.class ? null : empty(declaration, type);
        if (empty != null && (result == Result.ROWS || result == Result.CONTAINER)) {
            return empty;
        }
        if (result == Result.ROWS && !type.isPrimitive()) {
            // Where null is not allowed, the repository's own check runs around this and throws.
            return call -> null;
        }
        throw new GuardException("what the repository gives as " + type.getSimpleName() + " when no row matches cannot"
                + " be known. Return the entity, or an Optional or a List of rows that are not aggregates;"
                + " a number from count…; or a boolean from exists…, count(…) > 0 or exists(…).");
    }

    private static @Nullable Answer empty(Declaration declaration, Class<?> type) {
        if (type == Optional.class) {
            return call -> Optional.empty();
        }
        if (type == List.class || type == Collection.class || type == Iterable.class) {
            return call -> new ArrayList<>();
        }
        if (type == Set.class) {
            return call -> new LinkedHashSet<>();
        }
        if (type == Map.class) {
            return call -> new LinkedHashMap<>();
        }
        if (type == Stream.class) {
            return call -> Stream.empty();
        }
        if (PAGES.contains(type.getName())) {
            Function<@Nullable Object[], Object> page = EmptyPages.of(declaration.method(), type);
            return call -> page.apply(call.getArguments());
        }
        return null;
    }

    private static Answer thrown(Declaration declaration, boolean future) {
        Class<? extends Throwable> type = declaration.annotation().orThrow();
        boolean unchecked = RuntimeException.class.isAssignableFrom(type) || Error.class.isAssignableFrom(type);
        if (!future && !unchecked && !ReflectionUtils.declaresException(declaration.method(), type)) {
            throw new GuardException("it does not declare the checked exception " + type.getSimpleName()
                    + ". Add it to the throws clause, or name an unchecked one in orThrow.");
        }
        Constructor<?> constructor = Arrays.stream(type.getDeclaredConstructors())
                .filter(each -> !Modifier.isAbstract(type.getModifiers()))
                .filter(each -> each.getParameterCount() == 0
                        || Arrays.equals(each.getParameterTypes(), new Class<?>[] {String.class}))
                .filter(Constructor::trySetAccessible)
                .min(Comparator.comparingInt(Constructor::getParameterCount))
                .orElseThrow(() -> new GuardException("the orThrow exception " + type.getSimpleName()
                        + " cannot be made. Give it a constructor that takes no argument or a message."));
        Object[] arguments = constructor.getParameterCount() == 0
                ? new Object[0]
                : new Object[] {"No such " + declaration.annotation().table()};
        return call -> {
            Throwable absent;
            try {
                absent = type.cast(constructor.newInstance(arguments));
            } catch (ReflectiveOperationException e) {
                return call.proceed();
            }
            if (future) {
                return CompletableFuture.failedFuture(absent);
            }
            throw absent;
        };
    }

    private static boolean isNullable(Method method) {
        AnnotatedType returned = method.getAnnotatedReturnType();
        AnnotatedType value = method.getReturnType() == CompletableFuture.class
                        && returned instanceof AnnotatedParameterizedType future
                ? future.getAnnotatedActualTypeArguments()[0]
                : returned;
        return Stream.of(method.getAnnotations(), returned.getAnnotations(), value.getAnnotations())
                .flatMap(Arrays::stream)
                .anyMatch(annotation ->
                        annotation.annotationType().getSimpleName().equals("Nullable"));
    }
}
