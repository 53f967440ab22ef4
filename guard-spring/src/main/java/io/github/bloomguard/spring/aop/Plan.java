package io.github.bloomguard.spring.aop;

import io.github.bloomguard.Caller;
import io.github.bloomguard.Guard;
import io.github.bloomguard.Verdict;
import io.github.bloomguard.spring.method.Answer;
import io.github.bloomguard.spring.method.KeyPart;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.util.ObjectUtils;

/** What happens on a call to one guarded method: read the key, ask the guard, then answer or go through. */
public final class Plan implements MethodInterceptor {
    private final Guard guard;
    private final Caller caller;
    private final KeyPart[] parts;
    private final Answer answer;
    private final KeyPart.@Nullable Parameter shortened;

    Plan(Guard guard, Caller caller, List<KeyPart> parts, Answer answer, boolean mayShorten) {
        this.guard = guard;
        this.caller = caller;
        this.parts = parts.toArray(KeyPart[]::new);
        this.answer = answer;
        this.shortened = mayShorten && parts.get(0) instanceof KeyPart.Parameter parameter ? parameter : null;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object key = keyOf(call.getArguments());
        if (parts.length == 1 && key != null && !(key instanceof String) && isMany(key)) {
            return invokeForMany(call, key);
        }
        return guard.check(key, caller) == Verdict.ABSENT ? answer.to(call) : call.proceed();
    }

    /** A key that cannot be read is null, which goes through: the method decides what such arguments mean. */
    private @Nullable Object keyOf(@Nullable Object[] arguments) {
        try {
            if (parts.length == 1) {
                return parts[0].read(arguments);
            }
            @Nullable Object[] values = new Object[parts.length];
            for (int index = 0; index < values.length; index++) {
                values[index] = parts[index].read(arguments);
            }
            return Arrays.asList(values);
        } catch (RuntimeException unreadable) {
            return null;
        }
    }

    /** An {@code Iterable} that is no collection may be good for one pass only, so it is left as an unknown key. */
    private static boolean isMany(Object key) {
        return (key.getClass().isArray() && !(key instanceof byte[]))
                || (!(key instanceof Number) && key instanceof Collection<?>);
    }

    private @Nullable Object invokeForMany(MethodInvocation call, Object given) throws Throwable {
        List<?> keys = elementsOf(given);
        // To some methods no keys means all rows.
        if (keys.isEmpty()) {
            return call.proceed();
        }
        List<Verdict> verdicts = guard.checkAll(keys, caller);
        List<@Nullable Object> kept = new ArrayList<>();
        for (int index = 0; index < keys.size(); index++) {
            if (verdicts.get(index) != Verdict.ABSENT) {
                kept.add(keys.get(index));
            }
        }
        if (kept.isEmpty()) {
            return answer.to(call);
        }
        if (shortened != null && kept.size() < keys.size() && call instanceof ProxyMethodInvocation proxied) {
            Object copy = copyLike(given, kept);
            if (shortened.type().toClass().isInstance(copy)) {
                // A clone, because the advice outside the guard may still read the caller's arguments.
                Object[] arguments = call.getArguments().clone();
                arguments[shortened.index()] = copy;
                return proxied.invocableClone(arguments).proceed();
            }
        }
        return call.proceed();
    }

    private static List<?> elementsOf(Object given) {
        try {
            return Arrays.asList(
                    given instanceof Collection<?> keys ? keys.toArray() : ObjectUtils.toObjectArray(given));
        } catch (RuntimeException unreadable) {
            return List.of();
        }
    }

    private static Object copyLike(Object given, List<@Nullable Object> kept) {
        if (given instanceof SortedSet<?>) {
            // Its comparator decides what it contains, which a copy would lose.
            return given;
        }
        if (given instanceof Collection<?>) {
            return given instanceof Set<?> ? new LinkedHashSet<>(kept) : kept;
        }
        Object array = Array.newInstance(given.getClass().getComponentType(), kept.size());
        for (int index = 0; index < kept.size(); index++) {
            Array.set(array, index, kept.get(index));
        }
        return array;
    }
}
